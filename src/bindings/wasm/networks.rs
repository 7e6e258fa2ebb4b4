//! The classes `Network` and `Search`.

use super::bots::Bot;
use super::convert::{self, Seed, Text, to_js, wrong_type};
use super::state::State;
use crate::base::error::{Error, Result};
use crate::bots::any::AnyBot;
use crate::game::inputs::Inputs;
use crate::search::guided::{self, Evaluation, Evaluator};
use crate::search::network;
use js_sys::{Array, ArrayBuffer, Float32Array, Function, Object, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Uint8Array | ArrayBuffer")]
    pub type Bytes;
    #[wasm_bindgen(typescript_type = "shapes.Evaluate")]
    pub type Evaluate;
}

fn bytes(name: &str, value: &JsValue) -> Result<Vec<u8>> {
    if value.is_instance_of::<Uint8Array>() || value.is_instance_of::<ArrayBuffer>() {
        return Ok(Uint8Array::new(value).to_vec());
    }
    Err(wrong_type(name, "a Uint8Array or an ArrayBuffer", value))
}

fn settings(given: Option<Text>) -> Result<String> {
    given.map_or(Ok(String::new()), |text| convert::text("settings", &text))
}

/// A small dense network, which runs in the module.
#[wasm_bindgen]
pub struct Network(network::Network);

#[wasm_bindgen]
impl Network {
    /// The network in the content of a safetensors file.
    #[wasm_bindgen(constructor)]
    pub fn new(file: Bytes) -> Result<Network> {
        network::Network::from_bytes(&bytes("a network's file", &file)?).map(Self)
    }

    /// A bot that plays by it, with its search's settings, such as "simulations=200". By default it
    /// runs 64 simulations, and with "simulations=0" it plays its likeliest action.
    pub fn bot(&self, settings: Option<Text>, seed: Option<Seed>) -> Result<Bot> {
        let settings = self::settings(settings)?;
        let spec = format!("network:{settings}").trim_end_matches(':').into();
        Bot::of(AnyBot::from_network(self.0.clone(), &settings)?, spec, seed)
    }

    /// The logits by action, and the values by seat, counted from the observer.
    #[wasm_bindgen(unchecked_return_type = "{ logits: Float32Array, values: Float32Array }")]
    pub fn evaluate(&self, observation: Bytes, mask: Bytes) -> Result<Object> {
        let (logits, values) =
            self.0.outputs(&bytes("observation", &observation)?, &bytes("mask", &mask)?)?;
        let outputs = Object::new();
        for (name, numbers) in [("logits", logits), ("values", values)] {
            let array = Float32Array::from(&numbers[..]);
            Reflect::set(&outputs, &name.into(), &array).expect("it is an object");
        }
        Ok(outputs)
    }
}

/// A search that a function of yours guides, for networks that run elsewhere.
#[wasm_bindgen]
pub struct Search {
    evaluate: Function,
    search: guided::Search,
}

#[wasm_bindgen]
impl Search {
    /// The settings are as for `Network.bot`. The function must not be async.
    #[wasm_bindgen(constructor)]
    pub fn new(evaluate: Evaluate, settings: Option<Text>) -> Result<Search> {
        let wrong = |value: Evaluate| wrong_type("evaluate", "a function", &value);
        let evaluate = evaluate.dyn_into().map_err(wrong)?;
        Ok(Self { evaluate, search: self::settings(settings)?.parse()? })
    }

    /// An action for the seat to move.
    pub fn step(&self, state: &State, seed: Option<Seed>) -> Result<usize, JsValue> {
        self.run(|evaluator| self.search.step(&state.0, evaluator, convert::seed(seed)?, &()))
    }

    /// The search's policy, visits and values, by action.
    #[wasm_bindgen(unchecked_return_type = "shapes.Analysis")]
    pub fn analyze(&self, state: &State, seed: Option<Seed>) -> Result<JsValue, JsValue> {
        self.run(|evaluator| {
            self.search.analyze_json(&state.0, evaluator, convert::seed(seed)?, &())
        })
        .map(to_js)
    }

    /// What the function throws ends the work, and is thrown on.
    fn run<T>(&self, work: impl FnOnce(&mut dyn Evaluator) -> Result<T>) -> Result<T, JsValue> {
        let mut thrown = None;
        let outcome = work(&mut |inputs| {
            self.call(inputs).map_err(|error| {
                thrown = Some(error);
                Error::interrupted()
            })
        });
        thrown.map_or_else(|| Ok(outcome?), Err)
    }

    fn call(&self, Inputs { observation, mask, .. }: Inputs) -> Result<Evaluation, JsValue> {
        let mask: Vec<_> = mask.into_iter().map(u8::from).collect();
        let [observation, mask] = [observation, mask].map(|bytes| Uint8Array::from(&bytes[..]));
        let answer = self.evaluate.call2(&JsValue::UNDEFINED, &observation, &mask)?;
        let numbers = |name: &str| {
            let part = Reflect::get(&answer, &name.into()).unwrap_or_default();
            if !(Array::is_array(&part) || ArrayBuffer::is_view(&part)) {
                let name =
                    format!("{name}, in the {{ logits, values }} that evaluate returns at once,");
                return Err(wrong_type(&name, "an array of numbers", &part));
            }
            let number = |item: JsValue| item.as_f64().map_or(f32::NAN, |number| number as f32);
            Ok(Array::from(&part).iter().map(number).collect())
        };
        Ok(Evaluation { logits: numbers("logits")?, values: numbers("values")? })
    }
}
