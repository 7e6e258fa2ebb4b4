// Times the calls that an interface makes at each move. The first runs let the engine optimise.
import { readFileSync } from "node:fs";
import { Game, Match } from "wingbeat";

const { name, options, games } = JSON.parse(readFileSync(0, "utf8"));
const game = new Game(name, options);

function play() {
  let plays = 0;
  for (let seed = 0; seed < games; seed++) {
    const match = new Match(game, seed);
    for (let [seat] = match.waiting(); seat !== undefined; [seat] = match.waiting()) {
      const moves = match.moves(seat);
      match.play(moves[plays++ % moves.length].id, seat);
      match.view(seat);
    }
    match.free();
  }
  return plays;
}

for (let warming = 0; warming < 3; warming++) play();
const began = performance.now();
console.log(JSON.stringify([play(), (performance.now() - began) / 1000]));
