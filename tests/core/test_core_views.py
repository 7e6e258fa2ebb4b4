"""Views, in both directions: nothing leaks, and nothing is missing."""

import json
import typing
from collections import Counter
from itertools import product

import pytest
from core_games import (
    GAMES,
    WILD_TERRAIN,
    Policy,
    each_kind,
    every_game,
    goose,
    land,
    over,
    some,
    viewers,
    walk,
    wild,
)
from core_tensors import (
    ACTIONS,
    ENCOUNTERS,
    KINDS,
    LANDS,
    ORIENTATIONS,
    PHASES,
    decode,
    essence,
    split,
)
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import wingbeat as wb
from wingbeat import views

quick = settings(
    max_examples=60,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)


def maybe(values):
    return st.sampled_from([*values, None])


bonuses = st.one_of(
    st.lists(st.sampled_from(ACTIONS), min_size=1, max_size=2, unique=True).map("/".join),
    st.lists(st.sampled_from(LANDS), min_size=1, max_size=3).map("+".join),
)
goose_rows = st.builds(
    lambda kind, action, icon, bonus: goose(kind, action, icon, *bonus, copies=5),
    st.sampled_from(KINDS),
    maybe(ACTIONS),
    maybe(LANDS),
    st.tuples(st.integers(1, 7), bonuses) | st.just((None, None)),
)
terrain_rows = st.builds(land, st.sampled_from(ENCOUNTERS), *[maybe(["x", *ENCOUNTERS])] * 3)
flockers = st.sampled_from([g for g in GAMES.values() if g.name == "flockers"]) | st.builds(
    wb.Flockers,
    players=st.integers(2, 3),
    geese=st.lists(goose_rows, min_size=9, max_size=10),
    terrain=st.lists(terrain_rows, max_size=3).map(lambda rows: rows + WILD_TERRAIN[:2]),
    track=st.integers(1, 4),
    display=st.integers(1, 5),
    blind_draw=st.booleans(),
    max_turns=st.integers(1, 30),
)
seeds = st.builds(
    wb.Seeds,
    players=st.integers(2, 4),
    ground=st.text("drag", min_size=1, max_size=63).map(lambda ground: ground + "g"),
    height=st.integers(2, 16),
    wind_shadow=st.booleans(),
    no_repeat=st.booleans(),
    double_catch=st.booleans(),
)
ducks = st.sampled_from([game for game in GAMES.values() if game.name == "ducks"])


@st.composite
def moments(draw, games):
    """A match with explicit chance at some step, and the states that led there."""
    game, policy = draw(games), Policy(draw(st.integers(0, 1000)))
    match = wb.Match(game, explicit_chance=True)
    states = [match.state]
    while not states[-1].is_terminal():
        match.play(policy(states[-1]))
        states.append(match.state)
    for _ in range(policy.below(len(states))):
        match.undo()
        states.pop()
    return match, states


def geese_in(view):
    cards = view["display"] + view["discard"] + view["unplaced"]
    for flock in view["flocks"]:
        cards += [flock["lead"], *flock["left"], *flock["right"], *flock["hand"]]
    return [card for card in cards if card is not None]


def goose_count(game):
    return sum(row["copies"] for row in game.options["geese"])


def unseen(position, game, viewer):
    """The geese that the rules hide from the viewer: those in the deck, and in others' hands."""
    hidden = set(range(1, goose_count(game) + 1)) - set(geese_in(position))
    for seat, flock in enumerate(position["flocks"]):
        if seat != viewer:
            hidden |= set(flock["hand"]) - set(flock["public"])
    return hidden


def shuffled(cards, random):
    return dict(zip(sorted(cards), random.sample(sorted(cards), len(cards)), strict=True))


def other_pick(game, seed, random):
    barred = seed["orientation"] if game.options["no_repeat"] else None
    return random.choice([pick for pick in ORIENTATIONS if pick not in (barred, seed["pick"])])


