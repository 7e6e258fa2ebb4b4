//! A game from outside the crate, with the public trait alone, gets simulation and search.

use wingbeat::{Action, ActionSet, Bot, ErrorKind, Game, Seats, Simulation, Turn};

/// Pig: roll to add to a pot, which a 1 loses, or hold to bank it. The first to the goal wins.
struct Pig {
    goal: u8,
}

const ROLL: Action = 0;
const HOLD: Action = 1;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Position {
    banked: [u8; 2],
    pot: u8,
    mover: usize,
    rolling: bool,
}

impl Game for Pig {
    type Position = Position;

    fn num_players(&self) -> usize {
        2
    }

    fn initial_position(&self) -> Position {
        Position::default()
    }

    fn turn(&self, position: &Position) -> Turn {
        if !self.winners(position).is_empty() {
            Turn::Over
        } else if position.rolling {
            Turn::Chance
        } else {
            Turn::Seat(position.mover)
        }
    }

    fn legal(&self, position: &Position) -> ActionSet {
        match self.turn(position) {
            Turn::Over => ActionSet::default(),
            Turn::Chance => (1..=6).collect(),
            Turn::Seat(_) if position.pot == 0 => [ROLL].into_iter().collect(),
            Turn::Seat(_) if position.pot >= self.goal => [HOLD].into_iter().collect(),
            Turn::Seat(_) => [ROLL, HOLD].into_iter().collect(),
        }
    }

    fn apply(&self, position: &mut Position, action: Action) {
        let passed = Position { pot: 0, mover: 1 - position.mover, rolling: false, ..*position };
        match (position.rolling, action) {
            (false, ROLL) => position.rolling = true,
            (false, _) => {
                let mut banked = position.banked;
                banked[position.mover] += position.pot;
                *position = Position { banked, ..passed };
            }
            (true, 1) => *position = passed,
            (true, face) => (position.pot, position.rolling) = (position.pot + face as u8, false),
        }
    }

    fn winners(&self, position: &Position) -> Seats {
        (0..2).filter(|&seat| position.banked[seat] >= self.goal).collect()
    }

    fn score(&self, position: &Position, seat: usize) -> i32 {
        position.banked[seat].into()
    }
}

fn mcts() -> Bot {
    "mcts:iterations=200".parse().unwrap()
}

#[test]
fn simulation_gives_the_known_odds() {
    // With a goal of 1, the first seat wins with p = 5/6 + p/36, which is 6/7.
    let results = Simulation::new(70_000).run(&Pig { goal: 1 }, &()).unwrap();
    assert!((results.wins()[0] - 60_000.0).abs() < 400.0, "{:?}", results.wins());
    assert_eq!(results.wins().iter().sum::<f64>(), 70_000.0);
}

#[test]
fn simulation_is_the_same_on_any_number_of_threads() {
    for (games, bot) in [(5000, Bot::Random), (12, mcts())] {
        let run = |seed, threads| {
            let run = Simulation::new(games).bots([bot]).seed(seed).threads(threads).record(true);
            run.run(&Pig { goal: 20 }, &()).unwrap()
        };
        let alone = run(1, 1);
        assert_eq!(run(1, 2), alone);
        assert_eq!(run(1, 7), alone);
        assert_ne!(run(2, 1), alone);
    }
}

#[test]
fn mcts_beats_random_from_either_seat() {
    for (seat, bots) in [[mcts(), Bot::Random], [Bot::Random, mcts()]].into_iter().enumerate() {
        let wins = Simulation::new(200).bots(bots).run(&Pig { goal: 30 }, &()).unwrap().wins();
        assert!(wins[seat] > 130.0, "{wins:?}");
    }
}

#[test]
fn mcts_banks_a_win_and_gambles_when_it_must() {
    let choice = |banked, pot| {
        let position = Position { banked, pot, ..Position::default() };
        mcts().choose(&Pig { goal: 30 }, &position, 0, &()).unwrap()
    };
    assert_eq!(choice([20, 29], 10), HOLD);
    assert_eq!(choice([20, 29], 8), ROLL);
}

#[test]
fn the_perfect_bot_refuses_a_game_with_no_solver() {
    let run = Simulation::new(1).bots([Bot::Perfect]).run(&Pig { goal: 20 }, &());
    assert_eq!(run.unwrap_err().kind(), ErrorKind::Option);
}
