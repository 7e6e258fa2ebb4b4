"""Agreement is worth little on rules that never come up, so count them in lockstep games."""

import random
from collections import Counter

import pytest
from lockstep import Lockstep
from lockstep_options import EVENTFUL


def in_ducks(options, before, text, after):
    scores = [after["scores"][seat] for seat in after["finishers"]]
    return {
        "tied finishers": text.startswith("winner"),
        "a win on another seat's move": after["winners"] not in ([], [before["player"]]),
        "seven of eight": options["players"] == 3 and scores == [7],
        "truncation": after["truncated"],
    }


def in_seeds(options, before, text, after):
    moves = list(zip(before["seeds"], after["seeds"], strict=True))
    changes = {(old["status"], new["status"]) for old, new in moves}
    slowed = text.startswith("roll") and any(
        old["status"] == new["status"] == "air"
        and new["orientation"] == "normal"
        and new["column"] - old["column"] < int(text.split()[1])
        for old, new in moves
    )
    return {
        "choking": ("air", "choked") in changes,
        "the highway": ("air", "lost") in changes,
        "a wind shadow": slowed,
        "a winner": bool(after["winners"]),
        "no winner": after["phase"] == "over" and not after["winners"],
    }


def in_flockers(options, before, text, after):
    moved = after["scores"] != before["scores"]
    overshot = max(after["scores"]) > max(*before["scores"], options["track"])
    last_round = before["triggered_by"] not in (None, before["active"])
    return {
        "a wind chain": before["phase"] == after["phase"] == "drift",
        "a decoy": after["phase"] == "decoy" and moved and len(after["unplaced"]) > 1,
        "an eagle": moved and len(after["discard"]) > len(before["discard"]),
        "a fox": text.startswith("fox"),
        "a promotion": text.startswith("promote"),
        "a shed": text.startswith("shed"),
        "a swap": "swap" in text,
        "an inner activation": len(after["activations"]) == 2 and text.endswith("lead"),
        "a blind draw": text == "take deck",
        "a reshuffle": after["deck"] > before["deck"],
        "overshooting in the last round": last_round and overshot,
        "every seat bust": all(flock["bust"] for flock in after["flocks"]),
        "a shared win": len(after["winners"]) > 1,
        "truncation": after["truncated"],
    }


@pytest.mark.parametrize(
    ("name", "spot", "games"),
    [("ducks", in_ducks, 100), ("seeds", in_seeds, 40), ("flockers", in_flockers, 30)],
)
def test_lockstep_games_reach_the_rare_rules(name, spot, games):
    rng, counts = random.Random(0), Counter()
    for options in EVENTFUL[name] * games:
        pair = Lockstep(name, options)
        while not pair.facts["terminal"]:
            before = pair.facts["spectator"]
            text = pair.advance(rng)
            counts.update(spot(pair.options, before, text, pair.facts["spectator"]))
    assert counts
    assert {rule: count for rule, count in counts.items() if count < 3} == {}, counts
