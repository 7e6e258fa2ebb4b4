//! Each step and the ending, in plain words.

use super::interface;
use crate::base::bitset::Action;
use crate::game::rules::Game;
use crate::game::show::{OUT_OF_TURNS, win};
use crate::games::ducks::Ducks;
use crate::games::ducks::rules::bitboard::cell_name;
use crate::games::ducks::rules::{COLOURS, Phase, Position, WINNER};
use crate::render::sheet::{count, listing};

pub(super) fn words(
    game: &Ducks,
    before: &Position,
    action: Action,
    after: &Position,
    names: &[String],
) -> String {
    let name = &names[usize::from(before.mover)];
    match before.phase {
        Phase::Breadcrumb => {
            let swimmers = match interface::effects(game, before, action, after, None).len() - 1 {
                0 => "no duck swims".into(),
                1 => "1 duck swims".into(),
                ducks => format!("{ducks} ducks swim"),
            };
            let cell = cell_name(action);
            let mut words = format!("{name} drops the breadcrumb on {cell}, and {swimmers}.");
            if after.phase == Phase::Winner {
                let finishers = listing(after.finishers.iter().map(|seat| &names[seat]));
                words += &format!(" {finishers} have gathered at once.");
            }
            words
        }
        Phase::Winner => format!("{name} chooses {} as the winner.", COLOURS[action - WINNER]),
        phase => {
            let parts = interface::parts(game, before, action);
            let colour = COLOURS[parts["seat"].as_u64().unwrap_or_default() as usize];
            let cell = parts["cell"].as_str().unwrap_or_default();
            if phase == Phase::Deal {
                format!("A {colour} duck is dealt to {cell}.")
            } else {
                format!("{name} places a {colour} duck on {cell}.")
            }
        }
    }
}

pub(super) fn ending(game: &Ducks, end: &Position, names: &[String]) -> String {
    let winners = end.winners();
    let Some(first) = winners.iter().next() else { return OUT_OF_TURNS.into() };
    let (win, ducks) = (win(winners, names), count(game.score(end, first) as usize, "duck"));
    if game.finishers(end).is_empty() {
        format!("The turn limit is reached. {win} with the largest group, of {ducks}.")
    } else {
        format!("{win}, with {ducks} in one group.")
    }
}
