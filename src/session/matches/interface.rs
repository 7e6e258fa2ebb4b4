//! What a user interface asks of a match: moves, effects and revisions.

use super::Match;
use crate::base::bitset::Action;
use crate::base::error::{Error, Result};
use crate::game::interface;
use crate::game::rules::{Game, Turn};
use crate::game::show::{self, Show};
use crate::games::any::{AnyGame, AnyPosition, Member, with_game};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// What undos have added to the revisions. Without any, revisions follow from the steps alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a record of undos")]
pub(super) struct Undone {
    pub(super) count: u32,
    /// By seat, or empty before the first undo.
    pub(super) offsets: Vec<u32>,
}

impl Undone {
    /// An undo took the seats' progress back from `before` to `after`. Revisions go up instead.
    pub(super) fn record(&mut self, before: &[u64], after: &[u64]) {
        self.count = self.count.wrapping_add(1);
        self.offsets.resize(before.len(), 0);
        for ((offset, before), after) in self.offsets.iter_mut().zip(before).zip(after) {
            *offset = offset.wrapping_add((before - after) as u32 + u32::from(before != after));
        }
    }
}

fn needs_seat(what: &str) -> Error {
    Error::option(format!("{what} would show a secret here, so name the seat that is asking"))
}

impl Match {
    /// Refuses a seat that was passed as `null`, or its like, in a game with secrets. That is a
    /// server's slip, by which one client would act for another. Bindings call this.
    pub fn check_null_seat(&self, null: &str) -> Result<()> {
        if !self.state.game.has_secrets() {
            return Ok(());
        }
        Err(Error::option(format!(
            "the seat is {null} in a game with secrets; pass its number, or at one person's own table leave it out"
        )))
    }

    /// The moves that a seat may make now, as JSON objects with `id`, `text`, `kind` and its parts.
    /// With `None` they are the mover's, or the chance outcomes, unless those would show a secret.
    pub fn moves(&self, seat: Option<usize>) -> Result<Vec<Value>> {
        if seat.is_none() && self.moves_are_secret() {
            return Err(needs_seat("the moves"));
        }
        let faced = match self.state.check_viewer(seat)? {
            Some(seat) => self.turn_of(seat),
            None => Some(self.state.position),
        };
        let moves = |position| with_game!(&self.state.game, game => interface::moves(game, game.narrow(&position)));
        Ok(faced.map(moves).unwrap_or_default())
    }

    /// The effects that [`play`](Self::play) would give the action's own event. Chance and other
    /// seats' sealed picks are later events, so nothing is given away. Where it would be, a
    /// preview without a seat is refused.
    pub fn preview(&self, text: &str, seat: Option<usize>) -> Result<Vec<Value>> {
        self.preview_with(seat, |game, position| show::parse(game, position, text))
    }

    pub(crate) fn preview_with(
        &self,
        seat: Option<usize>,
        find: impl FnOnce(&AnyGame, &AnyPosition) -> Result<Action>,
    ) -> Result<Vec<Value>> {
        let (game, before) = (&self.state.game, &self.state.position);
        let opens_picks = game.has_secrets() && self.state.turn() == Turn::Chance;
        if seat.is_none() && (opens_picks || self.moves_are_secret()) {
            return Err(needs_seat("a preview"));
        }
        let (action, mut after) = (find(game, &self.faced_by(seat)?)?, *before);
        match seat {
            Some(seat) if self.state.turn() != Turn::Seat(seat) => {
                game.show_early(&mut after, seat, action)
            }
            _ => game.apply(&mut after, action),
        }
        Ok(self.effects_of(before, action, &after, seat))
    }

    /// For each of [`events`](Self::events): what it moved and changed, as JSON objects with a `type`.
    pub fn effects(&self, seat: Option<usize>, since: usize) -> Result<Vec<Vec<Value>>> {
        let seat = self.state.check_viewer(seat)?;
        self.check_room("a list of the effects", since, 16_384)?;
        let steps = self.steps.iter().enumerate().skip(since);
        Ok(steps
            .map(|(index, step)| {
                self.effects_of(&step.before, step.action, self.position_before(index + 1), seat)
            })
            .collect())
    }

    /// The events as JSON objects, each with its `effects`.
    pub fn events_with_effects(&self, seat: Option<usize>, since: usize) -> Result<Vec<Value>> {
        let each = self.effects(seat, since)?.into_iter().zip(self.events(seat, since)?);
        let joined = each.map(|(effects, event)| {
            let mut event = json!(event);
            event["effects"] = effects.into();
            event
        });
        Ok(joined.collect())
    }

    fn effects_of(
        &self,
        before: &AnyPosition,
        action: Action,
        after: &AnyPosition,
        seat: Option<usize>,
    ) -> Vec<Value> {
        with_game!(&self.state.game, game => interface::effects(game, game.narrow(before), action, game.narrow(after), seat))
    }

    /// By seat: a number that goes up when it is given a decision, and again when it makes it.
    pub(super) fn progress(&self) -> Vec<u64> {
        let seats = 0..self.state.game.num_players();
        let made = |seat: usize| self.taken[seat] + u64::from(self.held[seat].is_some());
        seats.map(|seat| 2 * made(seat) + u64::from(self.turn_of(seat).is_some())).collect()
    }

    /// A number that goes up whenever the seat's pending decision changes, by an undo too. With
    /// `None` it goes up at every play and undo. It survives saving.
    pub fn revision(&self, seat: Option<usize>) -> Result<u64> {
        Ok(match self.state.check_viewer(seat)? {
            Some(seat) => {
                self.progress()[seat] + u64::from(*self.undone.offsets.get(seat).unwrap_or(&0))
            }
            None => self.plays.len() as u64 + 2 * self.undos(),
        })
    }

    /// How many undos there have been. While that stays the same, no event changes.
    pub fn undos(&self) -> u64 {
        self.undone.count.into()
    }

    /// As [`play`](Self::play), but refused as "stale" unless this is the seat's revision now. So a
    /// move that is sent twice, or late, is never played.
    pub fn play_at(&mut self, text: &str, seat: Option<usize>, revision: u64) -> Result<()> {
        self.check_revision(seat, revision.into())?;
        self.play(text, seat)
    }

    pub(crate) fn check_revision(&self, seat: Option<usize>, given: i128) -> Result<()> {
        let now = self.revision(seat)?;
        if given == i128::from(now) {
            return Ok(());
        }
        let whose = seat.map_or("the match".into(), |seat| format!("seat {seat}"));
        let message = format!("the move is for revision {given}, but {whose} is at revision {now}");
        Err(Error::illegal(message).with_code("stale"))
    }
}
