"""What the benchmarks share: one core, timing, and the table of one run."""

import os
import platform
import time
from operator import truediv
from pathlib import Path
from statistics import median

import pytest

import wingbeat as wb
from misses import MISSES

PINNING = hasattr(os, "sched_setaffinity")
ALL_CORES = os.sched_getaffinity(0) if PINNING else None
ROWS = {"Beside the peers": [], "Other figures": []}


def pin(cores):
    """Confine this thread, and the threads and processes that it starts, to these cores."""
    if PINNING:
        os.sched_setaffinity(0, cores)


@pytest.fixture(autouse=True)
def one_core(request):
    """Timings are of one core, unless the test is marked `all_cores`."""
    everywhere = request.node.get_closest_marker("all_cores") or not PINNING
    pin(ALL_CORES if everywhere else {max(ALL_CORES)})
    yield
    pin(ALL_CORES)


def per_second(rate):
    if rate < 1e4:
        return f"{rate:,.0f}"
    return f"{rate / 1e6:,.1f} M" if rate >= 1e6 else f"{rate / 1e3:,.0f} k"


@pytest.fixture
def race(benchmark):
    """Time two jobs by turns, and hold the median of the rounds' ratios to a floor.

    A job does some work, checks it, and returns how much it did. A shared core's speed comes and
    goes, so a rate is only ever divided by the one measured just before it.

    A row that `misses.py` lists may fall short as far as it says. So may one whose `control`,
    the most that this machine can do, falls short too. Both are reported as expected failures.
    """

    def run(work, ours, beside, theirs, floor=None, rounds=20, control=None):
        rates, peer_rates, control_rates = [], [], []

        def timed(job, into):
            began = time.perf_counter()
            done = job()
            # A job that must time itself gives its own seconds.
            done, seconds = done if isinstance(done, tuple) else (done, time.perf_counter() - began)
            into.append(done / seconds)

        def others():
            if control:
                timed(control, control_rates)
            timed(theirs, peer_rates)

        benchmark.pedantic(lambda: timed(ours, rates), setup=others, rounds=rounds)
        rate, peer = median(rates), median(peer_rates)
        ratio = median(map(truediv, rates, peer_rates))
        benchmark.extra_info.update(rate=rate, peer_rate=peer, ratio=ratio)
        verdict = "" if floor is None else f"{floor}×" + ("" if ratio >= floor else " MISSED")
        shown = f"{ratio:,.{2 if ratio < 5 else 1 if ratio < 100 else 0}f}×"
        row = [work, per_second(rate), beside, per_second(peer), shown, verdict]
        ROWS["Beside the peers"].append(row)
        if floor is None or ratio >= floor:
            return
        least, reason = MISSES.get(work, (floor, ""))
        if control:
            most = median(map(truediv, control_rates, peer_rates))
            least, reason = min(floor, 0.9 * most), f"two separate runs at once gain {most:.2f}×"
        assert ratio >= least
        pytest.xfail(reason)

    return run


@pytest.fixture
def figure():
    """Put a measurement in the table."""
    return lambda what, value: ROWS["Other figures"].append([what, value])


def processor():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor())


def pytest_configure(config):
    config.addinivalue_line("markers", "all_cores: the benchmark may use every core")


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter):
    headings = {
        "Beside the peers": ["Work", "A second", "Beside", "A second", "Ratio", "Floor"],
        "Other figures": ["What", "Measured"],
    }
    for title, rows in ROWS.items():
        if rows:
            terminalreporter.section(title)
            for row in [headings[title], ["---"] * len(rows[0]), *rows]:
                terminalreporter.line(f"| {' | '.join(row)} |")
    terminalreporter.line(
        f"\n{processor()}, {os.cpu_count()} cores, kernel {wb.kernel()}, {platform.system()}, "
        f"Python {platform.python_version()}, wingbeat {wb.__version__}"
    )
