"""Reads an observation back, by docs/observations.md alone."""

import math

import numpy as np

CELLS = [f"{row}{n + 1}" for i, row in enumerate("abcdefghi") for n in range(9 - abs(i - 4))]
ORIENTATIONS = ["normal", "catch", "avoid"]
KINDS = ["white", "blue", "grey", "yellow"]
ACTIONS = ["fly", "navigate", "graze", "swap", "lead"]
LANDS = ["forest", "lake", "mountain", "field"]
ENCOUNTERS = ["fox", "eagle", "wind", "decoy"]
PHASES = ["start", "terrain", "deal", "display", "decoy", "play", "activate", "promote", "shed"]
PHASES += ["fox", "drift", "take", "over", "eagle"]


def split(game, tensor):
    parts = {}
    for name, (offset, shape, high) in game.observation_layout().items():
        parts[name] = tensor[offset : offset + math.prod(shape)].reshape(shape).tolist()
        assert np.max(parts[name]) <= high, name
    return parts


def which(flags, names=None):
    return [names[index] if names else index for index, flag in enumerate(flags) if flag]


def one(flags, names=None):
    found = which(flags, names)
    assert len(found) <= 1
    return found[0] if found else None


def packed(slots):
    """The filled slots, which all come before the empty ones."""
    filled = [slot for slot in slots if slot is not None]
    assert slots[: len(filled)] == filled
    return filled


def goose_features(row):
    bonus = (row["bonus"] or "").replace("+", "/").split("/")
    icons = [*(part for part in bonus if part in LANDS), None, None, None][:3]
    return (
        *(int(row["goose"] == kind) for kind in KINDS),
        *(int(row["action"] == action) for action in ACTIONS),
        *(int(row["terrain"] == land) for land in LANDS),
        *((row["spot"] or 0) >> bit & 1 for bit in range(3)),
        *(int(action in bonus) for action in ACTIONS),
        *(int(icon == land) for icon in icons for land in LANDS),
    )


def terrain_features(row):
    areas = [[row[land] is not None, *(row[land] == e for e in ENCOUNTERS)] for land in LANDS]
    return tuple(int(flag) for area in areas for flag in area)


def card(features):
    return tuple(features) if any(features) else None


def cards(slots):
    return packed([card(slot) for slot in slots])


def by_number(rows, features):
    deck = [features(row) for row in rows for _ in range(row["copies"])]
    return {None: None, **dict(enumerate(deck, 1))}


def decode(game, options, tensor):
    """The view that a tensor holds, in the form that `essence` gives."""
    parts = split(game, tensor)
    seat = one(parts.pop("seat"))

    def by_seat(name):
        counted = parts.pop(name)
        return counted[-seat:] + counted[:-seat]

    view = {"seat": seat, "player": one(by_seat("to_move"))}
    view |= _DECODERS[game.name](options, parts, by_seat)
    assert parts == {}, "these parts were not read"
    return view


def _ducks(options, parts, by_seat):
    return {
        "ducks": [which(cells, CELLS) for cells in by_seat("ducks")],
        "breadcrumb": one(parts.pop("breadcrumb"), CELLS),
        "barred": which(parts.pop("barred"), CELLS),
        "phase": one(parts.pop("phase"), ["setup", "breadcrumb", "winner"]) or "over",
        "finishers": which(by_seat("finishers")),
        "turns_left": parts.pop("turns_left")[0],
    }


def _seeds(options, parts, by_seat):
    fields = zip(*map(by_seat, ["row", "column", "orientation", "pick"]), strict=True)
    seeds = [
        {
            "row": one(row),
            "column": one(column),
            "orientation": one(orientation, ORIENTATIONS),
            "pick": one(pick, [*ORIENTATIONS, "?"]),
        }
        for row, column, orientation, pick in fields
    ]
    if options["choke"] == "late":
        return {"seeds": seeds, "choked": which(by_seat("choked"))}
    return {"seeds": seeds}


def _flockers(options, parts, by_seat):
    active, gaps = one(by_seat("active")), which(parts.pop("unplaced"))
    names = ["token", "bust", "hand_size", "hands", "public", "flocks"]
    flocks, unplaced = [], []
    for seat, fields in enumerate(zip(*map(by_seat, names), strict=True)):
        token, bust, hand_size, hand, public, places = fields
        vee = [card(place) for place in places]
        if seat == active:
            unplaced = [vee[gap] for gap in gaps]
        empty = gaps if seat == active else []
        left, right = [
            [None if place in empty else vee[place] for place in branch if vee[place]]
            for branch in ((1, 2, 3), (4, 5, 6))
        ]
        flocks.append(
            {
                "token": token,
                "bust": bool(bust),
                "lead": None if 0 in empty else vee[0],
                "left": left,
                "right": right,
                "hand": cards(hand),
                "hand_size": hand_size,
                "public": which(public),
            }
        )
    designs = dict.fromkeys(goose_features(row) for row in options["geese"] if row["copies"])
    copies = zip(designs, parts.pop("discard"), strict=True)
    uses = zip(cards(parts.pop("activations")), parts.pop("uses"), strict=False)
    return {
        "phase": one(parts.pop("phase"), PHASES),
        "active": active,
        "triggered_by": one(by_seat("triggered_by")),
        "flocks": flocks,
        "unplaced": unplaced,
        "discard": sorted(design for design, count in copies for _ in range(count)),
        "activations": [{"card": c, "main": main, "bonus": bonus} for c, (main, bonus) in uses],
        **{name: cards(parts.pop(name)) for name in ("path", "terrain_display", "display")},
        **{name: parts.pop(name)[0] for name in ("shedding", "deck", "terrain_deck", "turns_left")},
    }


_DECODERS = {"ducks": _ducks, "seeds": _seeds, "flockers": _flockers}


def essence(options, view):
    """A view without what follows from the rest of it, and with cards as their features."""
    follows = ("game", "legal", "scores", "winners", "truncated")
    kept = {key: value for key, value in view.items() if key not in follows}
    kept["player"] = view["player"] if view["player"] >= 0 else None
    if view["game"] == "seeds":
        del kept["phase"]
        if options["choke"] == "late":
            kept["choked"] = which(seed["status"] == "choked" for seed in view["seeds"])
        kept["seeds"] = [{k: v for k, v in s.items() if k != "status"} for s in view["seeds"]]
        return kept
    kept["turns_left"] = min(255, options["max_turns"] - kept.pop("turns"))
    if view["game"] == "ducks":
        return {**kept, "finishers": view["winners"] or view["finishers"]}
    geese = by_number(options["geese"], goose_features)
    terrain = by_number(options["terrain"], terrain_features)
    flocks = [
        {
            **flock,
            **{part: [geese[n] for n in flock[part]] for part in ("left", "right", "hand")},
            "lead": geese[flock["lead"]],
            "public": [flock["hand"].index(n) for n in flock["public"]],
        }
        for flock in view["flocks"]
    ]
    return {
        **kept,
        **{part: [terrain[n] for n in view[part]] for part in ("path", "terrain_display")},
        **{part: [geese[n] for n in view[part]] for part in ("display", "unplaced")},
        "flocks": flocks,
        "discard": sorted(geese[n] for n in view["discard"]),
        "activations": [{**uses, "card": geese[uses["card"]]} for uses in view["activations"]],
    }
