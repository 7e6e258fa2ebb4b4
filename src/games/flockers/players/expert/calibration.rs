//! Turns a search's values into the results that they stand for.
//!
//! The network learned against rivals who explore, and a plan is the best of many estimates, so
//! values are too hopeful. The numbers here were fitted to games between equals at levels 5 to 8,
//! and for an analysis to such games from the positions of weaker ones.

use super::Search;
use super::network::{CERTAIN, cards_left};
use crate::games::flockers::Flockers;

/// A curve over log-odds, which are counted from an even game.
struct Curve {
    /// They are lowered by this.
    optimism: f32,
    /// How much a deficit then counts at the finish, where better rivals give less away.
    late_deficit: f32,
    /// How much a small lead counts, with 2 to 5 seats.
    lead: [f32; 4],
    /// How much less a large one does. It rests on a finish that was tried in only a few worlds.
    doubt: f32,
}

/// For a search of the turn, for one of the finish too, and for look-ahead.
const CURVES: [Curve; 3] = [
    Curve { optimism: 0.36, late_deficit: 1.15, lead: [1.28, 0.99, 0.89, 0.93], doubt: 0.0 },
    Curve { optimism: 0.36, late_deficit: 1.66, lead: [1.63, 1.48, 1.27, 1.14], doubt: 0.11 },
    Curve { optimism: 0.50, late_deficit: 1.63, lead: [1.33, 1.16, 1.18, 1.10], doubt: 0.2 },
];
/// How much a deficit counts at the start of the race.
const EARLY_DEFICIT: f32 = 0.76;
/// How much it counts at the finish in an analysis, whose position anyone may have reached.
const ANALYZED_DEFICIT: f32 = 0.95;

/// The mover's expected share of the win.
pub(super) fn calibrated(game: &Flockers, search: &Search, value: i64) -> f64 {
    let Search { position, level, analyze, .. } = search;
    let share = (value as f32 / CERTAIN as f32).min(1.0);
    if level.is_ending || (level.sees_finish && position.triggered_by.is_some()) {
        return share.into(); // The end, or several rounds, were played out.
    }
    let rivals = game.options.players - 1;
    let curve = &CURVES[usize::from(level.sees_finish) + usize::from(level.plans > 1)];
    let lead = libm::logf(rivals as f32 * share / (1.0 - share)) - curve.optimism;
    let progress = 1.0 - cards_left(game, position) as f32 / game.options.track as f32;
    let late = if *analyze { ANALYZED_DEFICIT } else { curve.late_deficit };
    let lead = if lead < 0.0 {
        lead * (EARLY_DEFICIT + (late - EARLY_DEFICIT) * progress)
    } else {
        curve.lead[rivals - 1] / (lead.recip() + curve.doubt)
    };
    1.0 / (1.0 + rivals as f64 * f64::from(libm::expf(-lead)))
}

pub(super) fn as_return(game: &Flockers, share: f64) -> f64 {
    (game.options.players as f64 * share - 1.0) / (game.options.players - 1) as f64
}
