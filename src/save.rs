//! What all saves share: the header, generators, limits, and reading and writing files.

use crate::error::shorten;
use crate::options::{mapping, show};
use crate::{AnyGame, Error, ErrorKind, Result, Rng};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use std::io::{Read, Write};
use std::path::Path;

/// The version that this release writes. It reads every version up to this.
const VERSION: u64 = 1;

/// Limits on JSON from outside, each far above what real saves and options need.
pub(crate) const MAX_BYTES: usize = 16 << 20;
pub(crate) const MAX_VALUES: usize = 500_000;
pub(crate) const MAX_DEPTH: usize = 16;

/// Returns a format error unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err($crate::Error::format(format!($($message)*)));
        }
    };
}
pub(crate) use require;

/// Reads a typed value, saying where it is wrong.
pub(crate) fn read<T: DeserializeOwned>(value: &Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let fault = Error::format(shorten(&error.inner().to_string(), 300));
        match error.path().iter().len() {
            0 => fault,
            _ => fault.at(shorten(&error.path().to_string(), 100)),
        }
    })
}

/// A save of one kind: the header, then the entries of `body`.
pub(crate) fn seal(kind: &str, game: &AnyGame, body: Value) -> Value {
    let mut save = json!({
        "format": format!("wingbeat-{kind}"),
        "version": VERSION,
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
pub(crate) fn unseal<B: DeserializeOwned, T>(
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
        let version = take("version")?;
        require!(
            version.as_u64().is_none_or(|version| version <= VERSION),
            "version: {version} is newer than this release, which reads up to {VERSION}; upgrade wingbeat"
        );
        require!(version == VERSION, "version: expected {VERSION}, not {}", show(&version));
        let name: String = read(&take("game")?).map_err(|error| error.at("game"))?;
        let options = rest.remove("options").unwrap_or_else(|| json!({}));
        let game = AnyGame::load(&name, &options).map_err(|error| error.at("game and options"))?;
        open(game, read(&rest.into())?)
    };
    attempt().map_err(|error| error.of_kind(ErrorKind::Format))
}

/// A generator as saves hold it: its words, as hex strings.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "[String; 1]", into = "[String; 1]")]
pub(crate) struct Generator(pub(crate) Rng);

impl From<Generator> for [String; 1] {
    fn from(Generator(Rng(word)): Generator) -> Self {
        [format!("{word:#018x}")]
    }
}

impl TryFrom<[String; 1]> for Generator {
    type Error = &'static str;

    fn try_from([word]: [String; 1]) -> Result<Self, Self::Error> {
        let word = u64::from_str_radix(word.strip_prefix("0x").unwrap_or(&word), 16);
        word.map(|word| Self(Rng(word))).or(Err("a generator's word is up to 16 hex digits"))
    }
}

/// Refuses JSON text beyond the limits, before any of it is built in memory.
pub(crate) fn check_limits(text: &str) -> Result<()> {
    require!(text.len() <= MAX_BYTES, "more than {} MiB of JSON", MAX_BYTES >> 20);
    let (mut values, mut depth, mut quoted, mut escaped) = (0, 0_usize, false, false);
    for byte in text.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = quoted,
            b'"' => quoted = !quoted,
            _ if quoted => {}
            b'[' | b'{' => (values, depth) = (values + 1, depth + 1),
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' => values += 1,
            _ => {}
        }
        require!(values <= MAX_VALUES, "more than {MAX_VALUES} values");
        require!(depth <= MAX_DEPTH, "nested more than {MAX_DEPTH} deep");
    }
    Ok(())
}

/// Parses JSON text from outside, within the limits.
pub(crate) fn parse(text: &str) -> Result<Value> {
    check_limits(text)?;
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
        let fault = if error.is_eof() { "the JSON is cut short" } else { "not valid JSON" };
        Error::format(format!("{fault}: {error}"))
    })
}

/// The text of a file in UTF-8 or UTF-16. JSON starts with ASCII, which shows the byte order even
/// without a mark.
fn decode(bytes: Vec<u8>) -> Result<String> {
    let unit: fn([u8; 2]) -> u16 = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => u16::from_be_bytes,
        _ => {
            return String::from_utf8(bytes).map_err(|error| {
                let at = error.utf8_error().valid_up_to();
                Error::format(format!("not UTF-8 or UTF-16 text, at byte {at}"))
            });
        }
    };
    let (pairs, odd) = bytes.as_chunks();
    require!(odd.is_empty(), "the UTF-16 text is cut short, at byte {}", bytes.len());
    let characters = char::decode_utf16(pairs.iter().copied().map(unit));
    characters
        .collect::<Result<_, _>>()
        .map_err(|error| Error::format(format!("not UTF-16: {error}")))
}

pub(crate) fn read_file(path: &Path) -> Result<String> {
    // UTF-16 takes up to twice the bytes.
    let most = 2 * MAX_BYTES;
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path);
    file.and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::io(path, error))?;
    require!(bytes.len() <= most, "more than {} MiB of JSON", MAX_BYTES >> 20);
    decode(bytes)
}

/// Writes a whole file or nothing: a failure leaves any old file as it was.
pub(crate) fn write_file(path: &Path, text: &str) -> Result<()> {
    let attempt = || {
        // Through a link to its target, which keeps its permissions.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let old = target.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A device or a pipe must not be replaced, and a folder gives the right error.
            return std::fs::write(&target, text);
        }
        if old.is_some() {
            // Renaming over a read-only file would succeed.
            std::fs::File::options().write(true).open(&target)?;
        }
        let folder = target.parent().unwrap_or(&target);
        let mut draft =
            tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft))?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file_mut().write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(&target).map(drop).map_err(|error| error.error)
    };
    attempt().map_err(|error| Error::io(path, error))
}
