import gc
import json
import random
from collections import Counter
from functools import cache

import numpy as np
import pyspiel
import pytest
from adapter_games import COPIERS, DEFAULTS, GAMES, GRAZING, RING
from open_spiel.python import observation, rl_environment
from open_spiel.python.algorithms import generate_playthrough, ismcts, mcts

import wingbeat as wb
from wingbeat.adapters.openspiel import load_game

Type = pyspiel.GameType


def advance(state, rng):
    """One step at random."""
    if state.is_chance_node():
        actions, weights = zip(*state.chance_outcomes(), strict=True)
        state.apply_action(rng.choices(actions, weights)[0])
    else:
        state.apply_action(rng.choice(state.legal_actions()))


def walk(game, seed):
    """Every state of a random game."""
    state, rng = load_game(game).new_initial_state(), random.Random(seed)
    yield state.clone()
    while not state.is_terminal():
        advance(state, rng)
        yield state.clone()


def after(game, *texts):
    state = load_game(game).new_initial_state()
    for text in texts:
        state.apply_action(state.string_to_action(text))
    return state


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_random_sim_test_passes_with_serialisation(game):
    spiel = pyspiel.load_game(str(load_game(game)))
    assert spiel.game == game
    pyspiel.random_sim_test(spiel, num_sims=2, serialize=True, verbose=False)


def test_options_are_parameters():
    for game in DEFAULTS:
        spiel = pyspiel.load_game(f"wingbeat_{game.name}")
        assert spiel.game == game
        assert spiel.get_parameters().keys() == game.options.keys()
    spiel = pyspiel.load_game("wingbeat_seeds(players=3,ground=ddgg,no_repeat=True)")
    assert spiel.game == wb.Seeds(players=3, ground="ddgg", no_repeat=True)
    spiel = pyspiel.load_game("wingbeat_ducks", {"setup": RING})
    assert f"setup=ring:{RING}" in str(spiel)
    deck = "white:fly:lake:::20;grey:lead::2:fly-swap:8"
    assert pyspiel.load_game(f"wingbeat_flockers(geese={deck})").game == wb.Flockers(
        geese=[
            {"goose": "white", "action": "fly", "terrain": "lake", "copies": 20},
            {"goose": "grey", "action": "lead", "spot": 2, "bonus": "fly/swap", "copies": 8},
        ]
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("wingbeat_ducks(players=7)", "players"),
        ("wingbeat_flockers(geese=geese.csv)", "goose:action:terrain:spot:bonus:copies"),
        ("wingbeat_flockers(geese=pink:::::40)", "pink"),
        ("wingbeat_flockers(max_turns=2000000000)", "at most"),
    ],
)
def test_bad_parameters_are_named(text, message):
    with pytest.raises(wb.OptionError, match=message):
        pyspiel.load_game(text)


@pytest.mark.parametrize(
    ("game", "chance", "secrets", "lowest"),
    [
        (wb.Ducks(), False, False, -1),
        (wb.Ducks(players=4, setup="random"), True, False, -1 / 3),
        (wb.Seeds(), True, True, -1),
        (wb.Seeds(players=3, simultaneous=False), True, False, -1 / 2),
        (wb.Seeds(players=1), True, False, 0),
        (wb.Flockers(players=5), True, True, -1 / 4),
    ],
    ids=repr,
)
def test_the_type_follows_the_options(game, chance, secrets, lowest):
    spiel = load_game(game)
    kind = spiel.get_type()
    assert (kind.chance_mode == Type.ChanceMode.EXPLICIT_STOCHASTIC) == chance
    assert (kind.information == Type.Information.IMPERFECT_INFORMATION) == secrets
    assert (spiel.min_utility(), spiel.max_utility()) == (lowest, 1)
    sums = (Type.Utility.ZERO_SUM, 0) if lowest else (Type.Utility.GENERAL_SUM, None)
    assert (kind.utility, spiel.utility_sum()) == sums
    for players in kind.min_num_players, kind.max_num_players:
        assert load_game(game.name, players=players).num_players() == players
    for players in kind.min_num_players - 1, kind.max_num_players + 1:
        with pytest.raises(wb.OptionError):
            load_game(game.name, players=players)


@pytest.mark.parametrize("variants", [False, True])
def test_no_game_of_seeds_outlasts_the_bound(variants):
    game = wb.Seeds(ground="dddgggg", height=3, wind_shadow=variants, double_catch=variants)
    states = {}

    @cache
    def longest(key):
        state, lengths = states[key], [0]
        for action in state.legal_actions():
            child = state.clone()
            child.apply_action(action)
            states[child.key()] = child
            lengths.append(longest(child.key()) + (not state.is_chance_node()))
        return max(lengths)

    start = game.new_initial_state(explicit_chance=True)
    states[start.key()] = start
    assert 6 <= longest(start.key()) <= load_game(game).max_game_length()


