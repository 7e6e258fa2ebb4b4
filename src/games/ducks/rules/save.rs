//! A position as a save holds it.

use super::bitboard::{self, EDGE, RING};
use super::rings::Rings;
use super::{COLOURS, Phase, Position, WINNER};
use crate::base::error::{Error, Result, in_range, lookup, quote};
use crate::base::json::{read, require};
use crate::game::rules::Game;
use crate::games::ducks::{Ducks, Setup};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a position")]
struct Saved {
    turns: u32,
    ducks: BTreeMap<String, Vec<String>>,
    breadcrumb: Option<String>,
    winner: Option<String>,
}

pub(crate) fn save(game: &Ducks, position: &Position) -> Value {
    let ducks = (0..game.options.players)
        .map(|seat| (COLOURS[seat].to_owned(), bitboard::cell_names(position.ducks[seat]).into()));
    json!({
        "turns": position.turns,
        "ducks": ducks.collect::<Map<_, _>>(),
        "breadcrumb": position.breadcrumb(),
        "winner": position.winners().iter().next().map(|seat| COLOURS[seat]),
    })
}

/// The named cell, which must be free.
fn free_cell(position: &Position, name: &str) -> Result<usize> {
    let cell = bitboard::parse_cell(name)
        .ok_or_else(|| Error::format(format!("{} is not a cell from a1 to i5", quote(name))))?;
    require!((position.occupied() >> cell) & 1 == 0, "{name} already holds a duck");
    Ok(cell)
}

pub(crate) fn load(game: &Ducks, saved: &Value) -> Result<Position> {
    let saved: Saved = read(saved)?;
    let players = game.options.players;
    let (colours, each) = (&COLOURS[..players], RING.len() / players);
    let mut position = Position::EMPTY;
    position.turns = in_range("turns", saved.turns, 0..=game.options.max_turns)?;
    for (colour, cells) in &saved.ducks {
        let seat = lookup("colour", colour, colours).map_err(|error| error.at("ducks"))?;
        let count = cells.len();
        require!(count <= each, "ducks.{colour}: {count} ducks, but each colour has {each}");
        for name in cells {
            let cell = free_cell(&position, name).map_err(|e| e.at(format!("ducks.{colour}")))?;
            position.ducks[seat] |= 1 << cell;
        }
    }
    let placed = position.occupied().count_ones() as usize;
    if let Some(name) = &saved.breadcrumb {
        require!(saved.turns > 0, "turns: must be at least 1, since a breadcrumb has fallen");
        require!(placed == RING.len(), "ducks: {placed} in all, but a game under way has 24");
        position.crumb = free_cell(&position, name).map_err(|error| error.at("breadcrumb"))? as u8;
        position.mover = ((saved.turns - 1) % players as u32) as u8;
        position.phase = Phase::Breadcrumb;
        game.check_goal(&mut position);
    } else {
        require!(saved.turns == 0, "breadcrumb: there must be one after {} turns", saved.turns);
        resume_setup(game, &mut position, placed)?;
    }
    if let Some(colour) = &saved.winner {
        let seat = lookup("colour", colour, colours).map_err(|error| error.at("winner"))?;
        require!(position.finishers.contains(seat), "winner: {colour} has not finished");
        game.apply(&mut position, WINNER + seat);
    }
    Ok(position)
}

/// Works out the phase and the mover before the first breadcrumb.
fn resume_setup(game: &Ducks, position: &mut Position, placed: usize) -> Result<()> {
    let ducks = position.occupied();
    require!(ducks & !EDGE == 0, "ducks: all are on the ring until the first breadcrumb");
    match game.options.setup {
        Setup::Place => position.mover = (placed % game.options.players) as u8,
        Setup::Random => {
            let in_order = RING[..placed].iter().all(|cell| (ducks >> cell) & 1 != 0);
            require!(in_order, "ducks: a random setup fills the ring in order from a1");
            let rings = Rings::get(game.options.players).after(&position.ducks).count();
            require!(rings > 0, "ducks: a random ring has no three neighbours of one colour");
            position.phase = Phase::Deal;
        }
        Setup::Ring(_) => {
            require!(position.ducks == game.start.ducks, "ducks: not the ring that setup gives");
        }
    }
    if placed == RING.len() {
        position.phase = Phase::Breadcrumb;
    }
    Ok(())
}
