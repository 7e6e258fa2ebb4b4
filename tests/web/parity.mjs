// Plays the games that it is given, and prints what test_web_package.py compares with Python's.
import { readFileSync } from "node:fs";
import { Bot, Game, Match, simulate } from "wingbeat";

function play({ name, options, seed, spec, sliced, saved }) {
  const game = new Game(name, options);
  const [match, bot] = [new Match(game, BigInt(seed)), new Bot(spec, BigInt(seed))];
  while (!match.state.isTerminal()) {
    const thinking = sliced && bot.think(match.state);
    while (thinking && !thinking.run(0.0002));
    match.play(thinking ? thinking.best() : bot.step(match.state));
  }
  const reopened = Match.fromJson(saved);
  reopened.undo();
  const { state } = reopened;
  return {
    save: JSON.parse(match.toJson()),
    returns: match.state.returns(),
    view: reopened.view(0),
    moves: reopened.moves(state.currentPlayer()),
    events: match.events(0, match.events().length - 1, true),
    observation: [...state.observation(0)],
    svg: state.toSvg(0),
  };
}

function run({ name, options, games, bots }) {
  const { steps, wins } = simulate(new Game(name, options), games, bots, 5);
  return { steps, wins };
}

const { matches, simulations } = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify({ matches: matches.map(play), simulations: simulations.map(run) }));
