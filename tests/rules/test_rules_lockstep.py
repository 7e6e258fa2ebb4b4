"""Hypothesis plays the native core against the reference. Set WINGBEAT_EXAMPLES for more games."""

import os
import random

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test
from lockstep import Lockstep
from lockstep_options import DRAWN, EVENTFUL

SETTINGS = settings(
    max_examples=int(os.environ.get("WINGBEAT_EXAMPLES", "60")),
    stateful_step_count=25,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

# Every word of the three notations, and some that nearly are.
WORDS = [
    *("white", "black", "red", "blue", "winner", "a1", "a3", "e5", "c4", "e9", "a6", "j1", "e0"),
    *("normal", "catch", "avoid", "roll", "terrain", "draw", "place", "play", "take", "deck"),
    *("main", "bonus", "done", "fly", "navigate", "graze", "swap", "lead", "left", "right"),
    *("shed", "fox", "promote", "drift", "forest", "lake", "mountain", "field"),
    *("0", "1", "2", "3", "6", "7", "17", "129", "257", "-1", "01", "+1", ""),
]
words = st.sampled_from(WORDS)
indexes = st.integers(0, 1000)


class BothBackEnds(RuleBasedStateMachine):
    """Plays legal and illegal actions on a `Lockstep`, which compares the two after each."""

    def __init__(self, name):
        super().__init__()
        self.name = name

    @initialize(data=st.data(), seed=st.integers(0, 2**32), steps=st.integers(0, 150))
    def choose_options_and_open(self, data, seed, steps):
        drawn = DRAWN[self.name]
        options = data.draw(st.one_of(drawn, st.sampled_from(EVENTFUL[self.name]), drawn))
        self.pair = Lockstep(self.name, options)
        self.seen = ["done"]  # texts that have been legal at some time
        self.play_on(seed, steps)

    def legal_text(self, index):
        texts = self.pair.facts["texts"] or self.seen
        return texts[index % len(texts)]

    @rule(seed=st.integers(0, 2**32), steps=st.sampled_from([40, 120, 7]))
    def play_on(self, seed, steps):
        if self.pair.facts["terminal"]:
            self.pair = Lockstep(self.name, self.pair.options)
        rng = random.Random(seed)
        for _ in range(steps):
            if self.pair.facts["terminal"]:
                break
            self.seen.append(rng.choice(self.pair.facts["texts"]))
            self.pair.advance(rng)

    @rule(index=indexes, shout=st.booleans(), gap=st.sampled_from([" ", "   "]))
    def play_a_legal_text_loosely_spelt(self, index, shout, gap):
        text = f" {self.legal_text(index)} ".replace(" ", gap)
        self.pair.attempt(text.upper() if shout else text)

    @rule(action=st.integers(-2, 171) | st.integers())
    def try_any_id(self, action):
        self.pair.attempt(action)

    @rule()
    def try_every_illegal_id(self):
        self.pair.refuse(*set(range(-1, 172)) - set(self.pair.facts["ids"]))

    @rule(text=st.lists(words, max_size=4).map(" ".join) | st.text(max_size=6))
    def try_any_text(self, text):
        self.pair.attempt(text)

    @rule(index=indexes)
    def try_a_text_that_was_legal_earlier(self, index):
        self.pair.attempt(self.seen[index % len(self.seen)])

    @rule(index=indexes, place=st.integers(0, 4), word=words)
    def try_a_legal_text_with_one_word_changed(self, index, place, word):
        parts = self.legal_text(index).split()
        parts[place : place + 1] = [word]
        self.pair.attempt(" ".join(parts))

    @rule(index=indexes)
    def try_a_legal_text_with_its_last_words_exchanged(self, index):
        parts = self.legal_text(index).split()
        self.pair.attempt(" ".join(parts[:-2] + parts[-2:][::-1]))

    @rule()
    def go_on_with_clones(self):
        self.pair.native, self.pair.reference = (
            self.pair.native.clone(),
            self.pair.reference.clone(),
        )
        assert self.pair.compare() == self.pair.facts

    @rule()
    def count_two_steps_ahead(self):
        assert self.pair.native.perft(2) == self.pair.reference.perft(2)


@pytest.mark.parametrize("name", list(DRAWN))
def test_the_native_core_and_the_reference_agree(name):
    run_state_machine_as_test(lambda: BothBackEnds(name), settings=SETTINGS)
