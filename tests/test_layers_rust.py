"""The Rust core's imports point down its layers, name their real module, and make no circle."""

import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent.parent / "src"
LAYERS = ["base", "render", "game", "search", "games", "session", "bots", "run", "bindings"]
# Within a game's folder: the parts that the rules, and how they are shown, may not use.
OUT_OF_REACH = {"rules": {"show", "players", "fast"}, "show": {"players", "fast"}}


def read_modules():
    """Each module's code, by its path, without comments and tests."""
    modules = {}
    for file in SOURCE.rglob("*.rs"):
        path = file.relative_to(SOURCE).with_suffix("").parts
        code = file.read_text().partition("#[cfg(test)]")[0]
        modules[path[:-1] if path[-1] == "mod" else path] = re.sub(r"//.*", "", code)
    del modules[("lib",)]
    return modules


def imports(module, code):
    """The paths that a module names, from the crate's root."""
    pattern = r"(?s)\b(crate|super)((?:::[\w$]+)*)(?:::\{(.*?)\})?"
    for start, rest, group in re.findall(pattern, code):
        path = (module[:-1] if start == "super" else ()) + tuple(rest.split("::")[1:])
        for name in group.split(",") if group or rest else []:
            yield path + tuple(re.findall(r"\w+", name))


def part(path):
    return path[2] if len(path) > 2 else None


def faults(modules):
    siblings = {}
    for module, code in modules.items():
        for path in imports(module, code):
            place = f"{'::'.join(module)} imports {'::'.join(path)}"
            if path[0] not in LAYERS:
                yield f"{place} through lib.rs"
            elif LAYERS.index(path[0]) > LAYERS.index(module[0]) or (
                module[0] == path[0] == "games" and part(path) in OUT_OF_REACH.get(part(module), ())
            ):
                yield f"{place}, which is above it"
            # A folder's mod.rs defines the type that its files implement, so they count as one.
            pairs = enumerate(zip(module, path, strict=False), 1)
            depth = next((depth for depth, (ours, theirs) in pairs if ours != theirs), None)
            if depth and path[:depth] in modules:
                siblings.setdefault(module[:depth], set()).add(path[:depth])
    try:
        TopologicalSorter(siblings).prepare()
    except CycleError as error:
        yield f"a circle: {error.args[1]}"


def test_imports_follow_the_layers():
    assert list(faults(read_modules())) == []


@pytest.mark.parametrize(
    ("module", "line", "words"),
    [
        ("base::rng", "use crate::game::rules::Game;", "above it"),
        ("run::tally", "use crate::{Game, Rng};", "through lib.rs"),
        ("game::rules", "use crate::game::{show, playout};", "circle"),
        ("games::seeds::rules::save", "use crate::games::seeds::fast::serves;", "above it"),
        ("bindings::python::classes", "use super::state::PyState;", "circle"),
    ],
)
def test_a_planted_import_is_caught(module, line, words):
    modules = read_modules()
    modules[tuple(module.split("::"))] += line
    assert any(words in fault for fault in faults(modules))


def test_the_core_takes_no_file_from_the_python_package():
    assert not any("python/" in code for code in read_modules().values())
    for deck in (SOURCE / "games/flockers/data").glob("*.csv"):
        assert deck.read_text() == (SOURCE.parent / "python/wingbeat/decks" / deck.name).read_text()
