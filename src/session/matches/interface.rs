//! What a user interface asks of a match: moves, effects and revisions.

use super::Match;
use crate::base::bitset::Action;
use crate::base::error::{Error, Result};
use crate::game::interface;
use crate::game::rules::{Game, Turn};
use crate::game::show::{self, Show};
use crate::games::any::{AnyGame, AnyPosition};
use serde::{Deserialize, Serialize, Serializer};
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
        Ok(faced.map(|position| interface::moves(&self.state.game, &position)).unwrap_or_default())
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
        Ok(interface::effects(game, before, action, &after, seat))
    }

    /// For each of [`events`](Self::events): what it moved and changed, as JSON objects with a `type`.
    pub fn effects(&self, seat: Option<usize>, since: usize) -> Result<Vec<Vec<Value>>> {
        let seat = self.state.check_viewer(seat)?;
        self.check_room("a list of the effects", since, 16_384)?;
        let steps = self.steps.iter().enumerate().skip(since);
        Ok(steps
            .map(|(index, step)| {
                let after = self.position_before(index + 1);
                interface::effects(&self.state.game, &step.before, step.action, after, seat)
            })
            .collect())
    }

    /// The events as JSON objects, each with its `effects` and its `words`. The one that ends the
    /// game also has the last of those words as its `ending`.
    pub fn events_with_effects(&self, seat: Option<usize>, since: usize) -> Result<Vec<Value>> {
        self.check_room("a list of the effects", since, 16_384)?;
        Ok(self.story(seat, since)?.collect())
    }

    /// The same events, each made as it is asked for. That takes a small part of the memory, if
    /// each is dropped or converted before the next.
    pub fn story(
        &self,
        seat: Option<usize>,
        since: usize,
    ) -> Result<impl Iterator<Item = Value> + use<>> {
        let seat = self.state.check_viewer(seat)?;
        // That is room for a binding's copy too.
        self.check_room("a list of the effects", since, 4096)?;
        let (game, names, end) = (self.state.game.clone(), self.names(), self.state.position);
        let steps = self.steps.get(since..).unwrap_or_default().to_vec();
        Ok((0..steps.len()).map(move |at| {
            let (step, after) = (&steps[at], steps.get(at + 1).map_or(&end, |next| &next.before));
            let mut event = json!(step.event(&game, since + at, seat));
            event["effects"] =
                interface::effects(&game, &step.before, step.action, after, seat).into();
            let mut words = game.words(&step.before, step.action, after, seat, &names);
            if game.turn(after) == Turn::Over {
                let ending = game.ending(after, &names);
                words.extend([" ", &ending]);
                event["ending"] = ending.into();
            }
            event["words"] = words.into();
            event
        }))
    }

    /// The whole [`story`](Self::story) as the text of a JSON list.
    #[allow(dead_code, reason = "only the bindings ask")]
    pub(crate) fn story_json(&self, seat: Option<usize>, since: usize) -> Result<String> {
        let (mut text, story) = (Vec::new(), self.story(seat, since)?);
        serde_json::Serializer::new(&mut text)
            .collect_seq(story)
            .expect("plain data has a JSON text");
        Ok(String::from_utf8(text).expect("JSON is UTF-8"))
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

    /// As [`play_at`](Self::play_at), by id.
    pub fn play_id_at(&mut self, action: Action, seat: Option<usize>, revision: u64) -> Result<()> {
        self.check_revision(seat, revision.into())?;
        self.play_id(action, seat)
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
