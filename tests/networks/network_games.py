"""Networks that need no training, and treat their rows independently."""

from itertools import pairwise

import numpy as np

import wingbeat as wb


def seeded(observation, mask, seeds):
    """A legal action that depends on the row's observation and seed alone."""
    rank = (seeds % np.uint64(1009) + observation.sum(axis=1)) % mask.sum(axis=1).astype("u8")
    return (mask.cumsum(axis=1) > rank[:, None]).argmax(axis=1)


def uniform(observation, mask):
    return np.zeros(mask.shape), np.zeros(len(mask))


class Hashed:
    """An evaluator whose every output changes with every entry of the observation."""

    def __init__(self, game):
        size = sum(np.prod(shape) for _, shape, _ in game.observation_layout().values())
        outputs = game.num_distinct_actions() + game.num_players()
        self.weights = np.random.default_rng(0).integers(1, 97, (size, outputs)).astype(float)

    def __call__(self, observation, mask):
        outputs = (observation @ self.weights) % 97 / 48 - 1
        return outputs[:, : mask.shape[1]], outputs[:, mask.shape[1] :] / 2


def random_layers(game, hidden=(70, 20), seed=0):
    """Layers that fit a game, and whose outputs are about as large as a trained network's."""
    highs = np.concatenate(
        [np.full(np.prod(shape), high) for _, shape, high in game.observation_layout().values()]
    )
    sizes = [len(highs), *hidden, game.num_distinct_actions() + game.num_players()]
    rng, layers = np.random.default_rng(seed), []
    for inputs, outputs in pairwise(sizes):
        spread = (2 / inputs) ** 0.5 if layers else 0.2 / highs
        weight = rng.normal(size=(outputs, inputs)) * spread
        layers.append((weight.astype("f4"), rng.normal(0, 0.1, outputs).astype("f4")))
    return layers


def random_network(game, seed=0):
    return wb.Network(random_layers(game, seed=seed))


def batch_of(states):
    batch = wb.Batch(states[0].game, len(states), autoreset=False)
    for row, state in enumerate(states):
        batch[row] = state
    return batch


def states_of(match):
    """A match's states before each decision, with the action taken."""
    state, steps = match.game.new_initial_state(explicit_chance=True), []
    for text in match.to_dict()["steps"]:
        if not state.is_chance_node():
            steps.append((state.clone(), state.string_to_action(text)))
        state.apply_action(text)
    return steps
