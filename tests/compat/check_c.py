"""The release's C programs and header work with today's library. `make compat` runs this."""

import os
import re
from pathlib import Path

import pytest

from capi.c_library import HEADER, make, run

RELEASED = Path(os.environ["WINGBEAT_RELEASED"])
OLD_HEADER = (RELEASED / "include" / "wingbeat.h").read_text()
# By bot, what the release printed for each game with seed 7.
SCORES = {
    "random": ["12 5", "0 0", "0 0 1"],
    "greedy": ["4 12", "0 1", "2 10 10"],
    "mcts:iterations=30": ["3 12", "0 1", "2 8 10"],
}

pytestmark = pytest.mark.timeout(900)  # The first test builds cbindgen and the library.


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("capi")
    make("capi", f"CAPI_DIR={folder}")

    def build(source, headers, check=True):
        program, lib = folder / source.stem, folder / "lib"
        flags = ["-std=c11", "-pthread", f"-I{headers}", f"-L{lib}", f"-Wl,-rpath,{lib}"]
        done = run("cc", *flags, source, "-lwingbeat", "-o", program, check=check)
        return None if done.returncode else program

    return build


def redeclaration(header, folder):
    """A program that builds only if today's header and library have all that `header` declares."""
    code = re.sub(r"//.*", "", header)
    functions = re.findall(r"^(\w[\w ]*[ *](wb_\w+)\([^)]*\);)", code, re.MULTILINE)
    constants = re.findall(r"(WB_\w+) (?:= )?(-?\d+)", code)
    assert {name for _, name in functions} == set(re.findall(r"(wb_\w+)\(", code))
    lines = ["#include <wingbeat.h>", "int main(void) {}"]
    lines += [f"{declared} void *uses_{name} = {name};" for declared, name in functions]
    lines += [f'_Static_assert({name} == {value}, "{name}");' for name, value in constants]
    (source := folder / "redeclared.c").write_text("\n".join(lines))
    return source


def test_every_function_keeps_its_type_and_every_constant_its_value(build, tmp_path):
    run(build(redeclaration(OLD_HEADER, tmp_path), HEADER.parent))


@pytest.mark.parametrize(
    ("old", "new"),
    [("uint64_t seed", "uint32_t seed"), ("WB_OK = 0", "WB_OK = 9"), ("wb_version(", "wb_gone(")],
)
def test_a_planted_break_is_found(build, tmp_path, old, new):
    source = redeclaration(OLD_HEADER.replace(old, new), tmp_path)
    assert build(source, HEADER.parent, check=False) is None


@pytest.mark.parametrize("bot", SCORES)
def test_the_example_prints_what_it_did(build, bot):
    program = build(RELEASED / "examples" / "play.c", RELEASED / "include")
    lines = run(program, "7", bot).stdout.splitlines()
    assert [line.partition(" ends with scores ")[2] for line in lines[1::2]] == SCORES[bot]


def test_the_releases_test_of_handles_passes(build):
    assert run(build(RELEASED / "tests" / "capi" / "handles.c", RELEASED / "include")).stderr == ""
