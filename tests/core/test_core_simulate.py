"""`simulate` with random bots plays the very games that `apply_action` does, however it is run."""

import hashlib
import json
import pickle
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from core_games import GAMES, each_kind, every_game, over, run_python, some, walk

import wingbeat as wb
from wingbeat._native import Job

ARRAYS = ("winners", "scores", "steps", "truncated")


def limited(game, max_turns):
    return wb.load_game(game.name, **{**game.options, "max_turns": max_turns})


def totals(results):
    return results.games, results.steps, results.truncated, results.no_winner, results.wins


def assert_replays(results, numbers):
    """Each of these games, taken one checked step at a time, ends as it was recorded."""
    game, record = results.game, results.per_game
    for k in numbers:
        match = results.match(k)
        steps = match.to_dict()["steps"]
        state = game.new_initial_state(explicit_chance=True)
        for text in steps:
            state.apply_action(text)
        assert state.is_terminal()
        assert state == match.state
        assert (state.winners(), state.scores(), len(steps), state.is_truncated()) == (
            np.flatnonzero(record.winners[k]).tolist(),
            record.scores[k].tolist(),
            record.steps[k],
            record.truncated[k],
        ), f"game {k} of seed {results.seed}"


@every_game
def test_each_game_is_the_one_that_apply_action_plays(game):
    # One thread takes runs of 1, 2, 4 … games, so both short runs and long ones are checked.
    results = wb.simulate(game, 3001, seed=11, threads=1, record=True)
    assert_replays(results, [*range(20), *range(20, 2980, 67), *range(2980, 3001)])


@every_game
def test_the_rarest_outcomes_replay_too(game):
    results = wb.simulate(game, 3000, seed=2**64 - 1, record=True)
    record = results.per_game
    _, kinds = np.unique(np.c_[record.winners, record.truncated], axis=0, return_index=True)
    order = np.argsort(record.steps, kind="stable")
    assert_replays(results, [*kinds, *order[:3], *order[-3:], record.scores.sum(1).argmax()])


@over("ducks", "flockers")
@pytest.mark.parametrize("max_turns", [1, 2, 5, 16])
def test_small_turn_limits(game, max_turns):
    game = limited(game, max_turns)
    results = wb.simulate(game, 300, seed=max_turns, threads=1, record=True)
    assert totals(wb.simulate(game, 300, seed=max_turns, threads=2)) == totals(results)
    assert not results.per_game.winners[results.per_game.truncated].any()
    finished = np.flatnonzero(~results.per_game.truncated)
    assert_replays(results, [*range(0, 300, 37), *finished[-4:]])


@over(named=["ducks-ring", "ducks-3-ring", "ducks-4-ring"])
def test_a_game_won_on_the_last_turn_is_not_truncated(game):
    free = wb.simulate(game, 2000, record=True)
    limit = int(np.median(free.per_game.steps))
    cut = wb.simulate(limited(game, limit), 2000, record=True)
    on_time = free.per_game.steps <= limit
    assert (free.per_game.steps == limit).any()
    assert not cut.per_game.truncated[on_time].any()
    assert cut.per_game.truncated[free.per_game.steps > limit + 1].all()
    for name in ARRAYS:
        assert np.array_equal(cut.per_game[name][on_time], free.per_game[name][on_time])


@every_game
def test_totals_are_the_sums_of_the_record(game):
    results = wb.simulate(game, 1500, seed=3, record=True)
    winners, scores, steps, truncated = (results.per_game[name] for name in ARRAYS)
    players = game.num_players()
    assert [(array.dtype, array.shape) for array in (winners, scores, steps, truncated)] == [
        (np.bool_, (1500, players)),
        (np.int32, (1500, players)),
        (np.int64, (1500,)),
        (np.bool_, (1500,)),
    ]
    sharers = winners.sum(1)
    wins = [
        float(sum(Fraction(n, k) for k, n in Counter(sharers[won].tolist()).items()))
        for won in winners.T
    ]
    nobody = ((sharers == 0) & ~truncated).sum()
    assert totals(results) == (1500, steps.sum(), truncated.sum(), nobody, wins)
    unrecorded = wb.simulate(game, 1500, seed=3)
    assert unrecorded.per_game is None
    assert totals(unrecorded) == totals(results)


@every_game
def test_threads_and_splits_change_nothing(game):
    whole = wb.simulate(game, 700, seed=5, threads=1, record=True)
    for threads in (2, 7, None):
        assert wb.simulate(game, 700, seed=5, threads=threads, record=True) == whole
    cuts = [0, 1, 4, 11, 28, 61, 190, 699, 700]
    parts = [
        Job(game, "random", 5, first, last - first, 1).run(True)["per_game"]
        for first, last in pairwise(cuts)
    ]
    for name in ARRAYS:
        assert np.array_equal(np.concatenate([part[name] for part in parts]), whole.per_game[name])


