//! The `expert` bot: alpha-beta over an evaluation that was tuned by self-play.

mod evaluate;
mod setup;
#[cfg(feature = "train")]
pub(crate) mod train;

use crate::base::bitset::{Action, bits};
use crate::base::cpu::{Portable, simd_level};
use crate::base::error::Result;
use crate::base::rng::Rng;
use crate::game::analysis::{ActionAnalysis, Analysis};
use crate::game::rules::{Game, lowest_return, returns_by_odds};
use crate::game::thinker::{Plan, Thinker};
use crate::games::ducks::Ducks;
use crate::games::ducks::rules::{Phase, Position, Rules, WINNER};
use crate::search::alpha_beta::{
    self, AlphaBeta, Limits, MAX_DEPTH, Moves, PROVEN, SKIP, Tree, WIN,
};
use evaluate::Evaluator;
use fearless_simd::{dispatch, prelude::*};

/// All that is tuned for one number of players.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Weights {
    play: evaluate::Weights,
    setup: setup::Weights,
}

/// For two, three and four players. `make train` writes the file.
static WEIGHTS: [Weights; 3] = include!("weights.in");

/// By level: the depth, the width, the most positions expanded, and the noise on the first move's
/// values. At depth 0 it does not see that a move lets the next seat win.
const LEVELS: [(u8, u8, u64, i16); 10] = [
    (0, 64, 0, 300),
    (0, 64, 0, 40),
    (1, 64, 0, 12),
    (2, 64, 200, 8),
    (3, 64, 1_000, 8),
    (MAX_DEPTH, 6, 2_000, 8),
    (MAX_DEPTH, 6, 6_000, 8),
    (MAX_DEPTH, 6, 18_000, 8),
    (MAX_DEPTH, 7, 50_000, 8),
    (MAX_DEPTH, 8, 140_000, 8),
];

/// The least noise on a placement, so that games do not all start from one ring.
const SETUP_NOISE: i16 = 32;

/// The positions that are expanded in one slice of work.
const SLICE: u64 = 256;

/// Runs `$work` on the widest SIMD, with the evaluator for the seat to move.
macro_rules! with_evaluator {
    ($game:expr, $position:expr, $weights:expr, $simd:ident, $tree:ident => $work:expr) => {{
        let (game, seat, weights) = ($game, usize::from($position.mover), $weights);
        dispatch!(simd_level(), $simd => match game.options.players {
            2 => { let $tree = &Evaluator::<2> { game, seat, weights }; $work }
            3 => { let $tree = &Evaluator::<3> { game, seat, weights }; $work }
            _ => { let $tree = &Evaluator::<4> { game, seat, weights }; $work }
        })
    }};
}

/// One level's play with one set of weights.
#[derive(Clone, Copy)]
pub(crate) struct Player {
    weights: Weights,
    limits: Limits,
}

impl Player {
    /// This player as it plays on that turn. Two careful players can keep each other apart for ever.
    /// So once a game drags on, the expert cares less about its rivals' groups and varies its safe
    /// moves more, which sharpens the position until one side runs out of them.
    #[inline(always)]
    fn pressing(mut self, game: &Ducks, turns: u32) -> Self {
        let is_shallow = self.limits.depth <= 3;
        let patience = if is_shallow { 80 } else { 200 };
        if turns > patience {
            // Giving up defence altogether loses to a deep search, and to two rivals at once.
            let most = if game.options.players == 2 && is_shallow { 64 } else { 32 };
            let sixty_fourths = (turns - patience).min(most) as i16;
            let rival = &mut self.weights.play[1];
            *rival = rival.map(|weight| weight * (64 - sixty_fourths) / 64);
            self.limits.noise = self.limits.noise.max(sixty_fourths * sixty_fourths / 64);
        }
        self
    }

    #[inline(always)]
    pub(crate) fn new(game: &Ducks, level: Option<u8>, analyze: bool) -> Self {
        let (depth, width, nodes, noise) =
            level.map_or((MAX_DEPTH, 8, u64::MAX, 8), |level| LEVELS[usize::from(level) - 1]);
        let nodes = if analyze { nodes.saturating_mul(4).max(64) } else { nodes };
        Self {
            weights: WEIGHTS[game.options.players - 2],
            limits: Limits { depth, width, nodes, noise, exact: analyze },
        }
    }

    /// The action, unless it takes a search.
    #[inline(always)]
    pub(crate) fn at_once(&self, game: &Ducks, position: &Position, word: u64) -> Option<Action> {
        let mut rng = generator(position, word);
        if position.phase != Phase::Breadcrumb {
            let mut best = (i16::MIN, 0);
            self.value_others(game, position, &mut rng, |action, value| {
                best = best.max((value, action))
            });
            return Some(best.1);
        }
        (self.limits.depth <= 1).then(|| {
            let player = self.pressing(game, position.turns);
            with_evaluator!(game, position, &player.weights.play, simd, tree => player.glance(simd, tree, position, &mut rng))
        })
    }

    /// The breadcrumb that looks best, or at depth 1 the best that lets nobody win at once.
    #[inline(always)]
    fn glance<S: Simd>(
        &self,
        simd: S,
        tree: &impl Tree<S, Position = Position>,
        position: &Position,
        rng: &mut Rng,
    ) -> Action {
        let mut moves = Moves::NONE;
        tree.expand(simd, position, &mut moves);
        let [offset, step] = [rng.word() as u16, rng.word() as u16 | 1];
        for (slot, value) in (0_u16..).zip(&mut moves.values) {
            // A cheap hash of the slot, which the compiler can do in lanes.
            let hash = slot.wrapping_mul(step).wrapping_add(offset);
            let sixty_fourths = ((hash ^ (hash >> 7)).wrapping_mul(0x9e37) >> 10) as i16;
            let noise = (sixty_fourths * self.limits.noise) >> 6;
            *value += if value.abs() <= PROVEN { noise } else { 0 };
        }
        let unchecked = if self.limits.depth == 0 { WIN } else { SKIP };
        moves.actions[alpha_beta::best_safe_move(simd, tree, position, &mut moves, unchecked).0]
            .into()
    }

