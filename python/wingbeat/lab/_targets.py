"""What a designer wants of a figure: a value, a limit or a range."""

import re
from collections.abc import Mapping
from math import hypot, inf
from numbers import Real
from typing import Any, NamedTuple

from wingbeat import OptionError
from wingbeat._text.wording import listing, quote, suggestion
from wingbeat.lab import _words as words
from wingbeat.lab._stats import UNKNOWN, Json
from wingbeat.lab._survey import plain

_NUMBER = r"\s*([+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?%?)\s*"
_SPANS = {"share": (0, 1), "edge": (-1, 1), "number": (0, 10**9)}
# A single value is met by a number within this part of it, and by a share within this many points.
_NEAR = {"share": 0.02, "edge": 0.02, "number": 0.05}


class Target(NamedTuple):
    low: float
    high: float
    kind: str

    @classmethod
    def read(cls, name: str, given: Any, kind: str) -> "Target":
        """From a number, or a text such as "25", "<15%", ">=0.7" or "4..8"."""
        if isinstance(given, bool) or not isinstance(given, Real | str):
            raise TypeError(
                f"the target for {name} must be a number or a text such as '<0.15', "
                f"not {type(given).__name__}"
            )
        ends: Any = _ends(name, given) if isinstance(given, str) else (given, given)
        least, most = _SPANS[kind]
        if not all(end is None or least <= end <= most for end in ends):
            hint = "; 0.25 is 25%" if most == 1 else ""
            raise OptionError(f"the target for {name} must be from {least} to {most:,}{hint}")
        low, high = ends
        target = cls(
            -inf if low is None else float(low), inf if high is None else float(high), kind
        )
        if target.low > target.high:
            raise OptionError(f"the target for {name} must go upwards, as in 4..8")
        return target

    @property
    def ends(self) -> list[float]:
        return sorted({self.low, self.high} - {-inf, inf})

    def to_json(self) -> float | str:
        if self.low == self.high:
            return self.low
        if len(self.ends) == 2:
            return f"{self.low!r}..{self.high!r}"
        return f"<{self.high!r}" if self.low == -inf else f">{self.low!r}"

    def __str__(self) -> str:
        start = "at most " if self.low == -inf else "at least " if self.high == inf else ""
        return start + " to ".join(map(words.FORMATS[self.kind][0], self.ends))

    def gaps(self, estimate: Json) -> tuple[float, float, float]:
        """An estimate's miss, and the least and the most that its interval allows.

        A number's miss counts as a part of its target, and a share's as it is.
        """
        value, (low, high) = estimate["value"], estimate["interval"] or (-inf, inf)
        scale = max(*self.ends, 1) if self.kind == "number" else 1

        def gap(below: float, above: float) -> float:
            short = self.low - below if below < self.low else 0
            return max(short, above - self.high if above > self.high else 0) / scale

        return gap(value, value), gap(high, low), gap(low, high)

    def is_met(self, estimate: Json, within_noise: bool = False) -> bool:
        if estimate["value"] is None:
            return False
        miss, least, _ = self.gaps(estimate)
        return (least if within_noise else miss) <= (self.low == self.high) * _NEAR[self.kind]


def _ends(name: str, text: str) -> tuple[float | None, float | None]:
    def number(text: str) -> float:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)

    if len(text) <= 70:
        if found := re.fullmatch(rf"{_NUMBER}\.\.{_NUMBER}", text):
            return number(found[1]), number(found[2])
        if found := re.fullmatch(rf"\s*(?:([<>])=?)?{_NUMBER}", text):
            value = number(found[2])
            return None if found[1] == "<" else value, None if found[1] == ">" else value
    raise OptionError(
        f"the target for {name} must be a number, a limit or a range, such as 25, <15% or 4..8, "
        f"not {quote(text)}"
    )


def read_targets(target: Any, figures: Json) -> dict[str, Target]:
    """The targets by name, given each known figure's label and kind."""
    if not isinstance(target, Mapping):
        raise TypeError(f"target must be a dict of figures' values, not {type(target).__name__}")
    for name in target:
        if name not in figures:
            hint = suggestion(str(name), figures)
            raise OptionError(
                f"there is no figure {quote(str(name))}{hint}; use {listing(figures)}"
            )
    return {n: Target.read(n, plain(given), figures[n]["kind"]) for n, given in target.items()}


def miss(targets: Mapping[str, Target], figures: Json) -> Json:
    """The root of the sum of the squared gaps."""
    if not targets or any(figures.get(name, UNKNOWN)["value"] is None for name in targets):
        return dict(UNKNOWN)
    gaps = (target.gaps(figures[name]) for name, target in targets.items())
    value, low, high = (hypot(*parts) for parts in zip(*gaps, strict=True))
    return {"value": value, "interval": [low, high] if high < inf else None}
