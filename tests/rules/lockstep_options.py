"""Options for lockstep games: drawn by Hypothesis, or chosen to make rare rules common."""

from flockers_table import COLUMNS, goose, terrain
from hypothesis import strategies as st

ACTIONS, TERRAINS = COLUMNS["action"], COLUMNS["terrain"]

BUSY_GEESE = [
    {**goose(card), "copies": 5}
    for card in [
        "white fly lake 1:lake+field",
        "white fly lake 1:navigate",
        "grey fly field 1:fly/graze",
        "grey navigate lake 1:fly",
        "blue graze lake 1:navigate/swap",
        "yellow lead field 1:fly/navigate",
        "yellow swap 2:lead",
        "blue graze field 2:lake",
    ]
]
BUSY_TERRAIN = [
    {**terrain(card), "copies": 2}
    for card in [
        "lake:wind field:wind",
        "lake:wind field:eagle",
        "lake:decoy field:fox",
        "lake field:decoy",
        "lake:eagle field",
    ]
]
BUSY = {"geese": BUSY_GEESE, "terrain": BUSY_TERRAIN}

EVENTFUL = {
    "ducks": [
        {"players": 4, "setup": "000000111111222222333333", "max_turns": 1},
        {"players": 4, "setup": "000001111112222223333330", "max_turns": 3},
        {"players": 3, "setup": "000000011111111222222220", "max_turns": 4},
        {"players": 3, "setup": "random", "max_turns": 2, "at_limit": "largest"},
    ],
    "seeds": [
        {"players": 4, "ground": "dgdggaggrggg", "height": 4, "wind_shadow": True},
        {"players": 4, "ground": "g" * 64, "height": 14, "wind_shadow": True, "no_repeat": True},
        {"players": 4, "ground": "ggggg", "height": 5, "die": [-1, 0, 1], "choke": "late"},
        {"players": 3, "ground": "g" * 9, "die": [-1, 1], "wind_shadow": True, "choke": "none"},
    ],
    "flockers": [
        {**BUSY, "track": 2, "players": 3},
        {**BUSY, "track": 4, "blind_draw": True},
        {**BUSY, "track": 10, "players": 3, "display": 1, "max_turns": 30},
        {**BUSY, "track": 6, "hand": 7, "eagle": "optional", "tie_break": ["fewest_birds"]},
        {"track": 1, "max_turns": 3},
        {"geese": [{"goose": "white", "copies": 30}]},
    ],
}


def house_rules(**values):
    """Some of these options, or none."""
    return st.fixed_dictionaries({}, optional=values)


turn_limits = st.sampled_from([1000, 40, 12, 3, 1])


@st.composite
def ducks_options(draw):
    players = draw(st.integers(2, 4))
    blocks = sorted("0123"[:players] * (24 // players))
    rotated = st.integers(0, 23).map(lambda by: blocks[by:] + blocks[:by])
    rings = (rotated | st.permutations(blocks)).map("".join)
    options = {
        "players": players,
        "setup": draw(st.sampled_from(["place", "random"]) | rings),
        "advanced": players == 3 and draw(st.booleans()),
        "max_turns": draw(turn_limits),
    }
    goals = st.none() if options["advanced"] else st.integers(3, 24 // players)
    return options | draw(house_rules(goal=goals, at_limit=st.just("largest")))


@st.composite
def seeds_options(draw):
    width = draw(st.integers(2, 64))
    ground = draw(st.lists(st.sampled_from("ggdra"), min_size=width, max_size=width))
    ground[draw(st.integers(0, width - 1))] = "g"
    flags = ["simultaneous", "wind_shadow", "no_repeat", "double_catch"]
    options = {
        "players": (players := draw(st.integers(1, 4))),
        "ground": "".join(ground),
        "height": draw(st.integers(2, 6) | st.integers(2, 16)),
        **{flag: draw(st.booleans()) for flag in flags},
    }
    faces = st.integers(-6, 12) | st.integers(-1, 3)
    columns = st.integers(0, width - 1) | st.integers(0, 1)
    rules = house_rules(
        die=st.lists(faces, min_size=1, max_size=36) | st.sampled_from(["d8", "2d6", "3d2"]),
        catch=st.just(2) if options["double_catch"] else st.integers(0, 6),
        avoid=st.integers(0, 6),
        start=st.lists(columns, min_size=players, max_size=players),
        choke=st.sampled_from(["late", "none"]),
    )
    return options | draw(rules)


@st.composite
def goose_rows(draw, terrains):
    icons = st.sampled_from(terrains)
    actions = st.sampled_from(["fly", "navigate", *ACTIONS])
    bonus = draw(
        st.lists(actions, max_size=2, unique=True).map("/".join)
        | st.lists(icons, min_size=1, max_size=3).map("+".join)
    )
    return {
        "goose": draw(st.sampled_from([*COLUMNS["goose"], "Gray "])),
        "action": draw(st.sampled_from(["fly", "fly", "navigate", *ACTIONS, None])),
        "terrain": draw(st.sampled_from([*terrains, *terrains, ""])),
        "spot": draw(st.integers(1, 2) | st.integers(1, 7)) if bonus else None,
        "bonus": bonus,
    }


def terrain_rows(terrains, min_areas):
    areas = st.sampled_from(["wind", "x", "fox", "eagle", "decoy"])
    return st.dictionaries(st.sampled_from(terrains), areas, min_size=min_areas)


@st.composite
def decks(draw, rows, fewest, most):
    """Those rows, sharing a number of cards that is often the fewest or the most allowed."""
    size = draw(st.sampled_from([fewest, fewest + 2, most]) | st.integers(fewest, most))
    # Dealt round like cards, so the first row is never empty, though later ones may be.
    return [{**row, "copies": len(range(i, size, len(rows)))} for i, row in enumerate(rows)]


@st.composite
def flockers_options(draw):
    players, display = draw(st.integers(2, 5)), draw(st.integers(1, 5))
    track = draw(st.integers(1, 4) | st.integers(1, 20))
    options = {
        "players": players,
        "track": track,
        "display": display,
        "blind_draw": draw(st.booleans()),
        "bust_loses": draw(st.booleans()),
        "max_turns": draw(turn_limits),
    }
    tests = st.sampled_from(["most_birds", "fewest_birds", "most_of_a_type", "not_bust"])
    options |= draw(
        house_rules(
            hand=st.integers(3, 7),
            bust_at=st.integers(4, 7),
            eagle=st.just("optional"),
            tie_break=st.lists(tests, unique=True),
        )
    )
    if draw(st.integers(0, 5)) == 5:
        return options
    # With few kinds of terrain, icons match often and flights are long.
    terrains = draw(st.lists(st.sampled_from(TERRAINS), min_size=2, unique=True))
    geese = draw(st.lists(goose_rows(terrains), min_size=3, max_size=12))
    land = [draw(terrain_rows(terrains, 2)), *draw(st.lists(terrain_rows(terrains, 1), max_size=6))]
    return {
        **options,
        "geese": draw(decks(geese, (7 + options.get("hand", 5)) * players + display + 1, 128)),
        "terrain": draw(decks(land, track, 64)),
    }


DRAWN = {"ducks": ducks_options(), "seeds": seeds_options(), "flockers": flockers_options()}