    /// Shows `seen` the value of each action that is no breadcrumb.
    #[inline(always)]
    fn value_others(
        &self,
        game: &Ducks,
        position: &Position,
        rng: &mut Rng,
        mut seen: impl FnMut(Action, i16),
    ) {
        if position.phase == Phase::Winner {
            for seat in position.finishers.iter() {
                let lot = rng.below(8) as i16;
                seen(
                    WINNER + seat,
                    if seat == usize::from(position.mover) { WIN } else { lot - WIN },
                );
            }
            return;
        }
        crate::games::ducks::with_rules!(game, Portable, rules => self.value_placements(rules, position, rng, seen));
    }

    #[inline(always)]
    fn value_placements<const P: usize>(
        &self,
        _: Rules<'_, Portable, P>,
        position: &Position,
        rng: &mut Rng,
        mut seen: impl FnMut(Action, i16),
    ) {
        let (colours, free) = Rules::<Portable, P>::placements(position);
        for colour in bits(colours) {
            let values = setup::values(
                position,
                colour,
                &self.weights.setup,
                self.limits.noise.max(SETUP_NOISE),
                rng,
            );
            bits(free).for_each(|cell| {
                seen(Rules::<Portable, P>::first_placement(colour) + cell, values[cell % 32])
            });
        }
    }

    pub(crate) fn think(mut self, game: &Ducks, position: &Position, word: u64) -> Search {
        self = self.pressing(game, position.turns);
        let (mut rng, mut values) = (generator(position, word), Vec::new());
        let search = (position.phase == Phase::Breadcrumb).then(|| {
            let mut moves = Moves::NONE;
            with_evaluator!(game, position, &self.weights.play, simd, tree => tree.expand(simd, position, &mut moves));
            AlphaBeta::new(*position, &moves, self.limits, &mut rng)
        });
        if search.is_none() {
            self.value_others(game, position, &mut rng, |action, value| {
                values.push((action, value))
            });
            values.sort_by_key(|&(_, value)| -value);
        }
        Search { player: self, position: *position, search, values }
    }
}

/// The turn is mixed in, so that a seed which is the same at every move cannot cause a cycle.
#[inline(always)]
fn generator(position: &Position, word: u64) -> Rng {
    Rng(word ^ position.occupied()).child(position.turns.into())
}

/// One decision. A breadcrumb has a search, and any other step has its actions' values, best first.
pub(crate) struct Search {
    player: Player,
    position: Position,
    search: Option<AlphaBeta<Position>>,
    values: Vec<(Action, i16)>,
}

impl Thinker<Ducks> for Search {
    fn work(&mut self, game: &Ducks) -> Result<bool> {
        let Some(search) = &mut self.search else { return Ok(true) };
        Ok(
            with_evaluator!(game, self.position, &self.player.weights.play, simd, tree => search.run(simd, tree, SLICE)),
        )
    }

    fn plan(&self, _: &Ducks) -> Plan {
        self.search.as_ref().map_or_else(|| self.values[0].0, |search| search.best()).into()
    }

    fn analysis(&self, game: &Ducks) -> Result<Analysis> {
        /// The evaluation that doubles a seat's odds, roughly.
        const DOUBLING: f64 = 200.0;
        let (players, seat) = (game.num_players(), usize::from(self.position.mover));
        // An even game is worth what this position is to the seats on average.
        let static_value = |seat: u8| {
            let (position, mut moves) = (Position { mover: seat, ..self.position }, Moves::NONE);
            with_evaluator!(game, position, &self.player.weights.play, simd, tree => tree.expand(simd, &position, &mut moves));
            let open =
                moves.values.into_iter().filter(|value| value.abs() <= PROVEN).map(f64::from);
            open.clone().sum::<f64>() / open.count().max(1) as f64
        };
        let (values, even, visits) = match &self.search {
            Some(search) => (
                search
                    .candidates
                    .iter()
                    .map(|candidate| (candidate.action, candidate.value))
                    .collect(),
                (0..players as u8).map(static_value).sum::<f64>() / players as f64,
                search.nodes,
            ),
            None => (self.values.clone(), self.values[0].1.into(), 0),
        };
        let returns = |value: i16| {
            let mut odds = [1.0; _];
            odds[seat] = libm::exp2((f64::from(value) - even) / DOUBLING);
            match value {
                PROVEN.. => 1.0,
                _ if value < -PROVEN => lowest_return(players),
                _ => returns_by_odds(players, odds)[seat],
            }
        };
        let best = self.plan(game).first();
        let own = returns(values.iter().find(|value| value.0 == best).map_or(0, |value| value.1));
        let mut actions: Vec<_> = values
            .iter()
            .map(|&(action, value)| ActionAnalysis {
                action,
                probability: f64::from(u8::from(action == best)),
                value: Some(returns(value)),
                visits: visits / values.len() as u64,
            })
            .collect();
        actions.sort_by_key(|option| option.action);
        let values = (0..players)
            .map(|other| if other == seat { own } else { (0.0 - own) / (players - 1) as f64 });
        Ok(Analysis { values: values.collect(), actions })
    }

    fn helper(&self, rng: Rng) -> Option<Box<dyn Thinker<Ducks>>> {
        let search = Some(self.search.as_ref()?.helper(rng));
        Some(Box::new(Self { search, values: Vec::new(), ..*self }))
    }
}
