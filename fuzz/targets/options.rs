//! Games' options, and bots' specs.
#![no_main]

use serde_json::{Value, json};
use std::sync::atomic::AtomicBool;
use wingbeat::{AnyGame, Bot, ErrorKind, Rng, State, Turn};
use wingbeat_fuzz::sample::GAMES;
use wingbeat_fuzz::{check_state, dice, one_in, pick, target};

const SPECS: [&str; 10] = [
    "random",
    "greedy",
    "perfect",
    "mcts:iterations=3",
    "mcts:iterations=9,memory=1",
    "mcts:seconds=0.0001",
    "expert",
    "expert:level=1",
    "expert:level=4",
    "expert:seconds=0.0001,threads=2",
];

fn sample(rng: &mut Rng) -> Value {
    let (game, options) = pick(rng, &GAMES);
    let mut input = json!({"game": game.name(), "options": options});
    if one_in(rng, 2) {
        input["bot"] = (*pick(rng, &SPECS)).into();
    }
    input
}

fn check(text: &str) {
    let Ok(input) = serde_json::from_str::<Value>(text) else { return };
    let Ok(game) = AnyGame::load(input["game"].as_str().unwrap_or(""), &input["options"]) else {
        return;
    };
    assert!(AnyGame::load(game.name(), &game.options()).unwrap() == game);
    let rng = &mut dice(text);
    let mut state = State::new(game, rng.word());
    match input["bot"].as_str().map(str::parse::<Bot>) {
        Some(Ok(bot)) => play_bot(&bot, &mut state, rng),
        Some(Err(error)) => return assert_eq!(error.kind(), ErrorKind::Option, "{error}"),
        None => {}
    }
    check_state(state, rng);
}

/// Plays a few moves. A spec may ask for hours of thought, so the bot is stopped once it asks.
fn play_bot(bot: &Bot, state: &mut State, rng: &mut Rng) {
    assert_eq!(bot.to_string().parse::<Bot>().unwrap(), *bot);
    for _ in 0..3 {
        if state.turn() == Turn::Over {
            return;
        }
        match bot.choose(state.game(), state.position(), rng.word(), &AtomicBool::new(true)) {
            Ok(action) => state.apply(action).unwrap(),
            Err(error) => {
                return assert!(error.kind() == ErrorKind::Interrupted || *bot == Bot::Perfect);
            }
        }
    }
}

target!(sample, check);
