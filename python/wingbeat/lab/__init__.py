"""Balance reports, comparisons, sweeps and tournaments, for game designers."""

from wingbeat.lab._compare import Comparison, compare
from wingbeat.lab._report import Report, report
from wingbeat.lab._sweep import Sweep, sweep
from wingbeat.lab._tournament import Tournament, tournament

__all__ = [
    "Comparison",
    "Report",
    "Sweep",
    "Tournament",
    "compare",
    "report",
    "sweep",
    "tournament",
]
