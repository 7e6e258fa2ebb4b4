// What a JavaScript user meets, bad input included.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Bot, Game, Match, State, simulate } from "wingbeat";

const seeds = new Game("seeds");
const circular = {};
circular.self = circular;

test("bad input is refused with a code and a cause, and changes nothing", () => {
  const [match, state, bot] = [new Match(seeds, 1), new State(seeds, 1), new Bot("mcts", 1)];
  const before = [match.toJson(), state.toJson()];
  for (const [call, code, message] of [
    [() => new Game("duks"), "bad_option", /did you mean 'ducks'/],
    [() => new Game(7), "wrong_type", /name must be a string, not number/],
    [() => new Game(), "wrong_type", /not undefined/],
    [() => new Game("ducks", { players: 9 }), "bad_option", /players must be from 2 to 4/],
    [() => new Game("ducks", circular), "wrong_type", /JSON/],
    [() => new State(seeds, -1), "bad_option", /seed must be a whole number/],
    [() => new State(seeds, 2 ** 60), "bad_option", /seed is too large/],
    [() => new State(seeds, 2n ** 64n), "bad_option", /seed must be from 0/],
    [() => state.view(2), "bad_option", /seat must be from 0 to 1/],
    [() => state.view(2 ** 32), "bad_option", /seat is too large/],
    [() => state.view("0"), "wrong_type", /seat must be a number/],
    [() => state.toSvg(Number.NaN), "bad_option", /NaN/],
    [() => state.applyAction(2 ** 32), "illegal", /4294967296/],
    [() => state.applyAction(-1), "illegal", /-1/],
    [() => state.applyAction(0.5), "illegal", /not a whole number/],
    [() => state.applyAction(null), "wrong_type", /an id or a text, not null/],
    [() => match.play("\ud800"), "unreadable", /Legal now/],
    [() => match.play("catch", 0, 99), "stale", /revision 99/],
    [() => match.play("catch", undefined), "bad_option", /seat is null or undefined/],
    [() => match.preview("catch", null), "bad_option", /seat is null or undefined/],
    [() => new Match(new Game("flockers")).moves(), "bad_option", /name the seat/],
    [() => match.determinize(), "wrong_type", /seat must be a number/],
    [() => match.undo(), "illegal", /no play to undo/],
    [() => Match.fromJson("{"), "bad_format", /./],
    [() => Match.fromJson("[".repeat(1e6)), "bad_format", /./],
    [() => new Bot("expert:level=11"), "bad_option", /level/],
    [() => bot.think(state).run("soon"), "wrong_type", /seconds/],
    [() => bot.think(state).run(Number.NaN), "bad_option", /seconds/],
    [() => simulate(seeds, 5, [7]), "wrong_type", /spec/],
    [() => simulate(seeds, 5, ["random", "random", "random"]), "bad_option", /3/],
  ]) {
    assert.throws(call, { name: "WingbeatError", code, message }, `${call}`);
  }
  assert.deepEqual([match.toJson(), state.toJson()], before);
});

test("searches that read the clock or ask for threads run on the one thread", () => {
  for (const name of ["ducks", "seeds", "flockers"]) {
    const state = new State(new Game(name), 3);
    for (const spec of ["expert:seconds=0.02,threads=2", "mcts:seconds=0.02", "expert:level=6"]) {
      assert.ok(state.legalActions().includes(new Bot(spec).step(state)), `${name}, ${spec}`);
    }
  }
});

test("a bot can be asked for either waiting seat", () => {
  const match = new Match(seeds, 1);
  for (const seat of [1, 0]) {
    const state = match.determinize(seat, 5);
    assert.equal(state.currentPlayer(), seat);
    match.play(new Bot("greedy").step(state), seat);
  }
  assert.equal(match.events().length, 3);
});

test("the solver gives its published value", () => {
  const { values } = new Bot("perfect").analyze(new State(new Game("seeds", { players: 1 })));
  assert.equal(values[0].toFixed(6), "0.537298");
});

test("a seed is a number or a bigint, and by default each game is new", () => {
  const deal = (seed) => new State(new Game("flockers"), seed).toJson();
  assert.equal(deal(7), deal(7n));
  assert.notEqual(deal(), deal());
});

test("explicit chance, clones and saved states", () => {
  const state = State.explicit(seeds);
  for (const pick of ["catch", state.stringToAction("avoid")]) state.applyAction(pick);
  const copy = State.fromJson(state.clone().toJson());
  assert.deepEqual([copy.currentPlayer(), copy.chanceOutcomes()[5]], [-1, [5, 1 / 6]]);
  copy.applyAction("roll 3");
  assert.deepEqual([copy.view().seeds[0].column, state.view().seeds[0].column], [5, 0]);
});

test("a state is dealt afresh, hashed and compared, and starts a match", () => {
  const game = new Game("flockers");
  const state = new State(game, 1);
  const other = state.determinize(0, 2);
  assert.deepEqual(other.view(0), state.view(0));
  assert.ok(other.key() !== state.key() && !other.equals(state));
  const again = Match.fromState(state).state;
  assert.ok(again.key() === state.key() && again.equals(state));
  const mask = [...state.legalActionsMask()];
  assert.deepEqual(
    [...mask.keys()].filter((id) => mask[id]),
    state.legalActions(),
  );
  const { offset, shape } = game.observationLayout().at(-1);
  assert.equal(offset + shape.reduce((a, b) => a * b), state.observation(0).length);
});

test("a match keeps its players and hints, and is reviewed in slices", () => {
  const match = new Match(seeds, 1, ["North", "greedy"]);
  assert.match(match.noteHint(new Bot("perfect").step(match.state, 0), 0), /draw/);
  for (const pick of ["avoid", "catch", "avoid"]) match.play(pick);
  const copy = Match.fromJson(match.clone().toJson());
  assert.deepEqual(
    [copy.players, copy.hints()],
    [
      ["North", "greedy"],
      [1, 0],
    ],
  );
  assert.deepEqual(
    [0, 2].flatMap((n) => match.review(null, null, n, n + 2)),
    match.review(),
  );
  assert.throws(() => new Match(seeds, 1, ["North"]), /each of the 2 seats/);
});
