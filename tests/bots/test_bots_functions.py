"""A Python function is a bot too."""

import threading

import pytest
from bot_games import DUCKS, after, transcript

import wingbeat as wb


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
