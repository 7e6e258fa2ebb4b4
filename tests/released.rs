//! A program written against the first release. It must compile and pass as it stands.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use wingbeat::{
    Action, ActionAnalysis, ActionSet, Analysis, AnyGame, AnyPosition, Bot, Ducks, DucksOptions,
    Error, ErrorKind, Event, Flockers, FlockersOptions, Game, MAX_PLAYERS, Match, PerGame, Result,
    Results, Returns, Rng, Seats, Seeds, SeedsOptions, Simulation, State, Turn,
};

const LENGTH: u8 = 40;

/// Two seats take turns to pick one of four doors. Seat 1 always wins in the end, far beyond what
/// a short search sees, so only the game's own advice can make a bot prefer a door.
#[derive(Default)]
struct Doors {
    favourite: Action,
    estimates: AtomicU64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Walk {
    steps: u8,
    first_door: Option<Action>,
}

impl Game for Doors {
    type Position = Walk;

    fn num_players(&self) -> usize {
        2
    }

    fn initial_position(&self) -> Walk {
        Walk::default()
    }

    fn turn(&self, walk: &Walk) -> Turn {
        if walk.steps == LENGTH { Turn::Over } else { Turn::Seat(usize::from(walk.steps % 2)) }
    }

    fn legal(&self, walk: &Walk) -> ActionSet {
        (0..4).filter(|_| walk.steps < LENGTH).collect()
    }

    fn apply(&self, walk: &mut Walk, door: Action) {
        *walk = Walk { steps: walk.steps + 1, first_door: walk.first_door.or(Some(door)) };
    }

    fn winners(&self, walk: &Walk) -> Seats {
        (walk.steps == LENGTH).then_some(1).into_iter().collect()
    }

    fn score(&self, walk: &Walk, _seat: usize) -> i32 {
        walk.first_door.map_or(-1, |door| door as i32)
    }

    fn is_truncated(&self, _walk: &Walk) -> bool {
        false
    }

    fn weight(&self, _walk: &Walk, _outcome: Action) -> u64 {
        1
    }

    fn has_secrets(&self) -> bool {
        false
    }

    fn redeal(&self, _walk: &mut Walk, _seat: usize, _rng: &mut Rng) {}

    fn actions_reveal_secrets(&self) -> bool {
        false
    }

    fn greedy(&self, _walk: &Walk, _rng: &mut Rng) -> Action {
        self.favourite
    }

    fn estimate(&self, walk: &Walk, _rng: &mut Rng) -> Returns {
        self.estimates.fetch_add(1, Ordering::Relaxed);
        let value = if walk.first_door == Some(self.favourite) { 0.9 } else { -0.9 };
        let mut returns = [0.0; MAX_PLAYERS];
        (returns[0], returns[1]) = (value, -value);
        returns
    }
}

#[test]
fn bots_follow_an_outside_games_greedy_and_estimate() -> Result<()> {
    for favourite in 0..4 {
        let game = Doors { favourite, ..Doors::default() };
        for (bot, estimates) in [(Bot::Greedy, false), ("mcts:iterations=30".parse()?, true)] {
            assert_eq!(bot.choose(&game, &Walk::default(), 1, &())?, favourite);
            assert_eq!(game.estimates.load(Ordering::Relaxed) > 0, estimates);
            let results: Results = Simulation::new(2).bots([bot]).record(true).run(&game, &())?;
            let per_game: PerGame = results.per_game.unwrap();
            assert_eq!(per_game.scores, [favourite as i32; 4]);
        }
    }
    Ok(())
}

/// Plays a game with nothing but `Game` in scope.
fn play_greedily<G: Game>(game: &G) -> Returns {
    let (mut position, mut rng) = (game.initial_position(), Rng::new(3));
    loop {
        let legal = game.legal(&position);
        let action = match game.turn(&position) {
            Turn::Over => return game.returns(&position),
            Turn::Chance => legal.get(rng.below(legal.len() as u64) as usize).unwrap(),
            Turn::Seat(_) => {
                assert!(game.estimate(&position, &mut rng).iter().all(|value| value.abs() <= 1.0));
                game.greedy(&position, &mut rng)
            }
        };
        assert!(legal.contains(action));
        game.apply(&mut position, action);
    }
}

#[test]
fn the_three_games_play_alike_alone_and_as_any_game() -> Result<()> {
    let ducks = Ducks::new(DucksOptions::default())?;
    let seeds = Seeds::new(SeedsOptions::default())?;
    let flockers = Flockers::new(FlockersOptions::default())?;
    assert_eq!(play_greedily(&ducks), play_greedily(&AnyGame::from(ducks)));
    assert_eq!(play_greedily(&seeds), play_greedily(&AnyGame::from(seeds)));
    assert!(flockers.has_secrets());
    assert_eq!(play_greedily(&flockers), play_greedily(&AnyGame::from(flockers)));
    Ok(())
}

#[test]
fn a_bot_is_a_plain_value() -> Result<()> {
    fn twice<T: Copy + Send + Sync + 'static>(value: T) -> [T; 2] {
        [value, value]
    }
    let [bot, copy] = twice("mcts:iterations=50".parse::<Bot>()?);
    assert!(matches!(bot, Bot::Mcts(_)) && bot.is_reproducible());
    assert_eq!(copy.to_string().parse::<Bot>()?, bot);
    Ok(())
}

#[test]
fn states_matches_and_analyses() -> Result<()> {
    let mut state = State::new(Seeds::new(SeedsOptions::default())?, 7);
    state.apply_text("catch")?;
    assert_eq!(State::from_json(&state.to_json())?, state);
    let refusal: Error = state.apply(ActionSet::CAPACITY - 1).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::IllegalAction);

    let (game, position): (&AnyGame, &AnyPosition) = (state.game(), state.position());
    let analysis: Analysis =
        "mcts:iterations=50".parse::<Bot>()?.analyze(game, position, 0, &())?;
    let actions = analysis.actions.iter().map(|one: &ActionAnalysis| one.action);
    assert!(actions.eq(state.legal_actions().iter()));

    let run = Simulation::new(3).seed(1).first(2).threads(1);
    let replayed: Match = run.replay(game, 2, &())?;
    assert_eq!(replayed.state().turn(), Turn::Over);
    assert!(replayed.events(None, 0)?.iter().any(|event: &Event| event.player == 0));
    assert!(Simulation::new(1 << 40).run(game, &AtomicBool::new(true)).is_err());
    Ok(())
}
