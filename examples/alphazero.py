"""AlphaZero on any of the games, in JAX and Optax: `pip install jax optax`.

A search that the network guides plays against itself, in Rust on every core, and the network learns
to predict the search's policy and the game's result. Run it again with the same file to go on.

    python examples/alphazero.py flockers --minutes 10 --checkpoint net.safetensors
"""

import argparse
import math
import time
from itertools import count, pairwise
from pathlib import Path
from typing import Any, TypeAlias

import jax
import jax.numpy as jnp
import numpy as np
import optax

import wingbeat as wb

Array: TypeAlias = Any
Layers: TypeAlias = list[tuple[Array, Array]]

GAMES = {"ducks": wb.Ducks(), "seeds": wb.Seeds(), "flockers": wb.Flockers(observation="features")}
HIDDEN = (128, 128)
SIMULATIONS = 12  # in self-play
VALUE_SCALE = 1.0  # likewise. Values come first when there is no policy yet.
ROWS = 16_384  # that self-play adds before each update
KEPT = 8 * ROWS  # the newest rows, which are learned from
MINIBATCH = 256
STEPS = ROWS // MINIBATCH  # in an update
RATE = 2e-3  # at first; it falls to 0 by the end
LAMBDA = 0.92  # of TD(λ)
VALUE_WEIGHT = 2.0  # of the value's loss, beside the policy's
OPTIMIZER = optax.adamw(1.0, weight_decay=0.05)


def practice(name: str, done: float) -> wb.Game:
    """The game for self-play, when this share of the run is done."""
    if name == "ducks":
        # Beginners' games seldom end, and one with no winner teaches the values nothing.
        return wb.Ducks(max_turns=60, at_limit="largest")
    if name == "flockers":
        # One network plays any track, and a short race soon shows which moves were good.
        return wb.Flockers(observation="features", track=min(10, 3 + int(12 * done)))
    return GAMES[name]


def used_inputs(game: wb.Game) -> Array:
    """1 for each input that is learned from. Without `turns_left`, a network suits any limit."""
    layout = game.observation_layout().items()
    parts = [np.full(math.prod(shape), name != "turns_left") for name, (_, shape, _) in layout]
    return np.concatenate(parts).astype("u1")


def new_layers(game: wb.Game, rng: np.random.Generator) -> Layers:
    sizes = [len(used_inputs(game)), *HIDDEN, game.num_distinct_actions() + game.num_players()]
    spreads = [0.05, *(math.sqrt(2 / size) for size in HIDDEN[:-1]), 0.01]
    return [
        (rng.normal(0, spread, (outputs, inputs)).astype("f4"), np.zeros(outputs, "f4"))
        for (inputs, outputs), spread in zip(pairwise(sizes), spreads, strict=True)
    ]


def losses(layers: Layers, observation: Array, mask: Array, policy: Array, value: Array) -> Array:
    """The policy's loss and the value's, for the same sums that `wb.Network` does."""
    x = observation.astype("f4")
    for weight, bias in layers[:-1]:
        x = jax.nn.relu(x @ weight.T + bias)
    logits, values = jnp.split(x @ layers[-1][0].T + layers[-1][1], [mask.shape[1]], axis=1)
    surprise = optax.softmax_cross_entropy(jnp.where(mask, logits, -1e9), policy)
    miss = jnp.tanh(values) - jnp.stack([value, -value], axis=1)
    return jnp.array([surprise.mean(), (miss**2).mean()])


@jax.jit
def learn(layers: Layers, state: Any, rate: float, *batch: Array) -> tuple[Layers, Any, Array]:
    """One step of the optimizer."""

    def total(layers: Layers) -> tuple[Array, Array]:
        both = losses(layers, *batch)
        return both[0] + VALUE_WEIGHT * both[1], both

    gradients, both = jax.grad(total, has_aux=True)(layers)
    steps, state = OPTIMIZER.update(gradients, state, layers)
    return jax.tree.map(lambda own, step: own + rate * step, layers, steps), state, both


def value_targets(samples: wb.Samples) -> Array:
    """TD(λ): the game's result is mostly luck, so it is mixed with the later searches' values."""
    sign = 1 - 2 * samples.player  # Each game here has two seats, and seat 0's view is used.
    targets, result, later = (sign * samples.value).tolist(), sign * samples.returns[:, 0], 0.0
    is_last = np.diff(samples.game, append=-1) != 0
    for row in reversed(range(len(samples))):
        later = float(result[row]) if is_last[row] else later
        targets[row] = later = (1 - LAMBDA) * targets[row] + LAMBDA * later
    return (sign * np.array(targets)).astype("f4")


