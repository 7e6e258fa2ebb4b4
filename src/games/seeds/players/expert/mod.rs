//! The `expert` bot. It works out a mixed strategy for a position once, and then looks it up.
//!
//! Levels 1 to 4 fly as if alone, and see only so far. From level 5, one or two seats get the solved
//! strategy, and more get regret matching.

mod regret;
mod solo;

use super::solver;
use crate::base::bitset::{Action, bits};
use crate::base::error::{ErrorKind, Result};
use crate::base::rng::Rng;
use crate::game::analysis::{ActionAnalysis, Analysis};
use crate::game::rules::{Game, lowest_return};
use crate::game::series::TableBot;
use crate::game::thinker::{Effort, Plan, Thinker};
use crate::games::seeds::rules::{NONE, Seed};
use crate::games::seeds::{Position, Seeds};
use once_cell::race::OnceBox;
use regret::Regrets;
use solo::Solo;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// For levels 1 to 4: the rounds that a seed sees ahead.
const HORIZONS: [Option<u8>; 4] = [Some(1), Some(2), Some(4), None];
/// For levels 5 to 10, with three or four seats: the iterations of regret matching.
const ITERATIONS: [u64; 6] = [128, 320, 800, 2_000, 5_000, 12_500];
/// The bits that number the slots of the table of mixes.
const SLOT_BITS: u32 = 18;

/// How often each pick is made, as the running totals of the first two, out of [`Self::WHOLE`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Mix([u16; 2]);

impl Mix {
    const WHOLE: u16 = 511;

    /// The mix with these weights, which are not all 0.
    fn new(weights: [u64; 3]) -> Self {
        let total: u64 = weights.iter().sum();
        let scaled = |part: u64| ((part * u64::from(Self::WHOLE) + total / 2) / total) as u16;
        Self([scaled(weights[0]), scaled(weights[0] + weights[1])])
    }

    fn shares(self) -> [u16; 3] {
        [self.0[0], self.0[1] - self.0[0], Self::WHOLE - self.0[1]]
    }

    /// The pick for a random word, of which the low nine bits matter most.
    #[inline(always)]
    fn sample(self, word: u64) -> Action {
        let ticket = (word as u16 & Self::WHOLE).min(Self::WHOLE - 1);
        usize::from(ticket >= self.0[0]) + usize::from(ticket >= self.0[1])
    }
}

/// What the expert has worked out, shared by a game's clones. Each entry follows from its key alone,
/// so what is kept changes no choice, and nothing is locked.
#[derive(Clone, Default)]
pub(crate) struct Memory(Arc<OnceBox<Tables>>);

pub(crate) struct Tables {
    /// Each is a key's high bits and a mix, in the slot that the key's low bits number.
    mixes: Vec<AtomicU64>,
    /// For levels 1 to 4.
    solos: [OnceBox<Solo>; HORIZONS.len()],
    /// By the rank to beat.
    rollout_policies: [OnceBox<Vec<Mix>>; 65],
}

impl std::fmt::Debug for Memory {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Memory").finish_non_exhaustive()
    }
}

impl Memory {
    #[inline(always)]
    pub(crate) fn get(&self) -> &Tables {
        self.0.get_or_init(|| {
            let mixes = (0..1 << SLOT_BITS).map(|_| 0.into()).collect();
            Box::new(Tables {
                mixes,
                solos: Default::default(),
                rollout_policies: [const { OnceBox::new() }; _],
            })
        })
    }
}

impl Tables {
    fn solo(&self, game: &Seeds, level: u8) -> &Solo {
        let index = usize::from(level).min(HORIZONS.len()) - 1;
        self.solos[index].get_or_init(|| Box::new(Solo::new(game, HORIZONS[index], 0)))
    }

    #[inline(always)]
    fn rollout_policy(&self, game: &Seeds, to_beat: u8, slack: u32) -> &[Mix] {
        self.rollout_policies[usize::from(to_beat)].get_or_init(|| {
            let solo = Solo::new(game, None, to_beat);
            Box::new(
                (0..solo.0.len())
                    .map(|at| Mix::new(solo.weights(game, game.seed_at(at), slack)))
                    .collect(),
            )
        })
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.mixes[key as usize % (1 << SLOT_BITS)]
    }

