"""Estimates and their intervals, from exact sums."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import sqrt
from statistics import NormalDist
from typing import Any, TypeAlias

from wingbeat._text.intervals import Z95, wilson

Json: TypeAlias = dict[str, Any]

MIN_GAMES = 30  # Fewer games than this say too little about their own variance.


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


def mean(games: int, total: int, squares: int, scale: int = 1) -> Json:
    """The mean of a quantity that is never negative, counted in parts of `scale`."""
    if games < MIN_GAMES:
        return {"value": total / games / scale if games else None, "interval": None}
    value, variance = ratio(games, games, games, total, total, squares)
    centre, margin = float(value / scale), Z95 * sqrt(variance) / scale
    return {"value": centre, "interval": [max(0.0, centre - margin), centre + margin]}


def sums(histogram: Sequence[int]) -> tuple[int, int, int]:
    """The count, sum and sum of squares of a histogram by value."""
    count, total, squares = (
        sum(times * value**power for value, times in enumerate(histogram)) for power in range(3)
    )
    return count, total, squares


def mean_share(histogram: Sequence[int], whole: int) -> Json:
    """The mean share of `whole` items a game, from a histogram of games by the count of items."""
    games, total, squares = sums(histogram)
    value, variance = ratio(games, games, games, total, total, squares)
    return bounded_mean(value / whole, variance / whole**2, games, (Fraction(0), Fraction(1)), Z95)


def quantile(histogram: Mapping[int, int], fraction: Fraction) -> int | None:
    """The least value with this fraction of the count at or below it."""
    left = fraction * sum(histogram.values())
    for value in sorted(histogram):
        left -= histogram[value]
        if left <= 0:
            return value
    return None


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