@pytest.mark.parametrize("name", ["ducks", "flockers"])
def test_short_games_keep_within_the_bounds(name):
    spiel = load_game(name, max_turns=1, **({"setup": "random"} if name == "ducks" else {}))
    for seed in range(5):
        *_, end = walk(spiel.game, seed)
        chance = sum(step.player < 0 for step in end.full_history())
        assert chance <= spiel.max_chance_nodes_in_history()
        assert len(end.history()) - chance <= spiel.max_game_length()


@pytest.mark.parametrize("game", DEFAULTS, ids=repr)
def test_observations_are_the_native_ones(game):
    spiel = load_game(game)
    observer = observation.make_observation(spiel)
    shapes = {name: shape for name, (_, shape, _) in game.observation_layout().items()}
    assert {name: part.shape for name, part in observer.dict.items()} == shapes
    native = game.new_initial_state(explicit_chance=True)
    for state in walk(game, 0):
        if state.history():
            native.apply_action(state.history()[-1])
        assert state.legal_actions() == native.legal_actions()
        for seat in range(2):
            assert state.observation_tensor(seat) == native.observation_tensor(seat).tolist()
    assert state.returns() == native.returns()


def test_a_sealed_pick_is_hidden_until_the_roll_and_then_remembered():
    one, other = (after(wb.Seeds(), pick) for pick in ("catch", "avoid"))
    assert one.information_state_string(1) == other.information_state_string(1)
    assert one.observation_string(1) == other.observation_string(1)
    assert one.information_state_string(0) != other.information_state_string(0)
    assert str(one) != str(other)
    # The same square by two ways.
    tail = ["normal", "normal", "roll 3"]
    one = after(wb.Seeds(), "catch", "normal", "roll 3", "avoid", "normal", "roll 3", *tail)
    other = after(wb.Seeds(), "avoid", "normal", "roll 3", "catch", "normal", "roll 3", *tail)
    assert one.observation_string(1) == other.observation_string(1)
    assert one.information_state_string(1) != other.information_state_string(1)


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_an_information_state_only_ever_grows(game):
    for seat in range(game.num_players()):
        texts = [state.information_state_string(seat) for state in walk(game, 0)]
        assert len(set(texts)) == len(texts)
        assert all(map(str.startswith, texts[1:], texts))


def test_public_and_private_information_can_be_observed_apart():
    spiel = load_game("flockers")
    public = pyspiel.IIGObservationType(
        perfect_recall=True, private_info=pyspiel.PrivateInfoType.NONE
    )
    state = next(state for state in walk(spiel.game, 0) if not state.is_chance_node())
    assert observation.make_observation(spiel, public).string_from(state, 0).count("draw ?") == 10
    assert state.information_state_string(0).count("draw ?") == 5
    private = pyspiel.IIGObservationType(perfect_recall=False, public_info=False)
    own = json.loads(observation.make_observation(spiel, private).string_from(state, 1))
    assert own == {"seat": 1, "flocks": [{"hand": state.game_state.view(1)["flocks"][1]["hand"]}]}
    private = pyspiel.IIGObservationType(perfect_recall=True, public_info=False)
    lines = observation.make_observation(spiel, private).string_from(state, 1).splitlines()
    assert lines == ["seat 1", *(f"chance: draw {card + 1}" for card in state.history()[9:14])]
    assert spiel.make_observer({}) is not None


def check_resampling(state, seat):
    """Gives a resampled state, having checked that the seat cannot tell it from the real one."""
    other = state.resample_from_infostate(seat, random.Random(0).random)
    assert other.information_state_string(seat) == state.information_state_string(seat)
    assert other.observation_string(seat) == state.observation_string(seat)
    # The result owes nothing to the secrets of the state that it was drawn from.
    again = [s.resample_from_infostate(seat, random.Random(1).random) for s in (state, other)]
    assert again[0].history() == again[1].history()
    return other


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_a_resampled_state_has_the_same_information_state(game):
    changed = False
    for state in list(walk(game, 1))[1::3]:
        for seat in range(game.num_players()):
            changed |= check_resampling(state, seat).history() != state.history()
    secrets = load_game(game).get_type().information == Type.Information.IMPERFECT_INFORMATION
    assert changed == secrets