    #[inline(always)]
    fn find(&self, key: u64) -> Option<Mix> {
        let entry = self.slot(key).load(Relaxed);
        (entry != 0 && (entry ^ key) >> SLOT_BITS == 0)
            .then_some(Mix([entry as u16 & 511, (entry >> 9) as u16 & 511]))
    }

    /// The expert's pick for a random word, if the mix for this key is known.
    #[inline(always)]
    pub(crate) fn pick(&self, key: u64, word: u64) -> Option<Action> {
        Some(self.find(key)?.sample(word))
    }

    /// Likewise the `perfect` bot's, which first spends a word on each of the `sealed` picks. Its
    /// mix is kept rounded down, which settles the pick unless the ticket falls next to a total.
    #[inline(always)]
    pub(crate) fn perfect_pick(&self, key: u64, word: u64, sealed: u64) -> Option<Action> {
        let totals = self.find(key)?.0.map(|total| i32::from(total) << 16);
        let ticket = (((Rng(word).child(sealed).0 >> 32) * u64::from(Mix::WHOLE)) >> 16) as i32;
        let is_near = |total: i32| (-2..(1 << 16) + 2).contains(&(ticket - total));
        (!is_near(totals[0]) & !is_near(totals[1]))
            .then_some(usize::from(ticket >= totals[0]) + usize::from(ticket >= totals[1]))
    }

    #[cold]
    pub(crate) fn keep_perfect(&self, game: &Seeds, key: u64, position: &Position) -> Result<()> {
        if self.find(key).is_none() {
            let picks = solver::solve(game, position, &())?.actions;
            let total = |last| {
                let shares = picks.iter().filter(|pick| pick.action <= last);
                shares.map(|pick| pick.probability.max(0.0)).sum::<f64>() * f64::from(Mix::WHOLE)
            };
            self.keep(key, Mix([total(0) as u16, total(1) as u16]));
        }
        Ok(())
    }

    fn keep(&self, key: u64, Mix([first, second]): Mix) {
        let mix = u64::from(first) | (u64::from(second) << 9);
        self.slot(key).store((key >> SLOT_BITS << SLOT_BITS) | mix, Relaxed);
    }
}

/// A number that differs for every level and every position that the mover can tell apart.
#[inline(always)]
fn key(game: &Seeds, position: &Position, level: u8) -> u64 {
    let start =
        key_start(TableBot::Expert(level), position.waiting.0.trailing_zeros() as usize % 4);
    let seeds = position.seeds[..game.options.players].iter();
    // The generator's mixing loses no bits.
    Rng(seeds.fold(start, |key, &seed| key_with(game, key, seed))).word()
}

/// A key before any seed is in it. `perfect` has level 0.
#[inline(always)]
pub(crate) fn key_start(bot: TableBot, seat: usize) -> u64 {
    let level = if let TableBot::Expert(level) = bot { level } else { 0 };
    (u64::from(level) << 2) | seat as u64
}

/// A key with the next seat's seed in it.
#[inline(always)]
pub(crate) fn key_with(game: &Seeds, key: u64, seed: Seed) -> u64 {
    let is_open = !game.options.simultaneous & (seed.pick != NONE);
    let orientation =
        if is_open { seed.pick } else { seed.last * u8::from(game.options.no_repeat) };
    (key << 13) | (u64::from(seed.column & 127) << 6) | u64::from((seed.row << 2) | orientation)
}

/// The pick, if the position's mix is known.
#[inline(always)]
pub(crate) fn look_up(game: &Seeds, position: &Position, level: u8, word: u64) -> Option<Action> {
    game.expert.get().pick(key(game, position, level), word)
}

/// How one position's mix is found.
enum Method {
    Solo(u8),
    Solver(Option<Analysis>),
    /// With the iterations to make.
    Regrets(Box<Regrets>, u64),
}

pub(crate) struct Search {
    position: Position,
    seat: usize,
    /// Where the mix is kept, unless it depends on the time taken.
    key: Option<u64>,
    word: u64,
    method: Method,
}

