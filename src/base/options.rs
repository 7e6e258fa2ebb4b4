//! Reading options that arrive as JSON, from Python, C or a save.

use crate::base::error::{Error, ErrorKind, Result, lookup, out_of_range, quote, shorten};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::fmt::Display;
use std::ops::RangeInclusive;

/// Every game with a turn limit takes these, and 1000 by default.
pub(crate) const MAX_TURNS: RangeInclusive<u32> = 1..=u32::MAX;
pub(crate) const DEFAULT_MAX_TURNS: u32 = 1000;

/// The one key of an object that stands for a value which JSON cannot hold. Under it is the name
/// of that value's type.
pub(crate) const FOREIGN: &str = "<foreign>";

/// A value as a message shows it.
pub(crate) fn show(value: &Value) -> String {
    match value {
        Value::String(text) => quote(text),
        Value::Array(_) => "a list".into(),
        Value::Object(map) => match map.get(FOREIGN).and_then(Value::as_str) {
            Some(name) => format!("a value of type {}", shorten(name, 70)),
            None => "a mapping".into(),
        },
        _ => value.to_string(),
    }
}

pub(crate) fn wrong_type(name: &str, expected: &str, value: &Value) -> Error {
    Error::new(ErrorKind::Type, format!("{name} must be {expected}, not {}", show(value)))
}

/// The entries of a JSON object.
pub(crate) fn mapping<'a>(name: &str, value: &'a Value) -> Result<&'a Map<String, Value>> {
    let map = value.as_object().filter(|map| !map.contains_key(FOREIGN));
    map.ok_or_else(|| wrong_type(name, "a mapping", value))
}

const MOST_SECONDS: f64 = 86_400.0;

fn bad_seconds(shown: impl Display) -> Error {
    Error::option(format!("seconds must be above 0 and at most {MOST_SECONDS}, not {shown}"))
}

/// A budget of time, up to a day.
pub(crate) fn check_seconds(seconds: f64) -> Result<f64> {
    let allowed = seconds > 0.0 && seconds <= MOST_SECONDS;
    if allowed { Ok(seconds) } else { Err(bad_seconds(format_args!("{seconds:?}"))) }
}

/// Likewise from JSON, where NaN and the infinities arrive as null and as a foreign float.
pub(crate) fn read_seconds(value: &Value) -> Result<f64> {
    match value.as_f64() {
        Some(seconds) => check_seconds(seconds).map_err(|_| bad_seconds(show(value))),
        None if value.is_null() => Err(bad_seconds("NaN or None")),
        None if value[FOREIGN] == "float" => Err(bad_seconds("infinite")),
        None => Err(wrong_type("seconds", "a number", value)),
    }
}

pub(crate) fn integer<T>(name: &str, value: &Value, range: RangeInclusive<T>) -> Result<T>
where
    T: TryFrom<i64> + PartialOrd + Display,
{
    // Integers beyond 64 bits arrive as floats.
    let huge = value.as_f64().is_some_and(|number| number.abs() >= i64::MAX as f64);
    if !(value.is_i64() || huge) {
        return Err(wrong_type(name, "a whole number", value));
    }
    let number = value.as_i64().and_then(|number| T::try_from(number).ok());
    number.filter(|number| range.contains(number)).ok_or_else(|| out_of_range(name, value, &range))
}

/// One of the words that name an enum's variants.
pub(crate) fn word<T: DeserializeOwned>(name: &str, value: &Value) -> Result<T> {
    let text = value.as_str().ok_or_else(|| wrong_type(name, "text", value))?;
    T::deserialize(Value::from(shorten(text, 70))).map_err(|error| {
        let error = error.to_string();
        let words = error.rsplit_once("expected ").map_or("", |(_, words)| words).replace('`', "'");
        Error::option(format!("{name} must be {words}, not {}", quote(text)))
    })
}

/// A list, whose items `read` gets with a name for them.
pub(crate) fn list<T>(
    name: &str,
    value: &Value,
    read: impl Fn(&str, &Value) -> Result<T>,
) -> Result<Vec<T>> {
    let items = value.as_array().ok_or_else(|| wrong_type(name, "a list", value))?;
    let name = format!("each item of {name}");
    items.iter().map(|item| read(&name, item)).collect()
}

/// Named options, each of which overwrites a default if it is given.
pub(crate) struct Options<'a>(&'a Map<String, Value>);

impl<'a> Options<'a> {
    /// Refuses any name that is not `known` to `owner`.
    pub(crate) fn new(owner: &str, options: &'a Value, known: &[&str]) -> Result<Self> {
        let map = mapping("options", options)?;
        for name in map.keys() {
            lookup(&format!("{owner} option"), name, known)?;
        }
        Ok(Self(map))
    }

    pub(crate) fn get(&self, name: &str) -> Option<&'a Value> {
        self.0.get(name)
    }

    /// Reads an option with `read`, which gets its name and its value.
    pub(crate) fn read<T>(
        &self,
        name: &str,
        to: &mut T,
        read: impl FnOnce(&str, &Value) -> Result<T>,
    ) -> Result<()> {
        if let Some(value) = self.get(name) {
            *to = read(name, value)?;
        }
        Ok(())
    }

    pub(crate) fn integer<T>(&self, name: &str, range: RangeInclusive<T>, to: &mut T) -> Result<()>
    where
        T: TryFrom<i64> + PartialOrd + Display,
    {
        self.read(name, to, |name, value| integer(name, value, range))
    }

    pub(crate) fn flag(&self, name: &str, to: &mut bool) -> Result<()> {
        if let Some(value) = self.get(name) {
            *to = value.as_bool().ok_or_else(|| wrong_type(name, "true or false", value))?;
        }
        Ok(())
    }

    pub(crate) fn text(&self, name: &str) -> Result<Option<&'a str>> {
        let text = |value: &'a Value| value.as_str().ok_or_else(|| wrong_type(name, "text", value));
        self.get(name).map(text).transpose()
    }
}