def test_resampling_follows_cards_through_reshuffles():
    state, rng, reshuffles = load_game(GRAZING).new_initial_state(), random.Random(0), 0
    while not state.is_terminal():
        discards = state.game_state.view()["discard"]
        texts = {state.action_to_string(action): action for action in state.legal_actions()}
        grazes = [action for text, action in texts.items() if "graze" in text or "shed" in text]
        state.apply_action(rng.choice(grazes or state.legal_actions()))
        reshuffles += len(state.game_state.view()["discard"]) < len(discards)
        if rng.random() < 0.1:
            check_resampling(state, rng.randrange(2))
    assert reshuffles >= 2


def test_resampling_is_even():
    state = next(s for s in walk(GRAZING, 0) if s.game_state.view()["turns"] == 1)
    played = next(step for step in state.full_history() if step.player == 0).action // 3
    card = sorted(state.history()[4:9])[played]
    rng, places, others = random.Random(0), Counter(), Counter()
    for _ in range(1500):
        deal = state.resample_from_infostate(1, rng.random).history()[4:9]
        places[deal.index(card)] += 1
        others.update(set(deal) - {card})
    assert list(places.values()) == pytest.approx([300] * 5, rel=0.2)
    view = state.game_state.view(1)
    unseen = view["deck"] + 5 - len(view["flocks"][0]["hand"])
    assert list(others.values()) == pytest.approx([6000 / unseen] * unseen, rel=0.2)
    sealed = after(wb.Seeds(), "catch")
    picks = Counter(sealed.resample_from_infostate(1, rng.random).history()[0] for _ in range(900))
    assert list(picks.values()) == pytest.approx([300] * 3, rel=0.2)


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("game", [*DEFAULTS, GRAZING], ids=repr)
def test_games_and_states_survive_copying(game, copier):
    assert COPIERS[copier](load_game(game)).new_initial_state().game_state.game == game
    states = list(walk(game, 0))
    middle, history = len(states) // 2, states[-1].history()
    end = str(states[-1]), states[-1].information_state_string(1)
    twin = COPIERS[copier](states[middle])
    del states
    gc.collect()
    twin = twin.clone()
    for action in history[middle:]:
        twin.apply_action(action)
    assert (str(twin), twin.information_state_string(1)) == end
    check_resampling(twin, 0)


def test_an_illegal_action_changes_nothing():
    state = after(wb.Ducks(setup=RING), "e5")
    before = str(state), state.history()
    with pytest.raises(wb.IllegalActionError, match="e5"):
        state.apply_action(30)
    assert (str(state), state.history()) == before
    assert state.action_to_string(1, 30) == "action 30"


def test_openspiels_mcts_plays_ducks_and_beats_random_play():
    spiel, rng = load_game("ducks", setup=RING, max_turns=60), np.random.RandomState(0)
    evaluator = mcts.RandomRolloutEvaluator(random_state=rng)
    bot = mcts.MCTSBot(spiel, 1.0, 40, evaluator, random_state=rng)
    total = 0
    for seat in 0, 1, 0:
        state = spiel.new_initial_state()
        while not state.is_terminal():
            mine = state.current_player() == seat
            state.apply_action(bot.step(state) if mine else rng.choice(state.legal_actions()))
        total += state.returns()[seat]
    assert total > 0


def test_openspiels_ismcts_plays_flockers():
    spiel, rng = load_game("flockers", track=2, blind_draw=True), np.random.RandomState(0)
    evaluator = mcts.RandomRolloutEvaluator(random_state=rng)
    bot = ismcts.ISMCTSBot(spiel, evaluator, 1.0, 10, random_state=rng)
    state, dice = spiel.new_initial_state(), random.Random(0)
    # Its first move is with its own unseeded sampler; the rest repeat.
    while state.is_chance_node():
        advance(state, dice)
    assert bot.step(state) in state.legal_actions()
    bot.set_resampler(lambda root, seat: root.resample_from_infostate(seat, dice.random))
    rng.seed(0)
    while not state.is_terminal():
        if state.is_chance_node():
            advance(state, dice)
        else:
            state.apply_action(bot.step(state))
    assert state.game_state.winners()


def test_openspiels_other_tools_run():
    assert "roll" in generate_playthrough.playthrough("wingbeat_seeds", None, seed=0)
    environment = rl_environment.Environment("wingbeat_flockers")
    environment.seed(0)
    step = environment.reset()
    while not step.last():
        mover = step.observations["current_player"]
        step = environment.step([step.observations["legal_actions"][mover][0]])
    assert step.rewards == environment.get_state.returns()
