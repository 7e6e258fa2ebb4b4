"""Running short of memory is an error, and being killed loses no file."""

import signal
import subprocess
import sys

import pytest
from core_games import run_python

import wingbeat as wb

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the limits are Linux's")

SETUP = """
import copy, pickle, resource, sys
import numpy as np
import wingbeat as wb

def leave(mebibytes):
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + (mebibytes << 20), -1))

def attempt(name, work):
    try:
        work()
        print(name, "worked")
    except wb.OptionError as error:
        print(name, error.code, "0.0" in str(error))
"""


def test_a_long_match_is_refused_what_does_not_fit(tmp_path):
    code = """
match = wb.Match(wb.Ducks(players=4, max_turns=10**6, setup="random"), 1)
for _ in range(200_000):
    match.play(match.state.legal_actions()[0])
match.save(sys.argv[1])
leave(30)
attempt("page", match.to_html)
attempt("events", match.events)
attempt("effects", lambda: match.events(effects=True))
attempt("copy", lambda: copy.copy(match))
attempt("pickle", lambda: pickle.dumps(match))
attempt("load", lambda: wb.Match.load(sys.argv[1]))
attempt("play", lambda: [match.play(match.state.legal_actions()[0]) for _ in range(200_000)])
attempt("recent", lambda: match.events(since=262_000))
"""
    *refused, last = run_python(SETUP + code, tmp_path / "long.json").splitlines()
    assert [line.split()[1:] for line in refused] == [["out_of_memory", "False"]] * 7
    assert last == "recent worked"


def test_large_arrays_are_refused_where_they_do_not_fit():
    code = """
batch, game = wb.Batch(wb.Flockers(), 30_000, threads=1), wb.Flockers()
saved = pickle.dumps(batch)
leave(40)
attempt("unpickle", lambda: pickle.loads(saved))
attempt("final", batch.final_observation)
attempt("search", lambda: wb.Search(print).run(batch))
attempt("collect", lambda: next(wb.collect(game, 10**6, "random", threads=1)))
attempt("actions", lambda: batch.bot_actions(wb.Policy(print)))
"""
    lines = run_python(SETUP + code).splitlines()
    assert [line.split()[1:] for line in lines] == [["out_of_memory", "False"]] * 5


def test_games_too_long_to_collect_are_refused():
    code = """
game = wb.Ducks(players=4, setup="random", max_turns=10**9)
leave(150)
policy = wb.Policy(lambda observation, mask, seeds: mask.argmax(axis=1))
attempt("policy", lambda: next(wb.collect(game, 1024, policy, rows=10**5)))
leave(25)
first = lambda state, seed: state.legal_actions()[0]
attempt("function", lambda: next(wb.collect(game, 1024, first, rows=1024)))
"""
    lines = run_python(SETUP + code).splitlines()
    assert [line.split()[1:] for line in lines] == [["out_of_memory", "False"]] * 2


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_write_leaves_the_old_file(number, tmp_path):
    path = tmp_path / "match.json"
    wb.Match(wb.Seeds(), 0).save(path)
    code = f"""
import signal, sys, wingbeat._native
with wingbeat._native.Draft(sys.argv[1]) as draft:
    draft.write("half")
    signal.raise_signal({number})
"""
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == -number
    assert wb.Match.load(path).game == wb.Seeds()


def test_a_save_through_a_dangling_link_makes_its_target(tmp_path):
    (tmp_path / "link").symlink_to("target")
    wb.Match(wb.Seeds(), 0).save(tmp_path / "link")
    assert (tmp_path / "link").is_symlink()
    assert wb.Match.load(tmp_path / "target").game == wb.Seeds()
