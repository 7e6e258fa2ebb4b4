"""Today's Python interface includes the release's. `make compat` runs this."""

import os
import shutil
from pathlib import Path

import griffe
import pytest

TODAY = Path(__file__).parents[2] / "python"
RELEASED = Path(os.environ["WINGBEAT_RELEASED"]) / "python"

# The breaks that CHANGELOG.md gives an upgrade step for.
NEW_DEFAULTS = [
    "bot_actions",
    "Search.__init__",
    "Search.run",
    "Match.play",
    "Match.moves",
    "Match.preview",
    "vector_env",
    "report",
    "compare",
    "sweep",
]


def interface(source, copy):
    """Read from a copy with no compiled module, which would hide the signatures in its stub."""
    shutil.copytree(source, copy, ignore=shutil.ignore_patterns("*.so", "*.pyd", "__pycache__"))
    return griffe.load(
        "wingbeat",
        search_paths=[copy],
        try_relative_path=False,
        allow_inspection=False,
        resolve_aliases=True,
        resolve_external=False,
    )


def breaks(source, folder):
    old, new = interface(RELEASED, folder / "old"), interface(source, folder / "new")
    # `render` is private: its `__all__` is empty, which griffe takes for no `__all__` at all.
    assert not old["render"].exports
    found = [
        change
        for change in griffe.find_breaking_changes(old, new)
        if change.obj.parent is not old["render"]
        # So is each game's own package, which the manual does not show.
        and not change.obj.path.startswith("wingbeat.games.")
    ]
    return [f"{change.obj.path}: {change.kind.value}" for change in found]


def test_nothing_released_is_broken(tmp_path):
    meant = tuple(f".{name}: Parameter default was changed" for name in NEW_DEFAULTS)
    assert [found for found in breaks(TODAY, tmp_path) if not found.endswith(meant)] == []


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("_native.pyi", "def perft(", "def count(", "State.perft"),
        ("_native.pyi", "wind_shadow:", "shadow:", "Seeds.__new__"),
        ("_native.pyi", "autoreset: bool = True", "autoreset: bool = False", "Batch.__new__"),
        ("lab/_report.py", "    ladder_games: Supp", "    rung_games: Supp", "report"),
    ],
)
def test_a_planted_break_is_found(tmp_path, file, old, new, named):
    planted = shutil.copytree(RELEASED, tmp_path / "planted")
    path = planted / "wingbeat" / file
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    assert any(f".{named}:" in found for found in breaks(planted, tmp_path))
