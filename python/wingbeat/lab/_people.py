"""How well each person played: their level, and their mistakes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from wingbeat import Bot, Match, State
from wingbeat._text.intervals import Z95
from wingbeat.lab._stats import Json
from wingbeat.lab._study import study_of
from wingbeat.views import Analysis, Judgement

LEVELS = range(1, 9)  # The last is the reviewer's own.
_BOTS = [Bot("expert", level=level) for level in LEVELS]
_SAMPLES = [4, 4, 4, 4, 1, 1, 1, 1]  # The lower levels slip at random, so each is asked again.
_USUAL_SLIP = 0.3  # A loss that is counted into every variance, so that few decisions prove little.


class Decision(NamedTuple):
    """One that was not forced."""

    judgement: Judgement
    rivals: list[float]  # What each level loses in the same place.
    mistake: str | None  # Its kind, if it was one.


class _Reviewer:
    """The default reviewer, which keeps what it was shown and what it found."""

    def __init__(self) -> None:
        self.seen: list[tuple[State, Analysis]] = []

    def analyze(self, state: State, seed: int) -> Analysis:
        self.seen.append((state, _BOTS[-1].analyze(state, seed)))
        return self.seen[-1][1]


def decisions_of(match: Match, seat: int) -> Iterator[Decision]:
    reviewer = _Reviewer()
    for judgement, (state, found) in zip(match.review(reviewer, seat), reviewer.seen, strict=True):
        values = {
            one["action"]: one["value"] for one in found["actions"] if one["value"] is not None
        }
        if len(values) < 2:
            continue
        best, worst = values.get(state.string_to_action(judgement["best"])), min(values.values())
        rivals = []
        for bot, samples in zip(_BOTS, _SAMPLES, strict=True):
            picks = [bot.step(state, 8 * judgement["index"] + n) for n in range(samples)]
            rivals.append(fmean(max((best or 0) - values.get(pick, worst), 0) for pick in picks))
        mistake = _kind(state, judgement) if judgement["verdict"] else None
        yield Decision(judgement, rivals, mistake)


def _kind(state: State, judgement: Judgement) -> str:
    seat = judgement["seat"]
    moves = {move["text"]: move for move in Match.from_state(state).moves(seat)}
    return study_of(state.game.name).mistake(
        state, moves[judgement["text"]], moves[judgement["best"]]
    )


def student_t(samples: int) -> float:
    """The 95% point for this many samples, by Fisher's series. For one it is that of two."""
    z, n = Z95, max(samples - 1, 1)
    terms = [(z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96]
    terms.append((3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return z + sum(term / n**power for power, term in enumerate(terms, 1))


def level_of(decisions: Sequence[Decision]) -> Json:
    """The level that loses as much at the same decisions.

    The interval runs from the highest level that is clearly worse to the lowest that is clearly
    better.
    """
    if not decisions:
        return {"value": None, "interval": None}
    gaps, worse, better, n = {}, [LEVELS[0]], [LEVELS[-1]], len(decisions)
    for place, level in enumerate(LEVELS):
        each = [one.judgement["loss"] - one.rivals[place] for one in decisions]
        gaps[level] = mean = fmean(each)
        variance = (sum((gap - mean) ** 2 for gap in each) + _USUAL_SLIP**2) / n
        if abs(mean) > student_t(n) * sqrt(variance / n):
            (better if mean > 0 else worse).append(level)
    nearest = min(map(abs, gaps.values()))
    alike = [level for level, gap in gaps.items() if abs(gap) < nearest + 1e-9]
    value = alike[len(alike) // 2]
    return {"value": value, "interval": [min(max(worse), value), max(min(better), value)]}


def common_mistakes(decisions: Sequence[tuple[str, Decision]]) -> list[Json]:
    """The kinds of mistake, the most frequent first, each with its worst case."""
    by_kind: dict[str, list[Json]] = defaultdict(list)
    for source, decision in decisions:
        if decision.mistake:
            by_kind[decision.mistake].append({"source": source, **decision.judgement})
    rows: list[Json] = [
        {
            "kind": kind,
            "count": len(cases),
            "loss": fmean(case["loss"] for case in cases),
            "worst": max(cases, key=lambda case: case["loss"]),
        }
        for kind, cases in by_kind.items()
    ]
    return sorted(rows, key=lambda row: (-row["count"], -row["loss"]))
