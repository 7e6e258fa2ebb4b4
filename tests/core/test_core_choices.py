"""`greedy` and `mcts` choose as they did when bot_choices.json was written.

Running this file writes it again. Do that only for a change that is meant to alter their play.
"""

import hashlib
import json

import pytest
from core_games import GAMES, HERE, some, walk

import wingbeat as wb

DIGESTS = HERE / "bot_choices.json"
SEARCH = "mcts:iterations=60"


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def outcomes(game, games, bot):
    arrays = wb.simulate(game, games, bots=bot, seed=5, threads=1, record=True).per_game
    return [arrays[name].tolist() for name in ("winners", "scores", "steps", "truncated")]


def visits(state, seed):
    actions = wb.Bot("mcts:iterations=300").analyze(state, seed)["actions"]
    return [(action["action"], action["visits"]) for action in actions]


def choices(game):
    states = list(enumerate(walk(game)[:-1]))
    greedy, search = wb.Bot("greedy"), wb.Bot(SEARCH)
    return {
        "greedy steps": digest([greedy.step(state, seed) for seed, state in states]),
        "greedy games": digest(outcomes(game, 20, "greedy")),
        "mcts steps": digest([search.step(state, seed) for seed, state in some(states, 20)]),
        "mcts visits": digest([visits(state, seed) for seed, state in some(states, 4)]),
        "mcts games": digest(outcomes(game, 1, "mcts:iterations=12")),
    }


@pytest.mark.parametrize("label", GAMES)
def test_bots_choose_as_recorded(label):
    assert choices(GAMES[label]) == json.loads(DIGESTS.read_text())[label]


if __name__ == "__main__":
    lines = [f'"{label}": {json.dumps(choices(game))}' for label, game in GAMES.items()]
    DIGESTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")
