"""Saves continue exactly, and one that cannot be opened says where it is wrong."""

import copy
import json
import pickle
import random
import stat

import pytest
from core_games import GAMES, Policy, each_kind, every_game, finish, over, run_python, some, walk

import wingbeat as wb


@every_game
def test_a_state_saved_at_any_step_is_the_same_state(game):
    # Explicit chance stops at every step that there is. The dice are checked below.
    for state in walk(game, 6, explicit=True):
        loaded = wb.State.from_dict(state.to_dict())
        assert (loaded, loaded.key()) == (state, state.key())
        assert loaded.legal_actions() == state.legal_actions()


@over("flockers-wild")
def test_saves_hold_every_kind_of_moment_in_flockers(game):
    kinds = {}
    for state in (state for seed in range(12) for state in walk(game, seed, explicit=True)):
        view = state.view()
        busts = sum(flock["bust"] for flock in view["flocks"])
        kind = view["phase"], view["shedding"], view["triggered_by"], view["active"], busts
        kinds[*kind, len(view["activations"]), view["truncated"]] = state
    assert {"decoy", "fox", "drift", "promote", "shed"} <= {kind[0] for kind in kinds}
    assert all(wb.State.from_dict(state.to_dict()) == state for state in kinds.values())


@every_game
def test_saves_continue_with_the_same_dice(game):
    match, policy, moments = wb.Match(game, seed=6), Policy(6), []
    while not (state := match.state).is_terminal():
        moments.append((len(moments), copy.copy(match), policy(state)))
        match.play(moments[-1][2])
    for index, then, _ in some(moments, 5):
        state = wb.State.from_dict(json.loads(json.dumps(then.state.to_dict())))
        loaded = wb.Match.from_dict(json.loads(json.dumps(then.to_dict())))
        for _, _, action in moments[index:]:
            state.apply_action(action)
            loaded.play(action)
        assert state.to_dict() == match.state.to_dict()
        assert loaded.to_dict() == match.to_dict()


@over("seeds", "ducks-3-random", "ducks-joined", "flockers-wild")
@pytest.mark.parametrize("explicit", [False, True])
def test_a_match_can_be_reopened_before_every_play(game, explicit):
    start = wb.Match(game, None if explicit else 8, explicit_chance=explicit)
    match, policy = copy.copy(start), Policy(8)
    while not match.state.is_terminal():
        match = pickle.loads(pickle.dumps(match))
        match.play(policy(match.state))
    assert match.to_dict() == finish(start, 8).to_dict()


def test_a_person_can_write_a_position():
    seeds = [{"row": 4, "column": 23}, {"row": None, "column": None}]
    saved = {"format": "wingbeat-state", "version": 1, "game": "seeds"}
    state = wb.State.from_dict({**saved, "position": {"seeds": seeds}})
    state.apply_action("normal")
    state.apply_action("roll 2")
    assert (state.winners(), state.scores()) == ([0], [2, 0])


def edit(saved, path, value):
    """Set the entry at a dotted path. A function is given the position and makes the value."""
    *parents, last = [int(key) if key.isdigit() else key for key in path.split(".")]
    entry = saved
    for key in parents:
        entry = entry[key]
    entry[last] = value(saved.get("position")) if callable(value) else value
    return saved


def midgame(label):
    return next(
        s for s in walk(GAMES[label])[6:] if s.view()["phase"] in ("breadcrumb", "pick", "play")
    )


def card_in_hand(position):
    return position["flocks"][0]["hand"][:1]


