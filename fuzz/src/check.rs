//! What must hold for anything that a parser accepts.

use crate::sample::{random_action, random_play};
use crate::{below, one_in};
use std::hash::{DefaultHasher, Hash, Hasher};
use wingbeat::{Bot, Game, Match, Rng, State, Turn};

/// More steps than 1000 turns can take. Only a higher `max_turns` lets a game go on beyond them.
const MOST_STEPS: usize = 40_000;

/// A generator that depends only on the input, so that a finding repeats.
pub fn dice(input: &str) -> Rng {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    Rng::new(hasher.finish())
}

/// Plays on to the end. Inspecting a state costs thousands of steps, so one input in 32 has each of
/// its first 400 states inspected, and the others the first two, the last and a thinning sample.
pub fn check_state(mut state: State, rng: &mut Rng) {
    let dense = if one_in(rng, 32) { 400 } else { 2 };
    for step in 0..MOST_STEPS {
        if state.turn() == Turn::Over {
            return inspect(&state, rng);
        }
        if step < dense || one_in(rng, step) {
            inspect(&state, rng);
        }
        let action = match state.turn() {
            Turn::Seat(_) if one_in(rng, 16) => {
                Bot::Greedy.choose(state.game(), state.position(), rng.word(), &()).unwrap()
            }
            _ => random_action(&state, rng),
        };
        state.apply(action).unwrap();
    }
    assert!(state.game().options()["max_turns"].as_u64() > Some(1000), "the game never ends");
}

fn inspect(state: &State, rng: &mut Rng) {
    let game = state.game();
    let saved = state.to_json();
    let opened = State::from_json(&saved).unwrap_or_else(|error| panic!("{error}\n{saved}"));
    assert!(opened == *state, "it opens as another state:\n{saved}");

    assert_eq!(state.legal_actions().is_empty(), state.turn() == Turn::Over);
    assert!(state.returns().iter().all(|value| value.abs() <= 1.0));
    assert_eq!(state.scores().len(), game.num_players());
    assert!(state.chance_outcomes().iter().all(|&(_, probability)| probability > 0.0));
    if state.turn() != Turn::Over {
        let action = random_action(state, rng);
        let text = state.action_to_string(action).unwrap();
        assert_eq!(state.string_to_action(&text).unwrap(), action, "{text}");
    }

    state.view(None).unwrap();
    let seat = below(rng, game.num_players());
    let observation = state.observation(seat).unwrap();
    for field in game.observation_layout() {
        let values = &observation[field.offset..][..field.shape.iter().product()];
        assert!(values.iter().all(|&value| value <= field.high), "{field:?}\n{saved}");
    }
    let imagined = state.determinize(seat, rng).unwrap();
    assert_eq!(imagined.view(Some(seat)).unwrap(), state.view(Some(seat)).unwrap());
    assert_eq!(imagined.observation(seat).unwrap(), observation);
}

/// Saves, undoes and plays on, as a server would, and then checks the state that it came with.
pub fn check_match(mut table: Match, rng: &mut Rng) {
    let state = table.state().clone();
    reopen(&table, rng);
    for _ in 0..below(rng, 4) {
        let _ = table.undo();
    }
    for _ in 0..below(rng, 12) {
        random_play(&mut table, rng);
    }
    reopen(&table, rng);
    while table.undo().is_ok() {}
    reopen(&table, rng);
    check_state(state, rng);
}

fn reopen(table: &Match, rng: &mut Rng) {
    let saved = table.to_json().unwrap();
    let opened = Match::from_json(&saved).unwrap_or_else(|error| panic!("{error}\n{saved}"));
    assert!(opened.state() == table.state(), "it opens at another state:\n{saved}");
    assert_eq!(opened.to_json().unwrap(), saved);
    let seat = Some(below(rng, table.state().game().num_players()));
    assert_eq!(opened.view(seat).unwrap(), table.view(seat).unwrap());
    assert_eq!(opened.events(seat, 0).unwrap(), table.events(seat, 0).unwrap());
}
