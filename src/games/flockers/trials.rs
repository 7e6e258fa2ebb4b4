//! Paired games that rate the cards, and counts of how the cards are used.

use super::rules::moves::{self, Effect};
use super::{Flockers, Phase, Position};
use crate::base::bitset::Action;
use crate::base::cpu::Portable;
use crate::base::error::Result;
use crate::game::engine::Engine;
use crate::game::rules::{Game, Turn};
use crate::game::series::Streams;
use crate::game::study::{Tables, table};

/// Counts by card. Any byte is an index.
type ByCard = [u64; 256];

/// How often each card could be chosen, and how often it was.
pub(crate) struct Usage {
    offered: ByCard,
    taken: ByCard,
    held: ByCard,
    played: ByCard,
    /// Played into a V in which its bonus was live.
    live: ByCard,
    terrain_offered: ByCard,
    terrain_laid: ByCard,
    /// By terrain card and land: the tokens that stopped there.
    stops: [[u64; 4]; 256],
}

impl Usage {
    pub(crate) fn new() -> Self {
        Self {
            offered: [0; _],
            taken: [0; _],
            held: [0; _],
            played: [0; _],
            live: [0; _],
            terrain_offered: [0; _],
            terrain_laid: [0; _],
            stops: [[0; _]; _],
        }
    }

    fn count(&mut self, game: &Flockers, before: &Position, action: Action) {
        let add = |counts: &mut ByCard, card: u8| counts[usize::from(card)] += 1;
        match before.phase {
            Phase::Play => {
                let (hand, (slot, end)) =
                    (before.hands[before.seat()], moves::slot_and_end(action));
                let card = hand.get(slot);
                hand.iter().for_each(|card| add(&mut self.held, card));
                add(&mut self.played, card);
                if game.bird(card).is_live(game.tally(before.vee().joined(card, end))) {
                    add(&mut self.live, card);
                }
            }
            Phase::Take => {
                before.display.iter().for_each(|card| add(&mut self.offered, card));
                if action != moves::TAKE_DECK {
                    add(&mut self.taken, before.display.get(action - moves::TAKE));
                }
            }
            Phase::Drift => self.stops[usize::from(before.ahead(0))][action - moves::DRIFT] += 1,
            Phase::Activate if action != moves::DONE => match Effect::decode(action).1 {
                Effect::Fly { side, cards } => {
                    let land = game.stopping_land(before.vee(), side, cards);
                    self.stops[usize::from(before.ahead(cards - 1))][land] += 1;
                }
                Effect::Navigate { slot } => {
                    let face_up = before.terrain_display;
                    face_up.iter().for_each(|card| add(&mut self.terrain_offered, card));
                    add(&mut self.terrain_laid, face_up.get(slot));
                }
                _ => {}
            },
            _ => {}
        }
    }

    pub(crate) fn tables(&self) -> Tables {
        vec![
            table("geese_offered", &self.offered[..128]),
            table("geese_taken", &self.taken[..128]),
            table("geese_held", &self.held[..128]),
            table("geese_played", &self.played[..128]),
            table("geese_live", &self.live[..128]),
            table("terrain_offered", &self.terrain_offered[..64]),
            table("terrain_laid", &self.terrain_laid[..64]),
            table("terrain_stops", self.stops[..64].as_flattened()),
        ]
    }
}

/// Plays a game's deal with the opening hands passed on by `shift` seats, and gives the position
/// after the deal and the one at the end.
pub(crate) fn play_deal(
    game: &Flockers,
    streams: Streams,
    shift: usize,
    usage: &mut Usage,
    decide: &mut impl FnMut(&Position, usize, u64) -> Result<Action>,
) -> Result<[Position; 2]> {
    let (mut start, mut dice) = (game.initial_position(), streams.chance());
    while start.turn() == Turn::Chance {
        game.resolve_chance(Portable, &mut start, &mut dice, |_, _| {});
    }
    start.hands[..game.num_players()].rotate_right(shift);
    let mut seats: [_; 5] = std::array::from_fn(|seat| streams.seat(seat));
    let (mut position, mut decoys) = (start, 0);
    loop {
        match position.turn() {
            Turn::Seat(seat) => {
                let action = decide(&position, seat, seats[seat].word())?;
                usage.count(game, &position, action);
                game.apply(&mut position, action);
            }
            Turn::Chance => {
                // Each deck has its own draws, so that it gives the same cards however play goes.
                let (stream, draw) = match position.phase {
                    Phase::Terrain => (0, position.path_len.into()),
                    Phase::Decoy => {
                        decoys += 1;
                        (1, decoys)
                    }
                    _ => (2, position.turns.into()),
                };
                let mut dice = dice.child(stream).child(draw);
                game.resolve_chance(Portable, &mut position, &mut dice, |_, _| {});
            }
            Turn::Over => return Ok([start, position]),
        }
    }
}