def score(game: wb.Game, bot: wb.Search, rival: str, games: int, threads: int | None) -> str:
    """The bot's share of the wins from each seat in turn. A game with no winner is split."""
    won = 0.0
    for seat in (0, 1):
        bots = [bot if other == seat else rival for other in (0, 1)]
        results = wb.simulate(game, games // 2, bots, 2**63, threads)
        won += results.wins[seat] + (results.truncated + results.no_winner) / 2
    return f"{won / (games // 2 * 2):.1%} of {games // 2 * 2} games"


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="AlphaZero on any of the games.")
    parser.add_argument("game", choices=list(GAMES))
    parser.add_argument("--minutes", type=float, default=10, help="how long (default: 10)")
    parser.add_argument("--updates", type=int, help="stop after this many updates instead")
    parser.add_argument("--games", type=int, default=400, help="in each test (default: 400)")
    parser.add_argument("--checkpoint", type=Path, help="the network (default: GAME.safetensors)")
    parser.add_argument("--threads", type=int, help="for self-play (default: one a core)")
    parser.add_argument("--seed", type=int, help="(default: a new one each time)")
    arguments = parser.parse_args()
    if arguments.games < 2 or not arguments.minutes > 0 or (arguments.seed or 0) < 0:
        parser.error("--games must be at least 2, --minutes above 0, and --seed at least 0")
    return arguments


def main() -> None:
    arguments = read_arguments()
    game, threads = GAMES[arguments.game], arguments.threads
    path = arguments.checkpoint or Path(f"{arguments.game}.safetensors")
    rng, used = np.random.default_rng(arguments.seed), used_inputs(game)
    layers = new_layers(game, rng)
    if is_resumed := path.exists():
        layers = wb.Network.load(path).layers
        print(f"going on from {path}")

    def network() -> wb.Network:
        return wb.Network([(layers[0][0] * used, layers[0][1]), *layers[1:]])

    wb.simulate(game, 0, wb.Policy(wb.Network(layers)))  # It refuses another game's network.
    state, symmetries = OPTIMIZER.init(layers), game.symmetries()
    kept: list[Array] = []
    began, games, done = time.monotonic(), 100, 0.0
    for update in count(1):
        bot, seed = wb.Search(network(), SIMULATIONS, value_scale=VALUE_SCALE), rng.integers(2**63)
        lesson = practice(arguments.game, 1 if is_resumed else done)
        samples = next(wb.collect(lesson, games, bot, seed, threads, rows=8 * ROWS))
        new = [samples.observation * used, samples.mask, samples.policy]
        new.append(value_targets(samples))
        pairs = zip(kept or [part[:0] for part in new], new, strict=True)
        kept = [np.concatenate([old[len(part) - KEPT :], part]) for old, part in pairs]
        moves = len(samples) / games
        games = math.ceil(ROWS / moves)

        history = []
        for rows in rng.integers(len(kept[0]), size=(STEPS, MINIBATCH)):
            observation, mask, policy, value = (part[rows] for part in kept)
            if len(symmetries) > 1:
                cells, actions = symmetries[rng.integers(len(symmetries))]
                observation, mask = observation.take(cells, 1), mask.take(actions, 1)
                policy = policy.take(actions, 1)
            batch = observation, mask, policy, value
            layers, state, both = learn(layers, state, RATE * (1 - done), *batch)
            history.append(both)

        minutes, mean = (time.monotonic() - began) / 60, np.mean(history, axis=0)
        print(
            f"update {update}, {minutes:.1f} min: policy loss {mean[0]:.3f}, "
            f"value loss {mean[1]:.3f}, {moves:.0f} moves a game",
            flush=True,
        )
        network().save(path)
        done = update / arguments.updates if arguments.updates else minutes / arguments.minutes
        if not 0 <= done < 1:
            break

    bot = wb.Search(network(), 64)
    for rival in ("expert:level=5", "greedy"):
        print(f"against {rival}:", score(game, bot, rival, arguments.games, threads))


if __name__ == "__main__":
    try:
        main()
    except wb.WingbeatError as error:
        raise SystemExit(str(error)) from None
