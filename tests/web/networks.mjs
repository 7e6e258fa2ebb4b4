// Plays a game with each network in every way that there is, for Python to compare with its own.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Game, Network, Search, State } from "wingbeat";

const found = JSON.parse(readFileSync(0, "utf8")).map(({ name, options, path }) => {
  const [network, state] = [new Network(readFileSync(path)), new State(new Game(name, options), 3)];
  const [bot, policy] = [network.bot("simulations=20"), network.bot("simulations=0")];
  const search = new Search((seen, mask) => network.evaluate(seen, mask), "simulations=20");
  const steps = [];
  for (let seed = 0; seed < 10 && !state.isTerminal(); seed++) {
    const thinking = bot.think(state, seed);
    while (!thinking.run(0));
    assert.equal(search.step(state, seed), thinking.best());
    assert.deepEqual(search.analyze(state, seed), bot.analyze(state, seed));
    steps.push([thinking.best(), bot.analyze(state, seed), policy.analyze(state, seed)]);
    state.applyAction(thinking.best());
  }
  return steps;
});

const state = new State(new Game("seeds"), 0);
for (const [call, message] of [
  [() => new Network("net.safetensors"), /must be a Uint8Array or an ArrayBuffer, not string/],
  [() => new Network(new Uint8Array(9)), /not a safetensors file/],
  [() => new Search(7), /evaluate must be a function/],
  [() => new Search(Math.abs, "simulations=-1"), /simulations/],
  [() => new Search(async () => ({})).step(state), /returns at once/],
  [() => new Search(() => ({ logits: [0], values: [0] })).step(state), /must give 3 logits/],
  [() => new Search(() => assert.fail("mine")).step(state), /mine/],
]) {
  assert.throws(call, message);
}
console.log(JSON.stringify(found));
