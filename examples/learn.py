"""Learn to beat random play, with NumPy alone.

A small network plays one seat in each row of a `Batch`, against random moves in the others, and
learns by advantage actor-critic. At the end `simulate` checks it on games that it has not seen.

    python examples/learn.py
    python examples/learn.py seeds --updates 60
"""

import argparse
import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

import wingbeat as wb

Array: TypeAlias = NDArray[Any]

GAMES = {"ducks": wb.Ducks(setup="random"), "seeds": wb.Seeds(), "flockers": wb.Flockers()}
ROWS = 512
STEPS = 16  # of the batch, between updates
HIDDEN = 64
LEARNING_RATE = 0.005
TRACE = 0.8  # how far a move is judged by what followed it, rather than by the critic's next guess
CURIOSITY = 0.005  # the weight of the policy's entropy


class Network:
    """One hidden layer. Its outputs are a logit for each action, and then the position's value."""

    def __init__(self, game: wb.Game, rng: np.random.Generator) -> None:
        parts = game.observation_layout().values()
        highs = np.concatenate([np.full(math.prod(shape), high) for _, shape, high in parts])
        self.scale = (1 / highs).astype(np.float32)
        outputs = game.num_distinct_actions() + 1
        self.weights: list[Array] = [
            rng.normal(0, 0.1, (len(highs), HIDDEN)).astype(np.float32),
            np.zeros(HIDDEN, np.float32),
            np.zeros((HIDDEN, outputs), np.float32),
            np.zeros(outputs, np.float32),
        ]
        self.means = [np.zeros_like(weight) for weight in self.weights]
        self.squares = [np.zeros_like(weight) for weight in self.weights]
        self.updates = 0

    def forward(self, observations: Array, masks: Array) -> tuple[Array, Array, Array]:
        """The hidden layer, the probabilities of the actions, and the values."""
        first, first_bias, second, second_bias = self.weights
        hidden = np.maximum((observations * self.scale) @ first + first_bias, 0)
        outputs = hidden @ second + second_bias
        logits = np.where(masks, outputs[:, :-1], -np.inf)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return hidden, odds / odds.sum(axis=1, keepdims=True), outputs[:, -1]

    def learn(self, observations: Array, masks: Array, actions: Array, targets: Array) -> None:
        """One step of Adam, toward the actions that did better than the critic expected."""
        hidden, policy, values = self.forward(observations, masks)
        advantages = targets - values
        logs = np.log(policy + 1e-12)
        entropy = -(policy * logs).sum(axis=1, keepdims=True)
        at_logits = -policy * (advantages[:, None] + CURIOSITY * (logs + entropy))
        at_logits[np.arange(len(actions)), actions] += advantages
        at_outputs = np.column_stack([at_logits, advantages / 2]) / len(actions)
        at_hidden = (at_outputs @ self.weights[2].T) * (hidden > 0)
        gradients = [
            (observations * self.scale).T @ at_hidden,
            at_hidden.sum(axis=0),
            hidden.T @ at_outputs,
            at_outputs.sum(axis=0),
        ]
        self.updates += 1
        rate = LEARNING_RATE * math.sqrt(1 - 0.99**self.updates) / (1 - 0.9**self.updates)
        for weight, mean, square, gradient in zip(
            self.weights, self.means, self.squares, gradients, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weight += rate * mean / (np.sqrt(square) + 1e-8)

    def bot(self, state: wb.State, seed: int) -> int:
        """The likeliest action, for wherever wingbeat takes a bot."""
        _, policy, _ = self.forward(state.observation_tensor()[None], state.legal_actions_mask())
        return int(policy.argmax())


def practise(network: Network, batch: wb.Batch, rng: np.random.Generator) -> Array:
    """Plays a few steps and learns from them. Gives the learner's returns in the finished games."""
    every = np.arange(len(batch))
    seats = every % batch.game.num_players()
    step, played = batch.observe(), []
    for _ in range(STEPS):
        rows = np.flatnonzero(step.player == seats)
        observations, masks = step.observation[rows], step.mask[rows]
        _, policy, values = network.forward(observations, masks)
        totals = policy.cumsum(axis=1)
        actions = batch.random_actions()
        actions[rows] = (totals > rng.random((len(rows), 1)) * totals[:, -1:]).argmax(axis=1)
        step = batch.step(actions)
        over, rewards = step.terminated | step.truncated, step.rewards[every, seats]
        played.append((rows, observations, masks, actions[rows], values, over, rewards))

    # Backward through time: what each row's future is worth, where anything is known of it.
    future = np.full(len(batch), np.nan, np.float32)
    lessons, returns = [], []
    for rows, observations, masks, actions, values, over, rewards in reversed(played):
        future[over] = rewards[over]
        returns.append(rewards[over])
        targets = future[rows]
        known = ~np.isnan(targets)
        lessons.append((observations[known], masks[known], actions[known], targets[known]))
        future[rows] = np.where(known, TRACE * targets + (1 - TRACE) * values, values)
    network.learn(*map(np.concatenate, zip(*lessons, strict=True)))
    return np.concatenate(returns)


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn to beat random play, with NumPy alone.")
    parser.add_argument("game", nargs="?", choices=list(GAMES), default="ducks")
    parser.add_argument("--updates", type=int, default=300, help="how long to learn (default: 300)")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.updates < 1 or not 0 <= arguments.seed < 2**63:
        parser.error("--updates must be at least 1, and --seed from 0 to 2**63 - 1")

    game, rng = GAMES[arguments.game], np.random.default_rng(arguments.seed)
    network, batch = Network(game, rng), wb.Batch(game, ROWS, seed=arguments.seed)
    print(f"{game!r}, against random play")
    recent = []
    for update in range(1, arguments.updates + 1):
        recent.append(practise(network, batch, rng))
        returns = np.concatenate(recent)
        if update % math.ceil(arguments.updates / 10) == 0 and len(returns):
            won, lost = np.mean(returns > 0), np.mean(returns < 0)
            print(f"update {update:4}: won {won:6.1%}, lost {lost:6.1%}", flush=True)
            recent = []

    games, fresh = 250, arguments.seed + 1
    first = wb.simulate(game, games=games, bots=[network.bot, "random"], seed=fresh).wins
    second = wb.simulate(game, games=games, bots=["random", network.bot], seed=fresh + 1).wins
    ours, theirs = (first[0] + second[1]) / (2 * games), (first[1] + second[0]) / (2 * games)
    print(f"{2 * games} new games: the learner won {ours:.1%}, random play won {theirs:.1%}")


if __name__ == "__main__":
    main()
