"""The expert beside the yardsticks: its score, and its CPU time a decision beside theirs."""

import itertools
import math
import time
from functools import cache

import numpy as np
import pytest

import wingbeat as wb
from duels import runs, tables
from wingbeat._native import Job
from wingbeat._text.intervals import wilson

pytestmark = [pytest.mark.all_cores, pytest.mark.timeout(900)]


def score(game, bot, rival, games):
    """Its share of the wins on the same seeds from each seat, with games that nobody won split."""
    played, won = runs(game, bot, rival, games), 0
    for seat, results in enumerate(played):
        won += results.wins[seat] + (results.truncated + results.no_winner) / len(played)
    games = sum(results.games for results in played)
    low, high = wilson(won, games)
    return won / games, high, f"{won / games:.1%} ({low:.1%} to {high:.1%}) of {games:,}"


def costs(game, bot, rival, games):
    """Each one's CPU microseconds a decision, in some of those games."""
    spent = [Job(game, table, 0, 0, games, 1).costs() for table in tables(game, bot, rival)]
    own, other = np.add(spent[0], spent[1][::-1])
    return 1e6 * own[0] / own[1], 1e6 * other[0] / other[1]


@pytest.mark.parametrize(
    ("name", "level", "rival", "games", "least", "most"),
    [
        ("ducks", 3, "greedy", 4000, 0.60, 1 / 4),
        ("ducks", 8, "mcts:iterations=1000", 100, 0.90, 1 / 5),
        ("ducks", 10, "mcts:iterations=10000", 20, 0.55, 1),
        ("flockers", 4, "greedy", 4000, 0.50, 1 / 5),
        ("flockers", 5, "mcts:iterations=2000", 150, 0.55, 1 / 10),
        ("flockers", 5, "greedy", 1000, 0.75, math.inf),
    ],
)
def test_duel(figure, name, level, rival, games, least, most):
    game, bot = wb.load_game(name), f"expert:level={level}"
    share, _, shown = score(game, bot, rival, games)
    own, other = costs(game, bot, rival, max(2, games // 100))
    cost = f"{own:,.1f} µs a decision to its {other:,.0f}, or {own / other:.3g}×"
    figure(f"{name.title()}: level {level} against `{rival}`", f"{shown}; {cost}")
    assert share >= least
    assert own / other <= most


def test_seeds_against_perfect(figure):
    game = wb.Seeds(ground="ddrrddaaggggg", height=4)
    _, high, shown = score(game, "expert", "perfect", 200_000)
    own, other = costs(wb.Seeds(), "expert", "greedy", 5000)
    figure("Seeds: level 5 against `perfect`", shown)
    figure("Seeds: level 5 and `greedy`, a decision", f"{own * 1e3:.0f} and {other * 1e3:.0f} ns")
    assert high >= 0.5
    assert score(wb.Seeds(), "expert", "perfect", 20_000)[1] >= 0.5
    assert own <= other / 2


@pytest.mark.parametrize(
    ("name", "players"),
    [*itertools.product(["ducks", "seeds", "flockers"], [3, 4]), ("flockers", 5)],
)
def test_one_among_many(figure, name, players):
    share, _, shown = score(wb.load_game(name, players=players), "expert", "greedy", 600)
    figure(f"{name.title()}, {players} seats: level 5 among `greedy`", shown)
    assert share > 1 / players


def test_level_six_wins_most_of_four_seat_ducks(figure):
    share, _, shown = score(wb.Ducks(players=4), "expert:level=6", "greedy", 4000)
    figure("Ducks, 4 seats: level 6 among `greedy`", shown)
    assert share >= 0.65


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_flockers_equals_finish(figure, players):
    game, counts = wb.Flockers(players=players), [1000] * 6 + [600, 300, 200, 200]
    played = [wb.simulate(game, n, f"expert:level={at}") for at, n in enumerate(counts, 1)]
    finished = [1 - run.truncated / run.games for run in played]
    shown = ", ".join(f"{share:.1%}" for share in finished)
    figure(f"Flockers, {players} seats: games that levels 1 to 10 finish", shown)
    assert min(finished) >= 0.99


def test_an_unseen_deck(figure):
    """The default geese, each given another's terrain and a third's bonus."""
    geese, rng = wb.Flockers().options["geese"], np.random.default_rng(0)
    lands, bonuses = rng.permutation(geese), rng.permutation(geese)
    deck = [
        goose
        | {"terrain": land["terrain"] or goose["terrain"]}
        | {key: bonus[key] for key in ("spot", "bonus")}
        for goose, land, bonus in zip(geese, lands, bonuses, strict=True)
    ]
    share, _, shown = score(wb.Flockers(geese=deck), "expert", "greedy", 1000)
    figure("Flockers, a deck that training never saw: level 5 against `greedy`", shown)
    assert share > 0.6


@pytest.mark.parametrize("name", ["ducks", "seeds", "flockers"])
def test_level_ten_is_quick(figure, name):
    state, seconds = wb.load_game(name, players=2 + (name == "seeds")).new_initial_state(0), []
    while not state.is_terminal() and len(seconds) < 60:
        began = time.process_time()
        state.apply_action(wb.Bot("expert", level=10).step(state, 0))
        seconds.append(time.process_time() - began)
    figure(f"{name.title()}: level 10's slowest of {len(seconds)} moves", f"{max(seconds):.3f} s")
    assert max(seconds) < 0.15


@pytest.mark.parametrize("players", [3, 4])
def test_seeds_exploitability(figure, players):
    """What one seat gains by the best reply to experts in the others, exactly, on a small board."""
    game, bot = wb.Seeds(players=players, ground="ddrgggggg", height=2), wb.Bot("expert")
    known = {}

    def after(state, action):
        state = state.clone()
        state.apply_action(action)
        return state

    def values(state):
        """By seat: its return if all are experts, and if it alone makes the best reply."""
        if state.is_terminal():
            return np.array([state.returns()] * 2)
        if state.key() not in known:
            known[state.key()] = round_values(state)
        return known[state.key()]

    def round_values(start):
        # Picks are sealed, so a seat's mix is the same whatever those before it picked.
        state, mixes = start, {}
        while not state.is_chance_node():
            options = bot.analyze(state, 0)["actions"]
            mixes[state.current_player()] = {o["action"]: o["probability"] for o in options}
            state = after(state, options[0]["action"])

        @cache
        def rolled(picks):
            state = start
            for pick in picks:
                state = after(state, pick)
            return sum(odds * values(after(state, roll)) for roll, odds in state.chance_outcomes())

        def mean(mixes):
            each = itertools.product(
                *([pair for pair in mix.items() if pair[1]] for mix in mixes.values())
            )
            return sum(
                math.prod(odds for _, odds in one) * rolled(tuple(pick for pick, _ in one))
                for one in each
            )

        both = mean(mixes)
        for seat, mix in mixes.items():
            both[1, seat] = max(mean(mixes | {seat: {pick: 1}})[1, seat] for pick in mix)
        return both

    played, best = values(game.new_initial_state(explicit_chance=True))
    gain = (best - played).max()
    figure(
        f"Seeds, {players} seats, a small board: the most that a best reply gains", f"{gain:.3f}"
    )
    assert 0 <= gain <= 0.10


@pytest.mark.parametrize(
    ("level", "games"), [(1, 2000), (2, 2000), (3, 2000), (4, 1000), (5, 600), (6, 400), (8, 100)]
)
def test_ducks_length(figure, level, games):
    results = wb.simulate(wb.Ducks(), games, f"expert:level={level}", record=True)
    low, middle, high = np.percentile(results.per_game.steps - 24, [10, 50, 90])
    shown = f"{middle:.0f} ({low:.0f} to {high:.0f}); {results.truncated} of {games:,} unfinished"
    figure(f"Ducks, level {level} against itself: median turns (10th to 90th percentile)", shown)
    assert level > 4 or np.mean(results.per_game.steps - 24 <= 300) >= 0.95


def test_a_limit_that_names_a_winner_favours_the_last_throw(figure):
    results = wb.simulate(wb.Ducks(max_turns=24, at_limit="largest"), 2000, "expert:level=8")
    share = results.wins[1] / results.games
    figure("Ducks, level 8, `largest` after 24 turns: the last thrower's wins", f"{share:.1%}")
    assert share > 0.8
