//! Each step and the ending, in plain words. Cards are told by their faces.

use super::interface;
use crate::base::bitset::Action;
use crate::game::rules::{Game, Turn};
use crate::game::show::{OUT_OF_TURNS, win};
use crate::games::flockers::rules::cards::{AREAS, KINDS, LANDS, VERBS};
use crate::games::flockers::rules::piles::number;
use crate::games::flockers::{Flockers, Phase, Position, TieBreak};
use crate::render::sheet::{capitalised, count, listing};
use serde_json::Value;

/// As in "a grey goose (fly, lake, bonus graze)".
fn goose(game: &Flockers, number: usize) -> String {
    let card = &game.options.geese.0[number - 1];
    let verb = |&verb: &u8| VERBS[usize::from(verb)];
    let land = |&land: &u8| LANDS[usize::from(land)];
    let verbs: Vec<_> = card.bonus_verbs.iter().map(verb).collect();
    let lands: Vec<_> = card.bonus_lands.iter().map(land).collect();
    let bonus = format!("bonus {}{}", verbs.join("/"), lands.join("+"));
    let features = [
        card.verb.as_ref().map(verb),
        card.land.as_ref().map(land),
        (card.spot > 0).then_some(&*bonus),
    ];
    let features: Vec<_> = features.into_iter().flatten().collect();
    let kind = KINDS[usize::from(card.kind)];
    match features.join(", ") {
        features if features.is_empty() => format!("a plain {kind} goose"),
        features => format!("a {kind} goose ({features})"),
    }
}

/// As in "forest and lake (fox)".
fn terrain(game: &Flockers, number: usize) -> String {
    let areas = LANDS.into_iter().zip(game.options.terrain.0[number - 1].0);
    listing(areas.filter_map(|(land, area)| match area? {
        0 => Some(land.into()),
        encounter => Some(format!("{land} ({})", AREAS[usize::from(encounter)])),
    }))
}

fn whole(part: &Value) -> usize {
    part.as_u64().unwrap_or_default() as usize
}

/// The birds that a step has discarded.
fn lost(game: &Flockers, before: &Position, after: &Position) -> String {
    let cards = after.discard.iter().filter(|&card| !before.discard.contains(card));
    listing(cards.filter_map(number).map(|card| goose(game, card)))
}

/// Where a flight or a drift stops, and what happens there.
fn landing(game: &Flockers, parts: &Value, before: &Position, after: &Position) -> String {
    let land = parts["lands"].as_array().and_then(|lands| lands.last()?.as_str());
    let encounter = match (parts["encounter"].as_str(), after.phase) {
        (None, _) => String::new(),
        (Some("fox"), _) => ", where a fox waits".into(),
        (Some("decoy"), _) => ", where a decoy shuffles the V".into(),
        (Some("wind"), Phase::Drift) => ", where the wind blows on".into(),
        (Some("wind"), _) => ", where the wind has no card to blow on to".into(),
        (_, Phase::Eagle) => ", where an eagle waits".into(),
        _ if before.discard == after.discard => ", where an eagle finds no juvenile".into(),
        _ => format!(", where an eagle takes {}", lost(game, before, after)),
    };
    format!("the {} on path card {}{encounter}", land.unwrap_or_default(), parts["to"])
}

pub(super) fn words(
    game: &Flockers,
    before: &Position,
    action: Action,
    after: &Position,
    viewer: Option<usize>,
    names: &[String],
) -> String {
    let (parts, seat) = (interface::parts(game, before, action), before.seat());
    let (name, kind) = (&names[seat], parts["kind"].as_str().unwrap_or_default());
    let bird = |part: &Value| goose(game, whole(part));
    let (card, land) = (|| bird(&parts["card"]), || terrain(game, whole(&parts["terrain"])));
    let branch = parts["branch"].as_str().unwrap_or_default();
    let who = if parts["use"] == "bonus" { format!("With a bonus, {name}") } else { name.clone() };
    let mut words = match (kind, before.phase) {
        (_, Phase::Start) => format!("The path starts with {}.", land()),
        (_, Phase::Terrain) => format!("New terrain is turned up: {}.", land()),
        (_, Phase::Deal) if viewer == Some(seat) => format!("{name} draws {}.", card()),
        (_, Phase::Deal) => format!("{name} draws a goose."),
        (_, Phase::Display) => format!("{} is turned up.", capitalised(&card())),
        (_, Phase::Decoy) => format!("{} takes the next place in the V.", capitalised(&card())),
        ("play", _) if branch == "lead" => format!("{name} starts a V with {}.", card()),
        ("play", _) => format!("{name} adds {} to the {branch} branch.", card()),
        ("fly", _) => format!("{who} flies to {}.", landing(game, &parts, before, after)),
        ("drift", _) => format!("{name} drifts to {}.", landing(game, &parts, before, after)),
        ("navigate", _) => format!("{who} navigates, and adds {} to the path.", land()),
        ("graze", _) => format!("{who} leaves {} to graze.", card()),
        ("shed", _) => format!("{name} also leaves {} to graze.", card()),
        ("swap", _) => {
            format!("{who} swaps {} with {}.", bird(&parts["cards"][0]), bird(&parts["cards"][1]))
        }
        ("lead", _) => format!("{who} calls on the lead bird, {}.", card()),
        ("promote", _) => format!("{name} gives the lead to {}.", card()),
        ("fox", _) => format!("{name} gives the fox {}.", card()),
        ("eagle", _) if parts["discard"] == false => format!("{name} keeps the juveniles."),
        ("eagle", _) => format!("{name} gives the eagle {}.", lost(game, before, after)),
        ("take", _) if parts["card"].is_null() => format!("{name} takes a goose from the deck."),
        ("take", _) => format!("{name} takes {}.", card()),
        (_, Phase::Shed) => format!("{name} leaves no more birds to graze."),
        _ => format!("{name} passes up the card's unused action."),
    };
    let mut also = |sentence: String| words.extend([" ", &sentence]);
    let lead =
        number(after.vees[seat].get(0)).filter(|&new| Some(new) != number(before.vee().get(0)));
    if kind == "take" && before.deck.is_empty() {
        also("The discards become the new deck.".into());
    } else if let Some(lead) = lead.filter(|_| before.discard != after.discard) {
        also(format!("{} takes the lead.", capitalised(&goose(game, lead))));
    }
    if before.triggered_by != after.triggered_by {
        also("That is the end of the track, so this round is the last.".into());
    }
    if before.bust != after.bust {
        also(format!("{name} ends the turn with {} birds, and is bust.", after.vees[seat].len()));
    }
    words
}

