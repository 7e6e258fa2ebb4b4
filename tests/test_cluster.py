"""`simulate(executor=...)` gives the local result on thread pools, process pools and Dask."""

import json
import multiprocessing
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import pytest
from distributed import Client

import wingbeat as wb
from clusters import running_cluster, wait_until
from wingbeat import _native
from wingbeat._run import cluster as _cluster
from wingbeat.cli import main

SPAWN = multiprocessing.get_context("spawn")
ENDLESS = 10**14


def last_action(state, seed):
    return state.legal_actions()[-1]


def broken_bot(state, seed):
    raise ZeroDivisionError("no idea")


def set_version(version):
    _native.__version__ = version


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("dask")) as cluster:
        cluster.start_worker()
        yield cluster


@pytest.fixture(scope="module")
def client(cluster):
    with Client(cluster.address, set_as_default=False, timeout=60) as client:
        client.wait_for_workers(1, timeout=120)
        yield client


@pytest.fixture(scope="module", params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "dask":
        yield request.getfixturevalue("client")
        return
    threads = request.param == "threads"
    with ThreadPoolExecutor(3) if threads else ProcessPoolExecutor(2, SPAWN) as pool:
        yield pool


@pytest.mark.parametrize(
    ("game", "games", "bots"),
    [
        (wb.Ducks(players=3, setup="random", max_turns=20), 2000, "random"),
        (wb.Seeds(players=4), 20_001, "random"),
        (wb.Flockers(geese=wb.Flockers().options["geese"][9:]), 300, ["greedy", "random"]),
        (wb.Seeds(), 30, [wb.Bot("mcts", iterations=10), last_action]),
        (wb.Seeds(), 1, "random"),
        (wb.Seeds(), 0, "random"),
    ],
)
def test_the_result_is_the_local_one(executor, game, games, bots):
    seen = []
    local = wb.simulate(game, games, bots, 5, record=True)
    shared = wb.simulate(game, games, bots, 5, record=True, progress=seen.append, executor=executor)
    assert shared == local
    assert pickle.loads(pickle.dumps(shared)) == local
    for name, array in local.per_game.items():
        assert shared.per_game[name].dtype == array.dtype
    assert seen == sorted(seen)
    assert seen[-1] == games
    if games:
        assert shared.match(games - 1).to_dict() == local.match(games - 1).to_dict()


def test_a_seed_from_the_system_is_the_same_in_every_part(executor):
    shared = wb.simulate(wb.Seeds(), 5000, seed=None, threads=2, executor=executor)
    assert shared.per_game is None
    assert shared == wb.simulate(wb.Seeds(), 5000, seed=shared.seed)


def test_a_bots_error_reaches_the_caller_and_the_executor_lives_on(executor):
    with pytest.raises(ZeroDivisionError, match="no idea"):
        wb.simulate(wb.Seeds(), ENDLESS, broken_bot, executor=executor)
    assert wb.simulate(wb.Seeds(), 50, executor=executor) == wb.simulate(wb.Seeds(), 50)


class Watched(ThreadPoolExecutor):
    """Notes what it is given."""

    def __init__(self, workers):
        super().__init__(workers)
        self.futures, self.ranges, self.most_in_flight = [], [], 0

    def submit(self, task, *args):
        self.orders = args[1]
        self.futures.append(super().submit(task, *args))
        self.ranges.append(args[-2:])
        in_flight = sum(not future.done() for future in self.futures)
        self.most_in_flight = max(self.most_in_flight, in_flight)
        return self.futures[-1]


@pytest.mark.parametrize(("threads", "each"), [(None, 1), (2, 2)])
def test_ranges_cover_the_games_once_and_few_are_in_flight(threads, each):
    with Watched(2) as pool:
        wb.simulate(wb.Seeds(), 200_000, threads=threads, executor=pool)
    ends = [first + games for first, games in pool.ranges]
    assert [0, *ends] == [*(first for first, _ in pool.ranges), 200_000]
    assert pool.most_in_flight <= 4 < len(pool.ranges)
    assert pool.orders[0]["threads"] == each


def test_ctrl_c_leaves_no_work_running_in_a_thread_pool():
    def interrupt(_):
        if all(future.running() for future in pool.futures[:2]):
            signal.raise_signal(signal.SIGINT)

    def dithering(state, seed):
        threading.Event().wait(0.01)
        return state.legal_actions()[0]

    with Watched(2) as pool:
        with pytest.raises(KeyboardInterrupt):
            wb.simulate(
                wb.Ducks(max_turns=10**9), ENDLESS, dithering, progress=interrupt, executor=pool
            )
        assert [future.cancelled() for future in pool.futures] == [False, False, True, True]
        assert all(future.done() for future in pool.futures)
        assert all(future.exception() for future in pool.futures[:2])


def test_ctrl_c_leaves_nothing_on_the_scheduler(client):
    def interrupt(finished):
        if finished:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        wb.simulate(wb.Seeds(), ENDLESS, progress=interrupt, executor=client)
    wait_until(
        lambda: not client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))
    )
    assert caught.traceback  # It still holds the futures, so collecting them was not the cause.


