//! Turns a search's values into the results that they stand for. The numbers here were fitted to
//! games between equals at level 8.

use super::max_n::{Edge, SIGHT};
use super::network::{Shares, UNIT, log_odds, odds};
use super::{Method, Search};
use crate::base::bitset::Action;
use crate::games::ducks::{AtLimit, Ducks, Phase};
use crate::search::alpha_beta::{Candidate, PROVEN};
use std::array::from_fn;

/// Among strong players most leads come to nothing. This much of one is left in the result.
const CONVERSION: f32 = 0.2;
/// The shares of even seats in a game that the limit decides, in the order of the last throws.
const AT_LIMIT: [&[f32]; 3] = [&[0.07, 0.93], &[0.27, 0.38, 0.35], &[0.18, 0.16, 0.41, 0.25]];
/// How much a lead in log-odds counts at the limit, with 2 to 4 seats.
const PERSISTENCE: [f32; 3] = [10.0, 0.9, 0.8];
/// With this many throws left, it counts half as much.
const FADING: f32 = 9.0;
/// About how many turns equals play, for each position that their level expands.
const TURNS_A_POSITION: f32 = 50.0;

impl Search {
    /// Each of the root's actions, with the shares that it leads to and its visits.
    pub(super) fn findings(&self, game: &Ducks) -> Vec<(Action, Shares, u64)> {
        let mover = usize::from(self.position.mover);
        match &self.method {
            Method::AlphaBeta(search) => {
                let of_lead = |lead: f32| from_fn(|seat| if seat == mover { lead } else { -lead });
                let is_late = self.position.phase != Phase::Place && self.left(game) <= SIGHT;
                let visits = search.nodes / search.candidates.len() as u64;
                let finding = |&Candidate { action, value, .. }: &Candidate| {
                    // Near the limit, a value of exactly 0 is that of a tie.
                    let is_known = value.abs() > PROVEN || (is_late && value == 0);
                    let lead = match is_known {
                        true => value.signum().into(),
                        false => CONVERSION * (2.0 / (1.0 + odds(-value)) - 1.0),
                    };
                    let soon: Shares = of_lead(lead).map(|share: f32| share.max(0.0));
                    let worths = of_lead(f32::from(value) / 2.0);
                    let shares = if is_known { soon } else { self.with_limit(game, soon, worths) };
                    (action, shares, visits)
                };
                search.candidates.iter().map(finding).collect()
            }
            Method::MaxN(search) => {
                let finding = |edge: &Edge| {
                    let soon = edge.shares.map(|share| CONVERSION * share);
                    // The mover's line is the best of many, so it looks a little too good.
                    let mut worths = edge.shares.map(|share| log_odds(share) as f32);
                    worths[mover] -= f32::from(UNIT / 2);
                    let shares = match edge.is_proven() {
                        true => edge.shares,
                        false => self.with_limit(game, soon, worths),
                    };
                    (edge.action.into(), shares, edge.visits.into())
                };
                search.root().iter().map(finding).collect()
            }
        }
    }

    fn left(&self, game: &Ducks) -> u32 {
        game.options.max_turns - self.position.turns
    }

    /// Mixes the shares of games that end `soon` with those of games that last to the turn limit, if
    /// that names a winner. Those go by each seat's worth, and by its place among the last throws.
    fn with_limit(&self, game: &Ducks, soon: Shares, worths: [f32; 4]) -> Shares {
        if game.options.at_limit != AtLimit::Largest {
            return soon;
        }
        let (players, left, position) = (game.options.players, self.left(game), &self.position);
        let next = if position.phase == Phase::Place { 0 } else { usize::from(position.mover) };
        let (first, left) = ((next + left as usize % players) % players, left as f32);
        let by_worth = PERSISTENCE[players - 2] * FADING / (FADING + left);
        // The search sees for itself what the very last throws are worth.
        let by_place = ((left - 2.0) / 4.0).clamp(0.0, 1.0);
        let (mut claims, most) = ([0.0; 4], f32::from(30 * UNIT));
        for (place, &share) in AT_LIMIT[players - 2].iter().enumerate() {
            let seat = (first + place) % players;
            let worth = by_worth * worths[seat] + by_place * log_odds(share) as f32;
            claims[seat] = odds(worth.clamp(-most, most) as i16);
        }
        let length = TURNS_A_POSITION * self.level.positions as f32;
        let (lasts, total) = (length / (length + left), claims.iter().sum::<f32>());
        from_fn(|seat| (1.0 - lasts) * soon[seat] + lasts * claims[seat] / total)
    }
}

pub(super) fn expected_return(players: usize, shares: &Shares, seat: usize) -> f64 {
    let total: f64 = shares[..players].iter().copied().map(f64::from).sum();
    (players as f64 * f64::from(shares[seat]) - total) / (players - 1) as f64
}
