"""The perfect bot, held to best responses that are worked out here from the states alone."""

import itertools
import math
import multiprocessing
import pickle
import random
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

import wingbeat as wb

PERFECT = wb.Bot("perfect")
FLAGS = ("simultaneous", "wind_shadow", "no_repeat", "double_catch")
VARIANTS = [dict(zip(FLAGS, on, strict=True)) for on in itertools.product([True, False], repeat=4)]
SMALL = {"ground": "ddgdrggadggg", "height": 4}
LARGEST = {"ground": "dg" * 32, "height": 16, "no_repeat": True, "wind_shadow": True}

each_variant = pytest.mark.parametrize(
    "variant", VARIANTS, ids=lambda variant: "+".join(filter(variant.get, FLAGS)) or "open"
)


def start(game):
    return game.new_initial_state(explicit_chance=True)


def after(state, *actions):
    state = state.clone()
    for action in actions:
        state.apply_action(action)
    return state


def placed(game, *seeds):
    """A position from each seed's row, column and perhaps last orientation."""
    saved = start(game).to_dict()
    fields = ("row", "column", "orientation")
    saved["position"]["seeds"] = [dict(zip(fields, seed, strict=False)) for seed in seeds]
    return wb.State.from_dict(saved)


def perfect(state):
    actions = PERFECT.analyze(state)["actions"]
    return {entry["action"]: entry["probability"] for entry in actions if entry["probability"]}


def uniform(state):
    return dict.fromkeys(state.legal_actions(), 1 / len(state.legal_actions()))


def best_response(root, seat, policy):
    """The most that `seat` can expect against a policy, from the start of a round."""
    sealed, known = root.game.options["simultaneous"], {}

    def value(state):
        key = state.key()
        if key not in known:
            known[key] = work_out(state)
        return known[key]

    def work_out(state):
        if state.is_terminal():
            return state.returns()[seat]
        if state.is_chance_node():
            return sum(p * value(after(state, roll)) for roll, p in state.chance_outcomes())
        if state.current_player() == seat:
            return max(value(after(state, action)) for action in state.legal_actions())
        picked = [(p, after(state, action)) for action, p in policy(state).items()]
        if sealed and picked[0][1].current_player() == seat:
            # One reply has to serve against every pick.
            return max(
                sum(p * value(after(unseen, reply)) for p, unseen in picked)
                for reply in picked[0][1].legal_actions()
            )
        return sum(p * value(next_state) for p, next_state in picked)

    return value(root)


def assert_unbeatable(state, policy=perfect):
    values = PERFECT.analyze(state)["values"]
    for seat, value in enumerate(values):
        assert best_response(state, seat, policy) == pytest.approx(value, abs=1e-9)


def random_states(game, games):
    rng = random.Random(0)
    for _ in range(games):
        state = start(game)
        yield state
        while not state.is_terminal():
            state = after(state, rng.choice(state.legal_actions()))
            yield state


def mixed_position(game):
    squares = itertools.product(range(5), range(15, 30))
    states = (placed(game, *pair) for pair in itertools.combinations(squares, 2))
    return next(state for state in states if 0.2 < max(perfect(state).values()) < 0.8)


@pytest.mark.parametrize(
    ("options", "value"),
    [({}, 0.537298), ({"no_repeat": True}, 0.505920), ({"double_catch": True}, 0.531140)],
)
def test_solo_values(options, value):
    state = start(wb.Seeds(players=1, **options))
    assert PERFECT.analyze(state)["values"] == [pytest.approx(value, abs=5e-7)]
    assert_unbeatable(state)


def test_no_best_response_gains_on_the_default_board():
    mixed = []

    def watched(state):
        mix = perfect(state)
        mixed.append(len(mix) > 1)
        return mix

    assert_unbeatable(start(wb.Seeds()), watched)
    assert any(mixed)


@each_variant
def test_no_best_response_gains_in_any_variant(variant):
    assert_unbeatable(start(wb.Seeds(**SMALL, **variant)))
    assert_unbeatable(start(wb.Seeds(players=1, **SMALL, **variant)))


def test_a_best_response_does_gain_against_worse_play():
    for seat in (0, 1):
        assert best_response(start(wb.Seeds(**SMALL)), seat, uniform) > 0.2
    # The likeliest pick alone is not enough: the mixing matters.
    state = mixed_position(wb.Seeds())
    gain = best_response(state, 1, lambda s: {max(perfect(s), key=perfect(s).get): 1})
    assert gain > PERFECT.analyze(state)["values"][1] + 1e-4


