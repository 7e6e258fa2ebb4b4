"""What every state promises, in every game, player count and variant."""

import copy
import pickle
import sys
from collections import Counter, defaultdict

import numpy as np
import pytest
from core_games import Policy, each_kind, every_game, over, run_python, some, walk

import wingbeat as wb


def both_walks(game):
    return walk(game, 1) + walk(game, 2, explicit=True)


def play_on(state, seed=0):
    """The keys of the rest of the game, dice included."""
    policy, keys = Policy(seed), []
    while not state.is_terminal():
        state.apply_action(policy(state))
        keys.append(state.key())
    return keys


@every_game
def test_a_state_waits_for_exactly_one_thing(game):
    assert (wb.CHANCE, wb.TERMINAL) == (-1, -4)
    for state in both_walks(game):
        player, legal = state.current_player(), state.legal_actions()
        mask, outcomes = state.legal_actions_mask(), state.chance_outcomes()
        assert legal == sorted(set(legal))
        assert {type(action) for action in legal} <= {int}
        assert (mask.dtype, mask.shape) == (np.bool_, (game.num_distinct_actions(),))
        assert state.is_terminal() == (player == wb.TERMINAL) == (legal == [])
        assert state.is_chance_node() == (player == wb.CHANCE) == (outcomes != [])
        assert np.flatnonzero(mask).tolist() == (legal if player >= 0 else [])
        assert player < game.num_players()
        if outcomes:
            assert [outcome for outcome, _ in outcomes] == legal
            assert legal[-1] < game.max_chance_outcomes()
            assert min(share for _, share in outcomes) > 0
            assert abs(sum(share for _, share in outcomes) - 1) < 1e-12


@every_game
def test_chance_resolves_by_itself_unless_it_is_explicit(game):
    assert not any(state.is_chance_node() for state in walk(game))
    stops = any(state.is_chance_node() for state in walk(game, explicit=True))
    assert stops == (game.max_chance_outcomes() > 0)


@every_game
def test_texts_and_ids_name_the_same_steps(game):
    for state in some(both_walks(game), 30):
        texts = [state.action_to_string(action) for action in state.legal_actions()]
        assert len(set(texts)) == len(texts)
        for action, text in some([*zip(state.legal_actions(), texts, strict=True)], 6):
            assert text == " ".join(text.lower().split())
            untidy = f" {text.upper().replace(' ', '   ')}\t\n"
            assert state.string_to_action(text) == state.string_to_action(untidy) == action
            by_id, by_text = state.clone(), state.clone()
            assert by_id.apply_action(action) is by_text.apply_action(untidy) is None
            assert by_id == by_text != state


@every_game
def test_returns_follow_the_winners(game):
    n = game.num_players()
    for seed in range(5):
        *playing, end = walk(game, seed)
        for state in playing:
            assert (state.winners(), state.returns()) == ([], [0.0] * n)
            assert not state.is_truncated()
            assert [type(score) for score in state.scores()] == [int] * n
        winners, k = end.winners(), len(end.winners())
        assert winners == sorted(set(winners) & set(range(n)))
        assert not (winners and end.is_truncated())
        if n == 1:
            expected = [end.scores()[0] / game.options["ground"].count("g")]
        elif winners:
            expected = [(n / k - 1 if seat in winners else -1) / (n - 1) for seat in range(n)]
        else:
            expected = [0] * n
        assert end.returns() == pytest.approx(expected)


@over(named=["ducks-short", "flockers-short"])
def test_a_truncated_game_is_terminal(game):
    end = walk(game)[-1]
    assert (end.is_terminal(), end.is_truncated(), end.view()["turns"]) == (True, True, 3)


@every_game
def test_illegal_ids_say_why_and_change_nothing(game):
    ids = range(-1, max(game.num_distinct_actions(), game.max_chance_outcomes()) + 2)
    for state in some(both_walks(game), 10):
        before, legal = state.clone(), state.legal_actions()
        hint = state.action_to_string(legal[0]) if legal else "the game is over"
        for action in [*(a for a in ids if a not in legal), 256, 2**16, 2**32, 2**64, -(2**64)]:
            with pytest.raises(wb.IllegalActionError) as caught:
                state.apply_action(action)
            assert str(caught.value).startswith(f"action {action} ")
            assert hint in str(caught.value)
        with pytest.raises(wb.IllegalActionError):
            state.action_to_string(next(a for a in ids[1:] if a not in legal))
        assert state.to_dict() == before.to_dict()


