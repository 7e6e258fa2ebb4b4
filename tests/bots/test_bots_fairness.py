"""A bot's choice depends only on its view and its seed."""

import json
import re
from pathlib import Path

import pytest
from bot_games import EXPERTS, NATIVE, SEARCH, after, decisions, transcript

import wingbeat as wb
from core.core_games import each_kind, over, run_python, some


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
            if spec in (SEARCH, *EXPERTS):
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
    source = Path(__file__).parents[2] / "src"
    files = list(source.rglob("*.rs"))
    assert len(files) > 30
    assert [file for file in files if re.search(inexact, file.read_text("utf-8"))] == []


def test_the_portable_kernel_makes_the_same_choices():
    code = """
        import json, wingbeat as wb
        games = [wb.Ducks(), wb.Seeds(), wb.Flockers()]
        pairs = [["greedy", "mcts:iterations=60"], ["expert:level=3", "expert:level=6"]]
        runs = [wb.simulate(game, 1, bots) for game in games for bots in pairs]
        print(json.dumps([results.match(0).to_dict()["steps"] for results in runs]))
    """
    assert json.loads(run_python(code, WINGBEAT_PORTABLE="1")) == json.loads(run_python(code))