@pytest.mark.parametrize(("ground", "height"), [("gd", 2), ("dg", 16), ("g" * 9, 3), ("g" * 64, 2)])
def test_odd_boards(ground, height):
    assert_unbeatable(start(wb.Seeds(ground=ground, height=height, wind_shadow=True)))


@each_variant
def test_positions_that_only_a_save_can_hold(variant):
    game, rng = wb.Seeds(**SMALL, **variant), random.Random(1)
    squares = [(None, None), *itertools.product(range(4), range(12))]
    lasts = [None, "normal", "catch", "avoid"]
    for _ in range(12):
        assert_unbeatable(placed(game, *[(*rng.choice(squares), rng.choice(lasts)) for _ in "ab"]))


@each_variant
@pytest.mark.parametrize("players", [1, 2])
def test_an_analysis_adds_up(players, variant):
    for state in random_states(wb.Seeds(players=players, **SMALL, **variant), 30):
        analysis = PERFECT.analyze(state)
        values, actions, mover = analysis["values"], analysis["actions"], state.current_player()
        assert len(values) == players
        assert players == 1 or values[0] == -values[1]
        if state.is_terminal():
            assert (values, actions) == (state.returns(), [])
        elif state.is_chance_node():
            rolled = [PERFECT.analyze(after(state, roll))["values"][0] for roll in range(6)]
            assert (values[0], actions) == (pytest.approx(sum(rolled) / 6, abs=1e-12), [])
        else:
            assert [entry["action"] for entry in actions] == state.legal_actions()
            assert sum(entry["probability"] for entry in actions) == pytest.approx(1, abs=1e-12)
            for entry in actions:
                assert entry["probability"] >= 0
                assert entry["value"] <= values[mover] + 1e-12
                assert entry["probability"] * (values[mover] - entry["value"]) < 1e-12


def test_an_actions_value_is_against_the_other_seats_mix():
    state = mixed_position(wb.Seeds())
    replies = perfect(after(state, 0))
    for entry in PERFECT.analyze(state)["actions"]:
        ends = {reply: after(state, entry["action"], reply) for reply in replies}
        expected = sum(p * PERFECT.analyze(ends[r])["values"][0] for r, p in replies.items())
        assert entry["value"] == pytest.approx(expected, abs=1e-12)


def test_the_bot_draws_from_its_mix():
    state, draws = mixed_position(wb.Seeds()), 4000
    picks = [PERFECT.step(state, seed) for seed in range(draws)]
    mix = perfect(state)
    assert set(picks) == set(mix)
    for action, p in mix.items():
        assert picks.count(action) / draws == pytest.approx(p, abs=4 * math.sqrt(0.25 / draws))


def test_simulated_solo_play_earns_the_value():
    game, games = wb.Seeds(players=1), 40_000
    scores = wb.simulate(game, games, "perfect", record=True).per_game.scores[:, 0] / 6
    value = PERFECT.analyze(start(game))["values"][0]
    assert scores.mean() == pytest.approx(value, abs=4 * scores.std() / math.sqrt(games))


def test_simulated_play_for_two_earns_the_value():
    game, games = wb.Seeds(simultaneous=False), 40_000
    wins = wb.simulate(game, games, "perfect").wins
    value, error = PERFECT.analyze(start(game))["values"][0], math.sqrt(sum(wins)) / games
    assert abs(value) > 4 * error  # So a game with no edge would fail.
    assert (wins[0] - wins[1]) / games == pytest.approx(value, abs=4 * error)


def test_it_beats_random_from_either_seat_on_any_thread_count():
    for seat, bots in enumerate([["perfect", "random"], ["random", "perfect"]]):
        results = wb.simulate(wb.Seeds(), 3000, bots, threads=1)
        assert results.wins[seat] > 5 * results.wins[1 - seat]
        assert results == wb.simulate(wb.Seeds(), 3000, bots, threads=3)


@pytest.mark.parametrize("variant", [variant for variant in VARIANTS if variant["simultaneous"]])
def test_a_sealed_pick_changes_nothing(variant):
    compared = 0
    for seed, state in enumerate(random_states(wb.Seeds(**SMALL, **variant), 60)):
        if state.current_player() == 0:
            first, *others = [after(state, pick) for pick in state.legal_actions()]
            for other in others if first.current_player() == 1 else []:
                assert PERFECT.analyze(other) == PERFECT.analyze(first)
                assert PERFECT.step(other, seed) == PERFECT.step(first, seed)
                compared += 1
    assert compared > 50


