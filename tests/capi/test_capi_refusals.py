"""Every function in the header answers bad input with a status and a message."""

import ctypes
from concurrent.futures import ThreadPoolExecutor

import pytest
from c_library import CONSTANTS, DECLARED, EVALUATE, FUNCTIONS, CallError

import wingbeat as wb
from networks.network_games import random_network

pytestmark = pytest.mark.timeout(300, func_only=True)  # the first build may take longer


def parameters(test):
    return [
        (name, parameter)
        for name, declared in FUNCTIONS.items()
        for kind, stars, parameter in declared
        if test(kind, stars, parameter)
    ]


class Scene:
    """Good arguments for any function, by the names of its parameters."""

    def __init__(self, c, folder):
        self.c = c
        game = c.game_new("seeds", "{}")
        self.state, self.table = c.state_new(game, 1, False), c.match_new(game, 1, False)
        c.match_play(self.table, "avoid", 1)
        c.match_save(self.table, path := str(folder / "match.json"))
        self.good = {"game": game, "state": self.state, "other": self.state, "table": self.table}
        self.good |= {"name": "ducks", "options": "{}", "spec": "expert", "text": "catch"}
        self.good |= {"path": path, "seat": 0, "action": 1, "seed": 5, "since": 0}
        self.good |= {"explicit_chance": False, "revision": 1, "seconds": 0.001}
        self.good |= {"games": 3, "bots": "greedy", "threads": 1, "narrow": True}
        self.good |= {"players": '["North", "greedy"]'}
        self.good |= {"thinking": c.bot_think("expert", self.state, 0)}
        self.network_path = folder / "net.safetensors"
        random_network(wb.Seeds()).save(self.network_path)
        file = self.network_path.read_bytes()
        self.good |= {"bytes": file, "size": len(file), "network": c.network_new(file, len(file))}
        self.good |= {"settings": "", "evaluate": EVALUATE(lambda *_: True), "context": None}

    def saves(self):
        return {
            "state": self.c.state_to_json(self.state),
            "match": self.c.match_to_json(self.table),
        }

    def call(self, name, changes):
        known = {**self.good, **self.c.outputs(name), "json": self.saves().get(name.split("_")[1])}
        known |= {"path": str(self.network_path)} if "network" in name else {}
        known |= changes
        self.c.invoke(name, [known[parameter] for *_, parameter in FUNCTIONS[name]])
        return known

    def refuses(self, name, changes, message):
        """The call fails and changes nothing, and it works without the changes."""
        before, outputs = self.saves(), self.c.outputs(name)
        with pytest.raises(CallError, match=message):
            self.call(name, outputs | changes)
        assert self.saves() == before
        arrays = [output for output in outputs.values() if not isinstance(output, int)]
        assert all(set(bytes(array)) == {0xAA} for array in arrays)
        self.call(name, {})


@pytest.fixture
def scene(c, tmp_path):
    return Scene(c, tmp_path)


def test_no_function_escapes_these_tests():
    frees = {f"wb_{kind}_free" for kind in ("game", "state", "match", "thinking", "network")}
    assert DECLARED - FUNCTIONS.keys() == {
        "wb_version",
        "wb_last_error",
        "wb_last_error_code",
        *frees,
    }


@pytest.mark.parametrize(
    ("name", "pointer"),
    parameters(lambda _, stars, name: name == "evaluate" or (stars and name != "context")),
)
def test_null_pointers(scene, name, pointer):
    scene.refuses(name, {pointer: None}, f"^WB_NULL_POINTER: {pointer} must not be NULL$")


@pytest.mark.parametrize(
    ("name", "string"), parameters(lambda kind, _, name: kind == "char" and name != "buffer")
)
def test_bad_utf8(scene, name, string):
    scene.refuses(name, {string: b"ab\xff"}, f"^WB_BAD_UTF8: {string} is not UTF-8, at byte 2$")


@pytest.mark.parametrize("action", [-1, 3, 256, 2**16 + 1, 2**31 - 1, -(2**31)])
@pytest.mark.parametrize("name", dict(parameters(lambda *parts: parts[2] == "action")))
def test_bad_ids(scene, name, action):
    scene.refuses(name, {"action": action}, f"^WB_ILLEGAL_ACTION: action {action} is illegal")


