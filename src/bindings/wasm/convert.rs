//! Values to and from JavaScript.
//!
//! wasm-bindgen would turn `-1` or `"x"` into some other number without a word. So arguments arrive
//! as they are, under a type that only names them for TypeScript, and are checked here.

use crate::base::bitset::Action;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::json;
use crate::game::show;
use crate::games::any::{AnyGame, AnyPosition};
use js_sys::{BigUint64Array, JSON, Reflect};
use serde_json::Value;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const SHAPES: &str = r#"import type * as shapes from "./shapes.js";"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "number")]
    pub type Number;
    #[wasm_bindgen(typescript_type = "string")]
    pub type Text;
    #[wasm_bindgen(typescript_type = "number | bigint")]
    pub type Seed;
    #[wasm_bindgen(typescript_type = "number | string")]
    pub type IdOrText;
    #[wasm_bindgen(typescript_type = "string | readonly string[]")]
    pub type Specs;
    #[wasm_bindgen(typescript_type = "shapes.Options")]
    pub type Options;

    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues, catch)]
    fn fill_at_random(words: &BigUint64Array) -> Result<(), JsValue>;
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        thrown.set_name("WingbeatError");
        Reflect::set(&thrown, &"code".into(), &error.code().into()).expect("it is an object");
        thrown.into()
    }
}

pub(super) fn wrong_type(name: &str, wanted: &str, value: &JsValue) -> Error {
    let given = value.js_typeof().as_string().filter(|_| !value.is_null());
    let given = given.as_deref().unwrap_or("null");
    Error::new(ErrorKind::Type, format!("{name} must be {wanted}, not {given}"))
}

pub(super) fn text(name: &str, value: &JsValue) -> Result<String> {
    value.as_string().ok_or_else(|| wrong_type(name, "a string", value))
}

pub(super) fn number(name: &str, value: &JsValue) -> Result<f64> {
    value.as_f64().ok_or_else(|| wrong_type(name, "a number", value))
}

/// A whole number that JavaScript holds exactly, and that fits `T`.
pub(super) fn whole<T: TryFrom<u64>>(name: &str, value: &JsValue) -> Result<T> {
    let number = number(name, value)?;
    if number < 0.0 || number.fract() != 0.0 {
        return Err(Error::option(format!("{name} must be a whole number from 0, not {number}")));
    }
    let fitted =
        T::try_from(number as u64).ok().filter(|_| number <= js_sys::Number::MAX_SAFE_INTEGER);
    fitted.ok_or_else(|| Error::option(format!("{name} is too large: {number:e}")))
}

/// A seat, or a spectator for `null` and `undefined`. The core checks its range.
pub(super) fn viewer(seat: Option<Number>) -> Result<Option<usize>> {
    seat.map(|seat| whole("seat", &seat)).transpose()
}

/// The seed that was given, or one from the system.
pub(super) fn seed(seed: Option<Seed>) -> Result<u64> {
    match seed.map(JsValue::from) {
        Some(seed) if seed.is_bigint() => {
            seed.try_into().map_err(|_| Error::option("seed must be from 0 to 2n ** 64n - 1n"))
        }
        Some(seed) => whole("seed", &seed),
        None => {
            let words = BigUint64Array::new_with_length(1);
            let none = |_| Error::option("the system gave no random seed; pass one");
            fill_at_random(&words).map(|()| words.get_index(0)).map_err(none)
        }
    }
}

/// The legal action with this id or text.
pub(super) fn action(game: &AnyGame, position: &AnyPosition, given: &JsValue) -> Result<Action> {
    match (given.as_string(), given.as_f64()) {
        (Some(text), _) => show::parse(game, position, &text),
        (_, Some(id)) if id.fract() == 0.0 => match Action::try_from(id as i128) {
            Ok(id) => show::check(game, position, id),
            Err(_) => Err(show::refuse_id(game, position, id as i128)),
        },
        (_, Some(id)) => Err(Error::illegal(format!("action {id} is not a whole number"))),
        _ => Err(wrong_type("an action", "an id or a text", given)),
    }
}

pub(super) fn to_js(value: impl serde::Serialize) -> JsValue {
    let text = serde_json::to_string(&value).expect("plain data has a JSON text");
    JSON::parse(&text).expect("it is JSON")
}

/// Plain data, held to the limits on any JSON that is opened.
pub(super) fn from_js(name: &str, value: &JsValue) -> Result<Value> {
    let text = JSON::stringify(value).ok().and_then(|text| text.as_string());
    let unfit = || Error::new(ErrorKind::Type, format!("{name} must be data that JSON can hold"));
    json::parse(&text.ok_or_else(unfit)?)
}
