"""Balance reports, comparisons, sweeps, tunings, tournaments, duels and playtests."""

from wingbeat.lab._compare import Comparison, compare
from wingbeat.lab._duel import Duel, duel
from wingbeat.lab._playtests import Playtests, playtests
from wingbeat.lab._report import Report, report
from wingbeat.lab._sweep import Sweep, sweep
from wingbeat.lab._tournament import Tournament, tournament
from wingbeat.lab._tune import Tuning, tune

__all__ = [
    "Comparison",
    "Duel",
    "Playtests",
    "Report",
    "Sweep",
    "Tournament",
    "Tuning",
    "compare",
    "duel",
    "playtests",
    "report",
    "sweep",
    "tournament",
    "tune",
]