@pytest.mark.parametrize(
    ("label", "path", "value", "words"),
    [
        ("ducks-ring", "ducks.white", lambda p: [*p["ducks"]["white"], "e5"], "white: 13 ducks"),
        ("ducks-ring", "ducks.white", lambda p: p["ducks"]["white"][1:], "ducks: 23 in all"),
        ("ducks-ring", "ducks.white.0", lambda p: p["ducks"]["black"][0], "already holds a duck"),
        ("ducks-ring", "ducks.white.0", "j1", "ducks.white: 'j1' is not a cell"),
        ("ducks-ring", "ducks.white.0", 7, r"ducks.white\[0\]: invalid type"),
        ("ducks-ring", "ducks.red", [], "ducks: unknown colour 'red'"),
        ("ducks-ring", "breadcrumb", lambda p: p["ducks"]["black"][0], "breadcrumb: .* holds a"),
        ("ducks-ring", "breadcrumb", None, "breadcrumb: there must be one"),
        ("ducks-ring", "turns", 1001, "turns must be from 0 to 1000"),
        ("ducks-ring", "turns", -1, "turns: invalid value"),
        ("ducks-ring", "winner", "white", "winner: white has not finished"),
        ("ducks-ring", "turn", 1, "unknown field `turn`"),
        ("seeds", "seeds", [], "0 seeds for 2 players"),
        ("seeds", "seeds.1.row", 6, r"seeds\[1\]: row must be from 0 to 5"),
        ("seeds", "seeds.1.column", 30, r"seeds\[1\]: column must be from 0 to 29"),
        ("seeds", "seeds.1.row", None, "both row and column"),
        ("seeds", "seeds.1.pick", "catch", r"seeds\[1\]: has picked before an earlier seat"),
        ("seeds", "seeds.0.pick", "?", r"seeds\[0\]: unknown pick"),
        ("flockers", "discard", card_in_hand, r"discard: card \d+ is in two places"),
        ("flockers", "discard", [81], "discard: a card must be from 1 to 80, not 81"),
        ("flockers", "path", lambda p: p["path"] * 2, r"path: card \d+ is in two places"),
        ("flockers", "flocks.1.public", card_in_hand, r"flocks\[1\].public: .* not in the hand"),
        ("flockers", "flocks.0.hand", lambda p: p["flocks"][0]["hand"] * 2, "10 cards"),
        ("flockers", "flocks.1.token", 9, r"flocks\[1\].token must be from 0"),
        ("flockers", "flocks.1.bust", True, r"flocks\[1\].bust"),
        ("flockers", "display", [], "display: it has 3 cards"),
        ("flockers", "phase", "over", "active: no seat"),
        ("flockers", "phase", "fox", "hand: 5 cards|activations"),
        ("flockers", "phase", "lunch", "phase: unknown variant `lunch`"),
        ("flockers", "triggered_by", 1, "triggered_by|hand"),
    ],
)
def test_an_impossible_position_says_where(label, path, value, words):
    saved = edit(midgame(label).to_dict(), f"position.{path}", value)
    with pytest.raises(wb.FormatError, match=f"^position: .*({words})"):
        wb.State.from_dict(saved)
    match = wb.Match(GAMES[label], explicit_chance=True).to_dict()
    with pytest.raises(wb.FormatError, match=f"^start: .*({words})"):
        wb.Match.from_dict({**match, "start": saved["position"]})


def leaves(data, path=""):
    entries = data.items() if isinstance(data, dict) else enumerate(data)
    for key, value in entries:
        yield f"{path}{key}", value
        if isinstance(value, dict | list):
            yield from leaves(value, f"{path}{key}.")


@over(named=["ducks-3-random", "ducks", "seeds-all", "flockers-wild-blind", "flockers-wild-3"])
def test_an_edited_position_is_refused_or_plays_to_its_end(game):
    rng, states, opened = random.Random(0), walk(game, explicit=True), 0
    for _ in range(500):
        saved, donor = (rng.choice(states).to_dict() for _ in range(2))
        path, value = rng.choice([*leaves(donor["position"])])
        if path not in dict(leaves(saved["position"])):
            continue
        value = rng.choice([value, value, value, None, rng.randrange(9), [], True])
        try:
            state = wb.State.from_dict(edit(saved, f"position.{path}", value))
        except wb.FormatError:
            continue
        opened += 1
        assert wb.State.from_dict(state.to_dict()) == state
        state.observation_tensor(0)
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
    assert 20 < opened < 480


@pytest.mark.parametrize("kind", [wb.State, wb.Match])
@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("version", 4, "version: 4 is newer.*upgrade"),
        ("version", 0, "version: expected 1, not 0"),
        ("version", "1", "version: expected 1, not '1'"),
        ("format", "wingbeat-batch", "format: expected 'wingbeat-(state|match)'"),
        ("game", "chess", "unknown game 'chess'"),
        ("game", 3, "^game: "),
        ("options", [], "options must be a mapping"),
        ("options.players", 9, "options: players must be from 1 to 4"),
        ("options.players", "two", "options: players must be a whole number"),
        ("generator", ["xyz"], "^generator: .*hex"),
        ("generator", ["f" * 17], "^generator: .*hex"),
        ("generator", 7, "^generator: "),
        ("generator", [], "^generator: "),
        ("generator", {1, 2}, "^generator: "),
        ("notes", "mine", "unknown field `notes`"),
    ],
)
def test_a_bad_header_says_where(kind, path, value, words):
    match = wb.Match(wb.Seeds(), seed=0)
    saved = (match if kind is wb.Match else match.state).to_dict()
    with pytest.raises(wb.FormatError, match=words):
        kind.from_dict(edit(saved, path, value))


@pytest.mark.parametrize("key", ["format", "version", "game", "steps"])
def test_a_missing_entry_is_named(key):
    saved = wb.Match(wb.Seeds(), seed=0).to_dict()
    del saved[key]
    with pytest.raises(wb.FormatError, match=key):
        wb.Match.from_dict(saved)


