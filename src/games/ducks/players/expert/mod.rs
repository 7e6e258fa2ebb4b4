//! The `expert` bot: a small learned evaluation, searched by alpha-beta for two seats and by a
//! best-first tree for more. The setup is searched as the breadcrumbs are.

mod analysis;
mod evaluate;
mod features;
mod max_n;
mod network;
#[cfg(feature = "train")]
pub(crate) mod train;

use crate::base::bitset::Action;
use crate::base::error::Result;
use crate::base::rng::Rng;
use crate::game::analysis::{ActionAnalysis, Analysis};
use crate::game::thinker::{Effort, Plan, Thinker};
use crate::games::ducks::{Ducks, Phase, Position};
use crate::search::alpha_beta::{
    AlphaBeta, EXPANSION, Limits, MATE, PROVEN, SKIP, Tree, best_safe_move,
};
use analysis::expected_return;
use evaluate::Evaluator;
use max_n::MaxN;
use network::{TRAINED, UNIT};

/// How a level plays. It is the same at every turn.
#[derive(Clone, Copy, Debug)]
struct Level {
    /// The positions that it expands.
    positions: u64,
    /// The bound on a random bonus to each move's value.
    noise: i16,
    /// The decisions in a hundred in which it makes no search, and sees only its move and the reply.
    glances: u64,
    /// Those of them in which it overlooks even the reply.
    lapses: u64,
}

impl Level {
    fn new(game: &Ducks, level: Option<u8>) -> Self {
        let by_seats = |numbers: [u64; 3]| numbers[game.options.players - 2];
        let (positions, noise, glances, lapses) = match level {
            Some(..=1) => (0, by_seats([300, 500, 500]), 100, 100),
            Some(2) => (0, by_seats([100, 195, 195]), 100, by_seats([55, 79, 79])),
            Some(3) => (0, by_seats([32, 78, 78]), 100, by_seats([14, 41, 41])),
            Some(4) => (2, by_seats([16, 21, 28]), by_seats([26, 38, 28]), by_seats([9, 10, 10])),
            Some(5) => (by_seats([3, 8, 8]), 8, 3, by_seats([3, 2, 2])),
            Some(6) => (by_seats([12, 32, 32]), 8, 0, 0),
            Some(7) => (by_seats([48, 128, 128]), 8, 0, 0),
            Some(8) => (by_seats([250, 500, 500]), 8, 0, 0),
            Some(9) => (by_seats([1_200, 2_000, 2_000]), 8, 0, 0),
            Some(_) => (by_seats([5_400, 8_000, 7_000]), 8, 0, 0),
            None => (u64::MAX, 8, 0, 0),
        };
        Self { positions, noise: noise as i16, glances, lapses }
    }

    fn noise_in(self, position: &Position) -> i16 {
        if position.phase == Phase::Place { self.noise.max(SETUP_NOISE) } else { self.noise }
    }
}

/// The least noise on a placement, so that games do not all start from one ring.
const SETUP_NOISE: i16 = UNIT / 8;
/// Moves whose values differ by less than this are equally good.
const MARGIN: i16 = UNIT / 32;
/// The safe moves that alpha-beta follows from each position.
const WIDTH: u8 = 8;
/// What a line of play may gain with each move, for alpha-beta to follow it.
const DRIFT: i16 = UNIT / 5;
/// The positions that are expanded in one slice of work.
const SLICE: u64 = 8;
/// The most positions that are first spread over all the moves, near a limit that names a winner.
const SURVEY: u64 = 2_000;
/// An analysis searches at least as far as this level plays.
const LEAST_ANALYSIS: u8 = 8;

fn evaluator(game: &Ducks) -> Evaluator<'_> {
    Evaluator { game, weights: &TRAINED[game.options.players - 2] }
}

/// The turn is mixed in, so that a seed which is the same at every move cannot cause a cycle.
fn generator(position: &Position, word: u64) -> Rng {
    Rng(word ^ position.occupied()).child(position.turns.into())
}

/// The action, unless it takes a search.
pub(crate) fn at_once(game: &Ducks, position: &Position, level: u8, word: u64) -> Option<Action> {
    let (level, mut rng) = (Level::new(game, Some(level)), generator(position, word));
    let lot = rng.below(100);
    (lot < level.glances).then(|| {
        let careful = lot >= level.lapses;
        best_looking(&evaluator(game), position, level.noise_in(position), careful, &mut rng)
    })
}

/// The move that looks best, give or take some noise. A `careful` one lets nobody win at once.
fn best_looking(
    evaluator: &Evaluator,
    position: &Position,
    noise: i16,
    careful: bool,
    rng: &mut Rng,
) -> Action {
    let mut moves = evaluator.expand(position);
    let [offset, step] = [rng.word() as u16, rng.word() as u16 | 1];
    for (slot, value) in (0_u16..).zip(&mut moves.values) {
        // A cheap hash of the slot, which the compiler can do in lanes.
        let hash = slot.wrapping_mul(step).wrapping_add(offset);
        let lot = (hash ^ (hash >> 7)).wrapping_mul(0x9e37);
        let bonus = ((u32::from(lot) * u32::from(noise as u16)) >> 16) as i16;
        *value += if value.abs() <= PROVEN { bonus } else { 0 };
    }
    let (slot, _) =
        best_safe_move(evaluator, position, &mut moves, if careful { SKIP } else { MATE });
    moves.actions[slot].into()
}

