"""Bots are named by specs, never cheat, take what is certain, and play every game."""

import json
import math
import pickle
import re
import threading
from collections import Counter
from pathlib import Path

import pytest

import wingbeat as wb
from core.core_games import GAMES, each_kind, every_game, goose, land, over, run_python, some, walk

SEARCH = "mcts:iterations=60"
NATIVE = ["random", "greedy", SEARCH]
DUCKS = wb.Ducks(setup="random")


def decisions(game, seeds=range(3)):
    """The states of a few games in which a seat has a choice."""
    states = [state for seed in seeds for state in walk(game, seed)]
    return [state for state in states if len(state.legal_actions()) > 1]


def after(state, *actions):
    state = state.clone()
    for action in actions:
        state.apply_action(action)
    return state


def transcript(results, number):
    return results.match(number).to_dict()["steps"]


# Specs


@pytest.mark.parametrize(
    ("given", "options", "spec"),
    [
        ("random", {}, "random"),
        (" Greedy ", {}, "greedy"),
        ("perfect", {}, "perfect"),
        ("mcts", {}, "mcts:iterations=1000"),
        ("mcts", {"iterations": 7}, "mcts:iterations=7"),
        ("mcts: memory = 8, iterations = 7", {}, "mcts:iterations=7,memory=8"),
        ("mcts:memory=256", {"seconds": 2}, "mcts:seconds=2.0"),
        ("mcts:seconds=1e-3", {}, "mcts:seconds=0.001"),
    ],
)
def test_a_spec_reads_back(given, options, spec):
    bot = wb.Bot(given, **options)
    assert (bot.spec, wb.Bot(spec).spec, repr(bot)) == (spec, spec, f"Bot('{spec}')")


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ("", {}, "bot"),
        ("gredy", {}, "gredy.*greedy"),
        ("greedy:depth=2", {}, "takes no options.*depth"),
        ("random", {"iterations": 5}, "takes no options.*iterations"),
        ("mcts:iteration=5", {}, "iteration'.*iterations"),
        ("mcts:2000", {}, "name=number, not '2000'"),
        ("mcts:iterations=many", {}, "name=number"),
        ("mcts:iterations=0", {}, "iterations.*not 0"),
        ("mcts:iterations=2.5", {}, "iterations.*2.5"),
        ("mcts:iterations=4294967296", {}, "iterations.*4294967296"),
        ("mcts:iterations=5", {"iterations": 5}, "given twice"),
        ("mcts:iterations=5,seconds=1", {}, "not both"),
        ("mcts:seconds=0", {}, "seconds must be above 0"),
        ("mcts", {"seconds": math.nan}, "seconds must be above 0"),
        ("mcts", {"seconds": math.inf}, "seconds must be above 0"),
        ("mcts:memory=0", {}, "memory.*not 0"),
    ],
)
def test_a_bad_spec_is_explained(spec, options, message):
    with pytest.raises(wb.OptionError, match=message):
        wb.Bot(spec, **options)


def test_wrong_types():
    for options in ({"iterations": "5"}, {"seconds": "1"}, {"seed": 0.5}):
        with pytest.raises(TypeError, match=next(iter(options))):
            wb.Bot("mcts", **options)
    with pytest.raises(TypeError, match="a spec, a Bot or a function"):
        wb.simulate(DUCKS, 1, bots=5)


@pytest.mark.parametrize("spec", [*NATIVE, "perfect"])
def test_a_bot_moves_only_for_a_seat(spec):
    states = walk(wb.Seeds(), explicit=True)
    with pytest.raises(wb.IllegalActionError, match="chance"):
        wb.Bot(spec).step(next(state for state in states if state.is_chance_node()))
    with pytest.raises(wb.IllegalActionError, match="over"):
        wb.Bot(spec).step(states[-1])


def test_a_bot_takes_a_new_seed_each_step_and_pickles_with_it():
    state = DUCKS.new_initial_state(0)

    def steps(bot):
        return [bot.step(state) for _ in range(12)]

    bot = wb.Bot("random", seed=1)
    first, copy = steps(bot), pickle.loads(pickle.dumps(bot))
    assert first == steps(wb.Bot("random", seed=1)) != steps(wb.Bot("random", seed=2))
    assert bot.step(state, seed=9) == wb.Bot("random").step(state, seed=9)
    assert steps(bot) == steps(copy) != first


