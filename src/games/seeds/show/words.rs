//! Each step and the ending, in plain words.

use crate::base::bitset::Action;
use crate::game::rules::Turn;
use crate::game::show::win;
use crate::games::seeds::Seeds;
use crate::games::seeds::rules::{Position, Status, wind};

/// By orientation.
const PICKS: [&str; 3] = ["to fall normally", "to catch the wind", "to avoid the wind"];
const FLIGHTS: [&str; 3] = ["falls normally", "catches the wind", "avoids the wind"];

pub(super) fn words(
    game: &Seeds,
    before: &Position,
    action: Action,
    after: &Position,
    viewer: Option<usize>,
    names: &[String],
) -> String {
    if let Turn::Seat(seat) = before.turn() {
        let pick = if game.is_sealed(after, seat, viewer) { "in secret" } else { PICKS[action] };
        return format!("{} picks {pick}.", names[seat]);
    }
    let face = game.die.faces[action];
    let mut words = match face {
        0 => "There is no wind.".into(),
        1.. => format!("The wind is {face}."),
        _ => format!("The wind is {}, toward the tree.", -face),
    };
    for (seat, name) in names.iter().enumerate() {
        let (old, new, status) = (before.seeds[seat], after.seeds[seat], game.status(after, seat));
        if !before.air.contains(seat) {
            if status != game.status(before, seat) {
                words += &format!(" {name} is choked too.");
            }
            continue;
        }
        let column = new.column;
        let fate = match status {
            Status::Air if column == old.column => format!("stays over column {column}"),
            Status::Air => format!("flies to column {column}"),
            Status::Seedling => format!("takes root in column {column}"),
            Status::Barren => format!("lands on bad ground in column {column}"),
            Status::Choked => format!("is choked by another seed in column {column}"),
            Status::Lost => "is lost on the highway".into(),
        };
        let own = wind(face, game.shadowed(before, action).contains(seat));
        let is_halved = own != wind(face, false);
        let shadow =
            if is_halved { format!(", with a wind of {own} in a shadow,") } else { "".into() };
        words += &format!(" {name} {}{shadow} and {fate}.", FLIGHTS[usize::from(old.pick)]);
    }
    words
}

pub(super) fn ending(game: &Seeds, end: &Position, names: &[String]) -> String {
    let winners = game.furthest(end);
    let Some(first) = winners.iter().next() else {
        return "Nobody wins, since no seed is growing on good soil.".into();
    };
    let seedlings = (0..names.len()).filter(|&seat| game.status(end, seat) == Status::Seedling);
    let which = if seedlings.count() == 1 { "only" } else { "furthest" };
    let (win, column) = (win(winners, names), end.seeds[first].column);
    format!("{win} with the {which} seedling, in column {column}.")
}
