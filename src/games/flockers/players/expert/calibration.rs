//! Turns a search's values into the results that they stand for.
//!
//! The network learned against rivals who explore, and a plan is the best of many estimates, so
//! values are too hopeful. The numbers here were fitted to games between equals at levels 5 to 8,
//! and for an analysis to such games from the positions of weaker ones.

use super::Search;
use super::network::CERTAIN;
use crate::games::flockers::Flockers;

/// Log-odds, counted from an even game, are multiplied by this, and lowered by that for 2 to 5 seats.
const SLOPE: f32 = 1.32;
const OPTIMISM: [f32; 4] = [0.47, 0.47, 0.62, 0.66];
/// How much a lead counts, by seats, and how much of that for one that may be caught unawares.
const LEAD: [f32; 4] = [1.06, 1.03, 1.0, 1.0];
const BLIND_LEAD: f32 = 0.88;
/// How much a deficit counts at the start of the race.
const EARLY_DEFICIT: f32 = 0.45;

/// How much it counts at the finish, where better rivals give less away. An analysis, whose position
/// anyone may have reached, goes by the weakest.
fn late_deficit(search: &Search) -> f32 {
    match (search.level.sees_finish && !search.analyze, search.level.plans) {
        (false, _) => 0.88,
        (true, 1) => 1.3,
        (true, _) => 1.55,
    }
}

/// The mover's expected share of the win.
pub(super) fn calibrated(game: &Flockers, search: &Search, value: i64) -> f64 {
    let Search { position, level, .. } = search;
    let share = (value as f32 / CERTAIN as f32).min(1.0);
    if level.sees_finish && position.triggered_by.is_some() {
        return share.into(); // The last round was played out.
    }
    let rivals = game.options.players - 1;
    let lead = SLOPE * libm::logf(rivals as f32 * share / (1.0 - share)) - OPTIMISM[rivals - 1];
    let front = position.tokens.into_iter().max().unwrap_or(0);
    let progress = (f32::from(front) / game.options.track as f32).min(1.0);
    let deficit = EARLY_DEFICIT + (late_deficit(search) - EARLY_DEFICIT) * progress;
    let surplus = LEAD[rivals - 1] * if level.sees_finish { 1.0 } else { BLIND_LEAD };
    let lead = lead * if lead < 0.0 { deficit } else { surplus };
    1.0 / (1.0 + rivals as f64 * f64::from(libm::expf(-lead)))
}

pub(super) fn as_return(game: &Flockers, share: f64) -> f64 {
    (game.options.players as f64 * share - 1.0) / (game.options.players - 1) as f64
}
