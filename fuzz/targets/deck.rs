//! Flockers' decks, as rows.
#![no_main]

use serde_json::{Value, json};
use wingbeat::{Flockers, FlockersOptions, GooseDeck, Rng, State, TerrainDeck};
use wingbeat_fuzz::{check_state, dice, pick, target};

/// A few rows of a default deck, with enough copies to play with.
fn some_rows(deck: &Value, cards: u64, rng: &mut Rng) -> Value {
    let count = 1 + rng.below(5);
    let rows = (0..count).map(|_| {
        let mut row = pick(rng, deck.as_array().unwrap()).clone();
        row["copies"] = (cards / count).into();
        row
    });
    rows.collect()
}

fn sample(rng: &mut Rng) -> Value {
    thread_local! {
        static DECKS: [Value; 2] = [GooseDeck::default().to_rows(), TerrainDeck::default().to_rows()];
    }
    DECKS.with(|[geese, terrain]| {
        json!({
            "geese": some_rows(geese, *pick(rng, &[30, 70, 128]), rng),
            "terrain": some_rows(terrain, *pick(rng, &[10, 24, 64]), rng),
        })
    })
}

fn check(text: &str) {
    let Ok(input) = serde_json::from_str::<Value>(text) else { return };
    let decks = (GooseDeck::from_rows(&input["geese"]), TerrainDeck::from_rows(&input["terrain"]));
    let (Ok(geese), Ok(terrain)) = decks else { return };
    assert_eq!(GooseDeck::from_rows(&geese.to_rows()).unwrap(), geese);
    assert_eq!(TerrainDeck::from_rows(&terrain.to_rows()).unwrap(), terrain);

    let rng = &mut dice(text);
    let mut options = FlockersOptions::default();
    (options.geese, options.terrain) = (geese, terrain);
    options.players = *pick(rng, &[2, 2, 2, 3, 4, 5]);
    options.track = *pick(rng, &[1, 2, 4, 10, 20]);
    options.display = *pick(rng, &[1, 3, 5]);
    options.blind_draw = *pick(rng, &[false, true]);
    options.max_turns = *pick(rng, &[10, 100, 1000]);
    if let Ok(game) = Flockers::new(options) {
        check_state(State::explicit(game), rng);
    }
}

target!(sample, check);
