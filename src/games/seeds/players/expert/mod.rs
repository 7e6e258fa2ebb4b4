//! The `expert` bot. It works out a mixed strategy for a position once, and then looks it up.
//!
//! One or two seats get the solved strategy, and more get regret matching. Levels 1 to 4 play that
//! only part of the time, and otherwise see a single round ahead.

mod regret;
mod solo;

use super::solver;
use crate::base::bitset::{Action, Seats, bits};
use crate::base::error::{ErrorKind, Result};
use crate::base::rng::Rng;
use crate::game::analysis::{ActionAnalysis, Analysis};
use crate::game::rules::Game;
use crate::game::series::TableBot;
use crate::game::thinker::{Effort, Plan, Thinker};
use crate::games::seeds::rules::{NONE, Seed};
use crate::games::seeds::{Position, Seeds};
use once_cell::race::OnceBox;
use regret::{Regrets, SOLE_WIN};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// From this level on it never lapses. Level `n` below it plays as this one `n` times in so many.
const STEADY: u8 = 5;
/// With three or four seats: the dice that regret matching rolls, at every level. A level that rolled
/// more would settle on another equilibrium than its rivals', and do worse for it.
const ROLLS: u64 = 8_000;
/// The dice that are rolled in one slice of work.
const SLICE: u64 = 4_000;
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
            Box::new(Tables { mixes, rollout_policies: [const { OnceBox::new() }; _] })
        })
    }
}

impl Tables {
    #[inline(always)]
    fn rollout_policy(&self, game: &Seeds, to_beat: u8) -> &[Mix] {
        self.rollout_policies[usize::from(to_beat)]
            .get_or_init(|| Box::new(solo::rollout_policy(game, to_beat)))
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
    let start = start | (u64::from(position.late.0) << 6);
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
    Solver(Option<Analysis>),
    /// With the dice to roll.
    Regrets(Box<Regrets>, u64),
}

pub(crate) struct Search {
    position: Position,
    /// With none, the mix depends on the time taken, and is not kept.
    level: Option<u8>,
    word: u64,
    method: Method,
}

impl Search {
    pub(crate) fn new(
        game: &Seeds,
        position: &Position,
        Effort { level, word, .. }: Effort,
    ) -> Self {
        let mut known = *position;
        if game.options.simultaneous {
            known.seeds = known.seeds.map(|seed| Seed { pick: NONE, ..seed });
            known.waiting = known.air;
        }
        let method = if game.options.players <= 2 {
            Method::Solver(None)
        } else {
            // Every seat runs the same simulation, so that they agree on one equilibrium.
            let regrets = Regrets::new(known, Rng(key(game, &known, STEADY)));
            Method::Regrets(Box::new(regrets), level.map_or(1 << 32, |_| ROLLS))
        };
        Self { position: *position, level, word, method }
    }

    fn mover(&self) -> usize {
        self.position.waiting.0.trailing_zeros() as usize
    }

    /// A waiting seat's mix so far. The solver gives only the mover's.
    fn mix(&self, game: &Seeds, seat: usize) -> Mix {
        let lapse = solo::short_sighted(game, self.position.seeds[seat]);
        let best = match &self.method {
            Method::Solver(Some(solution)) => {
                let mut weights = [0; 3];
                solution
                    .actions
                    .iter()
                    .for_each(|pick| weights[pick.action] = (pick.probability * 1e9) as u64);
                Mix::new(weights)
            }
            Method::Regrets(regrets, _) if regrets.iterations() > 0 => regrets.mix(seat),
            _ => lapse,
        };
        let steady = u16::from(self.level.map_or(STEADY, |level| level.min(STEADY)));
        let blend = |pick: usize| {
            steady * best.shares()[pick] + (u16::from(STEADY) - steady) * lapse.shares()[pick]
        };
        Mix::new([0, 1, 2].map(|pick| blend(pick).into()))
    }

    /// Keeps the mover's mix, and those of the seats that are to pick in the same ignorance.
    fn keep(&self, game: &Seeds, level: u8) {
        let is_shared = game.options.simultaneous && matches!(self.method, Method::Regrets(..));
        for seat in self.position.waiting.iter().filter(|&seat| is_shared || seat == self.mover()) {
            let position = Position { waiting: Seats(1 << seat), ..self.position };
            game.expert.get().keep(key(game, &position, level), self.mix(game, seat));
        }
    }
}

impl Thinker<Seeds> for Search {
    fn work(&mut self, game: &Seeds) -> Result<bool> {
        let finished = match &mut self.method {
            // The solver keeps what it has found, so it can be stopped at once and asked again.
            Method::Solver(solution) => {
                match solver::solve(game, &self.position, &AtomicBool::new(true)) {
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    solved => *solution = Some(solved?),
                }
                solution.is_some()
            }
            Method::Regrets(regrets, rolls) => {
                let pause = (regrets.rolls + SLICE).min(*rolls);
                while regrets.rolls < pause {
                    regrets.iterate(game);
                }
                regrets.rolls >= *rolls
            }
        };
        if let Some(level) = self.level.filter(|_| finished) {
            self.keep(game, level);
        }
        Ok(finished)
    }

    fn plan(&self, game: &Seeds) -> Plan {
        self.mix(game, self.mover()).sample(self.word).into()
    }

    fn analysis(&self, game: &Seeds) -> Result<Analysis> {
        let mover = self.mover();
        let share = |mix: Mix, pick: usize| f64::from(mix.shares()[pick]) / f64::from(Mix::WHOLE);
        let mut analysis = match &self.method {
            Method::Solver(_) => solver::solve(game, &self.position, &())?,
            Method::Regrets(regrets, _) => {
                let visits = regrets.iterations();
                let value = |pick: usize, seat: usize| {
                    regrets.conversion() * regrets.returns[mover][pick][seat] as f64
                        / (SOLE_WIN * visits as i64) as f64
                };
                let mean = |seat| {
                    (0..3).map(|pick| share(regrets.mix(mover), pick) * value(pick, seat)).sum()
                };
                let actions =
                    bits(game.choices(self.position.seeds[mover])).map(|action| ActionAnalysis {
                        action,
                        probability: 0.0,
                        value: Some(value(action, mover)),
                        visits,
                    });
                Analysis {
                    values: (0..game.num_players()).map(mean).collect(),
                    actions: actions.collect(),
                }
            }
        };
        let mix = self.mix(game, mover);
        analysis.actions.iter_mut().for_each(|pick| pick.probability = share(mix, pick.action));
        Ok(analysis)
    }
}
