"""Games played to have something to draw."""

import random

import wingbeat as wb

# 128 geese with the longest features there are, and terrain with an encounter on every area.
LONG_GEESE = [
    {"goose": "yellow", "action": "navigate", "terrain": "mountain", "spot": 1,
     "bonus": "mountain+mountain+mountain", "copies": 20},
    {"goose": "white", "action": "fly", "terrain": "lake", "spot": 1,
     "bonus": "navigate/graze", "copies": 44},
    {"goose": "grey", "action": "swap", "terrain": "field", "copies": 0},
    {"goose": "blue", "action": "lead", "terrain": "field", "spot": 1,
     "bonus": "fly/navigate", "copies": 30},
    {"goose": "grey", "action": "graze", "terrain": "forest", "spot": 1,
     "bonus": "fly", "copies": 33},
    {"goose": "blue"},
]  # fmt: skip
WILD_TERRAIN = [
    {"forest": "wind", "lake": "decoy", "mountain": "eagle", "field": "fox", "copies": 30},
    {"forest": "fox", "lake": "wind", "mountain": "decoy", "field": "wind", "copies": 34},
]
BIG_TABLE = {"players": 5, "track": 20, "display": 5, "geese": LONG_GEESE, "terrain": WILD_TERRAIN}

TINY_TABLE = {
    "track": 2,
    "display": 1,
    "geese": [
        {"goose": "white", "action": "fly", "terrain": "forest", "spot": 1,
         "bonus": "navigate/graze"},
        {"goose": "yellow", "copies": 0},
        {"goose": "grey", "action": "swap", "terrain": "lake", "spot": 3,
         "bonus": "lake+field+field", "copies": 2},
        {"goose": "blue", "copies": 23},
    ],
    "terrain": [{"forest": "x", "lake": "fox"}, {"mountain": "wind"}],
}  # fmt: skip
# The setup of that table: seat 0 holds geese 1 to 5, and seat 1 holds 6 to 10.
DEALT = ",".join(["terrain 1", "terrain 2", *(f"draw {n}" for n in range(1, 11)), "draw 26"])

ALTERNATING = "01" * 12


def choose(state, rng):
    """A random step. In Flockers it favours the effects that keep a game going."""
    if state.is_chance_node():
        outcomes, weights = zip(*state.chance_outcomes(), strict=True)
        return rng.choices(outcomes, weights)[0]
    legal = state.legal_actions()
    for word in ("fly", "navigate", "graze"):
        good = [action for action in legal if f" {word} " in state.action_to_string(action)]
        if good and rng.random() < 0.8:
            return rng.choice(good)
    return rng.choice(legal)


def play(name, seed=0, **options):
    """A whole game: its match, and its state at the start and after each step."""
    match, rng = wb.Match(wb.load_game(name, **options), explicit_chance=True), random.Random(seed)
    states = [match.state]
    while not states[-1].is_terminal():
        match.play(choose(states[-1], rng))
        states.append(match.state)
    return match, states


def match_after(name, steps, **options):
    """The match after the steps, which are separated by commas."""
    match = wb.Match(wb.load_game(name, **options), explicit_chance=True)
    for step in filter(None, steps.split(",")):
        match.play(step)
    return match


def after(name, steps, seat=None, **options):
    """`(view, options)` after the steps."""
    state = match_after(name, steps, **options).state
    return state.view(seat), state.game.options
