"""What a seat remembers of a history, and the other histories that it cannot tell from that one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from wingbeat import Game, Match
from wingbeat.views import Event

Sampler: TypeAlias = Callable[[], float]


def recall(game: Game, history: Sequence[int], seat: int | None) -> list[str]:
    """Everything that a seat has seen, or a spectator, a step a line."""
    lines = ["spectator" if seat is None else f"seat {seat}"]
    for event in _replay(game, history).events(seat):
        mover = "chance" if event["player"] < 0 else event["player"]
        opened = ", ".join(pick or "-" for pick in event.get("revealed", ()))
        lines.append(f"{mover}: {event['text']}" + (f" ({opened})" if opened else ""))
    return lines


def resample(game: Game, history: Sequence[int], seat: int, sampler: Sampler) -> list[int]:
    """A history drawn evenly from all that `seat` recalls alike.

    It depends only on what the seat recalls and on the sampler's numbers, which lie in [0, 1).
    """
    match = _replay(game, history)
    events = match.events(seat)
    cards = _redraw(_decks(match, history, events), sampler)
    opened = max((event["index"] for event in events if "revealed" in event), default=-1)
    state, other = game.new_initial_state(explicit_chance=True), []
    for step, event in enumerate(events):
        if step in cards:
            action = cards[step]
        elif event["text"] != "?":
            # By text, since an id may name a slot of a hand that is now another.
            action = state.string_to_action(event["text"])
        elif step < opened:
            action = history[step]
        else:
            action = _take(state.legal_actions(), sampler)
        state.apply_action(action)
        other.append(action)
    return other


@dataclass
class _Deck:
    """A deck from one shuffle to the next. Which cards it began with is known to all."""

    # The cards that the seat did not see drawn.
    unseen: set[int]
    # The steps that drew a card unseen, each with the hand that got it.
    draws: dict[int, int] = field(default_factory=dict)
    # The unseen cards that were played later: step, hand and card, in order.
    plays: list[tuple[int, int, int]] = field(default_factory=list)


def _redraw(decks: list[_Deck], sampler: Sampler) -> dict[int, int]:
    """By step, another card for each hidden draw.

    A card that was played goes to one of that hand's earlier draws from the same deck. A later play
    has all the choices of an earlier one, so choosing in order of play favours no assignment.
    """
    cards = {}
    for deck in decks:
        for played, hand, card in deck.plays:
            earlier = [step for step, to in deck.draws.items() if to == hand and step < played]
            cards[_take([step for step in earlier if step not in cards], sampler)] = card
            deck.unseen.remove(card)
        rest = sorted(deck.unseen)
        cards |= {step: _take(rest, sampler) for step in deck.draws if step not in cards}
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


def _replay(game: Game, history: Sequence[int]) -> Match:
    match = Match(game, explicit_chance=True)
    for action in history:
        match.play(action)
    return match


def _take(items: list[int], sampler: Sampler) -> int:
    """Removes one of the items, evenly."""
    return items.pop(min(int(sampler() * len(items)), len(items) - 1))
