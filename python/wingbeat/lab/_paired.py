"""The figures that a comparison sets side by side, and their paired differences."""

from __future__ import annotations

from fractions import Fraction
from math import hypot, inf, sqrt
from typing import TYPE_CHECKING, Any, NamedTuple

from wingbeat._intervals import wilson
from wingbeat._native import WIN
from wingbeat.lab._stats import MIN_GAMES, Json, side
from wingbeat.lab._study import Study
from wingbeat.lab._survey import win_parts_by_game

if TYPE_CHECKING:
    from wingbeat.lab._survey import Rows


class Metric(NamedTuple):
    """A figure: the sum of `numerator` over the games, divided by the sum of `denominator`."""

    label: str
    kind: str  # "share", "edge" (a difference of shares) or "number"
    numerator: Any
    denominator: Any = 1


def metrics(rows: Rows, players: int, study: Study, endings: list[str]) -> dict[str, Metric]:
    """Each figure's parts, by game."""
    parts = win_parts_by_game(rows["winners"], players)
    prize, ended = parts.sum(axis=1), rows["ending"] != endings.index("truncated")
    found = {
        f"win_share_{seat}": Metric(f"Seat {seat} wins", "share", parts[:, seat], WIN)
        for seat in range(players)
    }
    if players > 1:
        for name, seat in (("first", 0), ("last", -1)):
            label, edge = f"The {name} seat's edge", players * parts[:, seat] - prize
            found[f"{name}_seat_edge"] = Metric(label, "edge", edge, players * WIN)
    found["no_winner"] = Metric("Games with no winner", "share", (prize == 0) & ended)
    found["shared_win"] = Metric("Shared wins", "share", (parts > 0).sum(axis=1) > 1)
    found["truncated"] = Metric("Truncated games", "share", ~ended)
    found["length"] = Metric(f"Length in {study.unit}s", "number", rows["length"] * ended, ended)
    found["choices"] = Metric("Choices a decision", "number", rows["choices"], rows["decisions"])
    for name, label in study.endings.items():
        found[f"ending_{name}"] = Metric(label, "share", rows["ending"] == endings.index(name))
    for name, (label, per_seat, is_share) in study.measures.items():
        kind = "share" if is_share else "number"
        found[name] = Metric(label, kind, rows[name], players if per_seat else 1)
    return found


def redundant_metrics(study: Study, players: set[int]) -> set[str]:
    """The figures that only restate another, between settings with these numbers of players."""
    return {*study.redundant_metrics(max(players)), *(["last_seat_edge"] if players == {2} else [])}


class Paired:
    """One figure in two settings. Game k of one is paired with game k of the other."""

    def __init__(self, metric: Metric) -> None:
        self._label, self._kind = metric.label, metric.kind
        # The Gram matrix of a column of ones and both settings' numerators and denominators.
        self._sums: Any = 0

    def add(self, base: Metric, other: Metric) -> None:
        import numpy as np

        columns = np.array(
            np.broadcast_arrays(
                1, base.numerator, base.denominator, other.numerator, other.denominator
            ),
            np.int64,
        )
        if int(np.abs(columns).max()) ** 2 * columns.shape[1] >= 2**63:
            columns = columns.astype(object)
        self._sums = self._sums + (columns @ columns.T).astype(object)

    def result(self, z: float, same: bool) -> Json:
        """The difference, with the delta method's interval. `same` says the settings are equal."""
        games, a, b, c, d = self._sums[0]
        base, value = (
            numerator / denominator if denominator else None
            for numerator, denominator in ((a, b), (c, d))
        )
        row = {"label": self._label, "kind": self._kind, "base": base, "value": value}
        if not b or not d:
            return {**row, "difference": {"value": None, "interval": None}, "verdict": "unknown"}
        gap = Fraction(c, d) - Fraction(a, b)
        weights = [0, Fraction(-1, b), Fraction(a, b * b), Fraction(1, d), Fraction(-c, d * d)]
        residual = weights @ self._sums @ weights
        difference: Json = {"value": float(gap), "interval": None}
        unseen = not gap and not residual  # The sums are exact, so a zero is exactly zero.
        if same and unseen:
            difference["interval"], verdict = [0.0, 0.0], "none"
        elif games < MIN_GAMES:
            verdict = "unknown"
        elif self._kind == "number" and not residual:  # With no variance there is no interval.
            verdict = "unseen" if unseen else "higher" if gap > 0 else "lower"
        else:
            margin = z * sqrt(residual * games / (games - 1))
            difference["interval"] = self._interval(float(gap), margin, wilson(0, games, z)[1])
            verdict = "unseen" if unseen else side(difference)
        return {**row, "difference": difference, "verdict": verdict}

    def _interval(self, gap: float, margin: float, missed: float) -> list[float]:
        """A share's margin also covers `missed`, the largest rate that could have gone unseen."""
        if self._kind != "number":
            margin = hypot(margin, missed)
        most = 1.0 if self._kind == "share" else inf
        return [max(gap - margin, -most), min(gap + margin, most)]
