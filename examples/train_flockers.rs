//! Trains the Flockers expert, and writes its weights into the source. See `make train-flockers`.

const GAMES: usize = 1_600_000;
const SEED: u64 = 0;
const WEIGHTS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/src/games/flockers/players/expert/weights.bin");

fn main() -> std::io::Result<()> {
    println!("Playing {GAMES} games, which takes about half an hour on one core.");
    std::fs::write(WEIGHTS, wingbeat::train_flockers(GAMES, SEED))?;
    println!("Wrote {WEIGHTS}");
    Ok(())
}