enum Method {
    AlphaBeta(AlphaBeta<Position>),
    MaxN(MaxN),
}

/// One decision.
pub(crate) struct Search {
    position: Position,
    level: Level,
    analyze: bool,
    rng: Rng,
    method: Method,
}

impl Search {
    pub(crate) fn new(game: &Ducks, position: &Position, effort: Effort) -> Self {
        let Effort { level, analyze, word, .. } = effort;
        let least = if analyze { LEAST_ANALYSIS } else { 1 };
        let level = Level::new(game, level.map(|level| level.max(least)));
        let (evaluator, mut rng) = (evaluator(game), generator(position, word).child(0));
        let method = if game.options.players == 2 {
            let (nodes, noise) =
                (level.positions.saturating_mul(EXPANSION), level.noise_in(position));
            let limits =
                Limits { width: WIDTH, drift: DRIFT, margin: MARGIN, nodes, noise, exact: analyze };
            Method::AlphaBeta(AlphaBeta::new(
                *position,
                &evaluator.expand(position),
                limits,
                &mut rng,
            ))
        } else {
            Method::MaxN(MaxN::new(&evaluator, position))
        };
        Self { position: *position, level, analyze, rng, method }
    }

    /// The best action so far, and then those that are as good.
    fn best_actions(&self) -> Vec<Action> {
        match &self.method {
            Method::AlphaBeta(search) => search.best().collect(),
            Method::MaxN(search) => {
                let mut rng = self.rng;
                let mut ranked: Vec<_> = search
                    .tried()
                    .map(|(action, value)| {
                        (
                            action,
                            value + rng.below(self.level.noise_in(&self.position) as u64) as i16,
                        )
                    })
                    .collect();
                ranked.sort_by_key(|&(_, value)| -value);
                let least = ranked[0].1 - MARGIN;
                ranked
                    .iter()
                    .take_while(|(_, value)| *value >= least)
                    .map(|&(action, _)| action)
                    .collect()
            }
        }
    }
}

impl Thinker<Ducks> for Search {
    fn work(&mut self, game: &Ducks) -> Result<bool> {
        let evaluator = &evaluator(game);
        Ok(match &mut self.method {
            Method::AlphaBeta(search) => search.run(evaluator, SLICE * EXPANSION),
            Method::MaxN(search) => (0..SLICE).any(|_| {
                // An analysis takes the root's moves in turn, so that each gets a value. Near the
                // limit the network may slight any of them, so a search begins in the same way.
                let (moves, positions) = (search.root().len() as u64, self.level.positions);
                let survey = if search.is_closing { positions.clamp(moves, SURVEY) } else { 0 };
                let turn = (self.analyze || search.iterations < survey)
                    .then(|| (search.iterations % moves) as usize);
                search.iterate(evaluator, turn);
                search.iterations >= positions.saturating_add(survey)
                    || search.is_full()
                    || (turn.is_none() && search.is_proven())
            }),
        })
    }

    /// Among equally good breadcrumbs, it leaves the next seat the fewest safe replies.
    fn plan(&self, game: &Ducks) -> Plan {
        let (evaluator, best) = (evaluator(game), self.best_actions());
        if best.len() == 1 || self.position.phase != Phase::Breadcrumb {
            return best[0].into();
        }
        let mut fewest = (usize::MAX, best[0]);
        for &action in best.iter().take(3) {
            let replies =
                evaluator.safe_actions(&evaluator.after(&self.position, action), fewest.0);
            fewest = if replies < fewest.0 { (replies, action) } else { fewest };
        }
        fewest.1.into()
    }

    fn value(&self, game: &Ducks, first: Action) -> Option<f64> {
        let (_, shares, _) = self.findings(game).into_iter().find(|one| one.0 == first)?;
        Some(expected_return(game.options.players, &shares, self.position.mover.into()))
    }

    fn analysis(&self, game: &Ducks) -> Result<Analysis> {
        let (players, mover) = (game.options.players, usize::from(self.position.mover));
        let mut found = self.findings(game);
        found.sort_by_key(|&(action, ..)| action);
        let best = self.plan(game).first();
        let actions = found.iter().map(|&(action, ref shares, visits)| ActionAnalysis {
            action,
            probability: f64::from(action == best),
            value: Some(expected_return(players, shares, mover)),
            visits,
        });
        let (_, shares, _) =
            found.iter().find(|one| one.0 == best).expect("the best action is legal");
        Ok(Analysis {
            values: (0..players).map(|seat| expected_return(players, shares, seat)).collect(),
            actions: actions.collect(),
        })
    }

    fn helper(&self, rng: Rng) -> Option<Box<dyn Thinker<Ducks>>> {
        let Method::AlphaBeta(search) = &self.method else { return None };
        Some(Box::new(Self { method: Method::AlphaBeta(search.helper(rng)), ..*self }))
    }
}
