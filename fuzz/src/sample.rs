//! Valid inputs, made by playing.

use crate::{below, one_in, pick};
use serde_json::{Value, json};
use std::sync::LazyLock;
use wingbeat::{Action, AnyGame, Match, Rng, State, Turn};

/// Each game with its default options, and with others that reach its rarer rules.
pub static GAMES: LazyLock<Vec<(AnyGame, Value)>> = LazyLock::new(|| {
    let geese = json!([
        {"goose": "white", "action": "fly", "terrain": "lake", "spot": 2, "bonus": "navigate", "copies": 9},
        {"goose": "blue", "action": "navigate", "terrain": "field", "spot": 1, "bonus": "lead", "copies": 7},
        {"goose": "grey", "action": "graze", "terrain": "lake", "spot": 3, "bonus": "swap/fly", "copies": 6},
        {"goose": "yellow", "action": "fly", "spot": 2, "bonus": "lake+field", "copies": 6},
    ]);
    let terrain = json!([
        {"lake": "decoy", "field": "fox", "copies": 3},
        {"lake": "wind", "field": "eagle", "copies": 3},
        {"lake": "x", "mountain": "x", "forest": "wind", "copies": 3},
    ]);
    let games = [
        ("ducks", json!({})),
        ("ducks", json!({"players": 3, "setup": "random", "advanced": true, "max_turns": 40})),
        ("ducks", json!({"players": 4, "setup": "random"})),
        ("ducks", json!({"setup": "001100110011001100110011", "max_turns": 9})),
        ("ducks", json!({"goal": 7, "at_limit": "largest", "max_turns": 5})),
        ("seeds", json!({})),
        ("seeds", json!({"players": 3, "die": [-2, 0, 3, 3], "start": [0, 1, 1], "choke": "late"})),
        ("seeds", json!({"players": 4, "wind_shadow": true, "no_repeat": true})),
        ("seeds", json!({"players": 3, "simultaneous": false, "double_catch": true})),
        ("seeds", json!({"players": 1, "ground": "ddrraagg", "height": 3})),
        ("flockers", json!({})),
        ("flockers", json!({"hand": 7, "bust_at": 5, "eagle": "optional", "tie_break": []})),
        ("flockers", json!({"players": 5, "display": 5, "blind_draw": true, "track": 2})),
        ("flockers", json!({"players": 3, "track": 1, "bust_loses": true, "max_turns": 12})),
        ("flockers", json!({"geese": geese, "terrain": terrain, "track": 3, "blind_draw": true})),
        ("flockers", json!({"geese": geese, "terrain": terrain, "track": 8, "display": 1})),
        ("flockers", json!({"geese": geese, "terrain": terrain, "track": 2, "max_turns": 9})),
    ];
    games.map(|(name, options)| (AnyGame::load(name, &options).unwrap(), options)).into()
});

pub(crate) fn random_action(state: &State, rng: &mut Rng) -> Action {
    let legal = state.legal_actions();
    legal.get(below(rng, legal.len())).expect("a game that is not over has a legal step")
}

/// Plays for any seat that may act, or for chance. Gives the seat and the text, unless it is over.
pub fn random_play(table: &mut Match, rng: &mut Rng) -> Option<(Option<usize>, String)> {
    let waiting: Vec<usize> = table.waiting().iter().collect();
    let (state, seat) = (table.state(), (!waiting.is_empty()).then(|| *pick(rng, &waiting)));
    let text = match state.turn() {
        Turn::Over => return None,
        Turn::Seat(mover) if seat != Some(mover) => {
            let view = table.view(seat).unwrap();
            pick(rng, view["legal"].as_array().unwrap()).as_str().unwrap().to_owned()
        }
        _ => state.action_to_string(random_action(state, rng)).unwrap(),
    };
    table.play(&text, seat).unwrap();
    Some((seat, text))
}

/// A state at any point of a random game, with dice or without.
pub fn midgame(game: &AnyGame, rng: &mut Rng) -> State {
    let start = State::explicit(game).with_generator(one_in(rng, 3).then(|| Rng::new(rng.word())));
    let play = |most: usize, mut rng: Rng| {
        let (mut state, mut steps) = (start.clone(), 0);
        while steps < most && state.turn() != Turn::Over {
            state.apply(random_action(&state, &mut rng)).unwrap();
            steps += 1;
        }
        (state, steps)
    };
    let moves = Rng::new(rng.word());
    let length = play(300, moves).1;
    play(below(rng, length + 2), moves).0
}

/// A save without its default options, since the default decks would soak up most mutations.
fn slim(saved: &str, options: &Value) -> Value {
    let mut saved: Value = serde_json::from_str(saved).unwrap();
    saved["options"] = options.clone();
    saved
}

/// A saved state.
pub fn state_save(rng: &mut Rng) -> Value {
    let (game, options) = pick(rng, &GAMES);
    slim(&midgame(game, rng).to_json(), options)
}

/// A saved match, from the start of a game or from the middle.
pub fn match_save(rng: &mut Rng) -> Value {
    let (game, options) = pick(rng, &GAMES);
    let mut table = match below(rng, 4) {
        0 => Match::new(game, rng.word()),
        1 => Match::explicit(game),
        _ => midgame(game, rng).into(),
    };
    for _ in 0..*pick(rng, &[0, 1, 2, 3, 5, 8, 30]) {
        random_play(&mut table, rng);
    }
    slim(&table.to_json().unwrap(), options)
}
