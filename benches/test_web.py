"""The JavaScript package in Node, beside the same work in the native wheel."""

from pathlib import Path

import pytest

import jobs
import wingbeat as wb
from node import TARBALL, Project

OPTIONS = {"ducks": {"setup": "random", "max_turns": 100}, "seeds": {}, "flockers": {}}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("project"))


@pytest.mark.parametrize(
    ("name", "bots", "games"),
    [
        ("ducks", "random", 20_000),
        ("seeds", "random", 500_000),
        ("flockers", "random", 50_000),
        ("ducks", "expert:level=5", 200),
        ("flockers", "expert:level=5", 300),
    ],
)
def test_webassembly(race, project, name, bots, games):
    game = wb.load_game(name, **OPTIONS[name])
    job = {"name": name, "options": game.options, "games": games, "bots": bots}

    def web():
        steps, seconds = project.script(Path(__file__).with_name("web.mjs"), job)
        assert steps == expected
        return steps, seconds

    expected, work = wb.simulate(game, games, bots).steps, f"WebAssembly, {name.title()}, `{bots}`"
    same = f"simulation(wb.load_game({name!r}, **{OPTIONS[name]}), {games}, bots={bots!r})"
    with jobs.job_in_child(same, WINGBEAT_PORTABLE="1") as native:
        race(work, web, "native on 128-bit lanes", native, floor=0.4, rounds=5)


@pytest.mark.parametrize(("name", "games"), [("ducks", 40), ("seeds", 1000), ("flockers", 100)])
def test_a_matchs_moves_play_and_view(race, project, name, games):
    game = wb.load_game(name, **OPTIONS[name])
    job = {"name": name, "options": game.options, "games": games}

    def python():
        plays = 0
        for seed in range(games):
            match = wb.Match(game, seed)
            while waiting := match.waiting():
                moves = match.moves(waiting[0])
                match.play(moves[plays % len(moves)]["id"], waiting[0])
                match.view(waiting[0])
                plays += 1
        return plays

    def web():
        plays, seconds = project.script(Path(__file__).with_name("web_match.mjs"), job)
        assert plays == expected
        return plays, seconds

    expected = python()
    race(f"Moves, play and view in JavaScript, {name}", web, "Python", python, 0.7, rounds=5)


def test_size(figure):
    figure("The JavaScript package, gzipped", f"{TARBALL.stat().st_size / 1000:.0f} kB")