# Fairness


@over(named=["ducks-random", "seeds", "seeds-all", "flockers", "flockers-3", "flockers-wild-5"])
@pytest.mark.parametrize("spec", NATIVE)
def test_a_choice_depends_only_on_the_view_and_the_seed(game, spec):
    bot = wb.Bot(spec)
    for seed, state in enumerate(some(decisions(game), 25)):
        seat = state.current_player()
        for other in (state.determinize(seat, deal) for deal in (101, 102, 103)):
            assert other.view(seat) == state.view(seat)
            assert other.to_dict() != state.to_dict()
            assert bot.step(other, seed) == bot.step(state, seed)
            if spec == SEARCH:
                assert bot.analyze(other, seed) == bot.analyze(state, seed)


@pytest.mark.parametrize("spec", [*NATIVE, "perfect"])
def test_a_sealed_pick_changes_nothing(spec):
    game, bot = wb.Seeds(), wb.Bot(spec)
    for seed, state in enumerate(decisions(game)):
        sealed = [after(state, pick) for pick in state.legal_actions()]
        if (state.current_player(), sealed[0].current_player()) == (0, 1):
            assert len({bot.step(other, seed) for other in sealed}) == 1


@pytest.mark.parametrize("spec", NATIVE)
def test_the_other_hand_changes_nothing(spec):
    def dealt(other_hand):
        state = wb.Flockers().new_initial_state(explicit_chance=True)
        for _ in range(4):
            state.apply_action(state.legal_actions()[0])
        return after(state, *(f"draw {card}" for card in (1, 7, 12, 16, 23, *other_hand, 2, 8, 13)))

    bot, states = wb.Bot(spec), [dealt(range(first, first + 5)) for first in (30, 41, 72)]
    assert states[0].view(1) != states[1].view(1)
    for seed in range(20):
        assert len({bot.step(state, seed) for state in states}) == 1


@each_kind
def test_thinking_never_disturbs_the_dice(game):
    quiet, watched = game.new_initial_state(5), game.new_initial_state(5)
    player = wb.Bot("random", seed=0)
    while not quiet.is_terminal():
        for spec in NATIVE:
            wb.Bot(spec).step(watched)
        wb.Bot(SEARCH).analyze(watched)
        action = player.step(quiet)
        quiet.apply_action(action)
        watched.apply_action(action)
        assert watched.to_dict() == quiet.to_dict()


@pytest.mark.parametrize("source", ["step", "bot", "determinize"])
def test_the_games_own_seed_foretells_nothing(source):
    game, pairs = wb.Seeds(players=1), set()
    batch, bot = wb.Batch(game, 600, seed=0), wb.Bot("random", seed=0)

    def roll(state):
        match = wb.Match.from_state(state)
        match.play("normal")
        return match.events()[-1]["text"]

    for seed in range(600):
        state = batch[seed] if source == "bot" else game.new_initial_state(seed)
        if source == "determinize":
            pairs.add((roll(state.determinize(0, seed)), roll(state)))
        else:
            pairs.add((bot.step(state, seed if source == "step" else None), roll(state)))
    assert len(pairs) == (36 if source == "determinize" else 18)


def test_every_bot_meets_the_same_dice_in_a_simulation():
    def rolls(bots):
        steps = transcript(wb.simulate(wb.Seeds(), 3, bots=bots, seed=2), 2)
        return tuple(text for text in steps if text.startswith("roll"))[:3]

    assert len({rolls(bots) for bots in [*NATIVE, "perfect"]}) == 1


def test_no_decision_rests_on_the_platforms_mathematics():
    inexact = r"(\.|f32::|f64::)(ln|log|exp|pow[fi]|a?sin|a?cos|a?tan|cbrt|hypot)(h|2|10|_\w+)?\("
    source = Path(__file__).parents[1] / "src"
    files = [*source.glob("*.rs"), *source.glob("bots/**/*.rs"), *source.glob("games/**/*.rs")]
    assert len(files) > 30
    assert [file for file in files if re.search(inexact, file.read_text("utf-8"))] == []


def test_the_portable_kernel_makes_the_same_choices():
    code = """
        import json, wingbeat as wb
        games = [wb.Ducks(), wb.Seeds(), wb.Flockers()]
        runs = [wb.simulate(game, 1, bots=["greedy", "mcts:iterations=60"]) for game in games]
        print(json.dumps([results.match(0).to_dict()["steps"] for results in runs]))
    """
    assert json.loads(run_python(code, WINGBEAT_PORTABLE="1")) == json.loads(run_python(code))


