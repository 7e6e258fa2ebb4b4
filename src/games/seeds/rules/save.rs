//! A position as a save holds it.

use super::{LOST, NONE, ORIENTATIONS, Position, Seed, orientation};
use crate::base::error::{Error, Result, in_range, lookup};
use crate::base::json::{read, require};
use crate::games::seeds::{Choke, Seeds};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a position")]
struct Saved {
    seeds: Vec<SavedSeed>,
    /// The seats whose seeds have choked, where that depends on when they landed.
    choked: Option<Vec<usize>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a seed")]
struct SavedSeed {
    // Null means lost, so these may not be left out.
    #[serde(deserialize_with = "Option::deserialize")]
    row: Option<usize>,
    #[serde(deserialize_with = "Option::deserialize")]
    column: Option<usize>,
    orientation: Option<String>,
    pick: Option<String>,
}

/// A seed's place, last orientation and pick, as views and saves both give them.
pub(crate) fn seed_json(seed: Seed) -> Value {
    let on_board = seed.column != LOST;
    json!({
        "row": on_board.then_some(seed.row),
        "column": on_board.then_some(seed.column),
        "orientation": orientation(seed.last),
        "pick": orientation(seed.pick),
    })
}

pub(crate) fn save(game: &Seeds, position: &Position) -> Value {
    let seeds = position.seeds[..game.options.players].iter().map(|&seed| seed_json(seed));
    let mut saved = json!({ "seeds": seeds.collect::<Value>() });
    if game.options.choke == Choke::Late {
        saved["choked"] = position.late.iter().collect();
    }
    saved
}

fn load_seed(game: &Seeds, saved: &SavedSeed) -> Result<Seed> {
    let code = |what, name: &Option<String>| match name {
        Some(name) => lookup(what, name, &ORIENTATIONS).map(|code| code as u8),
        None => Ok(NONE),
    };
    let (row, column) = match (saved.row, saved.column) {
        (Some(row), Some(column)) => (
            in_range("row", row, 0..=game.options.height - 1)? as u8,
            in_range("column", column, 0..=game.options.ground.len() - 1)? as u8,
        ),
        (None, None) => (0, LOST),
        _ => return Err(Error::format("give both row and column, or both as null if lost")),
    };
    let (last, pick) = (code("orientation", &saved.orientation)?, code("pick", &saved.pick)?);
    Ok(Seed { row, column, last, pick })
}

pub(crate) fn load(game: &Seeds, saved: &Value) -> Result<Position> {
    let Saved { seeds, choked } = read(saved)?;
    let players = game.options.players;
    require!(seeds.len() == players, "seeds: {} seeds for {players} players", seeds.len());
    let mut position = game.start;
    for (seat, saved) in seeds.iter().enumerate() {
        let place = format!("seeds[{seat}]");
        let seed = load_seed(game, saved).map_err(|error| error.at(&place))?;
        position.seeds[seat] = seed;
        if seed.column == LOST || seed.row == game.ground_row() {
            require!(seed.pick == NONE, "{place}: a seed that is not in the air has no pick");
            position.air.0 &= !(1 << seat);
            position.waiting.0 &= !(1 << seat);
        } else if seed.pick != NONE {
            let in_turn = position.waiting.iter().next() == Some(seat);
            require!(in_turn, "{place}: has picked before an earlier seat");
            let allowed = (game.choices(seed) >> seed.pick) & 1 != 0;
            require!(allowed, "{place}: its pick repeats its orientation, and no_repeat is on");
            position.pick(seat, seed.pick.into());
        }
    }
    let is_late = game.options.choke == Choke::Late;
    require!(choked.is_some() == is_late, "choked: it is given exactly when choke is 'late'");
    for seat in choked.into_iter().flatten() {
        position.late.0 |= 1 << in_range("choked: a seat", seat, 0..=players - 1)?;
    }
    for (seat, seed) in position.seeds[..players].iter().enumerate().filter(|_| is_late) {
        let is_first = |&other: &usize| {
            let square = (position.seeds[other].row, position.seeds[other].column);
            square == (seed.row, seed.column) && !position.late.contains(other)
        };
        let is_shared = seed.row == game.ground_row() && position.has_twin(seat);
        let fits = if is_shared {
            (0..players).filter(is_first).count() <= 1
        } else {
            !position.late.contains(seat)
        };
        require!(fits, "choked: seeds choke only on a shared square, and there all but one do");
    }
    Ok(position)
}
