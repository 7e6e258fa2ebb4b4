"""The settings that the adapters are tested on."""

import copy
import pickle

import wingbeat as wb

RING = "01" * 12

# The fewest geese that two players may have, all of which graze: the deck is soon reshuffled.
GRAZING = wb.Flockers(
    geese=[
        {"goose": "white", "action": "graze", "terrain": "lake", "copies": 20},
        {"goose": "grey", "action": "graze", "spot": 1, "bonus": "fly/navigate", "copies": 4},
        {"goose": "blue", "action": "lead", "spot": 1, "bonus": "lake+field", "copies": 2},
    ],
    terrain=[{"forest": "x", "lake": "decoy", "copies": 3}, {"lake": "wind", "field": "fox"}],
    track=4,
    display=1,
    blind_draw=True,
    max_turns=60,
)

DEFAULTS = [wb.Ducks(), wb.Seeds(), wb.Flockers()]
GAMES = [
    *DEFAULTS,
    wb.Ducks(players=3, setup="random", advanced=True, max_turns=30),
    wb.Ducks(setup=RING, max_turns=5),
    wb.Seeds(players=1),
    wb.Seeds(players=4, no_repeat=True, wind_shadow=True, double_catch=True),
    wb.Seeds(players=3, simultaneous=False),
    wb.Flockers(players=5, track=2, bust_loses=True),
    GRAZING,
    wb.Ducks(setup="random", goal=9, max_turns=6, at_limit="largest"),
    wb.Seeds(die=[-2, 0, 3, 3], catch=0, start=[0, 5], choke="late"),
    wb.Flockers(hand=7, bust_at=4, eagle="optional", tie_break=[]),
]

COPIERS = {"deepcopy": copy.deepcopy, "pickle": lambda thing: pickle.loads(pickle.dumps(thing))}


def masked(rng, mask):
    """A legal action, evenly, for one mask or for each row of many."""
    return ((rng.random(mask.shape) + 1) * mask).argmax(axis=-1)


def first_legal(state, seed):
    return state.legal_actions()[0]
