//! Decisions of many games, gathered so that a network is called once for them all.

use super::{Agent, Answers};
use crate::base::bitset::{Action, MAX_PLAYERS};
use crate::base::error::Result;
use crate::base::monitor::Monitor;
use crate::game::rules::Game;

/// One network's waiting decisions.
struct Line<'a, G: Game> {
    agent: &'a dyn Agent<G>,
    rows: Vec<usize>,
    positions: Vec<G::Position>,
    words: Vec<u64>,
}

pub(crate) struct Queue<'a, G: Game> {
    lines: Vec<Line<'a, G>>,
    /// By seat, and past the last line if it has none. Seats that share a network share its line.
    line_of: [usize; MAX_PLAYERS],
}

impl<'a, G: Game> Queue<'a, G> {
    pub(crate) fn new(seats: &[&'a dyn Agent<G>]) -> Self {
        let mut lines = Vec::<Line<G>>::new();
        let mut line_of = [usize::MAX; MAX_PLAYERS];
        for (line, &agent) in line_of.iter_mut().zip(seats) {
            if agent.network().is_some() {
                *line =
                    lines.iter().take_while(|line| line.agent.network() != agent.network()).count();
            }
            if *line == lines.len() {
                lines.push(Line {
                    agent,
                    rows: Vec::new(),
                    positions: Vec::new(),
                    words: Vec::new(),
                });
            }
        }
        Self { lines, line_of }
    }

    /// Whether any seat's decisions wait here.
    pub(crate) fn is_needed(&self) -> bool {
        !self.lines.is_empty()
    }

    /// Takes the decision if the seat is a network's, and otherwise says no.
    #[inline(always)]
    pub(crate) fn offer(
        &mut self,
        seat: usize,
        row: usize,
        position: &G::Position,
        word: u64,
    ) -> bool {
        let Some(line) = self.lines.get_mut(self.line_of[seat]) else { return false };
        line.rows.push(row);
        line.positions.push(*position);
        line.words.push(word);
        true
    }

    /// Asks each network, and shows `answered` each row with its action, and with its policy by
    /// action id and its value if the network searches. False if no decision was waiting.
    #[inline(always)]
    pub(crate) fn answer(
        &mut self,
        game: &G,
        monitor: &dyn Monitor,
        mut answered: impl FnMut(usize, Action, (&[f32], f32)),
    ) -> Result<bool> {
        let mut any = false;
        for Line { agent, rows, positions, words } in
            self.lines.iter_mut().filter(|line| !line.rows.is_empty())
        {
            let Answers { actions, policy, values } =
                agent.decide_many(game, positions, words, monitor)?;
            let width = policy.len() / rows.len();
            let mut targets = policy.chunks(width.max(1)).zip(values);
            for (&row, action) in rows.iter().zip(actions) {
                answered(row, action, targets.next().unwrap_or((&[], f32::NAN)));
            }
            rows.clear();
            positions.clear();
            words.clear();
            any = true;
        }
        Ok(any)
    }
}
