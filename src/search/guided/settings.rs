//! A search's settings.

use crate::base::error::{Error, ErrorKind, Result, in_range, lookup, quote};
use crate::base::options::{Options, wrong_type};
use serde_json::{Map, Value};
use std::ops::RangeInclusive;
use std::str::FromStr;

pub(crate) const SIMULATIONS: RangeInclusive<u32> = 1..=1_000_000;
const NAMES: [&str; 5] = ["simulations", "method", "explore", "value_scale", "exploration"];

/// How a [`Search`] spends its simulations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Gumbel search with sequential halving (Danihelka et al., 2022).
    #[default]
    Gumbel,
    /// AlphaZero's PUCT.
    Puct,
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok([Self::Gumbel, Self::Puct][lookup("method", name, &["gumbel", "puct"])?])
    }
}

/// The settings of a search that a network guides. [`AnyBot::Search`](crate::AnyBot::Search) plays
/// by it, and [`Batch::search`](crate::Batch::search) runs it with any evaluator.
///
/// ```
/// use wingbeat::{Method, Search};
///
/// let search = Search::new(200)?.method(Method::Puct).exploration(1.5)?;
/// assert_eq!(search, "simulations=200,method=puct,exploration=1.5".parse()?);
/// # Ok::<(), wingbeat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Search {
    pub(super) simulations: u32,
    pub(super) method: Method,
    explore: Option<bool>,
    value_scale: Option<f32>,
    exploration: Option<f32>,
}

// Neither of its floats can be NaN.
impl Eq for Search {}

impl Search {
    /// Gumbel search, with from 1 to 1,000,000 simulations a decision.
    pub fn new(simulations: u32) -> Result<Self> {
        let simulations = in_range("simulations", simulations, SIMULATIONS)?;
        let (explore, value_scale, exploration) = (None, None, None);
        Ok(Self { simulations, method: Method::Gumbel, explore, value_scale, exploration })
    }

    /// The same search by this method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Whether to add noise at the root and sample the action. By default it does so where it makes
    /// training data, in a [`Collector`](crate::Collector) or a batch's search, and not at a table.
    pub fn explore(self, explore: bool) -> Self {
        Self { explore: Some(explore), ..self }
    }

    /// How much values count beside priors, from 0 to 1,000. By default it is 0.1 in Gumbel search,
    /// where it is the paper's `c_scale` for values from −1 to 1, and 1 in PUCT.
    pub fn value_scale(self, scale: f32) -> Result<Self> {
        Ok(Self { value_scale: Some(in_range("value_scale", scale, 0.0..=1000.0)?), ..self })
    }

    /// From 0 to 1,000: the scale of Gumbel search's noise, by default 1, or PUCT's constant, by
    /// default 2.5.
    pub fn exploration(self, exploration: f32) -> Result<Self> {
        Ok(Self { exploration: Some(in_range("exploration", exploration, 0.0..=1000.0)?), ..self })
    }

    /// The same search where it makes training data.
    pub(crate) fn for_training(self) -> Self {
        self.explore(self.explore.unwrap_or(true))
    }

    pub(super) fn explores(&self) -> bool {
        self.explore.unwrap_or(false)
    }

    #[inline(always)]
    pub(super) fn weight_of_values(&self) -> f32 {
        self.value_scale.unwrap_or(if self.method == Method::Gumbel { 0.1 } else { 1.0 })
    }

    /// PUCT's default is AlphaZero's constant, doubled because values span 2 here.
    #[inline(always)]
    pub(super) fn weight_of_exploring(&self) -> f32 {
        self.exploration.unwrap_or(if self.method == Method::Gumbel { 1.0 } else { 2.5 })
    }

    /// The search with these settings, and otherwise with 64 simulations.
    pub(crate) fn from_json(json: &Value) -> Result<Self> {
        let (given, mut search) = (Options::new("search", json, &NAMES)?, Self::new(64)?);
        given.integer("simulations", SIMULATIONS, &mut search.simulations)?;
        search.method = given.text("method")?.map_or(Ok(search.method), str::parse)?;
        let set = |name| given.get(name).filter(|value| !value.is_null());
        if set("explore").is_some() {
            given.flag("explore", search.explore.insert(false))?;
        }
        for (name, with) in [
            ("value_scale", Self::value_scale as fn(Self, f32) -> Result<Self>),
            ("exploration", Self::exploration),
        ] {
            if let Some(value) = set(name) {
                let number = value.as_f64().ok_or_else(|| wrong_type(name, "a number", value))?;
                search = with(search, number as f32)?;
            }
        }
        Ok(search)
    }

    /// Settings such as `simulations=200,method=puct`, as JSON.
    pub(crate) fn read_settings(text: &str) -> Result<Value> {
        let mut settings = Map::new();
        for setting in text.to_lowercase().split(',').filter(|part| !part.trim().is_empty()) {
            let (name, value) = setting.split_once('=').ok_or_else(|| {
                let setting = quote(setting);
                Error::option(format!("a setting is like simulations=200, not {setting}"))
            })?;
            let (name, value) = (NAMES[lookup("setting", name.trim(), &NAMES)?], value.trim());
            let number =
                value.parse::<i64>().map(Value::from).or(value.parse::<f64>().map(Value::from));
            let value = match (value.parse::<bool>(), number) {
                (Ok(flag), _) => flag.into(),
                (_, Ok(number)) if !number.is_null() => number,
                _ => value.into(),
            };
            if settings.insert(name.into(), value).is_some() {
                return Err(Error::option(format!("the setting {name} is given twice")));
            }
        }
        if settings.len() > 1 && settings.get("simulations") == Some(&0.into()) {
            return Err(Error::option(
                "simulations=0 makes no search, so it takes no other setting",
            ));
        }
        Ok(settings.into())
    }
}

impl FromStr for Search {
    type Err = Error;

    fn from_str(settings: &str) -> Result<Self> {
        Self::from_json(&Self::read_settings(settings)?)
            .map_err(|error| error.of_kind(ErrorKind::Option))
    }
}
