// Times one job of test_web.py, after a first run in which the engine optimises the module.
import { readFileSync } from "node:fs";
import { Game, simulate } from "wingbeat";

const { name, options, games, bots } = JSON.parse(readFileSync(0, "utf8"));
const game = new Game(name, options);
for (let warming = 0; warming < 4; warming++) simulate(game, Math.ceil(games / 4), bots);
const began = performance.now();
const { steps } = simulate(game, games, bots);
console.log(JSON.stringify([steps, (performance.now() - began) / 1000]));
