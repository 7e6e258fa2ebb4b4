//! Other languages' ways in. They convert and validate, and hold no rule.

#[cfg(feature = "capi")]
mod capi;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "wasm")]
mod wasm;
