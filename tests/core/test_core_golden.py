"""What never changes between releases: ids, texts, layouts, tensors, decks and seeds' outcomes.

A failure shows the lines that differ. Running this file writes the transcripts that are missing
from golden/, and never replaces one.
"""

import difflib
import hashlib
import json
from functools import partial

import pytest
from core_games import GAMES, HERE, Policy, wild

import wingbeat as wb

PLAYED = [
    "ducks",
    "ducks-3-random",
    "ducks-4",
    "seeds",
    "seeds-1",
    "seeds-all",
    "seeds-open",
    "flockers",
    "flockers-3",
    "flockers-wild-blind",
    "flockers-wild-5",
]


def digest(data):
    return hashlib.sha256(data).hexdigest()[:6]


def playthrough(game, seed=7):
    yield f"actions {game.num_distinct_actions()}, outcomes {game.max_chance_outcomes()}"
    for name, (offset, shape, high) in game.observation_layout().items():
        yield f"{name}: at {offset}, shape {shape}, up to {high}"
    yield "digest of legal ids and texts, digest of all seats' tensors, player, id, text"
    match, policy = wb.Match(game, seed), Policy(seed)
    while not match.state.is_terminal():
        match.play(policy(match.state))
    state = game.new_initial_state(explicit_chance=True)
    for text in [*match.to_dict()["steps"], None]:
        legal = [(action, state.action_to_string(action)) for action in state.legal_actions()]
        tensors = [state.observation_tensor(seat).tobytes() for seat in range(game.num_players())]
        line = f"{digest(json.dumps(legal).encode())} {digest(b''.join(tensors))}"
        if text is None:
            yield f"{line} winners {state.winners()}, scores {state.scores()}"
        else:
            yield f"{line} {state.current_player():2} {state.string_to_action(text):3} {text}"
            state.apply_action(text)


def decks():
    options = wb.Flockers().options
    for deck in ("geese", "terrain"):
        yield f"{deck}: {' '.join(options[deck][0])}"
        for row in options[deck]:
            yield " ".join(str(cell or "-") for cell in row.values())


def first_action(state, seed=None):
    return state.legal_actions()[0]


def dealt(state):
    """What chance has set up, in short."""
    position = state.to_dict()["position"]
    if state.game.name == "ducks":
        return " / ".join(" ".join(cells) for cells in position["ducks"].values())
    if state.game.name == "flockers":
        hands = [flock["hand"] for flock in position["flocks"]]
        return f"{position['path']} {position['terrain_display']} {hands} {position['display']}"
    columns = []
    while not state.is_terminal():
        state.apply_action("normal")
        columns.append(state.view()["seeds"][0]["column"])
    return f"columns {columns}"


def seeds():
    for label in ("ducks-random", "ducks-3-random", "ducks-4-random", "seeds-huge", "flockers"):
        game = GAMES[label]
        for seed in (0, 1, 2**64 - 1):
            yield f"{label}, seed {seed}"
            yield f"  state: {dealt(game.new_initial_state(seed))}"
            batch = wb.Batch(game, 3, seed)
            yield f"  row 2 of a batch: {dealt(batch[2])}"
            batch.reset()
            yield f"  after a reset: {dealt(batch[2])}"
            events = wb.simulate(game, 3, first_action, seed).match(2).events(0)
            outcomes = [event["text"] for event in events if event["player"] == wb.CHANCE]
            yield f"  game 2 of a simulation: {', '.join(outcomes[:9])}"


TRANSCRIPTS = {label: partial(playthrough, GAMES[label]) for label in PLAYED}
TRANSCRIPTS["ducks-tied"] = partial(playthrough, GAMES["ducks-joined"], 37)
TRANSCRIPTS["flockers-features"] = partial(playthrough, wild(3, observation="features"))
TRANSCRIPTS |= {"default-decks": decks, "chance": seeds}


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_nothing_has_changed(name):
    pinned = (HERE / "golden" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    changes = difflib.unified_diff(pinned, [*TRANSCRIPTS[name]()], "pinned", "now", lineterm="")
    if shown := "\n".join([*changes][:60]):
        pytest.fail(f"golden/{name}.txt differs:\n{shown}", pytrace=False)


def test_the_playthroughs_show_every_kind_of_step():
    paths = [HERE / "golden" / f"{name}.txt" for name in [*PLAYED, "ducks-tied"]]
    text = "".join(path.read_text(encoding="utf-8") for path in paths)
    kinds = "white,winner,normal,catch,avoid,roll,terrain,draw,place,play,done,shed,fox,promote"
    kinds += ",drift,take,take deck,main fly,bonus fly,navigate,graze,swap,main lead,bonus lead"
    assert [kind for kind in kinds.split(",") if f" {kind} " not in text.replace("\n", " ")] == []


if __name__ == "__main__":
    for name, transcript in TRANSCRIPTS.items():
        path = HERE / "golden" / f"{name}.txt"
        if not path.exists():
            path.write_text("\n".join(transcript()) + "\n", encoding="utf-8")
