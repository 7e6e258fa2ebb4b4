//! Trains the Ducks expert, and writes its weights into the source. See `make train-ducks`.

/// For each number of players.
const GAMES: u64 = 100_000;
const WEIGHTS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/src/games/ducks/players/expert/weights.in");

fn main() -> std::io::Result<()> {
    std::fs::write(WEIGHTS, wingbeat::train_ducks(GAMES))
}
