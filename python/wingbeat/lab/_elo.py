"""Elo ratings from a round robin, by the Bradley-Terry model."""

from math import log
from typing import Any

from wingbeat._text.intervals import Z95
from wingbeat.lab._stats import MIN_GAMES, Json

_ELO = 400 / log(10)  # Rating points in one unit of log odds.
_APART = 8  # A bot stands apart if its gap has this many times the variance of the best known one.


def ratings(totals: Any, products: Any, seeds: int, games: int, repeats: float = 1) -> list[Json]:
    """Each bot's rating, about a mean of 0 for the bots that are marked as its `anchor`.

    On each seed every pairing plays `games` games, and a bot's lead is the sum, over its pairings,
    of its mean score less a half. `totals` sums the leads over the seeds, and `products` their
    outer product. Each bot also gets one drawn game, so that a clean sweep has a finite rating.
    Each distinct game was played `repeats` times.
    """
    import numpy as np

    bots = len(totals)
    draws = 1 / (bots - 1)

    def laplacian(weights: Any) -> Any:
        return np.diag(weights.sum(axis=1)) - weights

    rating = np.zeros(bots)
    for _ in range(2000):  # Newton's method, in steps that are short enough to be safe.
        expected = np.exp(-np.logaddexp(0, rating[None, :] - rating[:, None]))
        information = (seeds * games + draws) * laplacian(expected * expected.T)
        # The ratings' mean is free. The constant fixes it, and is then taken out again.
        mean = np.full((bots, bots), 1 / bots)
        inverse = np.linalg.inv(information + mean) - mean
        step = inverse @ (games * totals - (seeds * games + draws) * (expected - 0.5).sum(axis=1))
        rating += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-6:
            break
    # Games on one seed share their luck, so the variance is the sandwich estimate over seeds.
    if seeds >= MIN_GAMES:
        spread = games**2 * (products - np.outer(totals, totals) / seeds) * seeds / (seeds - 1)
    else:
        spread = games * information
    spread += laplacian(np.full((bots, bots), draws / 2))  # For upsets too rare to have been seen.
    anchor = _anchor(inverse)
    centre = np.eye(bots) - anchor / anchor.sum()
    rating, inverse = centre @ rating, centre @ inverse
    margins = Z95 * np.sqrt(repeats * np.diag(inverse @ spread @ inverse.T))
    # Rounding hides the last bits, which depend on the machine's linear algebra.
    table = (np.round(_ELO * np.stack([rating, rating - margins, rating + margins]), 2) + 0.0).T
    rows = zip(table.tolist(), anchor.tolist(), strict=True)
    return [{"value": value, "interval": ends, "anchor": held} for (value, *ends), held in rows]


def _anchor(covariance: Any) -> Any:
    """The bots whose gaps to one another are well known.

    A bot that never wins has a rating that is hardly known, and in the mean it would blur them all.
    """
    import numpy as np

    own = np.diag(covariance)
    gaps = np.round(own[:, None] + own[None, :] - 2 * covariance, 12)
    near = gaps <= _APART * gaps[gaps > 0].min()
    return near[near.sum(axis=1).argmax()]
