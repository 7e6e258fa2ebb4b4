//! Action texts, and the reasons for refusing one.

use crate::base::bitset::Action;
use crate::game::rules::Turn;
use crate::game::show::Show;
use crate::games::flockers::Flockers;
use crate::games::flockers::rules::cards::{LANDS, LEAD, VERBS};
use crate::games::flockers::rules::moves::{self, Effect};
use crate::games::flockers::rules::piles::{Card, number};
use crate::games::flockers::rules::position::{Phase, Position};

pub(crate) const SIDES: [&str; 2] = ["left", "right"];
pub(crate) const ENDS: [&str; 3] = ["lead", "left", "right"];
pub(crate) const USAGES: [&str; 2] = ["main", "bonus"];

pub(crate) fn text(game: &Flockers, position: &Position, action: Action) -> Option<String> {
    if position.turn() == Turn::Chance {
        let (word, cards) = match position.phase {
            Phase::Start | Phase::Terrain => ("terrain", game.options.terrain.0.len()),
            Phase::Decoy => ("place", game.options.geese.0.len()),
            _ => ("draw", game.options.geese.0.len()),
        };
        return (action < cards).then(|| format!("{word} {}", action + 1));
    }
    let bird = |place: usize| number(position.vee().get(place));
    Some(match action {
        _ if action >= game.num_distinct_actions() => return None,
        moves::PLAY..moves::MAIN | moves::MORE_PLAYS..moves::EAGLE_DISCARD => {
            let (slot, end) = moves::slot_and_end(action);
            format!("play {} {}", number(position.hands[position.seat()].get(slot))?, ENDS[end])
        }
        moves::MAIN..moves::DONE => {
            let (usage, effect) = Effect::decode(action);
            let effect = match effect {
                Effect::Fly { side, cards } => format!("fly {} {cards}", SIDES[side]),
                Effect::Navigate { slot } => {
                    format!("navigate {}", number(position.terrain_display.get(slot))?)
                }
                Effect::Graze { place } => format!("graze {}", bird(place)?),
                Effect::Swap { places } => {
                    let (first, second) = (bird(places.0)?, bird(places.1)?);
                    format!("swap {} {}", first.min(second), first.max(second))
                }
                Effect::Lead => "lead".into(),
            };
            format!("{} {effect}", USAGES[usage])
        }
        moves::DONE => "done".into(),
        moves::SHED..moves::FOX => format!("shed {}", bird(action - moves::SHED)?),
        moves::FOX..moves::PROMOTE => format!("fox {}", bird(action - moves::FOX)?),
        moves::PROMOTE..moves::DRIFT => format!("promote {}", SIDES[action - moves::PROMOTE]),
        moves::DRIFT..moves::TAKE => format!("drift {}", LANDS[action - moves::DRIFT]),
        moves::TAKE..moves::TAKE_DECK => {
            format!("take {}", number(position.display.get(action - moves::TAKE))?)
        }
        moves::TAKE_DECK => "take deck".into(),
        moves::EAGLE_DISCARD => "eagle discard".into(),
        moves::EAGLE_KEEP.. => "eagle keep".into(),
    })
}

/// A swap may name its birds in either order.
pub(crate) fn respell(text: String) -> String {
    match text.split(' ').collect::<Vec<_>>()[..] {
        [usage, "swap", first, second] if (first.len(), first) > (second.len(), second) => {
            format!("{usage} swap {second} {first}")
        }
        _ => text,
    }
}

fn is_number(word: &str) -> bool {
    (1..=4).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_digit())
}

pub(crate) fn is_readable(text: &str) -> bool {
    let words: Vec<_> =
        text.split(' ').map(|word| if is_number(word) { "1" } else { word }).collect();
    match words[..] {
        ["main" | "bonus", ref effect @ ..] => matches!(
            effect,
            ["fly", "left" | "right", "1"]
                | ["navigate" | "graze", "1"]
                | ["swap", "1", "1"]
                | ["lead"]
        ),
        ["terrain" | "place" | "draw" | "shed" | "fox" | "take", "1"]
        | ["play", "1", "lead" | "left" | "right"]
        | ["promote", "left" | "right"]
        | ["take", "deck"]
        | ["eagle", "discard" | "keep"]
        | ["done"] => true,
        ["drift", land] => LANDS.contains(&land),
        _ => false,
    }
}

/// Whether `word` is a number, but not that of one of these cards.
fn is_missing(word: &str, mut cards: impl Iterator<Item = Card>) -> bool {
    is_number(word) && !cards.any(|card| number(card).is_some_and(|n| n.to_string() == word))
}

