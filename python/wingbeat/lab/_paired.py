"""The figures that can be set side by side, their estimates, and their paired differences."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import hypot, inf, sqrt
from typing import Any, NamedTuple

from wingbeat import Game
from wingbeat._native import WIN, Job, survey
from wingbeat._run.cluster import Check, Counted, Task
from wingbeat._text.intervals import Z95, wilson
from wingbeat.lab._figures import catalog
from wingbeat.lab._stats import MIN_GAMES, Json, bonferroni_z, bounded_mean, ratio, side
from wingbeat.lab._study import Study, study_of
from wingbeat.lab._survey import Rows, Run, by_rows, names_of, rows_of, win_parts_by_game


class Metric(NamedTuple):
    """A figure: the sum of `numerator` over the games, divided by the sum of `denominator`."""

    numerator: Any
    denominator: Any = 1


def metrics(rows: Rows, game: Game) -> dict[str, Metric]:
    """The parts, by game, of each figure that is a ratio of sums."""
    study, players, names = study_of(game.name), game.num_players(), names_of(game.name)
    parts, endings = win_parts_by_game(rows["winners"], players), names["endings"]
    prize, ended = parts.sum(axis=1), rows["ending"] != endings.index("truncated")
    found = {f"win_share_{seat}": Metric(parts[:, seat], WIN) for seat in range(players)}
    if players > 1:
        for name, seat in (("first", 0), ("last", -1)):
            found[f"{name}_seat_edge"] = Metric(players * parts[:, seat] - prize, players * WIN)
    found["no_winner"] = Metric((prize == 0) & ended)
    found["shared_win"] = Metric((parts > 0).sum(axis=1) > 1)
    found["truncated"] = Metric(~ended)
    found["length"] = Metric(rows["length"])
    found["choices"] = Metric(rows["choices"], rows["decisions"])
    for name in study.endings_of(game):
        found[f"ending_{name}"] = Metric(rows["ending"] == endings.index(name))
    found |= {n: Metric(rows[n], players if m.per_seat else 1) for n, m in study.measures.items()}
    actions = [f"action_{kind}" for kind in names["kinds"]]
    return found | {name: Metric(rows[name], sum(rows[n] for n in actions)) for name in actions}


def redundant_metrics(study: Study, players: set[int]) -> set[str]:
    """The figures that only restate another, between settings with these numbers of players."""
    return {*study.redundant_metrics(max(players)), *(["last_seat_edge"] if players == {2} else [])}


def paired_task(runs: Sequence[Run], games: int) -> Task:
    return by_rows(count_figures, [(run.game, run.bots) for run in runs], runs[0], games)


def count_figures(jobs: list[Job], check: Check, varied: bool) -> Counted:
    """For each setting, its winners, and the sums of the figures that it shares with the first."""
    settings, base = [], None
    for job in jobs:
        found = survey(job, rows=True, detail=True, varied=varied, progress=check)
        own = metrics(rows_of(found, job.game.num_players(), True), job.game)
        winners = found["parts"][0]["tables"]["winners"]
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
    known = catalog(run.game)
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

    def __init__(self, figure: Json, gram: list[list[int]]) -> None:
        import numpy as np

        self._label, self._kind = figure["label"], figure["kind"]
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
