//! The cards, the moves and their effects, for user interfaces.

use super::notation::{ENDS, SIDES, USAGES};
use crate::base::bitset::Action;
use crate::games::flockers::Flockers;
use crate::games::flockers::rules::cards::{AREAS, LANDS};
use crate::games::flockers::rules::decks;
use crate::games::flockers::rules::moves::{self, Effect};
use crate::games::flockers::rules::piles::{Card, Vee, number};
use crate::games::flockers::rules::position::{Phase, Position};
use serde_json::{Value, json};

/// Where a goose is.
#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Deck,
    Display,
    Discard,
    Unplaced,
    Hand { seat: usize },
    Flock { seat: usize, place: usize },
}

impl Zone {
    /// By card.
    fn of_each(position: &Position) -> [Self; 128] {
        let mut zones = [Self::Deck; 128];
        let mut put =
            |card: Card, zone| zones.get_mut(usize::from(card)).map_or((), |own| *own = zone);
        position.display.iter().for_each(|card| put(card, Self::Display));
        position.discard.iter().for_each(|card| put(card, Self::Discard));
        position.unplaced.iter().for_each(|card| put(card, Self::Unplaced));
        for (seat, (hand, vee)) in position.hands.iter().zip(position.vees).enumerate() {
            hand.iter().for_each(|card| put(card, Self::Hand { seat }));
            (0..Vee::PLACES).for_each(|place| put(vee.get(place), Self::Flock { seat, place }));
        }
        zones
    }

    fn to_json(self) -> Value {
        match self {
            Self::Deck => json!({ "zone": "deck" }),
            Self::Display => json!({ "zone": "display" }),
            Self::Discard => json!({ "zone": "discard" }),
            Self::Unplaced => json!({ "zone": "unplaced" }),
            Self::Hand { seat } => json!({ "zone": "hand", "seat": seat }),
            Self::Flock { seat, place: 0 } => {
                json!({ "zone": "flock", "seat": seat, "branch": "lead", "index": 0 })
            }
            Self::Flock { seat, place } => {
                let side = usize::from(place >= Vee::root(1));
                json!({ "zone": "flock", "seat": seat, "branch": SIDES[side], "index": place - Vee::root(side) })
            }
        }
    }
}

fn numbered<C: decks::Card>(cards: &[C]) -> Value {
    let each = cards.iter().zip(1..).map(|(card, number)| {
        let mut row = card.write();
        row["number"] = json!(number);
        row
    });
    each.collect()
}

impl Flockers {
    /// The parts of a flight or a drift that crosses one path card on each of these lands.
    fn flight(&self, position: &Position, kind: &str, lands: &[usize]) -> Value {
        let (from, cards) = (usize::from(position.tokens[position.seat()]), lands.len());
        let area = self.area(position.ahead(cards - 1), lands[cards - 1]);
        json!({
            "kind": kind,
            "from": from,
            "to": from + cards,
            "lands": lands.iter().map(|&land| LANDS[land]).collect::<Value>(),
            "encounter": area.filter(|&area| area != 0).map(|area| AREAS[usize::from(area)]),
        })
    }

    fn effect_parts(&self, position: &Position, action: Action) -> Value {
        let (vee, (usage, effect)) = (position.vee(), Effect::decode(action));
        let bird = |place| number(vee.get(place));
        let mut parts = match effect {
            Effect::Fly { side, cards } => {
                let lands: Vec<_> =
                    (1..=cards).map(|cards| self.stopping_land(vee, side, cards)).collect();
                let mut parts = self.flight(position, "fly", &lands);
                parts["branch"] = SIDES[side].into();
                parts
            }
            Effect::Navigate { slot } => {
                json!({ "kind": "navigate", "terrain": number(position.terrain_display.get(slot)) })
            }
            Effect::Graze { place } => json!({ "kind": "graze", "card": bird(place) }),
            Effect::Swap { places } => {
                json!({ "kind": "swap", "cards": [bird(places.0), bird(places.1)] })
            }
            Effect::Lead => json!({ "kind": "lead", "card": bird(0) }),
        };
        parts["use"] = USAGES[usage].into();
        parts
    }
}