def twin_state(state, viewer, random):
    """The state with other secrets, made by editing its save."""
    saved = state.to_dict()
    if state.game.name == "flockers":
        swap = shuffled(unseen(saved["position"], state.game, viewer), random)
        for flock in saved["position"]["flocks"]:
            flock["hand"] = [swap.get(card, card) for card in flock["hand"]]
    for seat, seed in enumerate(saved["position"].get("seeds", [])):
        if seat != viewer and seed["pick"]:
            seed["pick"] = other_pick(state.game, seed, random)
    return wb.State.from_dict(saved)


def twin_match(match, states, viewer, random):
    """The match with other secrets throughout, made by editing its steps."""
    saved, game = match.to_dict(), match.game
    steps = saved["steps"]
    if game.name == "flockers":
        # A card is out once it is played, turned up, or dealt to the viewer.
        never_seen = set(range(1, goose_count(game) + 1))
        for before, text in zip(states, steps, strict=False):
            verb, *rest = text.split()
            if verb in ("play", "draw"):
                view = before.view()
                short = [flock["hand_size"] < game.options["hand"] for flock in view["flocks"]]
                owner = view["active"] if view["active"] is not None else [*short, True].index(True)
                if view["phase"] != "deal" or owner == viewer:
                    never_seen.discard(int(rest[0]))
        swap = {f"draw {a}": f"draw {b}" for a, b in shuffled(never_seen, random).items()}
        saved["steps"] = [swap.get(text, text) for text in steps]
    else:
        position = match.state.to_dict()["position"]
        picked = [(seat, seed) for seat, seed in enumerate(position["seeds"]) if seed["pick"]]
        for index, (seat, seed) in enumerate(picked, len(steps) - len(picked)):
            if seat != viewer:
                steps[index] = other_pick(game, seed, random)
    return wb.Match.from_dict(saved)


def shown(state, viewer):
    output = [state.view(viewer), state.render(viewer, color=True), state.to_svg(viewer)]
    if viewer is None:
        return [*output, str(state), repr(state)]
    drawn = [state.determinize(viewer, 5, explicit_chance=e).to_dict() for e in (False, True)]
    return [*output, state.observation_tensor(viewer).tobytes(), drawn]


@pytest.mark.parametrize("games", [seeds, flockers], ids=["seeds", "flockers"])
@quick
@given(data=st.data(), random=st.randoms(use_true_random=True))
def test_a_state_shows_no_secret(games, data, random):
    state = data.draw(moments(games))[0].state
    viewer = random.choice(viewers(state.game))
    twin = twin_state(state, viewer, random)
    assert shown(twin, viewer) == shown(state, viewer)
    if twin != state:
        others = range(state.game.num_players())
        assert any(twin.view(seat) != state.view(seat) for seat in others)


def answer(match, action, seat):
    try:
        match.play(action, seat)
    except wb.IllegalActionError as error:
        return str(error)
    match.undo()
    return "played"


@pytest.mark.parametrize("games", [seeds, flockers], ids=["seeds", "flockers"])
@quick
@given(data=st.data(), random=st.randoms(use_true_random=True))
def test_a_match_shows_no_secret(games, data, random):
    match, states = data.draw(moments(games))
    viewer = random.choice(viewers(match.game))
    twin = twin_match(match, states, viewer, random)
    assert twin.events(viewer) == match.events(viewer)
    assert (twin.view(viewer), twin.waiting()) == (match.view(viewer), match.waiting())
    assert repr(twin) == repr(match)
    if viewer is not None:
        forms = ["play {} left", "play {} lead", "take {}", "draw {}", "main graze {}", "fox {}"]
        tries = [*range(179), *(form.format(n) for form in forms for n in range(1, 41))]
        for action in [*tries, *ORIENTATIONS, "roll 1"]:
            assert answer(twin, action, viewer) == answer(match, action, viewer)


@pytest.mark.parametrize("games", [ducks, seeds, flockers], ids=["ducks", "seeds", "flockers"])
@quick
@given(data=st.data())
def test_a_tensor_reads_back_as_the_view(games, data):
    match, states = data.draw(moments(games))
    game, options = match.game, match.game.options
    for state in states[-3:]:
        seat = data.draw(st.integers(0, game.num_players() - 1))
        tensor = state.observation_tensor(seat)
        assert decode(game, options, tensor) == essence(options, state.view(seat))


