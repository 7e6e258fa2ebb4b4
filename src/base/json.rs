//! JSON from outside: its limit, and reading it with errors that say where.

use crate::base::error::{Error, Result, shorten};
use crate::base::memory;
use crate::base::rng::Rng;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The most JSON that is opened, which is far above what real saves and options need.
pub(crate) const MAX_BYTES: usize = 16 << 20;

/// Returns a format error unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err($crate::base::error::Error::format(format!($($message)*)));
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

/// Refuses JSON text beyond the limit.
pub(crate) fn check_size(text: &str) -> Result<()> {
    require!(text.len() <= MAX_BYTES, "more than {} MiB of JSON", MAX_BYTES >> 20);
    Ok(())
}

/// Parses JSON text from outside, within the limit.
pub(crate) fn parse(text: &str) -> Result<Value> {
    check_size(text)?;
    // As a tree, a text of short values takes this many times its size.
    memory::ensure(text.len() as u64, 40, "opening the save")?;
    parse_any_size(text)
}

/// Parses JSON text beyond the limit too, if there is memory to open it. Pickles and batches may be large.
pub(crate) fn parse_any_size(text: &str) -> Result<Value> {
    memory::ensure(text.len() as u64, 8, "opening the save")?;
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
        let fault = if error.is_eof() { "the JSON is cut short" } else { "not valid JSON" };
        Error::format(format!("{fault}: {error}"))
    })
}