pub(super) fn components(game: &Flockers) -> Value {
    json!({
        "track": game.options.track,
        "lands": LANDS,
        "geese": numbered(&game.options.geese.0),
        "terrain": numbered(&game.options.terrain.0),
    })
}

pub(super) fn parts(game: &Flockers, position: &Position, action: Action) -> Value {
    let card = |kind, card| json!({ "kind": kind, "card": number(card) });
    let bird = |kind, first| card(kind, position.vee().get(action - first));
    match position.phase {
        Phase::Start | Phase::Terrain => json!({ "kind": "terrain", "terrain": action + 1 }),
        Phase::Deal | Phase::Display => card("draw", action as Card),
        Phase::Decoy => card("place", action as Card),
        Phase::Play => {
            let (slot, end) = moves::slot_and_end(action);
            let mut parts = card("play", position.hands[position.seat()].get(slot));
            parts["branch"] = ENDS[end].into();
            parts
        }
        _ if action == moves::DONE => json!({ "kind": "done" }),
        Phase::Activate => game.effect_parts(position, action),
        Phase::Shed => bird("shed", moves::SHED),
        Phase::Fox => bird("fox", moves::FOX),
        Phase::Eagle => json!({ "kind": "eagle", "discard": action == moves::EAGLE_DISCARD }),
        Phase::Promote => {
            let side = action - moves::PROMOTE;
            let mut parts = card("promote", position.vee().get(Vee::root(side)));
            parts["branch"] = SIDES[side].into();
            parts
        }
        Phase::Drift => game.flight(position, "drift", &[action - moves::DRIFT]),
        _ if action == moves::TAKE_DECK => json!({ "kind": "take", "card": null }),
        _ => card("take", position.display.get(action - moves::TAKE)),
    }
}

pub(super) fn effects(
    game: &Flockers,
    before: &Position,
    action: Action,
    after: &Position,
    viewer: Option<usize>,
) -> Vec<Value> {
    let (parts, seat, mut effects) = (parts(game, before, action), before.seat(), Vec::new());
    let kind = parts["kind"].as_str().unwrap_or_default();
    if before.tokens != after.tokens {
        let [from, to, lands, encounter] =
            ["from", "to", "lands", "encounter"].map(|key| &parts[key]);
        effects.push(json!({ "type": "fly", "seat": seat, "from": from, "to": to, "lands": lands, "encounter": encounter, "why": kind }));
    }
    if let Some(card) = parts.get("terrain") {
        let from = if before.terrain_deck == after.terrain_deck { "display" } else { "deck" };
        let to = if before.path_len == after.path_len { "display" } else { "path" };
        effects.push(json!({ "type": "terrain", "terrain": card, "from": from, "to": to }));
    }
    let zones = Zone::of_each(before).into_iter().zip(Zone::of_each(after));
    for (card, (from, to)) in (1..).zip(zones).filter(|(_, (from, to))| from != to) {
        let why = match (from, to) {
            (Zone::Discard, _) => "reshuffle",
            (Zone::Flock { .. }, Zone::Flock { place: 0, .. }) if kind != "swap" => "promote",
            (Zone::Flock { .. }, Zone::Flock { .. }) if kind != "swap" => "close_up",
            (Zone::Unplaced, _) => "decoy",
            _ => parts["encounter"].as_str().unwrap_or(kind),
        };
        let is_secret =
            matches!((from, to), (Zone::Deck, Zone::Hand { seat }) if viewer != Some(seat));
        let card = (!is_secret).then_some(card);
        effects.push(json!({ "type": "card", "card": card, "from": from.to_json(), "to": to.to_json(), "why": why }));
    }
    effects.extend((before.bust != after.bust).then(|| json!({ "type": "bust", "seat": seat })));
    effects
}
