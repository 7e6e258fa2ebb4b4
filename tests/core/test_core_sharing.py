"""Ctrl-C, child processes and threads leave every object usable."""

import copy
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from core_games import GAMES, each_kind, finish, run_python, walk

import wingbeat as wb

# Each would run for hours. The time limit on the child process is what catches one that goes on.
ENDLESS = {
    "simulate on one thread": "wb.simulate(ducks, 10**14, threads=1)",
    "simulate ducks": "wb.simulate(ducks, 10**14, threads=3)",
    "simulate seeds": "wb.simulate(wb.Seeds(), 10**14, threads=3)",
    "simulate flockers": "wb.simulate(wb.Flockers(), 10**14, threads=3)",
    "simulate greedy": "wb.simulate(wb.Flockers(), 10**14, 'greedy', threads=3)",
    "simulate a search": "wb.simulate(ducks, 3, bot, threads=3)",
    "simulate a function": "wb.simulate(ducks, 10**14, lambda s, _: s.legal_actions()[0])",
    "perft": "state.perft(30)",
    "search": "bot.step(state)",
    "analyze": "bot.analyze(state)",
}
INTERRUPTED = """
    import os, pickle, signal, sys, threading, time
    import wingbeat as wb

    def threads():
        return len(os.listdir("/proc/self/task"))

    def interrupt(code):
        # The timer counts the processor time that this process uses, so the work has begun.
        signal.signal(signal.SIGVTALRM, lambda *_: signal.raise_signal(signal.SIGINT))
        # Python dies of SIGINT at exit if an interrupt has ever passed through eval itself.
        work = eval(f"lambda: {code}")
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.03)
            work()
        except KeyboardInterrupt:
            pass
        else:
            raise AssertionError("it ran to its end")
        # A joined thread may stay listed for a moment.
        while threads() > 1:
            time.sleep(0.01)

    ducks = wb.Ducks(setup="01" * 12)
    state, bot = ducks.new_initial_state(0), wb.Bot("mcts:seconds=10000", seed=0)
"""


@pytest.mark.parametrize("work", ENDLESS)
def test_ctrl_c_stops(work):
    code = """
    before = pickle.dumps((state, bot)), wb.simulate(ducks, 100)
    interrupt(sys.argv[1])
    assert (pickle.dumps((state, bot)), wb.simulate(ducks, 100)) == before
    state.apply_action(wb.Bot("mcts:iterations=20").step(state))
    print(state.current_player())
    """
    assert run_python(INTERRUPTED + code, ENDLESS[work]) == "1\n"


def test_ctrl_c_stops_a_solve_and_leaves_the_solver_sound():
    code = """
    small = wb.Seeds(ground="ddgdgg", height=3).new_initial_state(0)
    large = wb.Seeds(ground="dg" * 32, height=16, no_repeat=True).new_initial_state(0)
    for _ in range(2):
        interrupt("wb.Bot('perfect').analyze(large)")
    interrupt("wb.simulate(large.game, 10, 'perfect', threads=2)")
    print(wb.Bot("perfect").analyze(small))
    """
    small = wb.Seeds(ground="ddgdgg", height=3).new_initial_state(0)
    assert run_python(INTERRUPTED + code) == f"{wb.Bot('perfect').analyze(small)}\n"


def test_an_exception_from_progress_stops_a_simulation():
    def progress(games):
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        wb.simulate(wb.Seeds(), 10**14, threads=2, progress=progress)


def test_python_exits_while_a_daemon_thread_simulates():
    code = """
        import threading
        import wingbeat as wb

        begun = threading.Event()
        how = {"threads": 2, "progress": lambda games: begun.set()}
        work = lambda: wb.simulate(wb.Seeds(), 10**14, **how)
        threading.Thread(target=work, daemon=True).start()
        print(begun.wait(200))
    """
    assert run_python(code) == "True\n"


def threaded_work(game):
    batch = wb.Batch(game, 20_000, seed=1, threads=2)
    step = batch.step(batch.random_actions())
    return wb.simulate(game, 3000, threads=2), int(step.observation.sum()), batch[-1]


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_children_work_after_threaded_work(method):
    code = """
        import multiprocessing, sys
        from core_games import GAMES
        from test_core_sharing import threaded_work

        games = [GAMES[label] for label in ("ducks-random", "seeds", "flockers")]
        expected = [threaded_work(game) for game in games]
        with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
            print(pool.map_async(threaded_work, games).get(200) == expected)
    """
    assert run_python(code, method) == "True\n"


