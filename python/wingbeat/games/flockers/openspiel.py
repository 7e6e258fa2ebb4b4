"""Flockers in OpenSpiel: decks as parameters, and resampling the cards that a seat has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from wingbeat import Flockers, Match, OptionError
from wingbeat.adapters._openspiel_hooks import Hooks, Sampler, pop_random
from wingbeat.views import Event

_DEFAULT = "default"
_COLUMNS = {
    "geese": ("goose", "action", "terrain", "spot", "bonus", "copies"),
    "terrain": ("forest", "lake", "mountain", "field", "copies"),
}
_BUILT_IN = Flockers().options


def _deck_text(deck: str, rows: list[dict[str, Any]]) -> str:
    if rows == _BUILT_IN[deck]:
        return _DEFAULT
    lines = (":".join(str(row[column] or "") for column in _COLUMNS[deck]) for row in rows)
    return ";".join(lines).replace("/", "-")


def _deck_rows(deck: str, text: str) -> list[dict[str, str]] | None:
    if text == _DEFAULT:
        return None
    columns, rows = _COLUMNS[deck], []
    for number, line in enumerate(text.split(";"), 1):
        cells = line.split(":")
        if len(cells) != len(columns):
            raise OptionError(
                f"{deck} row {number} is {line!r}: give {_DEFAULT!r}, or rows of the form "
                f"{':'.join(columns)} with ';' between them"
            )
        row = dict(zip(columns, cells, strict=True))
        if "bonus" in row:
            row["bonus"] = row["bonus"].replace("-", "/")
        rows.append(row)
    return rows


@dataclass
class _Deck:
    """A deck from one shuffle to the next. Which cards it began with is known to all."""

    # The cards that the seat did not see drawn.
    unseen: set[int]
    # The steps that drew a card unseen, each with the hand that got it.
    draws: dict[int, int] = field(default_factory=dict)
    # The unseen cards that were played later: step, hand and card, in order.
    plays: list[tuple[int, int, int]] = field(default_factory=list)


def _resample_draws(
    match: Match, history: Sequence[int], events: list[Event], sampler: Sampler
) -> dict[int, int]:
    """By step, another card for each hidden draw.

    A card that was played goes to one of that hand's earlier draws from the same deck. A later play
    has all the choices of an earlier one, so choosing in order of play favours no assignment.
    """
    cards = {}
    for deck in _decks(match, history, events):
        for played, hand, card in deck.plays:
            earlier = [step for step, to in deck.draws.items() if to == hand and step < played]
            cards[pop_random([step for step in earlier if step not in cards], sampler)] = card
            deck.unseen.remove(card)
        rest = sorted(deck.unseen)
        cards |= {step: pop_random(rest, sampler) for step in deck.draws if step not in cards}
    return cards


def _decks(match: Match, history: Sequence[int], events: list[Event]) -> list[_Deck]:
    """What the seat with these events knows of each deck that has been drawn from."""
    hidden = [event["index"] for event in events if event["text"] == "draw ?"]
    if not hidden:
        return []
    # A hidden card goes to the one seat that sees it.
    seen = [match.events(seat) for seat in range(match.game.num_players())]
    hands = {
        step: seat
        for seat, told in enumerate(seen)
        for step in hidden
        if told[step]["text"] != "draw ?"
    }
    state = match.game.new_initial_state(explicit_chance=True)
    decks: list[_Deck] = []
    held: dict[int, _Deck] = {}  # where each card that is hidden in a hand came from
    left = 0
    for step, (action, event) in enumerate(zip(history, events, strict=True)):
        verb, *words = event["text"].split()
        if verb == "draw":
            if left == 0:
                decks.append(_Deck(set(state.legal_actions())))
                left = len(decks[-1].unseen)
            left -= 1
            if step in hands:
                held[action], decks[-1].draws[step] = decks[-1], hands[step]
            else:
                decks[-1].unseen.remove(action)
        elif verb == "play" and (card := int(words[0]) - 1) in held:
            held.pop(card).plays.append((step, event["player"], card))
        state.apply_action(action)
    return decks


HOOKS = Hooks(
    {deck: (partial(_deck_text, deck), partial(_deck_rows, deck)) for deck in _COLUMNS},
    _resample_draws,
)
