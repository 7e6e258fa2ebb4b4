"""How many sequences of each length there are.

The counts from the alternating ring of Feed the Ducks belong to its rules. The others were computed
by the reference, which is held to those that it can reach in a moment.
"""

from itertools import takewhile

import pytest
from both_back_ends import on_both, start
from lockstep_options import BUSY

from wingbeat import reference

THIRDS = "000000001111111122222222"
QUARTERS = "000000111111222222333333"
SMALL_SKY = {"ground": "dgdggg", "height": 3}
WIDER_SKY = {"ground": "ggggggg", "height": 4}

# Counts from depth 1 up.
FROM_THE_START = [
    ("ducks", {"setup": "01" * 12}, [37, 834, 19_668, 481_416, 12_027_852]),
    ("ducks", {}, [48, 48 * 46, 48 * 46 * 44]),
    ("ducks", {"players": 3, "setup": "random"}, [3, 9, 24, 66, 180, 492, 1344, 3672]),
    ("ducks", {"players": 3, "setup": THIRDS}, [37, 762, 17_259]),
    ("ducks", {"players": 3, "setup": THIRDS, "advanced": True}, [37, 762, 18_012]),
    ("ducks", {"players": 4, "setup": QUARTERS}, [37, 602, 13_298]),
    ("ducks", {"players": 4, "setup": QUARTERS, "max_turns": 2}, [37, 602, 0]),
    ("seeds", SMALL_SKY, [3, 9, 54, 102, 486, 792, 396, 972]),
    ("seeds", {**SMALL_SKY, "players": 1}, [3, 18, 24, 144, 18, 108, 0]),
    ("seeds", {**SMALL_SKY, "no_repeat": True}, [3, 9, 54, 68, 296, 360, 216, 336]),
    ("seeds", {**SMALL_SKY, "double_catch": True}, [3, 9, 54, 93, 459, 654, 609, 1341]),
    ("seeds", WIDER_SKY, [3, 9, 54, 156, 540, 2388, 2364, 11_664, 12_900, 3780]),
    (
        "seeds",
        {**WIDER_SKY, "wind_shadow": True},
        [3, 9, 54, 156, 540, 2388, 2364, 11_664, 12_900, 3888],
    ),
    ("flockers", {}, [24, 24 * 35, 24 * 35 * 34, 24 * 35 * 34 * 33]),
]
AFTER_THE_DEAL = [
    ({}, [5, 14, 422, 3222, 12_060, 339_690]),
    ({**BUSY, "track": 1}, [5, 12, 28, 664, 3332, 8896]),
    ({**BUSY, "track": 3, "blind_draw": True, "display": 1}, [5, 27, 116, 582, 2172, 20_994]),
]


def check(load, state, counts):
    if load is reference.load_game:
        counts = list(takewhile(lambda count: count < 20_000, counts))
    assert [state.perft(depth + 1) for depth in range(len(counts))] == counts


@on_both
@pytest.mark.parametrize(("name", "options", "counts"), FROM_THE_START)
def test_perft_from_the_start(load, name, options, counts):
    check(load, start(load, name, **options), counts)


@on_both
@pytest.mark.parametrize(("options", "counts"), AFTER_THE_DEAL)
def test_perft_after_the_deal_of_flockers(load, options, counts):
    state = start(load, "flockers", **options)
    while state.is_chance_node():
        outcomes = state.legal_actions()
        state.apply_action(outcomes[len(outcomes) // 2])
    check(load, state, counts)
