//! The one error type, and the phrases that its messages share.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

/// The result of anything that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules do not allow this action now.
    IllegalAction,
    /// An option, deck row or argument is outside what is allowed.
    Option,
    /// An option given as JSON has the wrong type.
    Type,
    /// A save cannot be opened.
    Format,
    /// A file could not be read or written; [`std::error::Error::source`] has the cause.
    Io,
    /// A [`Monitor`](crate::Monitor) stopped the work.
    Interrupted,
}

impl ErrorKind {
    /// The code of an error of this kind that has no nearer one.
    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::IllegalAction => "illegal",
            Self::Option => "bad_option",
            Self::Type => "wrong_type",
            Self::Format => "bad_format",
            Self::Io => "io",
            Self::Interrupted => "interrupted",
        }
    }
}

/// A refusal. Its message names the value, the cause and what would be accepted.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    code: &'static str,
    message: String,
    source: Option<std::io::Error>,
}

impl Error {
    /// An error of this kind, for games defined outside this crate.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, code: kind.code(), message: message.into(), source: None }))
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// A word for programs to test, which never changes: "illegal", "unreadable", "not_your_turn",
    /// "game_over", "stale", "bad_option", "out_of_memory", "wrong_type", "bad_format", "io" or
    /// "interrupted". Later releases may add more.
    pub fn code(&self) -> &'static str {
        self.0.code
    }

    pub(crate) fn with_code(mut self, code: &'static str) -> Self {
        self.0.code = code;
        self
    }

    pub(crate) fn illegal(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::IllegalAction, message)
    }

    pub(crate) fn option(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Option, message)
    }

    pub(crate) fn format(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Format, message)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    pub(crate) fn io(path: &std::path::Path, source: std::io::Error) -> Self {
        let cause = source.to_string();
        let words = cause.split_once(" (os error ").map_or(&*cause, |(words, _)| words);
        let mut error = Self::new(ErrorKind::Io, format!("{}: {words}", path.display()));
        error.0.source = Some(source);
        error
    }

    /// Says where the fault lies, before what is said already.
    pub(crate) fn at(mut self, place: impl Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        if self.0.code != "out_of_memory" {
            (self.0.kind, self.0.code) = (kind, kind.code());
        }
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_ref().map(|source| source as _)
    }
}

/// `text` cut to `most` characters.
pub(crate) fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A user's text as a message shows it: short, with control characters escaped.
pub(crate) fn quote(text: &str) -> String {
    format!("'{}'", shorten(text, 70).escape_debug())
}

/// "a, b or c".
pub(crate) fn alternatives(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The known name that `given` was probably meant as. Letter case and leading dashes are ignored,
/// and a name that begins with `given` comes before any other.
pub(crate) fn closest<'a>(given: &str, known: &'a [impl AsRef<str>]) -> Option<&'a str> {
    let bare = |name: &str| shorten(name, 70).trim_start_matches('-').to_lowercase();
    let given = bare(given);
    let likeness = |name: &str| {
        let begins = !given.is_empty() && bare(name).starts_with(&given);
        strsim::jaro_winkler(&given, &bare(name)) + f64::from(u8::from(begins))
    };
    let scored = known.iter().map(|name| (likeness(name.as_ref()), name.as_ref()));
    scored.filter(|&(score, _)| score > 0.7).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// " (did you mean 'x'?)" if one of `known` is close to `given`, else nothing.
pub(crate) fn suggestion(given: &str, known: &[impl AsRef<str>]) -> String {
    closest(given, known).map_or_else(String::new, |name| format!(" (did you mean '{name}'?)"))
}

/// The index of `given` among the `known` names of a `what`.
pub(crate) fn lookup(what: &str, given: &str, known: &[&str]) -> Result<usize> {
    known.iter().position(|&name| name == given).ok_or_else(|| {
        let (given, hint) = (quote(given), suggestion(given, known));
        Error::option(format!("unknown {what} {given}{hint}; use {}", alternatives(known)))
    })
}

pub(crate) fn out_of_range<T: Display>(
    name: &str,
    value: impl Display,
    range: &RangeInclusive<T>,
) -> Error {
    Error::option(format!("{name} must be from {} to {}, not {value}", range.start(), range.end()))
}

pub(crate) fn in_range<T: Display + PartialOrd>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T> {
    if range.contains(&value) { Ok(value) } else { Err(out_of_range(name, value, &range)) }
}