@every_game
def test_tensors_read_back_through_a_whole_game(game):
    options = game.options
    for index, state in enumerate(some(walk(game, 4, explicit=True), 40)):
        seat = index % game.num_players()
        tensor = state.observation_tensor(seat)
        assert decode(game, options, tensor) == essence(options, state.view(seat))


def test_tensors_read_back_in_every_phase_of_flockers():
    game, seen = wild(blind_draw=True, display=2, track=6, eagle="optional"), Counter()
    options = game.options
    for state in (state for seed in range(25) for state in walk(game, seed, explicit=True)):
        view = state.view(1)
        kind = view["phase"], len(view["activations"]), view["triggered_by"] is not None
        seen[kind] += 1
        if seen[kind] <= 8:
            assert decode(game, options, state.observation_tensor(1)) == essence(options, view)
    assert {phase for phase, _, _ in seen} == set(PHASES)
    assert ("activate", 2, True) in seen


@over(named=["ducks-joined", "ducks-short", "seeds-narrow", "seeds-no-repeat", "seeds-open"])
def test_distinct_views_give_distinct_tensors(game):
    game = wb.load_game(
        game.name, **game.options | ({"max_turns": 6} if game.name == "ducks" else {})
    )
    by_tensor = {}
    for state in (state for seed in range(40) for state in walk(game, seed, explicit=True)):
        for seat in range(game.num_players()):
            view = state.view(seat)
            # Once a winner is picked, the tensor keeps only that finisher.
            view.pop("finishers" if view["winners"] else None, None)
            assert by_tensor.setdefault(state.observation_tensor(seat).tobytes(), view) == view
    assert len(by_tensor) > 200


def test_cards_appear_by_features_and_not_by_number():
    game = wb.Flockers(geese=[goose("blue", "fly", copies=40)], terrain=[land("x", "x", copies=12)])
    states = [game.new_initial_state(seed) for seed in range(5)]
    assert len({state.key() for state in states}) == 5
    assert len({state.observation_tensor().tobytes() for state in states}) == 1


@pytest.mark.parametrize("size", [31, 32, 33, 64, 65, 97, 128])
def test_discards_are_counted_in_the_order_of_a_deck_with_no_two_alike(size):
    kinds, lands = ("yellow", "grey", "blue", "white"), ("field", "lake", "forest", "mountain")
    faces = [
        {"goose": kind, "action": "graze", "terrain": terrain, "spot": spot, "bonus": bonus}
        for spot, bonus in product((2, 3), ("fly", "swap", "lead", "navigate"))
        for kind, terrain in product(kinds, lands)
    ]
    game, seen = wb.Flockers(geese=faces[:size], max_turns=100), set()
    for seed in range(100):
        state, policy = game.new_initial_state(seed), wb.Bot("random", seed=seed)
        while not state.is_terminal():
            state.apply_action(policy.step(state))
        discard = state.view()["discard"]
        counts = [int(number in discard) for number in range(1, size + 1)]
        assert split(game, state.observation_tensor(0))["discard"] == counts
        seen.update(discard)
    assert len(seen) == size


@pytest.mark.parametrize(("max_turns", "left"), [(254, 254), (255, 255), (256, 255), (2**31, 255)])
@pytest.mark.parametrize("name", ["ducks", "flockers"])
def test_counts_saturate(name, max_turns, left):
    game = wb.load_game(name, max_turns=max_turns)
    assert split(game, game.new_initial_state(0).observation_tensor())["turns_left"] == [left]


@each_kind
def test_the_default_observer_is_the_mover(game):
    for state in walk(game, explicit=True):
        if (mover := state.current_player()) >= 0:
            assert state.observation_tensor().tobytes() == state.observation_tensor(mover).tobytes()
        else:
            with pytest.raises(wb.OptionError, match="no seat is to move"):
                state.observation_tensor()