@pytest.mark.parametrize("seat", [-1, -4, 2, 256, 2**31 - 1, -(2**31)])
@pytest.mark.parametrize("name", dict(parameters(lambda *parts: parts[2] == "seat")))
def test_bad_seats(scene, name, seat):
    scene.refuses(name, {"seat": seat}, f"^WB_BAD_OPTION: seat must be from 0 to 1, not {seat}$")


@pytest.mark.parametrize("name", dict(parameters(lambda *parts: parts[2] == "buffer")))
def test_short_buffers(c, scene, name):
    # These two lists are empty in the usual scene.
    if name == "wb_state_chance_probabilities":
        scene.good["state"] = c.state_new(c.game_new("flockers", "{}"), 0, True)
    if name == "wb_state_winners":
        scene.good["state"] = state = c.state_new(c.game_new("ducks", "{}"), 0, False)
        while c.state_legal_actions(state):
            c.state_apply_action(state, c.bot_step("random", state, c.state_key(state)))
    size = scene.call(name, {})["needed"][0]
    for changes in [{"buffer": None, "capacity": 0}, {"capacity": size - 1}]:
        needed = (ctypes.c_size_t * 1)()
        message = f"^WB_SHORT_BUFFER: capacity must be at least {size}, not {changes['capacity']}$"
        scene.refuses(name, {**changes, "needed": needed}, message)
        assert needed[0] == size
    buffer = scene.call(name, {"capacity": size})["buffer"]
    assert set(bytes(buffer)[size * ctypes.sizeof(buffer._type_) :]) == {0xAA}


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("wb_game_new", {"name": "duck"}, "BAD_OPTION: .*did you mean 'ducks'"),
        ("wb_game_new", {"options": '{"players": 9}'}, "BAD_OPTION: players must be from 2 to 4"),
        ("wb_game_new", {"options": "[]"}, "BAD_OPTION: options must be a mapping"),
        ("wb_game_new", {"options": ""}, "BAD_OPTION: options: the JSON is cut short"),
        ("wb_game_new", {"options": "[" * 10**6}, "BAD_OPTION: options: not valid JSON: recursion"),
        ("wb_state_from_json", {"json": "[" * 10**6}, "BAD_FORMAT: not valid JSON: recursion"),
        ("wb_match_from_json", {"json": " " * (2**24 + 1)}, "BAD_FORMAT: more than 16 MiB"),
        ("wb_state_apply_text", {"text": "cacth"}, "ILLEGAL_ACTION: .*did you mean 'catch'"),
        ("wb_match_play", {"seat": 1}, "ILLEGAL_ACTION: seat 1 has picked already"),
        ("wb_match_play", {"seat": CONSTANTS["WB_NULL_SEAT"]}, "BAD_OPTION: the seat is null"),
        ("wb_state_observation", {"seat": CONSTANTS["WB_NO_SEAT"]}, "BAD_OPTION: seat must be"),
        ("wb_match_load", {"path": "no/such.json"}, "IO_ERROR: no/such.json"),
        ("wb_match_save", {"path": "no/such.json"}, "IO_ERROR: no/such.json"),
        ("wb_match_play_at", {"revision": 2**64 - 1}, "ILLEGAL_ACTION: .*is at revision 1"),
        ("wb_thinking_run", {"seconds": float("nan")}, "BAD_OPTION: seconds must be"),
        ("wb_bot_analyze", {"spec": "random"}, "BAD_OPTION: the random bot makes no analysis"),
        ("wb_network_new", {"size": 100}, "BAD_FORMAT: it is damaged"),
        ("wb_network_load", {"path": "no/such"}, "IO_ERROR: no/such"),
        ("wb_network_step", {"settings": "explore=3"}, "BAD_OPTION: explore must be true or"),
        ("wb_bot_step", {"spec": "mcts:iterations=0"}, "BAD_OPTION: iterations must be"),
    ],
)
def test_bad_values(scene, name, changes, message):
    scene.refuses(name, changes, f"^WB_{message}")


def test_a_nul_does_not_cut_a_message_short(scene):
    saved = scene.saves()["state"].replace('"position"', r'"a\u0000b"')
    scene.refuses("wb_state_from_json", {"json": saved}, r"a\\0b")


def test_each_thread_has_its_own_message(c):
    def fail(name):
        before = c.raw.wb_last_error()
        with pytest.raises(CallError, match=name):
            c.game_new(name, "{}")
        return before

    fail("chess")
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(fail, "bridge").result() == b""
    assert b"chess" in c.raw.wb_last_error()
