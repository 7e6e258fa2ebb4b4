"""Estimates and their intervals, from exact sums."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from math import ceil, floor, sqrt
from statistics import NormalDist
from typing import Any, TypeAlias

from wingbeat._text.intervals import Z95, wilson

Json: TypeAlias = dict[str, Any]

MIN_GAMES = 30  # Fewer games than this say too little about their own variance.
UNKNOWN: Json = {"value": None, "interval": None}
# A gap that matters to a designer: of shares, so many points, and of numbers, this part of them.
_LARGE = {"share": 0.05, "edge": 0.02, "number": 0.1}


def bonferroni_z(tests: int) -> float:
    """The z at which this many intervals all hold at once, 95% of the time or more (Bonferroni)."""
    return NormalDist().inv_cdf(1 - 0.025 / max(tests, 1))


def share(successes: float, trials: int, z: float = Z95) -> Json:
    """A share of independent trials."""
    value = successes / trials if trials else None
    return {"value": value, "interval": list(wilson(successes, trials, z))}


def ratio(games: int, n: int, nn: int, y: int, ny: int, yy: int) -> tuple[Fraction, Fraction]:
    """Σy / Σn over the games, and its variance, from the sums of n, n², y, ny and y²."""
    value = Fraction(y, n)
    residual = yy - 2 * value * ny + value * value * nn
    return value, residual * games / max(games - 1, 1) / (n * n)


def bounded_mean(
    value: Fraction, variance: Fraction, games: int, span: tuple[Fraction, Fraction], z: float
) -> Json:
    """A mean of values within `span`.

    The interval is Wilson's, at the effective sample size that gives this variance. Unlike the
    normal one, it keeps its coverage near the ends. With few games it assumes the worst case.
    """
    low, width = span[0], span[1] - span[0]
    place = (value - low) / width
    trials = place * (1 - place) * width * width / variance if variance else Fraction(games)
    if games < MIN_GAMES or not trials:
        trials = Fraction(games)
    ends = wilson(float(place * trials), float(trials), z)
    return {"value": float(value), "interval": [float(low + width * Fraction(e)) for e in ends]}


def mean_within(
    span: tuple[Fraction, Fraction], games: int, total: int, squares: int, scale: int, z: float
) -> Json:
    """The mean of a quantity within `span`, counted in parts of `scale`."""
    value, variance = ratio(games, games, games, total, total, squares)
    return bounded_mean(value / scale, variance / scale**2, games, span, z)


def mean(games: int, total: int, squares: int, scale: int = 1, z: float = Z95) -> Json:
    """The mean of a quantity that is never negative, counted in parts of `scale`."""
    if games < MIN_GAMES:
        return {"value": total / games / scale if games else None, "interval": None}
    value, variance = ratio(games, games, games, total, total, squares)
    centre, margin = float(value / scale), z * sqrt(variance) / scale
    return {"value": centre, "interval": [max(0.0, centre - margin), centre + margin]}


def sums(histogram: Sequence[int]) -> tuple[int, int, int]:
    """The count, sum and sum of squares of a histogram by value."""
    count, total, squares = (
        sum(times * value**power for value, times in enumerate(histogram)) for power in range(3)
    )
    return count, total, squares


def mean_share(histogram: Sequence[int], whole: int, z: float = Z95) -> Json:
    """The mean share of `whole` items a game, from a histogram of games by the count of items."""
    return mean_within((Fraction(0), Fraction(1)), *sums(histogram), whole, z)


def quantile(histogram: Mapping[int, int], fraction: Fraction) -> int | None:
    """The least value with this fraction of the count at or below it."""
    left = fraction * sum(histogram.values())
    for value in sorted(histogram):
        left -= histogram[value]
        if left <= 0:
            return value
    return None


def quantile_estimate(histogram: Mapping[int, int], fraction: Fraction, z: float) -> Json:
    """A quantile, with the interval that the ranks around it give."""
    games = sum(histogram.values())
    rank, margin = fraction * games, z * sqrt(games * fraction * (1 - fraction))
    ranks = max(floor(rank - margin), 1), min(ceil(rank + margin) + 1, games)
    ends = [quantile(histogram, Fraction(r, games)) for r in ranks] if games >= MIN_GAMES else None
    return {"value": quantile(histogram, fraction), "interval": ends}


def is_large(estimates: Sequence[Json], kind: str) -> bool:
    """Whether the estimates lie far enough apart to matter."""
    values = [estimate["value"] for estimate in estimates if estimate["value"] is not None] or [0]
    return bool(max(values) - min(values) > _LARGE[kind] * (max(values) if kind == "number" else 1))


def are_apart(one: Json, other: Json) -> bool:
    """Whether two intervals do not meet."""
    if not (one["interval"] and other["interval"]):
        return False
    first, second = sorted([one["interval"], other["interval"]])
    return bool(first[1] < second[0])


def differ(estimates: Sequence[Json], kind: str) -> bool:
    """Whether any two estimates are clearly apart, by enough to matter."""
    return any(are_apart(*pair) and is_large(pair, kind) for pair in combinations(estimates, 2))


def side(estimate: Json, level: float = 0.0) -> str:
    """Whether the interval is "higher" or "lower" than `level`, or the gap is "noise"."""
    low, high = estimate["interval"]
    return "higher" if low > level else "lower" if high < level else "noise"


def flat(name: str, estimate: Json) -> Json:
    """An estimate as three columns of a table."""
    low, high = estimate["interval"] or (None, None)
    return {name: estimate["value"], f"{name}_low": low, f"{name}_high": high}


def pairs(histogram: Sequence[int]) -> list[list[int]]:
    """A histogram by value as `[value, count]` pairs, without the empty ones."""
    return [[value, times] for value, times in enumerate(histogram) if times]
