"""Confidence intervals."""

from math import sqrt

Z95 = 1.959963984540054  # The normal quantile that leaves 2.5% in each tail.


def wilson(successes: float, trials: float, z: float = Z95) -> tuple[float, float]:
    """Wilson's score interval for a share, by default at 95%. With no trials it is (0, 1).

    Successes may be fractions, as split wins are. These vary less than whole ones, so the
    interval then errs on the wide side.
    """
    if trials <= 0:
        return 0.0, 1.0
    centre = successes + z * z / 2
    margin = z * sqrt(max(0.0, successes * (trials - successes)) / trials + z * z / 4)
    scale = trials + z * z
    low = 0.0 if successes <= 0 else (centre - margin) / scale
    high = 1.0 if successes >= trials else (centre + margin) / scale
    return low, high
