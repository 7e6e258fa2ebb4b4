"""Time and memory that must stay within bounds."""

import os
import random
import signal
import subprocess
import sys
import time
from itertools import pairwise

import pytest

import wingbeat as wb
from jobs import RING, in_child

# A child's peak resident memory in MiB. `getrusage` would count its parent's too.
PEAK = """
import json, re, wingbeat as wb
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
"""
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def best_time(work, rounds=5):
    def timed():
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return min(timed() for _ in range(rounds))


def test_import(figure):
    code = """
import time
began = time.perf_counter()
import wingbeat
took = time.perf_counter() - began
import sys
assert "numpy" not in sys.modules
print(took)
"""
    seconds = min(in_child(code) for _ in range(10))
    figure("`import wingbeat`", f"{1000 * seconds:.1f} ms")
    assert seconds < 0.030


def test_state_size(figure):
    figure(
        "a Python `State`, any game", f"{sys.getsizeof(wb.Flockers().new_initial_state(0))} bytes"
    )
    assert sys.getsizeof(wb.Flockers().new_initial_state(0)) <= 512


@needs_linux
@pytest.mark.all_cores
@pytest.mark.parametrize(
    ("name", "games"), [("Seeds", 10**8), ("Ducks", 10**7), ("Flockers", 10**7 // 2)]
)
def test_memory_is_flat_in_games(figure, name, games):
    def peak(games):
        return in_child(
            f"{PEAK}assert wb.simulate(wb.{name}(), {games}).games == {games}\nprint(peak())"
        )

    few, many = peak(games // 100), peak(games)
    figure(
        f"peak memory, {games // 100:,} and {games:,} games of {name}",
        f"{few:.1f} and {many:.1f} MiB",
    )
    assert many < few + 1


@needs_linux
@pytest.mark.parametrize(
    ("what", "call", "times"),
    [("clones", "state.clone()", 10**7), ("searches", "bot.step(state)", 10**4)],
)
def test_memory_is_level(figure, what, call, times):
    code = f"""{PEAK}
state, bot = wb.Ducks(setup="random").new_initial_state(0), wb.Bot("mcts", seed=0)
peaks = []
for count in ({times // 100}, {times}):
    for _ in range(count):
        {call}
    peaks.append(peak())
print(json.dumps(peaks))
"""
    early, late = in_child(code)
    figure(f"peak memory, {times // 100:,} and {times:,} {what}", f"{early:.1f} and {late:.1f} MiB")
    assert late < early + 1


def test_solve(figure):
    def solve():
        game = wb.Seeds()  # a new game, so that nothing is cached
        assert wb.Bot("perfect").analyze(game.new_initial_state(0))["values"] == pytest.approx(
            [0, 0], abs=1e-9
        )

    seconds = best_time(solve, rounds=3)
    figure("solving default two-player Seeds", f"{seconds:.3f} s")
    assert seconds < 2


ENDLESS = {
    "`simulate`": "wb.simulate(wb.Flockers(), 10**12)",
    "`simulate` with searches": "wb.simulate(wb.Flockers(), 99, 'mcts:iterations=100000000')",
    "`perft`": "wb.Ducks().new_initial_state(0).perft(12)",
    "a search": "wb.Bot('mcts', seconds=100).step(wb.Flockers().new_initial_state(0))",
    "a solve": "while True: wb.simulate(wb.Seeds(ground='dg' * 32, height=16), 1, 'perfect')",
}


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.all_cores
@pytest.mark.parametrize("what", ENDLESS)
def test_ctrl_c(figure, what):
    code = f"""
import signal, wingbeat as wb
signal.signal(signal.SIGINT, signal.default_int_handler)
print("started", flush=True)
try:
    {ENDLESS[what]}
except KeyboardInterrupt:
    print("stopped", flush=True)
"""

    def delay(wait):
        with subprocess.Popen(
            [sys.executable, "-c", code], stdout=subprocess.PIPE, text=True
        ) as child:
            assert child.stdout.readline() == "started\n"
            time.sleep(wait)
            began = time.perf_counter()
            child.send_signal(signal.SIGINT)
            assert child.stdout.readline() == "stopped\n"
            return time.perf_counter() - began

    worst = max(delay(wait) for wait in (0.11, 0.23, 0.37, 0.53, 1.01))
    figure(f"Ctrl-C stops {what}, worst of 5", f"{1000 * worst:.0f} ms")
    assert worst < 0.2


def long_match(turns):
    """Ducks in which nobody is allowed to finish."""
    match, rng = wb.Match(wb.Ducks(setup=RING, max_turns=10**6), 0), random.Random(0)
    for _ in range(turns):
        while True:
            match.play(rng.choice(match.state.legal_actions()))
            if max(match.state.scores()) < 12:
                break
            match.undo()
    return match


def write_match(path, size):
    long_match(size).save(path)
    return f"len(wb.Match.load({str(path)!r}).to_dict()['steps']) == {size}"


def write_deck(path, size):
    path.write_text(
        "goose,action,terrain,spot,bonus,copies\n"
        + "white,fly,lake,,,0\n" * size
        + "blue,fly,lake,,,40\n"
    )
    return f"wb.read_deck({str(path)!r})[-1]['copies'] == 40"


@needs_linux
@pytest.mark.parametrize(
    ("what", "write", "sizes"),
    [
        ("steps of a match", write_match, (1000, 10_000, 100_000)),
        ("rows of a deck", write_deck, (90, 900, 9000)),
    ],
    ids=["match", "deck"],
)
def test_opening_grows_in_proportion(figure, tmp_path, what, write, sizes):
    def measure(size):
        check = write(tmp_path / "saved.csv", size)
        code = f"""{PEAK}
import time
before, times = peak(), []
for _ in range(5):
    began = time.perf_counter()
    assert {check}
    times.append(time.perf_counter() - began)
print(json.dumps([min(times), peak() - before]))
"""
        return in_child(code)

    measured = [measure(size) for size in sizes]
    shown = (f"{1000 * seconds:.1f} ms and {memory:.1f} MiB" for seconds, memory in measured)
    figure(f"opening {', '.join(f'{size:,}' for size in sizes)} {what}", "; ".join(shown))
    for (short, small), (long, large) in pairwise(measured):
        assert long < 20 * short
        assert large < 20 * max(small, 1)
