//! Tunes the weights of the Ducks expert, and writes them into the source.

fn main() -> std::io::Result<()> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/games/ducks/players/expert/weights.in");
    std::fs::write(path, wingbeat::train_ducks())
}
