//! The die: its faces as an option, and as chance outcomes.

use crate::base::bitset::Action;
use crate::base::error::{Error, Result, in_range, quote};
use crate::base::options::{integer, list};
use serde_json::Value;
use std::ops::RangeInclusive;

const FACES: RangeInclusive<i8> = -6..=12;
const MOST_FACES: usize = 36;

pub(super) fn check(faces: &[i8]) -> Result<()> {
    in_range("the number of faces of die", faces.len(), 1..=MOST_FACES)?;
    faces.iter().try_for_each(|&face| in_range("each item of die", face, FACES).map(drop))
}

/// The faces in a list, or those that a text such as `d8` or `2d6` stands for.
pub(super) fn read(name: &str, value: &Value) -> Result<Vec<i8>> {
    let Some(text) = value.as_str() else {
        return list(name, value, |name, face| integer(name, face, FACES));
    };
    sums(text).ok_or_else(|| {
        Error::option(format!(
            "{name} must be a list of faces, or dice such as 'd8' or '2d6' that fall in at most \
             {MOST_FACES} ways and sum to at most {}, not {}",
            FACES.end(),
            quote(text)
        ))
    })
}

/// The sum for each way in which some dice can fall, ascending.
fn sums(dice: &str) -> Option<Vec<i8>> {
    let (count, sides) = dice.trim().split_once(['d', 'D'])?;
    let number = |text: &str| text.parse::<i8>().ok().filter(|_| !text.starts_with(['+', '-']));
    let (count, sides) = (if count.is_empty() { 1 } else { number(count)? }, number(sides)?);
    if !(1..=*FACES.end()).contains(&count.checked_mul(sides)?) {
        return None;
    }
    let add_die = |sums: Vec<i8>, _| sums.iter().flat_map(|sum| sum + 1..=sum + sides).collect();
    let mut sums = (0..count).fold(vec![0], add_die);
    sums.sort_unstable();
    (sums.len() <= MOST_FACES).then_some(sums)
}

/// A roll's outcomes, which are the distinct faces in ascending order.
#[derive(Clone, Debug)]
pub(crate) struct Die {
    /// By outcome: its face, and how often that appears.
    pub(crate) faces: Vec<i8>,
    pub(crate) weights: Vec<u8>,
    /// Each outcome, as often as its face appears.
    pub(crate) tickets: Vec<u8>,
}

impl Die {
    pub(crate) fn new(all: &[i8]) -> Self {
        let faces: Vec<_> = FACES.filter(|face| all.contains(face)).collect();
        let weight = |face| all.iter().filter(|&other| other == face).count() as u8;
        let weights: Vec<_> = faces.iter().map(weight).collect();
        let tickets =
            (0..).zip(&weights).flat_map(|(outcome, &weight)| vec![outcome; weight.into()]);
        Self { tickets: tickets.collect(), faces, weights }
    }

    /// Each outcome with its weight.
    #[inline(always)]
    pub(crate) fn outcomes(&self) -> impl Iterator<Item = (Action, u8)> {
        self.weights.iter().copied().enumerate()
    }

    /// The outcome of a number below the count of [`tickets`](Self::tickets).
    #[inline(always)]
    pub(crate) fn outcome(&self, ticket: usize) -> Action {
        self.tickets[ticket].into()
    }
}
