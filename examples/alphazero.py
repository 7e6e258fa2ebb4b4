"""AlphaZero on any of the games, in JAX and Optax: `pip install jax optax`.

A search that the network guides plays against itself, and the network learns to predict the
search's policy and the game's result. Run it again with the same checkpoint to go on.

    python examples/alphazero.py ducks --minutes 5 --checkpoint ducks.npz
"""

import argparse
import math
import time
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import jax
import jax.numpy as jnp
import numpy as np
import optax

import wingbeat as wb

Array: TypeAlias = Any
Layers: TypeAlias = list[tuple[Array, Array]]

# Beginners' games can go on for a long time, and teach little after these turns.
GAMES = {"ducks": wb.Ducks(max_turns=200), "seeds": wb.Seeds(), "flockers": wb.Flockers()}
HIDDEN = (128, 128)
SIMULATIONS = 16  # in self-play
CHUNK = 32_768  # rows, which are shuffled and learned from once
MINIBATCH = 256
OPTIMIZER = optax.adamw(1e-3, weight_decay=0.01)


def new_network(game: wb.Game, rng: np.random.Generator) -> Layers:
    inputs = sum(math.prod(shape) for _, shape, _ in game.observation_layout().values())
    sizes = [inputs, *HIDDEN, game.num_distinct_actions() + game.num_players()]
    scales = [0.1, *(math.sqrt(2 / size) for size in HIDDEN[:-1]), 0.01]
    return [
        (rng.normal(0, scale, (size, after)).astype("f4"), np.zeros(after, "f4"))
        for size, after, scale in zip(sizes[:-1], sizes[1:], scales, strict=True)
    ]


@jax.jit
def forward(layers: Layers, observation: Array, mask: Array) -> tuple[Array, Array]:
    """Logits by action, and values by seat. The logarithm tames the counts among the flags."""
    x = jnp.log2(1.0 + observation.astype("f4"))
    for weights, bias in layers[:-1]:
        x = jax.nn.relu(x @ weights + bias)
    logits, values = jnp.split(x @ layers[-1][0] + layers[-1][1], [mask.shape[1]], axis=1)
    return jnp.where(mask, logits, -1e9), jnp.tanh(values)


def evaluate(layers: Layers, observation: Array, mask: Array) -> tuple[Array, Array]:
    """JAX compiles once for each number of rows, so they are padded to one of a few."""
    rows = len(mask)
    padding = ((0, -rows % min(128, 1 << (rows - 1).bit_length())), (0, 0))
    logits, values = forward(layers, np.pad(observation, padding), np.pad(mask, padding))
    return np.asarray(logits)[:rows], np.asarray(values)[:rows]


@jax.jit
def learn(layers: Layers, state: Any, batch: tuple[Array, ...]) -> tuple[Layers, Any, Array]:
    """One step of the optimizer. It also gives the policy's loss and the value's."""
    observation, mask, policy, returns = batch

    def loss(layers: Layers) -> tuple[Array, Array]:
        logits, values = forward(layers, observation, mask)
        surprise = optax.softmax_cross_entropy(logits, policy).mean()
        parts = jnp.array([surprise, ((values - returns) ** 2).mean()])
        return parts.sum(), parts

    gradients, losses = jax.grad(loss, has_aux=True)(layers)
    updates, state = OPTIMIZER.update(gradients, state, layers)
    return optax.apply_updates(layers, updates), state, losses


def score(game: wb.Game, bot: wb.Search, rival: wb.Search | str, games: int) -> str:
    """The bot's share of the wins from each seat in turn. A game with no winner is split."""
    seats, won = range(game.num_players()), 0.0
    for seat in seats:
        bots = [bot if other == seat else rival for other in seats]
        results = wb.simulate(game, games // len(seats), bots, seed=2**63)
        won += results.wins[seat] + (results.truncated + results.no_winner) / len(seats)
    played = games // len(seats) * len(seats)
    return f"{won / played:.1%} of {played} games"


def main() -> None:
    parser = argparse.ArgumentParser(description="AlphaZero on any of the games.")
    parser.add_argument("game", choices=list(GAMES))
    parser.add_argument("--minutes", type=float, default=5, help="how long to learn (default: 5)")
    parser.add_argument("--updates", type=int, help="stop after this many chunks of rows instead")
    parser.add_argument("--games", type=int, default=400, help="in each test (default: 400)")
    parser.add_argument("--checkpoint", type=Path, help="a file to keep the network in")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.games < 2 or not 0 <= arguments.seed < 2**32:
        parser.error("--games must be at least 2, and --seed from 0 to 2**32 - 1")

    game, checkpoint = GAMES[arguments.game], arguments.checkpoint
    layers = untrained = jax.device_put(new_network(game, np.random.default_rng(arguments.seed)))
    state, done = OPTIMIZER.init(layers), 0
    if checkpoint and checkpoint.exists():
        fresh, structure = jax.tree.flatten((layers, state, done))
        saved = list(np.load(checkpoint).values())
        if list(map(np.shape, saved)) != list(map(np.shape, fresh)):
            parser.error(f"{checkpoint} does not hold a network for {arguments.game}")
        layers, state, done = jax.tree.unflatten(structure, saved)

    # The search reads `layers` at every call, so games under way go on with the newest network.
    search = wb.Search(lambda observation, mask: evaluate(layers, observation, mask), SIMULATIONS)
    seed, began, symmetries = arguments.seed << 31 | int(done), time.monotonic(), game.symmetries()
    rng = np.random.default_rng(seed)
    for count, samples in enumerate(wb.collect(game, 10**12, search, seed, rows=CHUNK), 1):
        losses = []
        for rows in rng.permutation(CHUNK).reshape(-1, MINIBATCH):
            cells, actions = symmetries[rng.integers(len(symmetries))]
            seen = samples.observation[rows][:, cells], samples.mask[rows][:, actions]
            batch = (*seen, samples.policy[rows][:, actions], samples.returns[rows])
            layers, state, loss = learn(layers, state, batch)
            losses.append(loss)
        done, minutes, mean = done + 1, (time.monotonic() - began) / 60, np.mean(losses, axis=0)
        print(
            f"update {done}, {minutes:.1f} min: policy loss {mean[0]:.3f}, value loss {mean[1]:.3f}"
            f", {CHUNK / len(np.unique(samples.game)):.0f} moves a game",
            flush=True,
        )
        if checkpoint:
            draft = checkpoint.with_name(f"{checkpoint.name}.new.npz")
            np.savez(draft, *jax.tree.leaves((layers, state, done)))
            draft.replace(checkpoint)
        if count >= arguments.updates if arguments.updates else minutes >= arguments.minutes:
            break

    # Both explore, or every game of Ducks between them would be the same one.
    trained, beginner = (wb.Search(partial(evaluate, one), 64) for one in (layers, untrained))
    print("against the untrained network:", score(game, trained, beginner, arguments.games))
    print("against greedy:", score(game, trained, "greedy", arguments.games))


if __name__ == "__main__":
    main()
