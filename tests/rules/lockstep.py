"""One game played on the native core and the reference at once, compared after every step."""

from itertools import product

import pytest
from both_back_ends import legal, start

import wingbeat
from wingbeat import IllegalActionError, reference

# Uniformly random play goes bust long before the end of a track, so some words weigh more.
WEIGHTS = {"fly": 12, "graze": 5, "navigate": 8, "lead": 3, "done": 0.5}


def favoured(texts, rng):
    """A random choice that leans toward flying, grazing and whatever else keeps a race going."""
    weights = [max(WEIGHTS.get(word, 0) for word in text.split()) or 1 for text in texts]
    return rng.choices(texts, weights)[0]


def facts(state, players):
    """Everything that a state tells its caller."""
    texts = legal(state)
    return {
        "player": state.current_player(),
        "ids": state.legal_actions(),
        "texts": texts,
        "parsed": [state.string_to_action(text) for text in texts],
        "mask": state.legal_actions_mask().tolist(),
        "chance": state.is_chance_node(),
        "outcomes": state.chance_outcomes(),
        "terminal": state.is_terminal(),
        "truncated": state.is_truncated(),
        "scores": state.scores(),
        "winners": state.winners(),
        "returns": [round(value, 12) for value in state.returns()],
        "spectator": state.view(),
        **{f"seat {seat}": state.view(seat) for seat in range(players)},
    }


def sizes(game):
    return game.name, game.num_players(), game.num_distinct_actions(), game.max_chance_outcomes()


def translator(state, action):
    return state.string_to_action if isinstance(action, str) else state.action_to_string


class Lockstep:
    def __init__(self, name, options):
        game, plain = wingbeat.load_game(name, **options), reference.load_game(name, **options)
        assert game.options == plain.options
        assert sizes(game) == sizes(plain)
        self.name, self.options = name, game.options
        self.native = start(wingbeat.load_game, name, **options)
        self.reference = start(reference.load_game, name, **options)
        self.history = []
        self.facts = self.compare()

    def compare(self):
        players = self.options["players"]
        found = facts(self.native, players)
        for key, expected in facts(self.reference, players).items():
            if found[key] != expected:
                pytest.fail(
                    f"{key} differs after {', '.join(self.history)!r}\n"
                    f"native:    {found[key]}\nreference: {expected}"
                )
        return found

    def step(self, action):
        """Apply a legal id or text."""
        self.history.append(str(action))
        self.native.apply_action(action)
        self.reference.apply_action(action)
        self.facts = self.compare()

    def refuse(self, *actions):
        """Both must refuse each of these ids or texts, and stay as they were."""
        before = self.native.clone()
        for action, state in product(actions, (self.native, self.reference)):
            for call in (state.apply_action, translator(state, action)):
                with pytest.raises(IllegalActionError):
                    call(action)
        assert self.native == before
        assert self.compare() == self.facts

    def attempt(self, action):
        """Offer any id or text, which both must take or both refuse."""
        try:
            translated = translator(self.reference, action)(action)
        except IllegalActionError:
            self.refuse(action)
        else:
            assert translator(self.native, action)(action) == translated
            self.step(action)

    def advance(self, rng):
        """Play one favoured step, by its id or by its text, and return the text."""
        text = favoured(self.facts["texts"], rng)
        self.step(rng.choice([text, self.reference.string_to_action(text)]))
        return text