# Certainties


def wins(state, seat, steps):
    """Whether the seat can force a sole win within so many steps, with no help from chance."""
    if state.is_terminal():
        return state.winners() == [seat]
    if steps == 0 or state.is_chance_node():
        return False
    results = (wins(after(state, action), seat, steps - 1) for action in state.legal_actions())
    return any(results) if state.current_player() == seat else all(results)


def winnable(game, steps, games):
    """Late positions of some games that the mover can win in so many steps, but not in one less."""
    found = []
    for seed in range(games):
        for state in walk(game, seed)[-8:-1]:
            state, seat = state.clone(explicit_chance=True), state.current_player()
            if wins(state, seat, steps) and not wins(state, seat, steps - 1):
                found.append(state)
    assert len(found) >= 3
    return found


@over(named=["ducks-random", "ducks-3-random", "ducks-4-random", "flockers-wild"])
@pytest.mark.parametrize("spec", ["greedy", "mcts:iterations=1"])
def test_an_immediate_win_is_taken(game, spec):
    for seed, state in enumerate(winnable(game, 1, 20)):
        # Greedy may use what is left of its turn first.
        action = wb.Bot(spec).step(state, seed)
        assert wins(after(state, action), state.current_player(), 4 * (spec == "greedy"))


@pytest.mark.parametrize("spec", ["greedy", "mcts:iterations=1"])
def test_a_win_within_the_last_turn_is_taken(spec):
    for seed, state in enumerate(winnable(GAMES["flockers-wild"], 2, 40)):
        assert wins(after(state, wb.Bot(spec).step(state, seed)), state.current_player(), 6)


def test_a_forced_win_is_proven_and_ends_the_search():
    for state in winnable(DUCKS, 3, 80):
        seat = state.current_player()
        assert wb.Bot("mcts", iterations=5000, seed=0).analyze(state)["values"][seat] == 1
        # Without a proof, this budget would last for hours.
        action = wb.Bot("mcts", iterations=2**32 - 1, seed=0).step(state)
        assert wins(after(state, action), seat, 4)


@pytest.mark.parametrize("spec", ["greedy", "mcts:iterations=2000"])
def test_an_immediate_loss_is_avoided(spec):
    threats = 0
    for seed, state in enumerate(some(decisions(DUCKS, range(8)), 80)):
        rival, actions = 1 - state.current_player(), state.legal_actions()
        losing = [action for action in actions if wins(after(state, action), rival, 1)]
        if 0 < len(losing) < len(actions) / 2:
            threats += 1
            assert wb.Bot(spec).step(state, seed) not in losing
    assert threats >= 5


# Budgets and analysis


def visits(analysis):
    return sum(action["visits"] for action in analysis["actions"])


@over(named=["ducks-random", "flockers"])
def test_a_search_goes_on_at_its_memory_cap(game):
    state = game.new_initial_state(0)

    def search(iterations, memory):
        return wb.Bot("mcts", iterations=iterations, memory=memory).analyze(state, seed=0)

    assert search(300, 1) == search(300, 256)
    capped = search(40_000, 1)
    assert capped == search(40_000, 1)
    # In Flockers what is left out are other seats' hands, which seldom come up twice.
    assert capped != search(40_000, 256) or game.name == "flockers"
    assert visits(capped) == 40_000
    assert wb.Bot("mcts:iterations=40000,memory=1").step(state, 0) in state.legal_actions()


@each_kind
@pytest.mark.parametrize("seconds", [1e-9, 0.02])
def test_a_budget_of_seconds_gives_an_answer(game, seconds):
    state, bot = game.new_initial_state(0), wb.Bot("mcts", seconds=seconds)
    assert bot.step(state) in state.legal_actions()
    assert visits(bot.analyze(state)) >= 1


def test_a_forced_move_takes_no_search():
    states = walk(wb.Flockers(display=1))
    state = next(state for state in states if len(state.legal_actions()) == 1)
    assert [wb.Bot("mcts", seconds=86_400).step(state)] == state.legal_actions()