@pytest.mark.parametrize("rate", [2, 1e3, 1e7])
@pytest.mark.parametrize("workers", [2, 64])
def test_parts_are_few_and_end_together(rate, workers):
    """A 30-second job on a made-up clock, where each part costs its worker 20 ms more."""
    timed, left = (0, 0.0), int(30 * rate * workers)
    free, flying = [0.0] * workers, []
    while left:
        now = 0.0
        if len(flying) == 2 * workers:
            now, size = flying.pop(flying.index(min(flying)))
            timed = size, size / rate
        size = min(max(_cluster._next_size(*timed, left, workers), 1), left)
        worker = free.index(min(free))
        free[worker] = max(free[worker], now) + size / rate + 0.02
        flying.append((free[worker], size))
        left -= size
    assert 30 < max(free) < 32.5


def test_dask_is_sent_a_bot_once_and_not_with_each_range(client):
    pickled = []

    class Heavy:
        def __reduce__(self):
            pickled.append(self)
            return partial, (min,)

    def bot(state, seed, weights=Heavy()):  # noqa: B008
        return 0

    seen = []
    wb.simulate(wb.Seeds(), 1, bot, executor=client)
    for_one_range = len(pickled)
    wb.simulate(wb.Seeds(), 5000, bot, executor=client, progress=seen.append)
    assert len(set(seen)) > 3
    assert len(pickled) == 2 * for_one_range > 0


def test_another_version_is_refused_in_a_process_pool():
    with (
        ProcessPoolExecutor(1, SPAWN, partial(set_version, "0.0.0")) as pool,
        pytest.raises(wb.WingbeatError, match=f"has wingbeat 0.0.0, .* has {wb.__version__}"),
    ):
        wb.simulate(wb.Seeds(), ENDLESS, executor=pool)


def test_another_version_is_refused_on_dask(cluster, client, capsys):
    client.run(set_version, "0.0.0")
    try:
        assert main(["simulate", "seeds", "--scheduler", cluster.address]) == 2
    finally:
        client.run(set_version, wb.__version__)
    assert "has wingbeat 0.0.0" in capsys.readouterr().err


def test_a_killed_worker_loses_no_game_and_counts_none_twice(cluster, client):
    victim = cluster.start_worker()
    client.wait_for_workers(2, timeout=120)
    mark = cluster.folder / "killed"
    doomed = victim.pid

    def bot(state, seed):
        """Kills one worker in the middle of a part, once it has played many games."""
        if os.getpid() == doomed:
            _cluster.decisions = getattr(_cluster, "decisions", 0) + 1
            if _cluster.decisions == 500:
                mark.touch()
                os.kill(doomed, signal.SIGKILL)
        return state.legal_actions()[seed % len(state.legal_actions())]

    shared = wb.simulate(wb.Seeds(), 5000, bot, record=True, executor=client)
    assert mark.exists()
    assert victim.wait() == -signal.SIGKILL
    assert shared == wb.simulate(wb.Seeds(), 5000, bot, record=True)


def test_cancelled_work_is_an_error_and_not_a_hang():
    class Cancelling(Executor):
        def submit(self, *args):
            future = Future()
            future.cancel()
            return future

    with pytest.raises(wb.WingbeatError, match="cancelled the games"):
        wb.simulate(wb.Seeds(), 10, executor=Cancelling())


def test_bad_arguments_send_nothing(cluster):
    with pytest.raises(TypeError, match=r"executor must be a Dask client or .*, not str"):
        wb.simulate(wb.Seeds(), 10, executor="threads")
    with Watched(1) as pool, pytest.raises(wb.OptionError, match="record"):
        wb.simulate(wb.Seeds(), ENDLESS, record=True, executor=pool)
    assert not pool.futures
    closed = Client(cluster.address, set_as_default=False, timeout=60)
    closed.close()
    with pytest.raises(wb.OptionError, match="client is closed"):
        wb.simulate(wb.Seeds(), 10, executor=closed)


def command(*words):
    return subprocess.Popen(
        [sys.executable, "-m", "wingbeat", "simulate", "seeds", *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def test_the_scheduler_flag(cluster, client, capsys):
    assert (
        main(["simulate", "seeds", "--games=9999", "--json", "--scheduler", cluster.address]) == 0
    )
    shared, local = json.loads(capsys.readouterr().out), wb.simulate(wb.Seeds(), 9999)
    assert (shared["wins"], shared["steps"]) == (local.wins, local.steps)


def test_an_unreachable_scheduler(capsys, monkeypatch):
    monkeypatch.setattr("wingbeat.cli._scheduler._CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert main(["simulate", "seeds", "--scheduler", address]) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert f"cannot reach a Dask scheduler at '{address}'" in message


def test_a_lost_scheduler_ends_the_command_with_a_message(tmp_path):
    with running_cluster(tmp_path) as lonely, command("--scheduler", lonely.address) as process:
        try:
            assert "Waiting for a worker" in process.stderr.readline()
            lonely.scheduler.kill()
            errors = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    assert process.returncode == 2
    assert "wingbeat: error: " in errors
    assert "Traceback" not in errors
