"""Balance reports and comparisons, for game designers."""

from wingbeat.lab._compare import Comparison, compare
from wingbeat.lab._report import Report, report

__all__ = ["Comparison", "Report", "compare", "report"]
