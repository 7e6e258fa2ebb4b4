//! The rules on their own, with no Python round them. `WINGBEAT_PORTABLE=1` times the other kernel.

use divan::Bencher;
use divan::counter::ItemsCount;
use serde_json::json;
use wingbeat::{AnyGame, Ducks, Flockers, Game, Rng, Seeds, Simulation, State, Turn};

const RING: &str = "010101010101010101010101";
const GAMES: [&str; 3] = ["ducks", "seeds", "flockers"];

fn main() {
    println!("kernel: {}", wingbeat::kernel());
    println!(
        "bytes in a position: Ducks {}, Seeds {}, Flockers {}; in a State: {}",
        size_of::<<Ducks as Game>::Position>(),
        size_of::<<Seeds as Game>::Position>(),
        size_of::<<Flockers as Game>::Position>(),
        size_of::<State>(),
    );
    divan::main();
}

fn load(name: &str) -> AnyGame {
    AnyGame::load(name, &json!({})).unwrap()
}

/// Every decision of a hundred random games: the state, and the action taken.
fn decisions(name: &str) -> Vec<(State, usize)> {
    let (game, mut rng, mut all) = (load(name), Rng::new(0), Vec::new());
    for seed in 0..100 {
        let mut state = State::new(&game, seed);
        while state.turn() != Turn::Over {
            let legal = state.legal_actions();
            let action = legal.get(rng.below(legal.len() as u64) as usize).unwrap();
            all.push((state.clone(), action));
            state.apply(action).unwrap();
        }
    }
    all
}

#[divan::bench(args = GAMES)]
fn legal(bencher: Bencher, name: &str) {
    let all = decisions(name);
    bencher.counter(ItemsCount::new(all.len())).bench(|| {
        assert!(all.iter().all(|(state, action)| state.legal_actions().contains(*action)));
    });
}

#[divan::bench(args = GAMES)]
fn apply(bencher: Bencher, name: &str) {
    let all = decisions(name);
    bencher.counter(ItemsCount::new(all.len())).bench(|| {
        for (state, action) in &all {
            let mut position = *state.position();
            state.game().apply(&mut position, *action);
            assert_ne!(&position, state.position());
        }
    });
}

#[divan::bench(sample_count = 20)]
fn ducks_perft(bencher: Bencher) {
    let game = AnyGame::load("ducks", &json!({ "setup": RING })).unwrap();
    let (state, count) = (State::explicit(game), 12_027_852);
    bencher
        .counter(ItemsCount::new(count))
        .bench(|| assert_eq!(state.perft(5, &()).unwrap(), count));
}

#[divan::bench(args = GAMES, sample_count = 20)]
fn random_games(bencher: Bencher, name: &str) {
    let (game, simulation) = (load(name), Simulation::new(20_000));
    let expected = simulation.run(&game, &()).unwrap();
    let simulation = simulation.threads(1);
    bencher
        .counter(ItemsCount::new(expected.steps))
        .bench(|| assert_eq!(simulation.run(&game, &()).unwrap(), expected));
}