@each_kind
def test_an_illegal_step_says_which(game):
    saved = finish(wb.Match(game, seed=0)).to_dict()
    steps = saved["steps"]
    for index in (0, 7, len(steps) - 1):
        for step, words in (("nonsense", "'nonsense'.* is illegal"), (3, "invalid type")):
            with pytest.raises(wb.FormatError, match=rf"^steps\[{index}\]: {words}"):
                wb.Match.from_dict({**saved, "steps": [*steps[:index], step, *steps[index + 1 :]]})
    with pytest.raises(wb.FormatError, match=rf"^steps\[{len(steps)}\]: .*the game is over"):
        wb.Match.from_dict({**saved, "steps": steps + steps[-1:]})


@pytest.mark.parametrize(
    ("sealed", "words"),
    [
        ([(0, "catch")], r"sealed\[0\]: seat 0 is to move"),
        ([(3, "catch")], r"sealed\[0\]: seat must be from 0 to 2"),
        ([(2, "dive")], r"sealed\[0\]: 'dive'"),
        ([(2, "catch"), (2, "avoid")], r"sealed\[1\]: seat 2 has picked already"),
    ],
)
def test_a_bad_sealed_pick_says_which(sealed, words):
    saved = wb.Match(wb.Seeds(players=3), seed=0).to_dict()
    with pytest.raises(wb.FormatError, match=words):
        wb.Match.from_dict({**saved, "sealed": [{"seat": s, "text": t} for s, t in sealed]})


@pytest.fixture
def match():
    return finish(wb.Match(wb.Seeds(), seed=0))


@pytest.fixture
def path(tmp_path, match):
    match.save(tmp_path / "game.json")
    return tmp_path / "game.json"


def test_a_file_holds_the_dict(match, path, monkeypatch):
    assert json.loads(path.read_text()) == match.to_dict()
    monkeypatch.chdir(path.parent)
    match.save("gänse 1.json")
    assert wb.Match.load("gänse 1.json").to_dict() == match.to_dict()
    assert sorted(file.name for file in path.parent.iterdir()) == ["game.json", "gänse 1.json"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_files_from_any_editor_open(match, path, newline, mark, encoding):
    path.write_bytes((mark + path.read_text().replace("\n", newline)).encode(encoding))
    assert wb.Match.load(path).to_dict() == match.to_dict()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_truncated_file_says_where_it_ends(path, encoding):
    whole = path.read_text().rstrip().encode(encoding)
    for length in [0, *range(2, len(whole) - 1, 6)]:
        path.write_bytes(whole[:length])
        with pytest.raises(wb.FormatError, match=r"game\.json: .*cut short.* at (line|byte) \d"):
            wb.Match.load(path)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'{\n"format": oops}', "not valid JSON: .* line 2"),
        (b"[]", "must be a mapping"),
        (b"{}", "not a saved match"),
        (b"\x89PNG", "not valid JSON"),
    ],
)
def test_other_files_are_refused_by_name(path, content, words):
    path.write_bytes(content)
    with pytest.raises(wb.FormatError, match=rf"game\.json: .*{words}"):
        wb.Match.load(path)


def test_file_errors_are_os_errors(match, tmp_path):
    for call in (match.save, wb.Match.load):
        with pytest.raises(FileNotFoundError, match="nowhere"):
            call(tmp_path / "nowhere" / "game.json")
        with pytest.raises(IsADirectoryError):
            call(tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_failed_write_leaves_the_old_file_whole(path):
    code = """
        import errno, resource, sys
        import wingbeat as wb

        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
        try:
            wb.Match(wb.Flockers()).save(sys.argv[1])
        except OSError as error:
            print(errno.errorcode[error.errno])
    """
    before = path.read_bytes()
    assert run_python(code, path, PYTHONDONTWRITEBYTECODE="1") == "EFBIG\n"
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_a_read_only_file_is_not_replaced():
    code = """
        import os, pathlib, tempfile
        import wingbeat as wb

        if os.getuid() == 0:
            os.setuid(65534)  # Root may write anything.
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "kept.json")
            path.write_text("kept")
            path.chmod(0o444)
            try:
                wb.Match(wb.Seeds()).save(path)
            except PermissionError as error:
                print(path.read_text(), str(error).rpartition(": ")[2])
    """
    assert run_python(code) == "kept Permission denied\n"


def test_a_seed_with_no_place_is_not_taken_for_lost():
    saved = wb.Seeds().new_initial_state(0).to_dict()
    saved["position"]["seeds"][1] = {}
    with pytest.raises(wb.FormatError, match=r"seeds\[1\]: missing field `row`"):
        wb.State.from_dict(saved)


def test_saving_keeps_a_link_and_private_permissions(path):
    link = path.with_name("link.json")
    link.symlink_to(path)
    path.chmod(0o600)
    wb.Match(wb.Ducks()).save(link)
    assert link.is_symlink()
    assert (wb.Match.load(path).game, stat.S_IMODE(path.stat().st_mode)) == (wb.Ducks(), 0o600)