@over(named=["ducks", "ducks-4-random", "seeds-1", "seeds-3", "flockers", "flockers-wild-5"])
@pytest.mark.parametrize("iterations", [1, 300])
def test_an_analysis_adds_up(game, iterations):
    bot = wb.Bot("mcts", iterations=iterations, seed=0)
    for state in some(decisions(game), 8):
        analysis = bot.analyze(state)
        values, actions = analysis["values"], analysis["actions"]
        assert [action["action"] for action in actions] == state.legal_actions()
        assert visits(analysis) == iterations
        for action in actions:
            assert action["text"] == state.action_to_string(action["action"])
            assert action["probability"] == action["visits"] / iterations
            if action["value"] is None:
                assert action["visits"] == 0
            else:
                assert -1 <= action["value"] <= 1
        assert len(values) == game.num_players()
        assert len(values) == 1 or sum(values) == pytest.approx(0, abs=1e-6)
        mine = pytest.approx(values[state.current_player()], abs=1e-6)
        assert iterations == 1 or any(action["value"] == mine for action in actions)


def test_the_most_visited_action_is_played():
    state, bot = DUCKS.new_initial_state(0), wb.Bot("mcts", iterations=300)
    for seed in range(5):
        counts = {row["action"]: row["visits"] for row in bot.analyze(state, seed)["actions"]}
        assert counts[bot.step(state, seed)] == max(counts.values())


def test_a_search_comes_near_the_solved_value():
    state = wb.Seeds(players=1).new_initial_state(0)
    exact = wb.Bot("perfect").analyze(state)["values"]
    found = wb.Bot("mcts", iterations=20_000, seed=0).analyze(state)["values"]
    assert found == pytest.approx(exact, abs=0.05)


@pytest.mark.parametrize("spec", ["random", "greedy"])
def test_only_a_search_or_a_solver_analyzes(spec):
    with pytest.raises(wb.OptionError, match="mcts or perfect"):
        wb.Bot(spec).analyze(DUCKS.new_initial_state(0))


# Whole games


@every_game
@pytest.mark.parametrize(("spec", "games"), [("greedy", 20), ("mcts:iterations=20", 2)])
def test_bots_play_every_game_legally(game, spec, games):
    results = wb.simulate(game, games, bots=spec, seed=1, threads=1, record=True)
    state = after(game.new_initial_state(explicit_chance=True), *transcript(results, games - 1))
    assert state.is_terminal()
    assert state.scores() == results.per_game.scores[-1].tolist()


ODD_GEESE = {
    "blank": [goose("white", copies=70)],
    "long flights": [
        goose("white", "fly", "lake", 1, "lake+lake+lake", 40),
        goose("white", "navigate", "lake", 1, "navigate/graze", 88),
    ],
    "long turns": [
        goose("grey", "lead", "lake", 1, "lead", 35),
        goose("blue", "swap", "field", 1, "swap/graze", 35),
    ],
    "grazers": [goose("yellow", "graze", "lake", 1, "fly/navigate", 70)],
}


@pytest.mark.parametrize("geese", ODD_GEESE.values(), ids=ODD_GEESE)
@pytest.mark.parametrize("area", ["x", "fox", "eagle", "wind", "decoy"])
def test_bots_play_odd_decks(geese, area):
    terrain = [land(lake=area, field=area, copies=64)]
    for options in ({"players": 5, "track": 20}, {"bust_loses": True, "blind_draw": True}):
        game = wb.Flockers(geese=geese, terrain=terrain, max_turns=60, **options)
        assert wb.simulate(game, 3, bots="greedy", threads=1).games == 3
        assert wb.simulate(game, 1, bots="mcts:iterations=8", threads=1).games == 1


@over(named=["ducks", "ducks-3", "seeds", "seeds-4", "flockers", "flockers-3"])
def test_greedy_beats_random_from_every_seat(game):
    players = game.num_players()
    for seat in range(players):
        bots = ["greedy" if other == seat else "random" for other in range(players)]
        won = wb.simulate(game, 100, bots=bots, threads=1).wins
        assert won.pop(seat) > 1.5 * max(won)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_greedy_ducks_end_and_do_not_set_up_a_win_for_the_first_seat(players):
    results = wb.simulate(wb.Ducks(players=players), 150, bots="greedy", threads=1)
    assert results.truncated <= 15
    assert results.wins[0] / results.games < 1 / players + 0.15


