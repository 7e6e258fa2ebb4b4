"""A game's spaces, for Gymnasium and PettingZoo."""

import math

import numpy as np
from gymnasium import spaces

from wingbeat import Game


def observation_box(game: Game) -> "spaces.Box[np.uint8]":
    """The flat observation, each entry with its own upper bound."""
    parts = game.observation_layout().values()
    high = np.concatenate([np.full(math.prod(shape), top, np.uint8) for _, shape, top in parts])
    return spaces.Box(np.zeros_like(high), high, dtype=np.uint8)
