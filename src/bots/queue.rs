//! Decisions of many games, gathered so that a network is called once for them all.

use super::{Agent, Answers};
use crate::base::bitset::Action;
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
    /// By seat. Seats that share a network share its line.
    line_of: Vec<Option<usize>>,
}

impl<'a, G: Game> Queue<'a, G> {
    pub(crate) fn new(seats: &[&'a dyn Agent<G>]) -> Self {
        let mut lines = Vec::<Line<G>>::new();
        let line_of = seats.iter().map(|&agent| {
            let network = agent.network()?;
            Some(
                lines.iter().position(|line| line.agent.network() == Some(network)).unwrap_or_else(
                    || {
                        lines.push(Line {
                            agent,
                            rows: Vec::new(),
                            positions: Vec::new(),
                            words: Vec::new(),
                        });
                        lines.len() - 1
                    },
                ),
            )
        });
        Self { line_of: line_of.collect(), lines }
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
        let Some(line) = self.line_of[seat] else { return false };
        let line = &mut self.lines[line];
        line.rows.push(row);
        line.positions.push(*position);
        line.words.push(word);
        true
    }

    /// Asks each network, and shows `answered` each row with its action, and with its policy by
    /// action id if the network searches. False if no decision was waiting.
    #[inline(always)]
    pub(crate) fn answer(
        &mut self,
        game: &G,
        monitor: &dyn Monitor,
        mut answered: impl FnMut(usize, Action, &[f32]),
    ) -> Result<bool> {
        let mut any = false;
        for Line { agent, rows, positions, words } in
            self.lines.iter_mut().filter(|line| !line.rows.is_empty())
        {
            let Answers { actions, policy } = agent.decide_many(game, positions, words, monitor)?;
            let width = policy.len() / rows.len();
            for (index, (row, action)) in rows.drain(..).zip(actions).enumerate() {
                answered(row, action, &policy[index * width..][..width]);
            }
            positions.clear();
            words.clear();
            any = true;
        }
        Ok(any)
    }
}
