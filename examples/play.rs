//! Plays a game of Flockers between two bots, and prints it as a spectator sees it.
//!
//! Run it with `cargo run --example play`.

use wingbeat::{Bot, Flockers, FlockersOptions, Match, Rng, Turn};

fn main() -> wingbeat::Result<()> {
    let mut options = FlockersOptions::default();
    options.track = 6;
    let mut table = Match::new(Flockers::new(options)?, 7);
    let bots: [Bot; 2] = ["mcts:iterations=200".parse()?, Bot::Greedy];
    let mut seeds = Rng::new(0);

    while let Turn::Seat(seat) = table.state().turn() {
        let state = table.state();
        let action = bots[seat].choose(state.game(), state.position(), seeds.word(), &())?;
        table.play_id(action, Some(seat))?;
    }

    for event in table.events(None, 0)? {
        match event.player {
            -1 => println!("chance: {}", event.text),
            seat => println!("seat {seat}: {}", event.text),
        }
    }
    println!("scores {:?}, winners {:?}", table.state().scores(), table.state().winners());
    Ok(())
}

#[test]
fn it_plays_to_the_end() -> wingbeat::Result<()> {
    main()
}
