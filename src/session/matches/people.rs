//! Who sits at a match, and the help that they have had.

use super::Match;
use crate::base::error::{Error, Result};
use crate::game::rules::Game;
use crate::game::show::Show;
use crate::render::sheet;

const LONGEST_NAME: usize = 200;
/// What stands for a person who gave no name.
const NAMELESS: [&str; 2] = ["human", ""];

/// Whether a player is written as a bot is: a spec, a network, or a file of either kind.
pub(crate) fn is_bot(player: &str) -> bool {
    let head = player.split(':').next().unwrap_or_default().trim_end_matches('\'');
    ["random", "greedy", "perfect", "mcts", "expert", "network", "Network"].contains(&head)
        || [".safetensors", ".py"].iter().any(|kind| player.contains(kind))
}

impl Match {
    /// Who sits where, if that was given.
    pub fn players(&self) -> Option<&[String]> {
        self.players.as_deref()
    }

    /// Says who sits where: for each seat a person's name, "human", or a bot's spec.
    pub fn set_players(&mut self, players: Option<Vec<String>>) -> Result<()> {
        let seats = self.state.game.num_players();
        if let Some(given) = players.as_ref().map(Vec::len).filter(|&given| given != seats) {
            let message =
                format!("players must list one for each of the {seats} seats, not {given}");
            return Err(Error::option(message));
        }
        if players.iter().flatten().any(|name| name.chars().count() > LONGEST_NAME) {
            return Err(Error::option(format!("players: a name may have {LONGEST_NAME} letters")));
        }
        self.players = players;
        Ok(())
    }

    /// As [`set_players`](Self::set_players), from a JSON list or null.
    #[allow(dead_code, reason = "only the bindings ask")]
    pub(crate) fn read_players(&mut self, players: &serde_json::Value) -> Result<()> {
        let unfit = |_| Error::option("players must be a list of texts: names, or bots' specs");
        self.set_players(crate::base::json::read(players).map_err(unfit)?)
    }

    /// By seat, how many hints were noted. An undo takes none back.
    pub fn hints(&self) -> &[u32] {
        &self.hints[..self.state.game.num_players()]
    }

    pub(crate) fn count_hint(&mut self, seat: usize) {
        self.hints[seat] = self.hints[seat].saturating_add(1);
    }

    /// What each seat is called in words. A person goes by name, with the seat's too where that
    /// is a colour or the name is shared.
    pub(crate) fn names(&self) -> Vec<String> {
        let (game, players) = (&self.state.game, self.players().unwrap_or_default());
        let name = |seat: usize| {
            let own = game.seat_name(seat);
            let person = |name: &&String| !is_bot(name) && !NAMELESS.contains(&name.trim());
            let Some(name) = players.get(seat).filter(person) else { return own };
            let is_shared = players.iter().filter(|other| *other == name).count() > 1;
            if is_shared || own != sheet::seat_name(seat) {
                format!("{name} ({})", own.to_lowercase())
            } else {
                name.clone()
            }
        };
        (0..game.num_players()).map(name).collect()
    }
}
