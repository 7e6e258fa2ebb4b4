"""The games that these tests run over, and a policy that never changes."""

import hashlib
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import wingbeat as wb

HERE = Path(__file__).parent


def goose(kind, action=None, terrain=None, spot=None, bonus=None, copies=1):
    names = ("goose", "action", "terrain", "spot", "bonus", "copies")
    return dict(zip(names, (kind, action, terrain, spot, bonus, copies), strict=True))


def land(forest=None, lake=None, mountain=None, field=None, copies=1):
    return {"forest": forest, "lake": lake, "mountain": mountain, "field": field, "copies": copies}


def small_geese(copies):
    """Few enough to be reshuffled, and with icons that nearly always allow a flight."""
    return [
        goose("white", "fly", "forest", 1, "navigate", 2 * copies),
        goose("blue", "navigate", "lake", 1, "fly/graze", 2 * copies),
        goose("grey", "fly", "lake", 2, "forest+mountain", copies),
        goose("grey", "graze", "field", 1, "fly", copies),
        goose("yellow", "graze", "mountain", 1, "lead", copies),
        goose("yellow", "swap", None, 1, "fly/navigate", copies),
        goose("white", "lead", "forest", copies=copies),
        goose("blue", None, "field", 2, "graze", copies),
    ]


WILD_TERRAIN = [
    land("x", "fox", "wind", "decoy", 2),
    land("wind", "decoy", "x", "eagle", 2),
    land("decoy", "eagle", "fox", "wind", 2),
    land("fox", "wind", None, "x", 2),
    land("eagle"),
]


def wild(players=2, **options):
    """Flockers that reaches encounters, reshuffles and the last round."""
    options = {"track": 4, "terrain": WILD_TERRAIN, **options}
    return wb.Flockers(players=players, geese=small_geese(players + 1 + players // 4), **options)


GAMES = {
    "ducks": wb.Ducks(),
    "ducks-3": wb.Ducks(players=3),
    "ducks-4": wb.Ducks(players=4, max_turns=40),
    "ducks-random": wb.Ducks(setup="random"),
    "ducks-3-random": wb.Ducks(players=3, setup="random"),
    "ducks-4-random": wb.Ducks(players=4, setup="random"),
    "ducks-3-advanced": wb.Ducks(players=3, setup="random", advanced=True, max_turns=60),
    "ducks-ring": wb.Ducks(setup="01" * 12),
    "ducks-3-ring": wb.Ducks(players=3, setup="001122" * 4),
    "ducks-4-ring": wb.Ducks(players=4, setup="0123" * 6),
    "ducks-joined": wb.Ducks(setup="0" * 12 + "1" * 12),
    "ducks-short": wb.Ducks(setup="0011" * 6, max_turns=3),
    "ducks-house": wb.Ducks(players=3, setup="random", goal=6, at_limit="largest", max_turns=4),
    "seeds": wb.Seeds(),
    "seeds-1": wb.Seeds(players=1),
    "seeds-3": wb.Seeds(players=3),
    "seeds-4": wb.Seeds(players=4),
    "seeds-open": wb.Seeds(players=3, simultaneous=False),
    "seeds-shadow": wb.Seeds(players=4, wind_shadow=True),
    "seeds-no-repeat": wb.Seeds(no_repeat=True),
    "seeds-double": wb.Seeds(double_catch=True),
    "seeds-all": wb.Seeds(players=3, wind_shadow=True, no_repeat=True, double_catch=True),
    "seeds-tiny": wb.Seeds(players=4, ground="gg", height=2),
    "seeds-narrow": wb.Seeds(players=4, ground="drgagdgrgg", height=4),
    "seeds-huge": wb.Seeds(ground="drag" * 16, height=16),
    "seeds-house": wb.Seeds(die="2d6", catch=0, avoid=4, start=[0, 5], choke="none"),
    "seeds-house-4": wb.Seeds(
        players=4, ground="gggg", height=4, die=[-1, 0, 1], choke="late", wind_shadow=True
    ),
    "flockers": wb.Flockers(),
    "flockers-house": wild(
        hand=7, display=1, eagle="optional", tie_break=["not_bust", "fewest_birds"]
    ),
    "flockers-house-3": wb.Flockers(players=3, hand=3, bust_at=4, tie_break=[], track=2),
    "flockers-3": wb.Flockers(players=3, blind_draw=True, display=5),
    "flockers-4": wb.Flockers(players=4, bust_loses=True, display=1, track=2),
    "flockers-5": wb.Flockers(players=5, track=1),
    "flockers-short": wb.Flockers(max_turns=3),
    "flockers-wild": wild(),
    "flockers-wild-blind": wild(blind_draw=True, display=2, track=6),
    "flockers-wild-3": wild(3, bust_loses=True),
    "flockers-wild-5": wild(5, blind_draw=True, max_turns=12),
}


def over(*prefixes, named=None):
    """Run a test for each game whose label has one of these prefixes, or for all."""
    labels = named or [label for label in GAMES if label.startswith(prefixes or "")]
    return pytest.mark.parametrize("game", [GAMES[label] for label in labels], ids=labels)


every_game = over()
each_kind = over(named=["ducks-3-random", "seeds-3", "flockers-wild-blind"])

# Random Flockers goes bust long before the finish, so the policy has tastes.
_TASTES = {"fly": 12, "navigate": 8, "graze": 4, "shed": 2, "lead": 2, "deck": 2}


class Policy:
    """Chooses by SHA-256, so its choices are the same in every Python and every release."""

    def __init__(self, seed):
        self.seed = seed
        self.calls = 0

    def below(self, bound):
        self.calls += 1
        digest = hashlib.sha256(f"{self.seed} {self.calls}".encode()).digest()
        return int.from_bytes(digest[:8], "big") % bound

    def __call__(self, state):
        actions = state.legal_actions()
        if state.game.name == "flockers" and not state.is_chance_node():
            words = [state.action_to_string(action).split() for action in actions]
            tastes = [max(_TASTES.get(word, 1) for word in text) for text in words]
            actions = [a for a, taste in zip(actions, tastes, strict=True) for _ in range(taste)]
        return actions[self.below(len(actions))]


def walk(game, seed=0, explicit=False):
    """Every state of one game, each a copy, from the first to the last."""
    policy = Policy(seed)
    state = game.new_initial_state(None if explicit else seed, explicit_chance=explicit)
    states = [state.clone()]
    while not state.is_terminal():
        state.apply_action(policy(state))
        states.append(state.clone())
    return states


def some(items, count):
    """About `count` of the items, evenly spread, with the first and the last."""
    return [*items[: -1 : max(1, len(items) // count)], *items[-1:]]


def finish(match, seed=0):
    """Play a match to its end."""
    policy = Policy(seed)
    while not match.state.is_terminal():
        match.play(policy(match.state))
    return match


def viewers(game):
    return [None, *range(game.num_players())]


def run_python(code, *arguments, **environment):
    """Run code in a new interpreter that can import these tests, and give what it printed."""
    path = os.pathsep.join(filter(None, [str(HERE), os.environ.get("PYTHONPATH")]))
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1", **environment},
        capture_output=True,
        text=True,
        timeout=240,
        check=False,
    )
    assert done.returncode == 0, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done.stdout
