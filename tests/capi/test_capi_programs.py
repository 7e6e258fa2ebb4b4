"""The header, the libraries and real C programs built against them."""

import json
import re
import shlex

import pytest
from c_library import DECLARED, HEADER, ROOT, example_matches, make, run

import wingbeat as wb

STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic"]
CHECKED = {"ASAN_OPTIONS": "detect_leaks=1"}

pytestmark = pytest.mark.timeout(900)  # the first builds cbindgen and the library


def build(prefix, source, package, program, *command):
    found = run(
        "pkg-config", "--cflags", "--libs", package, PKG_CONFIG_PATH=prefix / "lib/pkgconfig"
    )
    run(*command, *STRICT, source, *shlex.split(found.stdout), "-o", program)
    return program


def test_the_header_is_current_and_drift_is_caught(tmp_path):
    make("capi-check")
    stale = tmp_path / "wingbeat.h"
    stale.write_text(HEADER.read_text().replace("uint64_t seed", "uint32_t seed", 1))
    done = make("capi-check", f"CAPI_HEADER={stale}", check=False)
    assert done.returncode != 0
    assert "run make capi-header" in done.stderr


def test_the_libraries_have_the_header_s_functions_and_no_python(prefix, shared_library):
    exported = run("nm", "--dynamic", "--defined-only", shared_library).stdout
    assert {line.split()[-1] for line in exported.splitlines()} == DECLARED
    for library in (shared_library, prefix / "lib" / "libwingbeat.a"):
        # Not nm, which sees nothing in Rust's objects if an older LLVM's plugin is installed.
        wanted = re.findall(r" UND (\S+)", run("readelf", "--wide", "--syms", library).stdout)
        assert any(name.startswith("malloc") for name in wanted)
        assert not [name for name in wanted if name.lstrip("_").startswith("Py")]


def test_cpp_links_and_pkg_config_knows_the_version(prefix, tmp_path):
    source = tmp_path / "version.cpp"
    source.write_text(
        "#include <wingbeat.h>\n#include <cstdio>\nint main() { puts(wb_version()); }"
    )
    program = build(prefix, source, "wingbeat", tmp_path / "version", "c++", "-std=c++11")
    version = run("pkg-config", "--modversion", prefix / "lib/pkgconfig/wingbeat.pc").stdout
    assert run(program, LD_LIBRARY_PATH=prefix / "lib").stdout == version == f"{wb.__version__}\n"


def played_in_python(seed, spec):
    for match, ending in example_matches(seed, spec):
        yield json.dumps(match.events(0), separators=(",", ":"))
        yield ending


@pytest.mark.parametrize("package", ["wingbeat", "wingbeat-static"])
def test_the_example_plays_the_same_games_as_python(prefix, package, tmp_path):
    command = ["cc", "-std=c99", "-fsanitize=address"]
    program = build(prefix, "examples/play.c", package, tmp_path / "play", *command)
    path = {"LD_LIBRARY_PATH": prefix / "lib"} if package == "wingbeat" else {}
    for seed, spec in [(7, "mcts:iterations=30"), (2**63, "greedy"), (0, "random")]:
        printed = run(program, str(seed), spec, **path, **CHECKED).stdout
        assert printed.splitlines() == list(played_in_python(seed, spec))


def test_handles_are_freed_in_any_order_and_nothing_leaks(prefix, tmp_path):
    command = ["cc", "-std=c99", "-pthread", "-fsanitize=address"]
    program = build(prefix, "tests/capi/handles.c", "wingbeat", tmp_path / "handles", *command)
    variables = {"LD_LIBRARY_PATH": prefix / "lib", **CHECKED}
    assert run(program, **variables).stderr == ""
    assert "detected memory leaks" in run(program, "leak", check=False, **variables).stderr


def test_the_guide_s_program_prints_a_view(prefix, tmp_path):
    source = tmp_path / "guide.c"
    source.write_text(
        (ROOT / "docs" / "embedding.md").read_text().split("```c\n")[1].split("```")[0]
    )
    program = build(prefix, source, "wingbeat", tmp_path / "guide", "cc", "-std=c99")
    state = wb.Seeds(players=3).new_initial_state(7)
    state.apply_action("catch")
    assert json.loads(run(program, LD_LIBRARY_PATH=prefix / "lib").stdout) == state.view(1)
