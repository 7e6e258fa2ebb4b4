//! Action texts, played in the middle of a game by any seat.
#![no_main]

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wingbeat::{Match, Rng};
use wingbeat_fuzz::sample::{GAMES, midgame, random_play};
use wingbeat_fuzz::{check_state, dice, target};

#[derive(Serialize, Deserialize)]
struct Input {
    /// Chooses the game and the position.
    scene: u64,
    plays: Vec<(Option<usize>, String)>,
}

fn scene(number: u64) -> Match {
    let game = &GAMES[(number % GAMES.len() as u64) as usize].0;
    midgame(game, &mut Rng::new(number)).into()
}

fn sample(rng: &mut Rng) -> Value {
    let number = rng.below(1 << 20);
    let mut table = scene(number);
    let plays = (0..=rng.below(4)).filter_map(|_| random_play(&mut table, rng)).collect();
    json!(Input { scene: number, plays })
}

fn check(input: &str) {
    let Ok(Input { scene: number, plays }) = serde_json::from_str(input) else { return };
    let (mut table, mut respelled) = (scene(number), false);
    for (seat, text) in plays {
        let (before, waiting) = (table.state().clone(), table.waiting());
        if let Ok(action) = before.string_to_action(&text) {
            assert!(before.legal_actions().contains(action), "{text:?}");
            respelled |= before.action_to_string(action).unwrap() != text;
        }
        if let Err(error) = table.play(&text, seat) {
            assert!(*table.state() == before && table.waiting() == waiting, "{error}");
            assert!(!error.to_string().contains(char::is_control), "{:?}", error.to_string());
        }
    }
    // A text in its usual spelling leads only where the other targets go all the time.
    let rng = &mut dice(input);
    if respelled || rng.below(16) == 0 {
        check_state(table.state().clone(), rng);
    }
}

target!(sample, check);