@pytest.fixture
def together():
    """Runs a function on four threads that start at once and switch often."""
    interval, start = sys.getswitchinterval(), threading.Barrier(4)
    sys.setswitchinterval(1e-5)

    def run(work):
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(lambda index: (start.wait(), work(index))[1], range(4)))

    yield run
    sys.setswitchinterval(interval)


@each_kind
def test_threads_share_a_game(game, together):
    def work(seed):
        return wb.simulate(game, 2000, seed=seed, threads=2), walk(game, seed)[-1]

    assert together(work) == [work(seed) for seed in range(4)]


def test_two_simulations_run_at_once():
    # Each goes on until it has heard from the other, which it cannot if the other holds the GIL.
    heard = [threading.Event(), threading.Event()]

    def work(own):
        def progress(games):
            heard[own].set()
            if heard[1 - own].is_set():
                raise StopIteration

        with pytest.raises(StopIteration):
            wb.simulate(GAMES["seeds"], 10**14, threads=1, progress=progress)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, range(2)))


class Yielding:
    """A number that lets other threads run in the middle of the call that reads it."""

    def __init__(self, value):
        self.value = value

    def __index__(self):
        threading.Event().wait(1e-5)
        return self.value


@each_kind
def test_threads_share_a_state(game, together):
    states, state = walk(game, 1), game.new_initial_state(1)
    known = {then.key(): then for then in states}
    saved = finish(wb.Match(game, 1), 1)
    actions = zip(saved.events(), saved.to_dict()["steps"], strict=True)
    texts = [text for event, text in actions if event["player"] >= 0]
    views, done = [then.view(0) for then in states], threading.Event()

    def work(index):
        if index == 0:
            try:
                for text in texts:
                    state.apply_action(Yielding(state.string_to_action(text)))
            finally:
                done.set()
        while not done.is_set():
            assert state.view(Yielding(0)) in views
            assert state.determinize(Yielding(0), Yielding(1)).view(0) in views
            assert pickle.loads(pickle.dumps(state)).key() in known
            assert state.perft(1) in {len(then.legal_actions()) for then in states}
            with pytest.raises(wb.IllegalActionError):
                state.action_to_string(Yielding(999))

    together(work)
    assert state.to_dict() == states[-1].to_dict()


def test_threads_share_a_match_one_a_seat(together):
    game, picks = wb.Seeds(players=4, ground="g" * 64, height=16), [0, 2, 0, 2]
    match, alone = wb.Match(game, seed=1), wb.Match(game, seed=1)

    def work(seat):
        while match.waiting():
            try:
                match.play(Yielding(picks[seat]), Yielding(seat))
            except wb.IllegalActionError:
                wb.Match.from_dict(match.to_dict()).events(Yielding(seat))

    together(work)
    while seats := alone.waiting():
        alone.play(picks[seats[0]])
    assert match.to_dict()["steps"] == alone.to_dict()["steps"]


def test_threads_saving_one_file_leave_it_whole(tmp_path, together):
    path, matches = tmp_path / "game.json", [wb.Match(wb.Flockers(), seed) for seed in range(4)]

    def work(index):
        for _ in range(5):
            matches[index].save(path)
            assert wb.Match.load(path).state in [match.state for match in matches]

    together(work)
    assert list(tmp_path.iterdir()) == [path]


def test_threads_sharing_a_batch_step_it_whole_or_are_refused(together):
    batch = wb.Batch(wb.Seeds(), 5000, threads=2)
    alone, actions = copy.copy(batch), [1] * 5000

    def work(index):
        outcomes = []
        for _ in range(25):
            try:
                outcomes.append(batch.step(actions) and "stepped")
            except wb.WingbeatError as error:
                outcomes.append(str(error))
        return outcomes

    outcomes = [outcome for outcomes in together(work) for outcome in outcomes]
    assert all(
        outcome == "stepped" or "in use by another thread" in outcome for outcome in outcomes
    )
    for _ in range(outcomes.count("stepped")):
        alone.step(actions)
    assert "stepped" in outcomes
    assert pickle.dumps(batch) == pickle.dumps(alone)


def test_threads_sharing_a_bot_use_each_of_its_seeds_once(together):
    state = wb.Ducks().new_initial_state()
    shared, alone = (wb.Bot("mcts:iterations=30", seed=1) for _ in range(2))
    chosen = together(lambda _: [shared.step(state) for _ in range(25)])
    expected = sorted(alone.step(state) for _ in range(100))
    assert sorted(action for actions in chosen for action in actions) == expected
    assert len(set(expected)) > 5
