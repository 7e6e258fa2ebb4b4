"""Bots take what is certain, keep to their budgets, and explain their choices."""

import pytest
from bot_games import DUCKS, after, decisions

import wingbeat as wb
from core.core_games import GAMES, each_kind, over, some, walk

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
