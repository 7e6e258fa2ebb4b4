//! A match as a save holds it: the start, the text of every step, and the generator.

use super::interface::Undone;
use super::{Checkpoint, Match, Step};
use crate::base::error::{ErrorKind, Result};
use crate::base::json::{self, Generator, require};
use crate::base::{file, memory};
use crate::game::rules::{Game, Turn};
use crate::game::show::Show;
use crate::games::any::AnyGame;
use crate::session::save;
use crate::session::state::State;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::Path;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Body {
    /// `None` for the start of a game.
    start: Option<Value>,
    steps: Vec<String>,
    #[serde(default)]
    sealed: Vec<Sealed>,
    /// Only a match whose sealed picks came out of seat order has this, in place of `sealed`. It
    /// is of version 3.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    early: Vec<Early>,
    /// What undo rewinds from.
    start_generator: Option<Generator>,
    generator: Option<Generator>,
    /// Only a match in which something was undone has this, and is of version 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    undone: Option<Undone>,
    /// A match that has either of these is of version 3.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    players: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hints: Option<Vec<u32>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a sealed pick")]
struct Sealed {
    seat: usize,
    text: String,
}

/// A sealed pick that came before its turn, whether or not it still waits.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an early pick")]
struct Early {
    /// How many steps there were when it came.
    at: usize,
    seat: usize,
    text: String,
}

impl Match {
    /// The whole match, secrets and dice included, as versioned JSON. A match too long to open
    /// again, at about half a million steps, is refused.
    pub fn to_json(&self) -> Result<String> {
        self.to_checked().map(|(_, text)| text)
    }

    /// The save and its text, if they are within the limit on what is opened.
    pub(crate) fn to_checked(&self) -> Result<(Value, String)> {
        let values = self.steps.len() + 4 * self.early_picks().len();
        require!(values <= 500_000, "the match is too long to save: more than 500000 values");
        let saved = self.to_value()?;
        let text = format!("{saved:#}\n");
        json::check_size(&text).map_err(|error| error.at("the match is too long to save"))?;
        Ok((saved, text))
    }

    /// Opens what [`to_json`](Self::to_json) gave, in this or any earlier release, checking every step.
    pub fn from_json(text: &str) -> Result<Self> {
        Self::from_value(&json::parse(text)?)
    }

    /// Writes the match to a file. A failure leaves any old file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        file::write_file(path.as_ref(), &self.to_json()?)
    }

    /// Opens a saved match, in UTF-8 or UTF-16.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        file::read_file(path).and_then(|text| Self::from_json(&text)).map_err(|error| {
            match error.kind() {
                ErrorKind::Io => error,
                _ => error.at(path.display()),
            }
        })
    }

    pub(crate) fn to_value(&self) -> Result<Value> {
        self.check_room("a save", 0, 400)?;
        let State { game, position, generator } = &self.state;
        let start = self.position_before(0);
        let sealed = self.held.iter().enumerate().filter_map(|(seat, action)| {
            let faced = game.early_turn(position, seat)?;
            action.map(|action| Sealed { seat, text: self.text(&faced, action.into()) })
        });
        let early = self.early_picks();
        let body = Body {
            start: (*start != game.initial_position()).then(|| game.save_position(start)),
            steps: self.steps.iter().map(|step| self.text(&step.before, step.action)).collect(),
            sealed: if early.is_empty() { sealed.collect() } else { Vec::new() },
            early,
            start_generator: self.start_generator.map(Generator),
            generator: generator.map(Generator),
            undone: (self.undos() > 0).then(|| self.undone.clone()),
            players: self.players.clone(),
            hints: self.hints.iter().any(|&hints| hints > 0).then(|| self.hints().into()),
        };
        let mut saved = save::with_header("match", game, json!(body));
        if !body.early.is_empty() || body.players.is_some() || body.hints.is_some() {
            saved["version"] = 3.into();
        } else if body.undone.is_some() {
            saved["version"] = 2.into();
        }
        Ok(saved)
    }

    /// The early picks in the order that they came, unless `sealed` tells as much.
    fn early_picks(&self) -> Vec<Early> {
        let held_after = self.plays.iter().skip(1).map(|play| play.held).chain([self.held]);
        let picks = self.plays.iter().zip(held_after).filter_map(|(play, after)| {
            let seat = (0..after.len()).find(|&seat| after[seat] > play.held[seat])?;
            let faced = self.state.game.early_turn(self.position_before(play.steps), seat)?;
            Some(Early { at: play.steps, seat, text: self.text(&faced, after[seat]?.into()) })
        });
        let picks: Vec<_> = picks.collect();
        let are_last = picks.iter().all(|pick| pick.at == self.steps.len());
        if are_last && picks.is_sorted_by_key(|pick| pick.seat) { Vec::new() } else { picks }
    }

    /// Hands in a pick before its turn.
    fn hold(&mut self, seat: usize, text: &str) -> Result<()> {
        let is_early = self.state.turn() != Turn::Seat(seat);
        require!(is_early, "seat {seat} is to move, so its pick belongs in steps");
        self.play(text, Some(seat))
    }

    pub(crate) fn from_value(saved: &Value) -> Result<Self> {
        save::open("match", saved, Self::replay)
    }

    fn replay(game: AnyGame, body: Body) -> Result<Self> {
        let position = match &body.start {
            Some(start) => game.load_position(start).map_err(|error| error.at("start"))?,
            None => game.initial_position(),
        };
        let now = body.generator.map(|generator| generator.0);
        let generator = now.map(|now| body.start_generator.map_or(now, |start| start.0));
        let mut new = Self::from(State { game, position, generator });
        let (steps, each) = (body.steps.len(), size_of::<(Step, Checkpoint)>());
        memory::ensure(steps as u64, each, &format!("a match of {steps} steps"))?;
        new.steps.reserve_exact(steps + 64);
        new.plays.reserve_exact(steps + 64);
        // Whether this chance step follows another, with which the generator drew it.
        let mut drawn = false;
        let mut early = body.early.iter().enumerate().peekable();
        let mut hold_early = |new: &mut Self, steps: usize| -> Result<()> {
            while let Some((index, pick)) = early.next_if(|(_, pick)| pick.at == steps) {
                new.hold(pick.seat, &pick.text).map_err(|e| e.at(format!("early[{index}]")))?;
            }
            Ok(())
        };
        for (index, text) in body.steps.iter().enumerate() {
            let held = new.take_held();
            if held.is_none() {
                hold_early(&mut new, index)?;
            }
            let action =
                new.state.string_to_action(text).map_err(|e| e.at(format!("steps[{index}]")))?;
            let agrees = held.is_none_or(|held| held == action);
            require!(agrees, "steps[{index}]: it is not the pick that `early` has for it");
            let State { game, position, generator } = &mut new.state;
            let chance = game.turn(position) == Turn::Chance;
            match generator {
                // The save's outcomes count, but the generator moves as it did, so that undo can rewind it.
                Some(rng) if chance && !drawn => {
                    game.resolve_chance(&mut position.clone(), rng, |_, _| {})
                }
                Some(_) if chance => {}
                _ if held.is_some() => {}
                _ => new.checkpoint(),
            }
            drawn = chance;
            new.take(action);
        }
        new.state.generator = now;
        new.resolve_chance();
        require!(new.take_held().is_none(), "early: the mover's pick is missing from steps");
        hold_early(&mut new, body.steps.len())?;
        require!(early.next().is_none(), "early: a pick's `at` is out of order, or out of place");
        for (index, pick) in body.sealed.iter().enumerate() {
            new.hold(pick.seat, &pick.text)
                .map_err(|error| error.at(format!("sealed[{index}]")))?;
        }
        if let Some(undone) = body.undone {
            require!(
                undone.offsets.len() == new.state.game.num_players(),
                "undone: offsets must have one number a seat"
            );
            new.undone = undone;
        }
        if let Some(hints) = body.hints {
            require!(hints.len() == new.hints().len(), "hints must have one number a seat");
            new.hints[..hints.len()].copy_from_slice(&hints);
        }
        new.set_players(body.players)?;
        Ok(new)
    }
}
