"""The figures that every game's report has."""

from fractions import Fraction

from wingbeat._native import WIN
from wingbeat._text.wording import listing
from wingbeat.lab import _stats as stats
from wingbeat.lab import _words as words
from wingbeat.lab._stats import Json
from wingbeat.lab._study import Study
from wingbeat.lab._survey import Counts, Run, win_parts

_SLIGHT = 0.02  # An edge that is surely below two points.


def seats(run: Run, winners: list[int], settings: int = 1) -> Json:
    """Each seat's wins, and its edge over an even share of the games that had a winner.

    `winners` counts games by their set of winners. The intervals allow for so many `settings`.
    """
    players, games = len(run.bots), sum(winners)
    outcomes = [(win_parts(bits, players), times) for bits, times in enumerate(winners)]
    # Two seats' edges mirror each other, so they are one test.
    z, even = stats.bonferroni_z(settings * (players if players > 2 else 1)), Fraction(1, players)
    rows = []
    for seat in range(players):
        wins = sum(parts[seat] * times for parts, times in outcomes) / WIN
        row: Json = {"seat": seat, "wins": wins, "share": stats.share(wins, games), "edge": None}
        if players > 1:
            edges = [(players * parts[seat] - sum(parts), times) for parts, times in outcomes]
            y, yy = (sum(edge**power * times for edge, times in edges) for power in (1, 2))
            value, variance = stats.ratio(games, games, games, y, y, yy)
            unit = players * WIN
            row["edge"] = stats.bounded_mean(
                value / unit, variance / unit**2, games, (-even, 1 - even), z
            )
        rows.append(row)
    even_share = (games - winners[0]) / games / players
    return {"by_seat": rows, "even_share": even_share, **_seat_verdict(run, rows, even_share)}


def _seat_verdict(run: Run, rows: list[Json], even_share: float) -> Json:
    found = {
        side: [row["seat"] for row in rows if row["edge"] and stats.side(row["edge"]) == side]
        for side in ("higher", "lower")
    }
    if len(rows) == 1:
        text = f"There is only one seat. It wins {words.both(rows[0]['share'])} of its games."
    elif even_share == 0:
        text = "No game had a winner, so nothing can be said about seats."
    elif not found["higher"] and not found["lower"]:
        most = max(abs(end) for row in rows for end in row["edge"]["interval"])
        text = (
            f"No seat advantage shows: every seat is within {words.points(most)[1:]} points of "
            "an even share."
        )
    else:
        sides = [side for side in found if found[side]]
        # With two seats, one's loss only restates the other's gain.
        sides = sides[:1] if len(rows) == 2 else sides
        text = " ".join(_seats_off([rows[s] for s in found[side]], even_share) for side in sides)
    if any(bot != run.bots[0] for bot in run.bots):
        text += " The seats have different bots, so this mixes skill with seat."
    return {"advantaged": found["higher"], "disadvantaged": found["lower"], "verdict": text}


def _seats_off(rows: list[Json], even_share: float) -> str:
    """Name seats that are all ahead or all behind, with the figures of the furthest."""
    row = max(rows, key=lambda row: abs(row["edge"]["value"]))
    kind = "an advantage" if row["edge"]["value"] > 0 else "a disadvantage"
    if max(map(abs, row["edge"]["interval"])) < _SLIGHT:
        kind = f"a slight {kind.split()[1]}"
    who = listing((str(row["seat"]) for row in rows), "and")
    has, it = (f"s {who} have", f"Seat {row['seat']}") if len(rows) > 1 else (f" {who} has", "It")
    return (
        f"Seat{has} {kind}. {it} wins {words.value(row['share'])} of games where an even share "
        f"is {words.percent(even_share)}: {words.both(row['edge'], words.points, 'points')}."
    )


def length(study: Study, counts: Counts) -> Json:
    """How long the games were that the rules ended."""
    games = sum(counts.lengths.values())
    marks = {"p5": Fraction(1, 20), "median": Fraction(1, 2), "p95": Fraction(19, 20)}
    ends = {"shortest": counts.shortest, "longest": counts.longest}
    return {
        "unit": study.unit,
        "games": games,
        "mean": stats.mean(games, *counts.tables["length"]),
        **{name: stats.quantile(counts.lengths, mark) for name, mark in marks.items()},
        **{name: end and {"game": end[1], "length": end[0]} for name, end in ends.items()},
        "histogram": [list(pair) for pair in sorted(counts.lengths.items())],
    }


def choices(run: Run, counts: Counts) -> Json:
    """How many actions were legal at each decision."""
    histogram = counts.tables["choices"]
    decisions, total, _ = stats.sums(histogram)
    return {
        "decisions": decisions,
        "decisions_per_game": decisions / run.games,
        "mean": total / max(decisions, 1),
        "forced": histogram[1] / max(decisions, 1),
        "histogram": stats.pairs(histogram),
    }


def endings(run: Run, study: Study, counts: Counts) -> Json:
    """How the games ended. A truncated game is counted as that, and as nothing else."""

    def row(games: int) -> Json:
        return {"games": games, "share": stats.share(games, run.games)}

    *ruled, truncated = counts.tables["endings"]
    by_winners = counts.tables["winners"]
    shared = sum(games for bits, games in enumerate(by_winners) if bits.bit_count() > 1)
    games = dict(zip(counts.endings, ruled, strict=False))
    return {
        "by_rule": [
            {"name": name, "label": label, **row(games[name])}
            for name, label in study.endings.items()
        ],
        "truncated": {**row(truncated), "first_game": counts.first_truncated},
        "no_winner": row(by_winners[0] - truncated),
        "shared_win": row(shared),
    }
