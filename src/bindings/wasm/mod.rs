//! The JavaScript module, by wasm-bindgen. `web/package/shapes.d.ts` declares its plain objects.

mod bots;
mod convert;
mod game;
mod matches;
mod networks;
mod state;
