"""What a seat remembers of a history, and the other histories that it cannot tell from that one."""

from collections.abc import Sequence

from wingbeat import Game, Match
from wingbeat.adapters._openspiel_hooks import Sampler, hooks_of, pop_random
from wingbeat.views import Event


def information_state(game: Game, history: Sequence[int], seat: int | None) -> list[str]:
    """Everything that a seat has seen, or a spectator, a step a line."""
    lines = ["spectator" if seat is None else f"seat {seat}"]
    for event in _replay(game, history).events(seat):
        mover = "chance" if event["player"] < 0 else event["player"]
        opened = ", ".join(pick or "-" for pick in event.get("revealed", ()))
        lines.append(f"{mover}: {event['text']}" + (f" ({opened})" if opened else ""))
    return lines


def recalled_ids(game: Game, history: Sequence[int], seat: int) -> list[int]:
    """The history as a seat knows it, with −1 for each pick that is still sealed."""
    events = _replay(game, history).events(seat)
    opened = _last_opening(events)
    return [
        -1 if event["text"] == "?" and step > opened else history[step]
        for step, event in enumerate(events)
    ]


def resample(game: Game, history: Sequence[int], seat: int, sampler: Sampler) -> list[int]:
    """A history drawn uniformly from those that give `seat` the same information state.

    It depends only on what the seat recalls and on the sampler's numbers, which lie in [0, 1).
    """
    match = _replay(game, history)
    events = match.events(seat)
    cards = hooks_of(game.name).resample_draws(match, history, events, sampler)
    opened = _last_opening(events)
    state, other = game.new_initial_state(explicit_chance=True), []
    for step, event in enumerate(events):
        if step in cards:
            action = cards[step]
        elif event["text"] != "?":
            # An action's id may be a place in a hand that has changed; its text names the card.
            action = state.string_to_action(event["text"])
        elif step < opened:
            action = history[step]
        else:
            action = pop_random(state.legal_actions(), sampler)
        state.apply_action(action)
        other.append(action)
    return other


def _last_opening(events: list[Event]) -> int:
    """The last step that opened sealed picks."""
    return max((event["index"] for event in events if "revealed" in event), default=-1)


def _replay(game: Game, history: Sequence[int]) -> Match:
    match = Match(game, explicit_chance=True)
    for action in history:
        match.play(action)
    return match