def test_the_dice_to_come_change_nothing_and_are_not_disturbed():
    game = wb.Seeds()
    states = [game.new_initial_state(seed) for seed in range(5)]
    saved = [state.to_dict() for state in states]
    assert all(PERFECT.analyze(state) == PERFECT.analyze(start(game)) for state in states)
    assert len({PERFECT.step(state, 3) for state in states}) == 1
    assert [state.to_dict() for state in states] == saved


def test_an_open_pick_is_answered():
    game = wb.Seeds(simultaneous=False)
    rounds = (placed(game, (4, column), (4, column)) for column in range(30))
    assert any(len({PERFECT.step(after(state, pick)) for pick in range(3)}) > 1 for state in rounds)


def test_ties_are_broken_sensibly():
    # Seat 1 has landed on the only good square, and seat 0 is already past it.
    hopeless = placed(wb.Seeds(ground="gddddddddd"), (4, 1), (5, 0))
    assert [entry["value"] for entry in PERFECT.analyze(hopeless)["actions"]] == [-1, -1, -1]
    assert perfect(hopeless) == {0: 1}
    # With the other seed lost, any seedling wins. It goes for the furthest, at no risk.
    won = placed(wb.Seeds(ground="d" * 6 + "g" * 24), (4, 8), (None, None))
    assert [entry["value"] for entry in PERFECT.analyze(won)["actions"]] == [1, 1, 1]
    assert perfect(won) == {won.string_to_action("catch"): 1}


def test_sealed_seats_are_treated_alike():
    game, rng = wb.Seeds(wind_shadow=True), random.Random(2)
    for _ in range(200):
        a, b = [(rng.randrange(5), rng.randrange(30)) for _ in "ab"]
        first = PERFECT.analyze(placed(game, a, b))
        second = PERFECT.analyze(after(placed(game, b, a), 0))
        assert (first["values"], first["actions"]) == (second["values"][::-1], second["actions"])


def test_values_are_the_same_to_the_bit_everywhere():
    assert PERFECT.analyze(start(wb.Seeds(players=1)))["values"] == [0.5372978922408896]
    assert PERFECT.analyze(start(wb.Seeds(simultaneous=False)))["values"][1] == 0.01653752486164974
    opening = PERFECT.analyze(start(wb.Seeds()))
    assert str(opening["values"]) == "[0.0, 0.0]"
    assert opening["actions"][0]["value"] == -0.004295367642020766


def test_the_order_of_questions_changes_nothing():
    states = list(random_states(wb.Seeds(no_repeat=True), 10))
    forward = [PERFECT.analyze(state) for state in states]
    # An unpickled state has a game of its own, with nothing solved yet.
    with ThreadPoolExecutor(3) as pool:
        backward = list(pool.map(PERFECT.analyze, pickle.loads(pickle.dumps(states[:12]))))
    assert backward == forward[:12]
    again = list(random_states(wb.Seeds(no_repeat=True), 10))
    assert [PERFECT.analyze(state) for state in reversed(again)] == forward[::-1]


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (wb.Seeds(players=3), "one or two players, not 3; try mcts"),
        (wb.Seeds(players=4, **LARGEST), "one or two players, not 4; try mcts"),
        (wb.Ducks(), "only Seeds"),
        (wb.Flockers(), "only Seeds"),
    ],
)
def test_refusals(game, message):
    state = game.new_initial_state(0)
    for attempt in (PERFECT.step, PERFECT.analyze, lambda _: wb.simulate(game, 1, "perfect")):
        with pytest.raises(wb.OptionError, match=message):
            attempt(state)


def _answer(state, pipe):
    pipe.send(PERFECT.analyze(state))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_the_largest_board_survives_an_interrupt_and_a_fork():
    state = start(wb.Seeds(**LARGEST))
    handler = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
        with pytest.raises(KeyboardInterrupt):
            PERFECT.analyze(state)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)

    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=_answer, args=(state, theirs), daemon=True)
    with ThreadPoolExecutor(1) as pool:
        solving = pool.submit(PERFECT.analyze, state)
        child.start()
        theirs.close()
        assert ours.recv() == solving.result()
    child.join()
    assert solving.result()["values"] == [0, 0]
