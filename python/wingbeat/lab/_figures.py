"""The figures that every game has: by name, and as the sections of a report."""

from collections import Counter
from fractions import Fraction
from math import sqrt

from wingbeat import Game
from wingbeat._native import WIN
from wingbeat._text.intervals import Z95
from wingbeat._text.wording import listing
from wingbeat.lab import _stats as stats
from wingbeat.lab import _words as words
from wingbeat.lab._stats import Json
from wingbeat.lab._study import Study, study_of
from wingbeat.lab._survey import Counts, Run, kinds_of, names_of, win_parts

_SLIGHT = 0.02  # An edge that is surely below two points.
_MARKS = {"p5": Fraction(1, 20), "median": Fraction(1, 2), "p95": Fraction(19, 20)}
# A length is in doubt if more of the games than this were cut off, and any other figure if it rests
# on no more of them than this.
_MOST_CUT_OFF, _FEW = 0.1, 0.5
NEARLY_ALL = 0.99  # With more of the games than this unwon, every figure is in doubt.


def catalog(game: Game) -> Json:
    """Each figure's `label` and `kind`, by the name that it has everywhere.

    A kind is "share", "edge" (a difference of shares) or "number".
    """
    study, players, kinds = study_of(game.name), game.num_players(), kinds_of(game)
    found = {f"win_share_{seat}": (f"Seat {seat} wins", "share") for seat in range(players)}
    if players > 1:
        found |= {f"{n}_seat_edge": (f"The {n} seat's edge", "edge") for n in ("first", "last")}
        found["unfairness"] = "The largest edge of a seat", "share"
    found |= {
        "no_winner": ("Games with no winner", "share"),
        "shared_win": ("Shared wins", "share"),
        "truncated": ("Truncated games", "share"),
        "length": (f"Length in {study.unit}s", "number"),
        "length_p5": ("The length that one game in twenty is within", "number"),
        "length_median": ("The median length", "number"),
        "length_p95": ("The length that one game in twenty passes", "number"),
        "choices": ("Choices a decision", "number"),
        "forced": ("Forced decisions", "share"),
        "decisions": ("Decisions a game", "number"),
    }
    found |= {f"ending_{name}": (label, "share") for name, label in study.endings_of(game).items()}
    found |= {n: (m.label, "share" if m.is_share else "number") for n, m in study.measures.items()}
    found |= {f"action_{kind}": (f"{study.actions} that are {kind}", "share") for kind in kinds}
    found["skill"] = "A competent player's score against a weaker one", "share"
    found |= {f"always_{kind}": (f"The score of always choosing {kind}", "share") for kind in kinds}
    return {name: {"label": label, "kind": kind} for name, (label, kind) in found.items()}


def named(run: Run, counts: Counts) -> Json:
    """The estimates that these games give, by name. `skill` and the habits take other games."""
    study, players, z = study_of(run.game.name), len(run.bots), Z95 * counts.widening
    by_seat = seats(run, counts.tables["winners"], widening=counts.widening)["by_seat"]
    found = {f"win_share_{row['seat']}": row["share"] for row in by_seat}
    if players > 1:
        edges = [row["edge"] for row in by_seat]
        found |= {"first_seat_edge": edges[0], "last_seat_edge": edges[-1]}
        ends = [edge["interval"] for edge in edges]
        reach = [max(max(a, -b, 0) for a, b in ends), max(max(-a, b) for a, b in ends)]
        found["unfairness"] = {"value": max(abs(e["value"]) for e in edges), "interval": reach}
    ended = endings(study, run, counts)
    found |= {name: ended[name]["share"] for name in ("no_winner", "shared_win", "truncated")}
    found["length"], lengths = _mean_length(counts), _all_lengths(counts)
    found |= {f"length_{n}": stats.quantile_estimate(lengths, m, z) for n, m in _MARKS.items()}
    found |= _decisions(counts, z)
    found |= {f"ending_{row['name']}": row["share"] for row in ended["by_rule"]}
    for name, (_, per_seat, is_share) in study.measures.items():
        table, whole = counts.tables[name], players if per_seat else 1
        if is_share:
            found[name] = stats.mean_share(table, whole, z)
        else:
            found[name] = stats.mean(*stats.sums(table), whole, z)
    return found | actions(run, counts)


def actions(run: Run, counts: Counts) -> Json:
    """Each kind's share of the actions that have a kind, if they were counted."""
    found, span = {}, (Fraction(0), Fraction(1))
    for kind, sums in zip(kinds_of(run.game), counts.kinds or [], strict=False):
        found[f"action_{kind}"] = dict(stats.UNKNOWN)
        if sums[0]:
            mean = stats.ratio(counts.games, *sums)
            z = Z95 * counts.widening
            found[f"action_{kind}"] = stats.bounded_mean(*mean, counts.games, span, z)
    return found


