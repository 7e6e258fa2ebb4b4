//! Bots by name: `random`, `greedy`, `expert:level=7`, `mcts:iterations=2000` and `perfect`.

use super::Bot;
use super::expert::Expert;
use crate::base::error::{Error, ErrorKind, Result, lookup, quote};
use crate::base::options::mapping;
use crate::search::mcts::Mcts;
use serde_json::{Map, Value};
use std::{fmt, str::FromStr};

/// Whether a spec is that of a network's file.
pub(crate) fn names_network(spec: &str) -> bool {
    spec.to_lowercase().contains(".safetensors")
}

impl Bot {
    /// The bot for a spec, with more of its options given as JSON.
    pub(crate) fn from_spec(spec: &str, more: &Value) -> Result<Self> {
        let tidy = spec.to_lowercase();
        let (name, settings) = tidy.split_once(':').unwrap_or((&tidy, ""));
        if names_network(spec) {
            let spec = quote(spec);
            return Err(Error::option(format!("{spec} is no built-in bot; open it as a Network")));
        }
        let kind = lookup("bot", name.trim(), &["random", "greedy", "perfect", "mcts", "expert"])?;
        let mut options: Map<String, Value> = mapping("options", more)?.clone();
        for setting in settings.split(',').filter(|setting| !setting.trim().is_empty()) {
            let number = setting.split_once('=').and_then(|(key, value)| {
                Some((key.trim(), value.trim().parse::<serde_json::Number>().ok()?))
            });
            let Some((key, value)) = number else {
                let setting = quote(setting);
                return Err(Error::option(format!(
                    "a bot's setting is name=number, not {setting}"
                )));
            };
            if options.insert(key.into(), value.into()).is_some() {
                return Err(Error::option(format!(
                    "the bot's option {} is given twice",
                    quote(key)
                )));
            }
        }
        let bot =
            match ([Self::Random, Self::Greedy, Self::Perfect].get(kind), options.keys().next()) {
                (Some(bot), None) => Ok(*bot),
                (Some(bot), Some(key)) => Err(Error::option(format!(
                    "the {bot} bot takes no options, but got {}",
                    quote(key)
                ))),
                (None, _) if name.trim() == "expert" => {
                    Expert::from_json(&options.into()).map(Self::Expert)
                }
                (None, _) => Mcts::from_json(&options.into()).map(Self::Mcts),
            };
        // Within a text, a number of the wrong kind is a wrong value and not a wrong type.
        bot.map_err(
            |error| if settings.is_empty() { error } else { error.of_kind(ErrorKind::Option) },
        )
    }
}

impl FromStr for Bot {
    type Err = Error;

    fn from_str(spec: &str) -> Result<Self> {
        Self::from_spec(spec, &Map::new().into())
    }
}

impl fmt::Display for Bot {
    /// The spec that parses back to this bot.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::Greedy => f.write_str("greedy"),
            Self::Mcts(search) => write!(f, "mcts:{search}"),
            Self::Perfect => f.write_str("perfect"),
            Self::Expert(expert) => write!(f, "expert:{expert}"),
        }
    }
}