pub(super) fn ending(game: &Flockers, end: &Position, names: &[String]) -> String {
    if end.truncated {
        return OUT_OF_TURNS.into();
    }
    let why = match end.triggered_by {
        Some(seat) => format!("{} reached the end of the track.", names[usize::from(seat)]),
        None => "Every flock is bust.".into(),
    };
    let winners = game.leaders(end);
    let Some(first) = winners.iter().next() else {
        return format!("{why} Nobody wins, since a bust flock cannot.");
    };
    let place = match end.tokens[first] {
        0 => "at the start".into(),
        card => format!("on path card {card}"),
    };
    let is_out = |seat: usize| game.is_out(end, seat);
    let losers = || (0..names.len()).filter(|&seat| !winners.contains(seat));
    let runner_up =
        losers().filter(|&seat| !is_out(seat)).map(|seat| game.standing(end, seat)).max();
    // A standing has a hexadecimal digit for each tie-break, the last lowest.
    let deciding = runner_up.and_then(|other| {
        let digit = (game.standing(end, first) ^ other).ilog2() / 4;
        game.options.tie_break.iter().rev().nth(digit as usize)
    });
    let how = match deciding {
        Some(TieBreak::MostBirds) => "by the tie-break of the most birds",
        Some(TieBreak::FewestBirds) => "by the tie-break of the fewest birds",
        Some(TieBreak::MostOfAType) => "by the tie-break of the most birds of one type",
        Some(TieBreak::NotBust) => "by the tie-break of not being bust",
        None if losers().any(|seat| end.tokens[seat] >= end.tokens[first]) => {
            "since a bust flock cannot win"
        }
        None => "the furthest of all",
    };
    format!("{why} {} {place}, {how}.", win(winners, names))
}

/// A search for a way to end a seat's turn that is not a bust.
struct Escape<'a> {
    game: &'a Flockers,
    seat: usize,
    /// Whether chance is taken to help the seat, or to hinder it.
    is_lucky: bool,
    /// How many more positions may be tried. After that, an escape is taken to exist.
    budget: u32,
}

impl Escape<'_> {
    fn exists(&mut self, position: &Position) -> bool {
        let Self { game, seat, is_lucky, .. } = *self;
        if position.bust.contains(seat) {
            return false;
        }
        let birds = position.vees[seat].len() + position.unplaced.len();
        self.budget = self.budget.saturating_sub(1);
        if birds < game.options.bust_at || position.active() != Some(seat) || self.budget == 0 {
            return true;
        }
        // Chance matters only if an action is left to use after it.
        let is_chance = position.turn() == Turn::Chance;
        let may_act = position.activations().iter().any(|activation| activation.unused != [0; 2]);
        let legal = game.legal(position);
        let mut steps = legal.iter().take(if is_chance && !may_act { 1 } else { usize::MAX });
        let escapes = |action| {
            let mut next = *position;
            game.apply(&mut next, action);
            self.exists(&next)
        };
        if is_chance && !is_lucky { steps.all(escapes) } else { steps.any(escapes) }
    }
}

pub(super) fn warning(game: &Flockers, position: &Position, action: Action) -> Option<String> {
    let Turn::Seat(seat) = position.turn() else { return None };
    let mut after = *position;
    game.apply(&mut after, action);
    let escapes = |is_lucky| Escape { game, seat, is_lucky, budget: 2000 }.exists(&after);
    (!escapes(false)).then(|| {
        let will = if escapes(true) { "may" } else { "will" };
        let birds = count(game.options.bust_at, "bird");
        let more = if game.options.bust_loses { ", and cannot win" } else { "" };
        format!("You {will} end this turn with {birds} and be bust: you never move again{more}.")
    })
}