def _decisions(counts: Counts, z: float) -> Json:
    """The intervals err on the wide side: they take a game's decisions as one."""
    histogram, games = counts.tables["choices"], counts.games
    decisions, total, squares = stats.sums(histogram)
    mean = total / max(decisions, 1)
    margin = z * sqrt(max(squares / max(decisions, 1) - mean**2, 0) / games)
    ends = [max(mean - margin, 0), mean + margin] if games >= stats.MIN_GAMES else None
    return {
        "choices": {"value": mean, "interval": ends},
        "forced": stats.share(games * histogram[1] / max(decisions, 1), games, z),
        "decisions": {"value": decisions / games, "interval": None},
    }


def doubt(name: str, figures: Json) -> str | None:
    """Why a figure cannot be taken as it stands, if it rests on few of the games."""
    if name in ("truncated", "no_winner") or "truncated" not in figures:
        return None
    cut, drawn = (figures[key]["value"] for key in ("truncated", "no_winner"))
    if cut > (_MOST_CUT_OFF if name.startswith("length") else _FEW):
        return f"{words.percent(cut)} of games were cut off"
    is_of_wins = name == "unfairness" or name.endswith("_seat_edge")
    if cut + drawn > (_FEW if is_of_wins else NEARLY_ALL):
        return f"{words.percent(cut + drawn)} of games had no winner"
    return None


def seats(run: Run, winners: list[int], settings: int = 1, widening: float = 1) -> Json:
    """Each seat's wins, and its edge over an even share of the games that had a winner.

    `winners` counts games by their set of winners. The intervals allow for so many `settings`.
    """
    players, games = len(run.bots), sum(winners)
    outcomes = [(win_parts(bits, players), times) for bits, times in enumerate(winners)]
    # Two seats' edges mirror each other, so they are one test.
    z, even = stats.bonferroni_z(settings * (players if players > 2 else 1)), Fraction(1, players)
    z, rows = z * widening, []
    for seat in range(players):
        wins = sum(parts[seat] * times for parts, times in outcomes) / WIN
        share = stats.share(wins, games, Z95 * widening)
        row: Json = {"seat": seat, "wins": wins, "share": share, "edge": None}
        if players > 1:
            edges = [(players * parts[seat] - sum(parts), times) for parts, times in outcomes]
            y, yy = (sum(edge**power * times for edge, times in edges) for power in (1, 2))
            row["edge"] = stats.mean_within((-even, 1 - even), games, y, yy, players * WIN, z)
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
    if 0 < (won := even_share * len(rows)) <= _FEW and len(rows) > 1:
        text += f" This rests on the {words.percent(won)} of games that had a winner."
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


def _mean_length(counts: Counts) -> Json:
    """A truncated game counts as far as it went, so with any of those this is a lower bound."""
    ended, cut = counts.tables["length"], counts.tables["truncated_length"]
    return stats.mean(counts.games, ended[0] + cut[0], ended[1] + cut[1], z=Z95 * counts.widening)


def _all_lengths(counts: Counts) -> Counter[int]:
    cut = counts.tables["endings"][-1]  # One limit cuts them all at the same length.
    return counts.lengths + Counter({counts.tables["truncated_length"][0] // max(cut, 1): cut})


def length(study: Study, counts: Counts) -> Json:
    """How long the games were. The histogram and the extremes are of those that the rules ended."""
    ends, lengths = {"shortest": counts.shortest, "longest": counts.longest}, _all_lengths(counts)
    return {
        "unit": study.unit,
        "games": counts.lengths.total(),
        "truncated": counts.tables["endings"][-1],
        "mean": _mean_length(counts),
        **{name: stats.quantile(lengths, mark) for name, mark in _MARKS.items()},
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


def endings(study: Study, run: Run, counts: Counts) -> Json:
    """How the games ended. A truncated game is counted as that, and as nothing else."""

    def row(games: int) -> Json:
        return {"games": games, "share": stats.share(games, counts.games, Z95 * counts.widening)}

    *ruled, truncated = counts.tables["endings"]
    by_winners = counts.tables["winners"]
    shared = sum(games for bits, games in enumerate(by_winners) if bits.bit_count() > 1)
    games = dict(zip(names_of(run.game.name)["endings"], ruled, strict=False))
    return {
        "by_rule": [
            {"name": name, "label": label, **row(games[name])}
            for name, label in study.endings_of(run.game).items()
        ],
        "truncated": {**row(truncated), "first_game": counts.first_truncated},
        "no_winner": row(by_winners[0] - truncated),
        "shared_win": row(shared),
    }