def fits(value, hint):
    """Whether a value has the type that `wingbeat.views` declares."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if typing.is_typeddict(hint):
        hints = hint.__annotations__
        return value.keys() == hints.keys() and all(fits(value[k], hints[k]) for k in hints)
    if origin is typing.Literal:
        return value in arguments
    if origin is list:
        return type(value) is list and all(fits(item, *arguments) for item in value)
    return any(fits(value, option) for option in arguments) if origin else type(value) is hint


@every_game
def test_views_are_as_declared_and_agree_with_the_state(game):
    shape = getattr(views, f"{type(game).__name__}View")
    for state, seat in product(some(walk(game, 3, explicit=True), 12), viewers(game)):
        view, mover = state.view(seat), state.current_player()
        assert json.loads(json.dumps(view)) == view
        assert fits(view, shape)
        legal = [state.action_to_string(a) for a in state.legal_actions() if seat == mover]
        assert [view[key] for key in ("game", "seat", "player", "legal")] == [
            game.name,
            seat,
            mover,
            legal,
        ]
        assert (view["scores"], view["winners"]) == (state.scores(), state.winners())
        assert view["truncated"] == state.is_truncated()


@quick
@given(moment=moments(flockers), seed=st.integers(0, 2**64 - 1), data=st.data())
def test_a_seat_sees_and_determinize_keeps_all_that_is_not_hidden(moment, seed, data):
    state = moment[0].state
    game, seat = state.game, data.draw(st.integers(0, state.game.num_players() - 1))
    drawn = state.determinize(seat, seed, explicit_chance=True)
    real, dealt = state.to_dict()["position"], drawn.to_dict()["position"]
    hidden, deck = unseen(real, game, seat), set(range(1, goose_count(game) + 1))
    assert sorted(geese_in(state.view(seat))) == sorted(deck - hidden)
    assert drawn.view(seat) == state.view(seat)
    assert unseen(dealt, game, seat) == hidden
    assert len(set(geese_in(dealt))) == len(deck) - state.view()["deck"] == len(geese_in(dealt))
    assert [flock["public"] for flock in dealt["flocks"]] == [f["public"] for f in real["flocks"]]
    assert wb.State.from_dict(drawn.to_dict()) == drawn


@every_game
def test_determinize_keeps_the_view_and_brings_new_dice(game):
    for index, state in enumerate(some(walk(game), 6)):
        seat, before = index % game.num_players(), state.to_dict()
        drawn = state.determinize(seat, 1)
        assert drawn.view(seat) == state.view(seat)
        explicit = state.clone(explicit_chance=True)
        assert explicit.determinize(seat, 1).to_dict() == drawn.to_dict()
        dice = [state.determinize(seat, s).to_dict()["generator"] for s in (1, 2, None, None)]
        assert len({words[0] for words in [*dice, before["generator"]]}) == 5
        assert state.determinize(seat, 1, explicit_chance=True).to_dict()["generator"] is None
        assert state.to_dict() == before
        if game.name == "ducks" or game.options.get("simultaneous") is False:
            assert drawn == state


def assert_even(counts, kinds):
    assert len(counts) == kinds
    mean = counts.total() / kinds
    assert sum((n - mean) ** 2 / mean for n in counts.values()) < kinds + 5 * (2 * kinds) ** 0.5


@pytest.mark.parametrize(("no_repeat", "choices"), [(False, 3), (True, 2)])
def test_determinize_draws_sealed_picks_evenly(no_repeat, choices):
    state = wb.Seeds(players=4, no_repeat=no_repeat).new_initial_state(0)
    for text in ["normal"] * 4 + ["catch"] * 3:
        state.apply_action(text)
    assert_even(Counter(state.determinize(3, seed).key() for seed in range(4000)), choices**3)


def test_determinize_deals_hands_evenly():
    game = GAMES["flockers-wild-3"]
    state = next(state for state in walk(game) if state.view()["turns"] == 9)
    hidden = unseen(state.to_dict()["position"], game, 0)
    public = [set(flock["public"]) for flock in state.view()["flocks"]]
    assert 0 < len(public[1]) < 5 > len(public[2]) > 0
    first, second, pairs = Counter(), Counter(), Counter()
    for seed in range(2500):
        drawn = state.determinize(0, seed)
        one, two = (set(drawn.view(s)["flocks"][s]["hand"]) - public[s] for s in (1, 2))
        first.update(one)
        second.update(two)
        pairs.update(product(one, two))
    assert_even(first, len(hidden))
    assert_even(second, len(hidden))
    assert_even(pairs, len(hidden) * (len(hidden) - 1))
