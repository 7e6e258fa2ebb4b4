//! The header that every save starts with: its format, version, game and options.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::json::{read, require};
use crate::base::options::{mapping, show};
use crate::games::any::AnyGame;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// The newest version of a kind of save. This release reads every version up to it, and writes the
/// oldest that can hold what is saved.
fn newest(kind: &str) -> u64 {
    if kind == "match" { 3 } else { 1 }
}

/// A save of one kind: the header, then the entries of `body`.
pub(crate) fn with_header(kind: &str, game: &AnyGame, body: Value) -> Value {
    let mut save = json!({
        "format": format!("wingbeat-{kind}"),
        "version": 1,
        "game": game.name(),
        "options": game.options(),
    });
    if let (Value::Object(save), Value::Object(body)) = (&mut save, body) {
        save.extend(body);
    }
    save
}

/// Checks a save's header, and hands its game and the rest of it to `open`. Whatever goes wrong is
/// a format error.
pub(crate) fn open<B: DeserializeOwned, T>(
    kind: &str,
    save: &Value,
    open: impl FnOnce(AnyGame, B) -> Result<T>,
) -> Result<T> {
    let attempt = || {
        let mut rest: Map<String, Value> = mapping("a save", save)?.clone();
        let mut take = |key: &str| {
            rest.remove(key)
                .ok_or_else(|| Error::format(format!("not a saved {kind}: it has no '{key}'")))
        };
        let (format, expected) = (take("format")?, format!("wingbeat-{kind}"));
        require!(format == *expected, "format: expected '{expected}', not {}", show(&format));
        let (version, newest) = (take("version")?, newest(kind));
        require!(
            version.as_u64().is_none_or(|version| version <= newest),
            "version: {version} is newer than this release, which reads up to {newest}; upgrade wingbeat"
        );
        require!(version.as_u64() > Some(0), "version: expected 1, not {}", show(&version));
        let name: String = read(&take("game")?).map_err(|error| error.at("game"))?;
        let options = rest.remove("options").unwrap_or_else(|| json!({}));
        let game = AnyGame::load(&name, &options).map_err(|error| error.at("game and options"))?;
        open(game, read(&rest.into())?)
    };
    attempt().map_err(|error| error.of_kind(ErrorKind::Format))
}
