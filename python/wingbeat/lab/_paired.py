"""The figures that can be set side by side, their estimates, and their paired differences."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import hypot, inf, sqrt
from typing import Any, NamedTuple

from wingbeat._native import WIN, Job, survey
from wingbeat._run.cluster import Check, Counted, Task
from wingbeat._text.intervals import Z95, wilson
from wingbeat.lab._stats import MIN_GAMES, Json, bonferroni_z, bounded_mean, ratio, side
from wingbeat.lab._study import Study, study_of
from wingbeat.lab._survey import Rows, Run, by_rows, rows_of, win_parts_by_game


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


def _measure(job: Job, check: Check | None = None) -> tuple[dict[str, Metric], Any]:
    """Play a job, and give its figures' parts and its games by their set of winners."""
    found, players = survey(job, rows=True, progress=check), job.game.num_players()
    study, endings = study_of(job.game.name), [*found["endings"], "truncated"]
    winners = found["parts"][0]["tables"].get("winners")
    return metrics(rows_of(found, players), players, study, endings), winners


def figures_of(run: Run) -> dict[str, Metric]:
    """The figures that a setting has, for their labels and kinds."""
    return _measure(run.job(0, 0))[0]


def paired_task(runs: Sequence[Run], games: int, first: int = 0) -> Task:
    return by_rows(count_figures, [(r.game, r.bots) for r in runs], runs[0].seed, games, first)


def count_figures(jobs: list[Job], check: Check) -> Counted:
    """For each setting, its winners, and the sums of the figures that it shares with the first."""
    settings, base = [], None
    for job in jobs:
        own, winners = _measure(job, check)
        base = base or own
        sums = {name: _gram(base[name], metric) for name, metric in own.items() if name in base}
        settings.append({"figures": sums, "winners": winners})
    return settings, None


def _gram(base: Metric, other: Metric) -> Any:
    """The Gram matrix of a column of ones and both settings' numerators and denominators."""
    import numpy as np

    parts = (1, base.numerator, base.denominator, other.numerator, other.denominator)
    columns = np.array(np.broadcast_arrays(*parts), np.int64)
    if int(np.abs(columns).max()) ** 2 * columns.shape[1] >= 2**63:
        columns = columns.astype(object)
    return (columns @ columns.T).tolist()


def pairs_of(run: Run, sums: Json) -> dict[str, Paired]:
    """A setting's figures, from its part of what `count_figures` gave."""
    known = figures_of(run)
    return {name: Paired(known[name], gram) for name, gram in sums["figures"].items()}


def differences(runs: Sequence[Run], sums: list[Json]) -> tuple[list[Json], int]:
    """How each later setting differs from the first, and how many figures were tested."""
    study, base = study_of(runs[0].game.name), runs[0]
    kept, tests = [], 0
    for run, own in zip(runs[1:], sums[1:], strict=True):
        players = {len(base.bots), len(run.bots)}
        skipped = redundant_metrics(study, players)
        pairs = {name: pair for name, pair in pairs_of(run, own).items() if name not in skipped}
        # A seat wins less often among more players, which says nothing about the game.
        untested = {name for name in pairs if name.startswith("win_share_") and len(players) > 1}
        kept.append((pairs, untested, (run.game, run.bots) == (base.game, base.bots)))
        tests += len(pairs) - len(untested)
    return [
        {
            name: pair.result(bonferroni_z(tests), same)
            | ({"verdict": "incomparable"} if name in untested else {})
            for name, pair in pairs.items()
        }
        for pairs, untested, same in kept
    ], tests


class Paired:
    """One figure in two settings. Game k of one is paired with game k of the other."""

    def __init__(self, metric: Metric, gram: list[list[int]]) -> None:
        import numpy as np

        self._label, self._kind = metric.label, metric.kind
        self._sums: Any = np.array(gram, dtype=object)

    def estimate(self, z: float = Z95) -> Json:
        """The figure in the second setting alone."""
        sums = self._sums
        games, y, n = sums[0, 0], sums[0, 3], sums[0, 4]
        if not n:
            return {"value": None, "interval": None}
        value, variance = ratio(games, n, sums[4, 4], y, sums[3, 4], sums[3, 3])
        if self._kind != "number":
            span = Fraction(0 if self._kind == "share" else -1), Fraction(1)
            return bounded_mean(value, variance, games, span, z)
        margin = z * sqrt(variance)
        ends = [max(0.0, float(value) - margin), float(value) + margin]
        return {"value": float(value), "interval": ends if games >= MIN_GAMES else None}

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
