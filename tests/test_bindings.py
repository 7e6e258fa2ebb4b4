"""The manual's tables of what each binding has are true, and leave nothing out."""

import re
from pathlib import Path

import pytest

import wingbeat as wb

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs" / "bindings.md").read_text(encoding="utf-8")
HEADER = (ROOT / "include" / "wingbeat.h").read_text()


def python(name):
    return {member for member in dir(getattr(wb, name)) if member[0] != "_"}


def javascript(name):
    types = (ROOT / "build" / "web" / "package" / "classes.d.ts").read_text()
    body = re.search(rf"(?s)export class {name} {{(.*?)\n}}", types)[1]
    found = re.findall(r"(?m)^    (?:static |readonly |get |set )?(\w+)[(:]", body)
    return set(found) - {"constructor", "free"}


def c(name):
    return set(re.findall(rf"wb_{name.lower()}_(\w+)\(", HEADER)) - {"new", "free"}


def csharp(name):
    source = (ROOT / "engines" / "csharp" / "Wingbeat" / f"{name}.cs").read_text()
    found = re.findall(r"(?m)^ {8}public (?:static )?[\w\[\]]+ (\w+)(?:\(| =>| {|$)", source)
    return set(found) - {"Dispose"}


# By binding: how to find a class's members, and a test of any name in a table that is not one.
BINDINGS = [
    (
        python,
        lambda name, member: hasattr(
            wb if "." in member else getattr(wb, name), member.removeprefix("wb.")
        ),
    ),
    (javascript, lambda _, member: member in ("wb.simulate", "State.explicit")),
    (c, lambda _, member: f"{member}(" in HEADER and member.startswith("wb_")),
    (csharp, lambda _, member: False),
]


@pytest.mark.parametrize("name", ["Game", "State", "Match", "Bot"])
@pytest.mark.parametrize("column", range(4), ids=[members.__name__ for members, _ in BINDINGS])
def test_a_column_has_exactly_the_bindings_calls(name, column):
    members, is_elsewhere = BINDINGS[column]
    table = PAGE.partition(f"## {name}\n")[2].partition("\n## ")[0]
    cells = [row.split("|")[2 + column] for row in table.splitlines() if row.startswith("|")]
    listed = set(re.findall(r"`([\w.]+)`", " ".join(cells)))
    assert {member for member in listed if not is_elsewhere(name, member)} <= members(name)
    assert members(name) <= listed
