//! Mutations that keep an input close to valid: most change one value of its JSON tree.

use crate::{below, one_in, pick};
use libfuzzer_sys::fuzzer_mutate;
use serde_json::{Value, json};
use std::mem::discriminant;
use wingbeat::Rng;

/// Numbers at the edges of the rules and of the integer types.
const EDGES: &str = "0 1 2 3 5 7 8 16 17 20 24 63 64 65 127 128 129 255 256 257 1000 65536 -1 -0.0 \
    0.5 1e-320 1e308 4294967295 4294967296 9223372036854775808 18446744073709551615";

/// Words that no sample holds.
const ODD_WORDS: [&str; 9] = ["", "?", "\0", "é", "İ", "٣", "+1", "NaN", "<foreign>"];

/// libFuzzer's custom mutator: changes the `size` bytes of `data`, and gives their new number.
pub fn mutate(
    data: &mut [u8],
    size: usize,
    most: usize,
    seed: u32,
    sample: fn(&mut Rng) -> Value,
) -> usize {
    let rng = &mut Rng::new(seed.into());
    if one_in(rng, 16) {
        return fuzzer_mutate(data, size, most);
    }
    let old = serde_json::from_slice(&data[..size]).ok().filter(|_| !one_in(rng, 6));
    let mut tree = old.unwrap_or_else(|| sample(rng));
    for _ in 0..*pick(rng, &[1, 1, 1, 2, 3]) {
        change(&mut tree, rng, sample);
    }
    let text = tree.to_string();
    let size = text.len().min(most);
    data[..size].copy_from_slice(&text.as_bytes()[..size]);
    size
}

/// Every value in a tree, with its JSON pointer.
fn places(tree: &Value) -> Vec<(String, &Value)> {
    let (mut found, mut next) = (vec![(String::new(), tree)], 0);
    while let Some((path, value)) = found.get(next).cloned() {
        let escape = |key: &str| key.replace('~', "~0").replace('/', "~1");
        match value {
            Value::Array(items) => {
                found.extend((0..).zip(items).map(|(at, item)| (format!("{path}/{at}"), item)));
            }
            Value::Object(map) => {
                found.extend(
                    map.iter().map(|(key, item)| (format!("{path}/{}", escape(key)), item)),
                );
            }
            _ => {}
        }
        next += 1;
    }
    found
}

/// A place that passes a test, or else any. A save's header and options are chosen less often.
fn place(tree: &Value, rng: &mut Rng, test: impl Fn(&str, &Value) -> bool) -> (String, Value) {
    let all = places(tree);
    let headers = ["/format", "/version", "/options/"];
    let spare_header = tree.get("format").is_some() && !one_in(rng, 6);
    let spared = |path: &str| spare_header && headers.iter().any(|start| path.starts_with(start));
    let fit: Vec<_> = all.iter().filter(|(path, it)| !spared(path) && test(path, it)).collect();
    let (path, value) = if fit.is_empty() { pick(rng, &all) } else { *pick(rng, &fit) };
    (path.clone(), (*value).clone())
}

fn set(tree: &mut Value, path: &str, value: Value) {
    if let Some(old) = tree.pointer_mut(path) {
        *old = value;
    }
}

fn edge(rng: &mut Rng) -> &'static str {
    pick::<&str>(rng, &EDGES.split(' ').collect::<Vec<_>>())
}

fn change(tree: &mut Value, rng: &mut Rng, sample: fn(&mut Rng) -> Value) {
    let (path, value) = place(tree, rng, |_, _| true);
    let alike = |_: &str, other: &Value| discriminant(other) == discriminant(&value);
    let new = match below(rng, 12) {
        // The value of the same name in another sample.
        0 | 1 => {
            let name = path.rsplit('/').next();
            place(&sample(rng), rng, |other, _| other.rsplit('/').next() == name).1
        }
        // Swapping two values, or moving one between lists, keeps each card in one place.
        2 | 3 => {
            let (other, theirs) = place(tree, rng, alike);
            set(tree, &other, value);
            theirs
        }
        4 | 5 => return move_item(tree, rng),
        6 => pick(rng, &[json!(null), json!(null), json!([]), json!({}), json!(true), json!("")])
            .clone(),
        _ => vary(value, rng, sample),
    };
    set(tree, &path, new);
}

fn move_item(tree: &mut Value, rng: &mut Rng) {
    let from = place(tree, rng, |_, it| it.as_array().is_some_and(|items| !items.is_empty())).0;
    let Some(Value::Array(items)) = tree.pointer_mut(&from) else { return };
    if items.is_empty() {
        return;
    }
    let item = items.remove(below(rng, items.len()));
    let to = place(tree, rng, |_, it| it.is_array()).0;
    if let Some(Value::Array(items)) = tree.pointer_mut(&to) {
        items.insert(below(rng, items.len() + 1), item);
    }
}

/// Another value of the same type.
fn vary(value: Value, rng: &mut Rng, sample: fn(&mut Rng) -> Value) -> Value {
    match value {
        Value::Null => below(rng, 5).into(),
        Value::Bool(flag) => (!flag).into(),
        Value::Number(number) => match (below(rng, 4), number.as_i64()) {
            (0 | 1, Some(number)) => number.wrapping_add(*pick(rng, &[-2, -1, 1, 2])).into(),
            (2, _) => below(rng, 30).into(),
            _ => edge(rng).parse().unwrap(),
        },
        Value::String(text) => reword(&text, rng, sample).into(),
        Value::Array(mut items) => {
            match (below(rng, 3), items.len()) {
                (_, 0) => items.push(below(rng, 30).into()),
                (0, length) => items.truncate(below(rng, length)),
                (1, length) => drop(items.remove(below(rng, length))),
                (_, length) => items.insert(below(rng, length + 1), pick(rng, &items).clone()),
            }
            items.into()
        }
        Value::Object(mut map) => {
            let donor = place(&sample(rng), rng, |_, it| it.is_object()).1;
            let entries = donor.as_object().filter(|_| one_in(rng, 2)).unwrap_or(&map);
            if let Some((key, item)) = entries.clone().into_iter().nth(below(rng, entries.len()))
                && map.remove(&key).is_none()
            {
                map.insert(key, item);
            }
            map.into()
        }
    }
}

/// Changes a text's bytes, or one of its words.
fn reword(text: &str, rng: &mut Rng, sample: fn(&mut Rng) -> Value) -> String {
    if one_in(rng, 3) {
        let mut bytes = text.as_bytes().to_vec();
        bytes.resize(text.len() + 16, 0);
        let size = fuzzer_mutate(&mut bytes, text.len(), text.len() + 16);
        return String::from_utf8_lossy(&bytes[..size]).into();
    }
    let signs = [' ', ':', '=', ',', '/', '+'];
    let word = match below(rng, 6) {
        0 => edge(rng).to_owned(),
        1 => below(rng, 30).to_string(),
        2 => (*pick(rng, &ODD_WORDS)).to_owned(),
        _ => {
            let donor = place(&sample(rng), rng, |_, it| it.is_string()).1;
            let words: Vec<&str> = donor.as_str().unwrap_or("").split(signs).collect();
            (*pick(rng, &words)).to_owned()
        }
    };
    if one_in(rng, 6) {
        return format!("{text}{}{word}", pick(rng, &signs));
    }
    text.replacen(*pick(rng, &text.split(signs).collect::<Vec<_>>()), &word, 1)
}
