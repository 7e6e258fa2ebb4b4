//! A batch's positions, packed as tightly as their own game allows.

use crate::base::cpu::Kernel;
use crate::base::rng::Rng;
use crate::game::engine::Engine;
use crate::game::rules::Game;
use std::any::Any;

#[derive(Clone, Copy)]
pub(super) struct Row<P> {
    pub(super) dice: Rng,
    /// Never at a chance step.
    pub(super) position: P,
}

impl<P> Row<P> {
    /// The position with the chance steps that it waits for taken.
    #[inline(always)]
    pub(super) fn new(
        game: &impl Engine<Position = P>,
        kernel: impl Kernel,
        mut position: P,
        mut dice: Rng,
    ) -> Self {
        game.resolve_chance(kernel, &mut position, &mut dice, |_, _| {});
        Self { dice, position }
    }

    /// The game that follows one with these dice. It depends on the row's number, so that rows which
    /// were given the same state part ways.
    #[inline(always)]
    pub(super) fn restarted(
        game: &impl Engine<Position = P>,
        kernel: impl Kernel,
        dice: Rng,
        number: usize,
    ) -> Self {
        Self::new(game, kernel, game.initial_position(), dice.child(number as u64))
    }

    #[inline(always)]
    pub(super) fn apply(
        &mut self,
        game: &impl Engine<Position = P>,
        kernel: impl Kernel,
        action: usize,
    ) {
        game.apply(&mut self.position, action);
        game.resolve_chance(kernel, &mut self.position, &mut self.dice, |_, _| {});
    }
}

/// Last positions, each with its row's number.
pub(super) type Ends<P> = Vec<(usize, P)>;

#[derive(Clone)]
pub(super) struct Table<P> {
    pub(super) positions: Vec<P>,
    pub(super) dice: Vec<Rng>,
    /// By block: the games that the last step restarted.
    pub(super) ends: Vec<Ends<P>>,
}

impl<P: Copy> Table<P> {
    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Row<P> {
        Row { dice: self.dice[index], position: self.positions[index] }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, index: usize, row: Row<P>) {
        (self.dice[index], self.positions[index]) = (row.dice, row.position);
    }
}

/// The [`Table`] of one game, whichever it is.
pub(super) struct Rows(Box<dyn Any + Send + Sync>);

impl Rows {
    pub(super) fn new<P: Send + Sync + 'static>(table: Table<P>) -> Self {
        Self(Box::new(table))
    }

    pub(super) fn table<G: Game>(&self, _: &G) -> &Table<G::Position> {
        self.0.downcast_ref().expect("a batch keeps to one game")
    }

    pub(super) fn table_mut<G: Game>(&mut self, _: &G) -> &mut Table<G::Position> {
        self.0.downcast_mut().expect("a batch keeps to one game")
    }

    pub(super) fn positions<G: Game>(&self, game: &G) -> &[G::Position] {
        &self.table(game).positions
    }
}