@every_game
def test_illegal_texts_say_why_and_change_nothing(game):
    states = both_walks(game)
    texts = {s.action_to_string(a) for s in states for a in s.legal_actions()[-1:]}
    texts = [*some(sorted(texts), 20), "", " ", "nonsense", "\0", "é" * 500, "\ud800", "0"]
    for state in some(states, 10):
        before = state.to_dict()
        legal = {state.action_to_string(action) for action in state.legal_actions()}
        for text in set(texts) - legal:
            for call in (state.apply_action, state.string_to_action):
                with pytest.raises(
                    wb.IllegalActionError, match=r"^'.*' .*is illegal: \w"
                ) as caught:
                    call(text)
                assert len(str(caught.value)) < 600
        assert state.to_dict() == before


def test_the_reason_names_the_rule():
    state = wb.Ducks(setup="01" * 12).new_initial_state()
    state.apply_action("e5")
    with pytest.raises(wb.IllegalActionError, match="c3 is on a line from the last breadcrumb at"):
        state.apply_action("c3")


@every_game
def test_copies_continue_identically_and_independently(game):
    copiers = [wb.State.clone, copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
    for state in some(both_walks(game), 3):
        before = state.to_dict()
        copies = [copier(state) for copier in copiers]
        assert all(other == state and other.to_dict() == before for other in copies)
        futures = [play_on(other) for other in copies]
        assert state.to_dict() == before
        assert futures == [play_on(state)] * len(copies)


@each_kind
def test_a_clone_can_drop_the_dice(game):
    state = game.new_initial_state(seed=3)
    explicit = state.clone(explicit_chance=True)
    assert (explicit, explicit.key()) == (state, state.key())
    assert explicit.to_dict()["generator"] is None
    assert explicit.clone().to_dict()["generator"] is None
    assert state.to_dict()["generator"] is not None


@each_kind
def test_a_seed_repeats_a_game_and_none_does_not(game):
    assert play_on(game.new_initial_state(seed=7)) == play_on(game.new_initial_state(7))
    assert len({tuple(play_on(game.new_initial_state(seed))) for seed in range(8)}) > 4
    assert len({game.new_initial_state().to_dict()["generator"][0] for _ in range(8)}) == 8


def test_a_seed_with_explicit_chance_is_refused():
    for start in (wb.Seeds().new_initial_state, lambda **how: wb.Match(wb.Seeds(), **how)):
        with pytest.raises(wb.OptionError, match="not both"):
            start(seed=1, explicit_chance=True)


@every_game
def test_keys_and_equality_follow_the_position(game):
    by_key = defaultdict(list)
    for state in both_walks(game) + walk(game, 1):
        assert 0 <= state.key() < 2**64
        by_key[state.key()].append(state)
    assert all(state == same[0] for same in by_key.values() for state in same)
    distinct = [same[0] for same in by_key.values()]
    assert all(distinct.count(state) == 1 for state in distinct)


def test_equality_counts_game_secrets_and_turns_but_not_dice():
    game = wb.Seeds()
    catch, avoid = game.new_initial_state(1), game.new_initial_state(2)
    assert catch == avoid
    assert catch != wb.Seeds(double_catch=True).new_initial_state(1)
    assert catch != "a state"
    catch.apply_action("catch")
    avoid.apply_action("avoid")
    assert catch.view(1) == avoid.view(1)
    assert catch != avoid
    assert catch.key() != avoid.key()

    state = walk(wb.Ducks(setup="01" * 12))[3]
    saved = state.to_dict()
    saved["position"]["turns"] += 2
    assert wb.State.from_dict(saved) != state


def test_keys_are_the_same_in_every_process():
    code = "from core_games import *; print([walk(g)[-1].key() for g in GAMES.values()])"
    assert run_python(code, PYTHONHASHSEED="1") == run_python(code, WINGBEAT_PORTABLE="1")


def test_states_are_unhashable():
    with pytest.raises(TypeError, match="unhashable"):
        hash(wb.Seeds().new_initial_state())


@every_game
def test_perft_counts_chance_steps_even_with_dice(game):
    for state in some(walk(game), 4):
        before, count = state.to_dict(), 0
        for action in state.legal_actions():
            child = state.clone(explicit_chance=True)
            child.apply_action(action)
            count += len(child.legal_actions())
        assert [state.perft(depth) for depth in range(3)] == [1, len(state.legal_actions()), count]
        assert state.to_dict() == before


@each_kind
def test_str_repr_and_notebooks_show_the_spectators_view(game):
    for state in some(walk(game), 3):
        assert str(state) == repr(state) == state.render(color=False)
        assert state._repr_svg_() == state.to_svg()


@each_kind
def test_what_a_call_returns_is_the_callers_own(game):
    state = game.new_initial_state(0)
    for call in (state.legal_actions_mask, state.observation_tensor):
        first = call()
        first[:] = 0
        assert call().any()
    state.legal_actions().clear()
    state.view(0).clear()
    assert state.view(0)["legal"] == [state.action_to_string(a) for a in state.legal_actions()]


def assert_drawn_as_stated(game, histories):
    """Whatever went before, each outcome comes as often as `chance_outcomes` said it would."""
    excess, variance = Counter(), Counter()
    for steps in histories:
        state, last = game.new_initial_state(explicit_chance=True), ()
        for index, text in enumerate(steps):
            action = state.string_to_action(text)
            for outcome, p in state.chance_outcomes():
                # For rings: by place and the two ducks before. Otherwise by the kind of step.
                cell = (index, last[-2:]) if game.name == "ducks" else text.split()[0]
                excess[cell, outcome] += (outcome == action) - p
                variance[cell, outcome] += p * (1 - p)
            state.apply_action(action)
            last += (action,)
    squares = [excess[cell] ** 2 / spread for cell, spread in variance.items() if spread > 8]
    assert len(squares) >= 6
    assert max(squares) < 4.6**2
    assert np.mean(squares) < 1 + 6 / len(squares) ** 0.5


def steps_of(match):
    return [event["text"] for event in match.events()]


@over(named=["ducks-random", "ducks-3-random", "ducks-4-random"])
def test_rings_are_drawn_as_stated(game):
    assert_drawn_as_stated(game, [steps_of(wb.Match(game, seed)) for seed in range(2500)])


@over(named=["seeds-3", "flockers-wild-blind"])
def test_dice_and_cards_are_drawn_as_stated(game):
    results = wb.simulate(game, 250)
    assert_drawn_as_stated(game, [results.match(k).to_dict()["steps"] for k in range(250)])


@over(named=["ducks-random", "ducks-3-random", "ducks-4-random"])
def test_every_ring_is_stated_to_be_equally_likely(game):
    chances = []
    for seed in range(30):
        state, policy, chance = game.new_initial_state(explicit_chance=True), Policy(seed), 1.0
        while state.is_chance_node():
            outcome = policy(state)
            chance *= dict(state.chance_outcomes())[outcome]
            state.apply_action(outcome)
        chances.append(chance)
    assert chances == pytest.approx([chances[0]] * 30, rel=1e-9, abs=0)


@over(named=["ducks-random", "ducks-3-random", "ducks-4-random"])
@pytest.mark.parametrize("placed", [1, 11, 17])
def test_dice_finish_a_half_dealt_ring_as_stated(game, placed):
    state = walk(game, 5, explicit=True)[placed]
    start = state.view()["ducks"]
    cell = state.action_to_string(state.legal_actions()[0]).split()[1]
    seen = Counter()
    for seed in range(600):
        ducks = state.determinize(0, seed).view()["ducks"]
        assert all(set(old) <= set(new) for old, new in zip(start, ducks, strict=True))
        seen[next(colour for colour, cells in enumerate(ducks) if cell in cells)] += 1
    assert sorted(seen) == state.legal_actions()
    for colour, p in state.chance_outcomes():
        assert abs(seen[colour] - 600 * p) <= 4.5 * (600 * p * (1 - p)) ** 0.5


def test_lists_of_actions_own_their_numbers():
    state, action = wb.Ducks().new_initial_state(0), 107
    before = sys.getrefcount(action)
    lists = [state.legal_actions() for _ in range(1000)]
    assert action in lists[0]
    # From Python 3.12, small numbers are immortal, and their counts stand still.
    assert sys.getrefcount(action) - before == (1000 if sys.version_info < (3, 12) else 0)
    del lists
    assert sys.getrefcount(action) == before