pub(crate) fn refusal(game: &Flockers, position: &Position, text: &str) -> String {
    let words: Vec<&str> = text.split(' ').collect();
    let vee = position.vee();
    match (position.phase, &words[..]) {
        (Phase::Start, ["terrain", _]) => "the path starts with a card of two or more areas".into(),
        (Phase::Terrain, ["terrain", card]) | (Phase::Deal | Phase::Display, ["draw", card])
            if is_number(card) =>
        {
            format!("card {card} is not in the deck")
        }
        (Phase::Start | Phase::Terrain, _) => "a terrain card is due to be turned up".into(),
        (Phase::Deal | Phase::Display, _) => "a goose is due to be drawn".into(),
        (Phase::Decoy, _) => "one of the shuffled birds is due to be placed".into(),
        (Phase::Play, ["play", card, ..])
            if is_missing(card, position.hands[position.seat()].iter()) =>
        {
            format!("card {card} is not in the mover's hand")
        }
        (Phase::Play, ["play", card, "lead"]) if is_number(card) => "the V has a lead bird".into(),
        (Phase::Play, ["play", card, side @ ("left" | "right")]) if is_number(card) => {
            match vee.len() {
                0 => "the V is empty, so the card must be played as its lead".into(),
                _ => format!("the {side} branch is full"),
            }
        }
        (Phase::Play, _) => "a card is due to be played".into(),
        (Phase::Activate, [usage, verb, rest @ ..])
            if USAGES.contains(usage) && VERBS.contains(verb) =>
        {
            effect_refusal(game, position, usage, verb, rest)
        }
        (Phase::Activate, _) => {
            "a card is being activated: give main or bonus with an effect, or done".into()
        }
        (Phase::Shed, ["shed", card]) | (Phase::Fox, ["fox", card])
            if is_missing(card, vee.iter()) =>
        {
            format!("card {card} is not in the V")
        }
        (Phase::Shed, ["shed", card]) if is_number(card) => {
            format!("card {card} shows no graze icon")
        }
        (Phase::Shed, _) => {
            "the seat is grazing: shed a bird that shows a graze icon, or give done".into()
        }
        (Phase::Fox, _) => "the fox must take a bird".into(),
        (Phase::Eagle, _) => {
            "the seat must discard its juveniles for the eagle, or keep them".into()
        }
        (Phase::Promote, _) => "the V needs a new lead bird".into(),
        (Phase::Drift, ["drift", land]) if LANDS.contains(land) => {
            format!("the next card has no {land} area")
        }
        (Phase::Drift, _) => "the wind must move the token on".into(),
        (Phase::Take, ["take", "deck"]) => "taking from the deck needs blind_draw".into(),
        (Phase::Take, ["take", card]) if is_number(card) => format!("card {card} is not face up"),
        (Phase::Take | Phase::Over, _) => "the hand is due to be refilled".into(),
    }
}

fn effect_refusal(
    game: &Flockers,
    position: &Position,
    usage: &str,
    verb: &str,
    rest: &[&str],
) -> String {
    let activation = position.activations[position.innermost()];
    let (bird, card, vee) = (game.bird(activation.card), activation.card + 1, position.vee());
    let bonus = usage == "bonus";
    let wanted = VERBS.iter().position(|&name| name == verb).map_or(0, |index| 1 << index);
    if [bird.main, bird.bonus][usize::from(bonus)] & wanted == 0 {
        return format!("card {card} has no {verb} as its {usage} action");
    } else if activation.unused[usize::from(bonus)] == 0 {
        let also = if bonus { ", or was not live when the activation began" } else { "" };
        return format!("card {card}'s {usage} action is spent{also}");
    }
    match (verb, rest) {
        ("fly", [side @ ("left" | "right"), cards]) if is_number(cards) => {
            let icons = game.flight_path(vee, game.tally(vee), usize::from(*side == "right"));
            match position.road(position.seat()).reach(icons) {
                0 => format!("the {side} flight path does not match the next card"),
                reach => format!("the {side} flight path allows from 1 to {reach} cards"),
            }
        }
        ("navigate", _) if !game.may_navigate(position) => {
            "the path is as long as the track, and the end has not been triggered".into()
        }
        ("navigate", [card]) if is_number(card) => format!("terrain card {card} is not face up"),
        ("lead", []) if position.depth > 1 && wanted == LEAD => {
            "lead is not offered inside an inner activation".into()
        }
        ("lead", []) => "the V is empty".into(),
        ("graze" | "swap", _) => match rest.iter().find(|card| is_missing(card, vee.iter())) {
            Some(card) => format!("card {card} is not in the V"),
            None => "graze names one bird, and swap two different ones".into(),
        },
        _ => format!("that is not how {verb} is written"),
    }
}