@over(named=["ducks-ring", "ducks-4-random", "ducks", "seeds", "flockers"])
def test_every_small_number_of_games(game):
    longest = wb.simulate(game, 70, threads=1, record=True).per_game
    for games in range(70):
        results = wb.simulate(game, games, threads=1, record=True)
        assert results.games == games
        assert all(np.array_equal(results.per_game[n], longest[n][:games]) for n in ARRAYS)


@each_kind
@pytest.mark.parametrize("first", [2**32 - 150, 10**15 - 300])
def test_games_with_large_numbers(game, first):
    job = Job(game, "random", 9, first, 300, 1)
    record = job.run(True)["per_game"]
    for row in range(0, 300, 13):
        match = job.replay(first + row)
        assert len(match.events()) == record["steps"][row]
        assert match.state.scores() == record["scores"][row].tolist()


def fingerprints():
    """By game, a digest of what simulations and batches give in this process."""
    games = dict(GAMES)
    games |= {f"{n} cut": limited(g, 2) for n, g in GAMES.items() if g.name != "seeds"}
    digests = {}
    for label, game in games.items():
        results = wb.simulate(game, 600, seed=8, record=True)
        digest = hashlib.sha256(json.dumps(results.match(599).to_dict()).encode())
        digest.update(repr(totals(wb.simulate(game, 600, seed=8))).encode())
        arrays = [results.per_game[name] for name in ARRAYS]
        batch = wb.Batch(game, 9, seed=8)
        for _ in range(40):
            step = batch.step(batch.random_actions())
            arrays += [step.observation, step.mask, step.rewards]
        digest.update(b"".join(array.tobytes() for array in arrays))
        digests[label] = digest.hexdigest()
    return digests


def test_the_portable_kernel_plays_the_same_games():
    code = """
        import json, wingbeat, test_core_simulate
        print(json.dumps([wingbeat.kernel(), test_core_simulate.fingerprints()]))
    """
    assert json.loads(run_python(code, WINGBEAT_PORTABLE="1")) == ["portable", fingerprints()]


@over(named=["ducks", "ducks-3-ring", "seeds-3", "flockers"])
def test_the_random_bot_chooses_evenly(game):
    results, seen = wb.simulate(game, 1500, seed=4), Counter()
    for k in range(results.games):
        state = game.new_initial_state(explicit_chance=True)
        for text in results.match(k).to_dict()["steps"]:
            if not state.is_chance_node():
                seen[state.legal_actions().index(state.string_to_action(text))] += 1
                break
            state.apply_action(text)
    choices = len(state.legal_actions())
    assert sorted(seen) == list(range(choices))
    expected = results.games / choices
    assert all(abs(count - expected) < 4.5 * expected**0.5 for count in seen.values())


@every_game
def test_the_random_bot_takes_every_legal_action_at_any_stage(game):
    bot = wb.Bot("random")
    for state in some(walk(game)[:-1], 8):
        legal = state.legal_actions()
        assert sorted({bot.step(state, seed) for seed in range(20 * len(legal))}) == legal


def test_chance_does_not_depend_on_the_bots():
    def rolls(bots):
        events = wb.simulate(wb.Seeds(), 5, bots=bots, seed=6).match(4).events()
        return [event["text"] for event in events if event["player"] == wb.CHANCE][:3]

    def first(state, seed):
        return state.legal_actions()[0]

    assert rolls("random") == rolls(first) == rolls(["random", first])


@each_kind
def test_seeds_matter_and_none_takes_a_new_one(game):
    def run(seed):
        return wb.simulate(game, 200, seed=seed, record=True)

    assert run(0) == wb.simulate(game, 200, record=True)
    assert run(0) != run(1)
    assert not np.array_equal(run(0).per_game.steps[1:], run(1).per_game.steps[:-1])
    fresh = run(None)
    assert fresh.seed != run(None).seed
    assert run(fresh.seed) == fresh


@each_kind
def test_results_pickle_and_still_replay(game):
    results = wb.simulate(game, 50, seed=None, record=True)
    again = pickle.loads(pickle.dumps(results))
    assert again == results
    assert again.match(41).to_dict() == results.match(41).to_dict()


@pytest.mark.parametrize("k", [-1, 10, 2**70])
def test_only_a_game_that_was_played_replays(k):
    with pytest.raises(wb.OptionError, match="0 to 9"):
        wb.simulate(wb.Seeds(), 10).match(k)


def test_no_games():
    results = wb.simulate(wb.Seeds(), 0, record=True)
    assert totals(results) == (0, 0, 0, 0, [0.0, 0.0])
    assert results.per_game.scores.shape == (0, 2)
    with pytest.raises(wb.OptionError, match="no game"):
        results.match(0)


def test_progress_ends_at_the_total():
    seen = []
    wb.simulate(wb.Seeds(), 5000, progress=seen.append)
    assert seen == sorted(seen)
    assert seen[-1] == 5000
