"""Builds the C library, and calls it through ctypes with the types that its header declares."""

import ctypes
import fcntl
import os
import re
import subprocess
from pathlib import Path

import pytest

import wingbeat as wb

ROOT = Path(__file__).parents[2]
HEADER = ROOT / "include" / "wingbeat.h"
_CODE = re.sub(r"//.*", "", HEADER.read_text())
_SCALARS = {
    "bool": ctypes.c_bool,
    "char": ctypes.c_char,
    "double": ctypes.c_double,
    "int32_t": ctypes.c_int32,
    "size_t": ctypes.c_size_t,
    "uint8_t": ctypes.c_uint8,
    "uint64_t": ctypes.c_uint64,
    "wb_evaluate": ctypes.c_void_p,
}
EVALUATE = ctypes.CFUNCTYPE(
    ctypes.c_bool,
    ctypes.c_void_p,
    *map(ctypes.POINTER, [ctypes.c_uint8, ctypes.c_bool, ctypes.c_float, ctypes.c_float]),
)

CONSTANTS = {name: int(value) for name, value in re.findall(r"(WB_\w+) (?:= )?(-?\d+)", _CODE)}
# By function that returns a status: each parameter's type, stars and name.
FUNCTIONS = {
    name: re.findall(r"(\w+) (\**)(\w+)(?:,|$)", parameters)
    for name, parameters in re.findall(r"wb_status (wb_\w+)\(([^)]*)\);", _CODE)
}
DECLARED = set(re.findall(r"(wb_\w+)\(", _CODE))


def run(*command, check=True, **variables):
    environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def make(*arguments, check=True):
    """Runs one make at a time, since parallel test processes share its tools and build folder."""
    command = ["make", "-f", "mk/capi.mk", "PROFILE=quick", *arguments]
    with (ROOT / "mk" / "capi.mk").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return run(*command, check=check, MAKEFLAGS="")


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """What `make capi` gives, moved elsewhere afterwards."""
    folder = tmp_path_factory.mktemp("capi")
    make("capi", f"CAPI_DIR={folder / 'built'}")
    return (folder / "built").rename(folder / "moved")


def example_matches(seed, spec):
    """The matches that the examples in C, C++ and C# play, each with the line that ends it."""
    for game in (wb.Ducks(setup="random"), wb.Seeds(), wb.Flockers(players=3)):
        match, bot, play = wb.Match(game, seed), wb.Bot(spec), 0
        while legal := (state := match.state).legal_actions():
            ours = state.current_player() == 0
            match.play(legal[play % len(legal)] if ours else bot.step(state, seed + play))
            play += 1
        yield match, f"{game.name} ends with scores {' '.join(map(str, state.scores()))}"


class CallError(Exception):
    """A status other than WB_OK, by name, and then the message."""


class Library:
    """`library.state_scores(state)` gives the output of `wb_state_scores`, or raises."""

    def __init__(self, path):
        self.raw = ctypes.CDLL(str(path))
        self.raw.wb_last_error.restype = self.raw.wb_version.restype = ctypes.c_char_p
        for name, parameters in FUNCTIONS.items():
            types = [ctypes.c_void_p if stars else _SCALARS[kind] for kind, stars, _ in parameters]
            getattr(self.raw, name).argtypes = types

    def outputs(self, name, capacity=1 << 15):
        """Arguments for a function's outputs, filled with a byte that shows any write."""
        made = {}
        for kind, _, parameter in FUNCTIONS[name]:
            if parameter in ("out", "buffer", "needed"):
                count = capacity if parameter == "buffer" else 1
                made[parameter] = array = (_SCALARS.get(kind, ctypes.c_void_p) * count)()
                ctypes.memset(array, 0xAA, ctypes.sizeof(array))
            elif parameter == "capacity":
                made[parameter] = capacity
        return made

    def invoke(self, name, arguments):
        encoded = [value.encode() if isinstance(value, str) else value for value in arguments]
        status = getattr(self.raw, name)(*encoded)
        if status:
            [known] = [known for known, value in CONSTANTS.items() if value == status]
            raise CallError(f"{known}: {self.raw.wb_last_error().decode()}")

    def __getattr__(self, short):
        def call(*inputs):
            outputs = self.outputs(f"wb_{short}")
            self.invoke(f"wb_{short}", [*inputs, *outputs.values()])
            if "buffer" not in outputs:
                return outputs["out"][0] if outputs else None
            items = outputs["buffer"][: outputs["needed"][0]]
            if isinstance(items, bytes):
                assert items.index(0) == len(items) - 1
                return items[:-1].decode()
            return items

        return call
