//! Saved matches.
#![no_main]

use wingbeat::{ErrorKind, Match};
use wingbeat_fuzz::{check_match, dice, sample, target};

fn check(input: &str) {
    match Match::from_json(input) {
        Ok(table) => check_match(table, &mut dice(input)),
        Err(error) => assert_eq!(error.kind(), ErrorKind::Format, "{error}"),
    }
}

target!(sample::match_save, check);