impl Search {
    pub(crate) fn new(
        game: &Seeds,
        position: &Position,
        Effort { level, word, .. }: Effort,
    ) -> Self {
        let (key, mut known) = (level.map(|level| key(game, position, level)), *position);
        if game.options.simultaneous {
            known.seeds = known.seeds.map(|seed| Seed { pick: NONE, ..seed });
            known.waiting = known.air;
        }
        let method = match level {
            Some(level @ ..=4) => Method::Solo(level),
            _ if game.options.players <= 2 => Method::Solver(None),
            _ => {
                // Every seat runs the same simulation, so that they agree on one equilibrium.
                let shared = self::key(game, &known, level.unwrap_or(0));
                let iterations = level.map_or(1 << 24, |level| ITERATIONS[usize::from(level) - 5]);
                Method::Regrets(Box::new(Regrets::new(known, Rng(shared))), iterations)
            }
        };
        let seat = position.waiting.0.trailing_zeros() as usize;
        Self { position: *position, seat, key, word, method }
    }

    fn mix(&self, game: &Seeds) -> Mix {
        let alone = |level| {
            Mix::new(game.expert.get().solo(game, level).weights(
                game,
                self.position.seeds[self.seat],
                u32::MAX,
            ))
        };
        match &self.method {
            Method::Solo(level) => alone(*level),
            Method::Solver(Some(solution)) => {
                let mut weights = [0; 3];
                solution
                    .actions
                    .iter()
                    .for_each(|pick| weights[pick.action] = (pick.probability * 1e9) as u64);
                Mix::new(weights)
            }
            Method::Regrets(regrets, _) if regrets.iterations > 0 => regrets.mix(),
            _ => alone(4),
        }
    }
}

impl Thinker<Seeds> for Search {
    fn work(&mut self, game: &Seeds) -> Result<bool> {
        let finished = match &mut self.method {
            Method::Solo(_) => true,
            // The solver keeps what it has found, so it can be stopped at once and asked again.
            Method::Solver(solution) => {
                match solver::solve(game, &self.position, &AtomicBool::new(true)) {
                    Err(error) if error.kind() == ErrorKind::Interrupted => false,
                    solved => {
                        *solution = Some(solved?);
                        true
                    }
                }
            }
            Method::Regrets(regrets, iterations) => {
                (regrets.iterations..*iterations)
                    .take(32)
                    .for_each(|_| regrets.iterate(game, self.seat));
                regrets.iterations == *iterations
            }
        };
        if let Some(key) = self.key.filter(|_| finished) {
            game.expert.get().keep(key, self.mix(game));
        }
        Ok(finished)
    }

    fn plan(&self, game: &Seeds) -> Plan {
        self.mix(game).sample(self.word).into()
    }

    fn analysis(&self, game: &Seeds) -> Result<Analysis> {
        let (players, seed) = (game.num_players(), self.position.seeds[self.seat]);
        let mut played_out = Regrets::new(self.position, Rng(self.word));
        let regrets = match &self.method {
            Method::Solver(Some(solution)) => return Ok(solution.clone()),
            Method::Regrets(regrets, _) => regrets,
            _ => {
                (0..ITERATIONS[2]).for_each(|_| played_out.iterate(game, self.seat));
                &played_out
            }
        };
        let value = |pick: usize, seat: usize| {
            if players == 1 {
                let score = game.expert.get().solo(game, 4).0[game.index(seed)][pick];
                return f64::from(score) / f64::from(solo::UNIT) / game.good_squares as f64;
            }
            let (wins, all) = (regrets.wins[pick][seat], regrets.wins[pick].iter().sum::<u64>());
            (wins as f64 + (all - wins) as f64 * lowest_return(players)) / regrets.iterations as f64
        };
        let shares = self.mix(game).shares().map(|share| f64::from(share) / f64::from(Mix::WHOLE));
        let actions = bits(game.choices(seed)).map(|action| ActionAnalysis {
            action,
            probability: shares[action],
            value: Some(value(action, self.seat)),
            visits: regrets.iterations,
        });
        let values =
            (0..players).map(|seat| (0..3).map(|pick| shares[pick] * value(pick, seat)).sum());
        Ok(Analysis { values: values.collect(), actions: actions.collect() })
    }
}