@pytest.mark.parametrize("players", [2, 5])
def test_greedy_flocks_finish_the_race(players):
    results = wb.simulate(wb.Flockers(players=players), 60, bots="greedy", threads=1, record=True)
    assert (results.per_game.scores.max(axis=1) >= 10).mean() >= 0.9


@pytest.mark.parametrize("spec", NATIVE)
@pytest.mark.parametrize(("verb", "choices"), [("play", 5), ("take", 3)])
def test_a_cards_place_in_the_deck_does_not_sway_a_bot(spec, verb, choices):
    state = wb.Flockers(geese=[goose("blue", "swap", copies=40)]).new_initial_state(0)
    while not state.action_to_string(state.legal_actions()[0]).startswith(verb):
        state.apply_action(state.legal_actions()[0])
    picks = Counter(wb.Bot(spec).step(state, seed) for seed in range(100 * choices))
    assert len(picks) == choices
    assert min(picks.values()) > 65


@over(named=["ducks-3-random", "seeds-3", "flockers-wild-3"])
def test_a_bot_for_each_seat_on_any_thread_count(game):
    def run(bots, threads):
        return wb.simulate(game, 12, bots=bots, seed=3, threads=threads, record=True)

    alone = run(NATIVE, 1)
    assert run(NATIVE, 2) == run(NATIVE, 7) == alone
    assert run([wb.Bot(spec) for spec in NATIVE], 1) == alone
    assert transcript(run(NATIVE[::-1], 1), 0) != transcript(alone, 0)
    with pytest.raises(wb.OptionError, match="each of the 3, not 2"):
        run(NATIVE[:2], 1)


# Functions as bots


def test_a_function_is_asked_for_its_own_seat_on_the_calling_thread():
    def asked(threads):
        calls = []

        def last(state, seed):
            calls.append((state.current_player(), threading.get_ident(), seed))
            return state.legal_actions()[-1]

        wb.simulate(wb.Seeds(), 10, bots=["greedy", last], threads=threads)
        return calls

    calls = asked(1)
    assert asked(4) == calls
    assert {call[:2] for call in calls} == {(1, threading.get_ident())}
    assert len({seed for *_, seed in calls}) == len(calls)


def test_a_function_may_answer_in_text_and_spoil_its_state():
    def by_id(state, seed):
        return wb.Bot("greedy").step(state, seed)

    def by_text(state, seed):
        text = state.action_to_string(by_id(state, seed))
        while not state.is_terminal():
            state.apply_action(state.legal_actions()[0])
        return text

    first, second = (wb.simulate(wb.Flockers(), 2, bots=bot) for bot in (by_id, by_text))
    assert transcript(first, 1) == transcript(second, 1)


def test_a_function_is_not_shown_a_sealed_pick():
    def shown(pick):
        states = []

        def spy(state, seed):
            states.append(state.to_dict())
            return 0

        wb.simulate(wb.Seeds(), 1, bots=[lambda state, seed: pick, spy])
        return states[0]

    assert shown(0) == shown(1) == shown(2)


def test_a_function_is_not_shown_the_other_hand():
    states = []

    def spy(state, seed):
        states.append(state.clone())
        return state.legal_actions()[0]

    steps = transcript(wb.simulate(wb.Flockers(), 1, bots=[spy, "random"]), 0)
    setup = steps[: next(at for at, text in enumerate(steps) if text.startswith("play"))]
    real = after(wb.Flockers().new_initial_state(explicit_chance=True), *setup)
    assert states[0].view(0) == real.view(0)
    assert states[0].view(1) != real.view(1)


@pytest.mark.parametrize("error", [LookupError("no idea"), KeyboardInterrupt()])
def test_a_functions_exception_reaches_the_caller(error):
    calls = []

    def broken(state, seed):
        calls.append(seed)
        raise error

    with pytest.raises(type(error)) as caught:
        wb.simulate(DUCKS, 100, bots=["greedy", broken])
    assert caught.value is error
    assert len(calls) == 1


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        (99, wb.IllegalActionError, "seat 1.*99"),
        ("loop", wb.IllegalActionError, "seat 1.*loop"),
        (None, TypeError, "None"),
    ],
)
def test_a_functions_bad_answer_is_refused(answer, error, message):
    with pytest.raises(error, match=message):
        wb.simulate(wb.Seeds(), 1, bots=["random", lambda state, seed: answer])
