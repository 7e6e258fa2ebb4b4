"""Flockers: busts, distance, and each goose card's worth."""

from fractions import Fraction
from statistics import median
from types import MappingProxyType
from typing import Any

from wingbeat._native import WIN
from wingbeat._wording import count
from wingbeat.lab import _charts as charts
from wingbeat.lab import _stats as stats
from wingbeat.lab import _words as words
from wingbeat.lab._stats import Json
from wingbeat.lab._study import Measure, Study
from wingbeat.lab._survey import Counts, Progress, Run


class _Flockers(Study):
    unit = "turn"
    endings = MappingProxyType(
        {
            "track": "A flock reaches the end of the track",
            "all_bust": "Every flock goes bust short of the end",
        }
    )
    measures = MappingProxyType(
        {
            "busts": Measure("Flocks that go bust", True, True),
            "distance": Measure("Distance flown", True, False),
            "furthest": Measure("The leader's distance", False, False),
            "level": Measure("Games level at the front", False, True),
        }
    )
    greedy_games = 4_000
    ladder_games = 120

    def redundant_metrics(self, players: int) -> list[str]:
        return ["furthest"] if players == 1 else []

    def figures(self, run: Run, counts: Counts, progress: Progress | None) -> Json:
        tables, players, places = counts.tables, len(run.bots), counts.about["places"]
        distances = [tables["distances_by_seat"][places * s :][:places] for s in range(players)]
        by_seat = [
            {
                "seat": seat,
                "busts": stats.share(tables["busts_by_seat"][seat], run.games),
                "distance": stats.mean(*stats.sums(distances[seat])),
            }
            for seat in range(players)
        ]
        return {
            "busts": stats.mean_share(tables["busts"], players),
            "distance": stats.mean(*stats.sums(tables["distance"]), scale=players),
            "furthest": stats.mean(*stats.sums(tables["furthest"])),
            "level": stats.share(tables["level"][1], run.games),
            "by_seat": by_seat,
            "distance_histogram": stats.pairs([sum(s) for s in zip(*distances, strict=True)]),
            **_cards(run, counts),
        }

    def findings(self, report: Json) -> list[tuple[str, str]]:
        own = report["flockers"]
        race = (
            f"{words.value(own['busts'])} of flocks go bust. A flock flies "
            f"{words.value(own['distance'], words.number)} cards on average, and the leader "
            f"{words.value(own['furthest'], words.number)}, on a track of "
            f"{report['options']['track']}."
        )
        return [("The race", race), ("Cards", _cards_text(own))]

    def page_values(self, report: Json) -> Json:
        cards, traits = (_ranked(report["flockers"][name]) for name in ("cards", "traits"))
        dealt = [card for card in cards if card["dealt"]]
        traits = sorted((t for t in traits if t["dealt"]), key=lambda trait: "goose" in trait)
        dots = [(_trait(t), t["edge"], charts.colour(t["verdict"])) for t in traits]
        return {
            "cards": [(_numbers(card), _face(card), card) for card in cards],
            "traits": [(_trait(trait), trait) for trait in traits],
            "cards_chart": charts.chart(
                "Each card's edge, best first", 2.7, lambda axes: _draw_cards(axes, dealt)
            ),
            "traits_chart": charts.intervals(
                "Each kind's edge", dots, "edge, in points", level=0, kind="points"
            ),
        }


def _cards(run: Run, counts: Counts) -> Json:
    """For each face, and each trait: how much being dealt such a card adds to a win share."""
    tables, groups = counts.tables, counts.about["groups"]
    players, z = len(run.bots), stats.bonferroni_z(len(groups))
    even, unit = Fraction(1, players), players * WIN
    found: Json = {"cards": [], "traits": []}
    for index, group in enumerate(groups):
        names = ("games", "n", "nn", "y", "ny", "yy")
        games, dealt, *rest = (tables[f"card_{name}"][index] for name in names)
        edge: Json = {"value": None, "interval": [float(-even), float(1 - even)]}
        if games:
            value, variance = stats.ratio(games, dealt, *rest)
            edge = stats.bounded_mean(value / unit, variance / unit**2, games, (-even, 1 - even), z)
        row = {"numbers": group["numbers"], **group["cells"], "dealt": dealt, "games": games}
        found["traits" if group["trait"] else "cards"].append(
            {**row, "edge": edge, "verdict": stats.side(edge)}
        )
    return found


def _ranked(cards: list[Json]) -> list[Json]:
    return sorted(cards, key=lambda card: (not card["dealt"], -(card["edge"]["value"] or 0)))


def _trait(group: Json) -> str:
    return f"{group['goose']} geese" if "goose" in group else group["action"] or "no action"


def _numbers(card: Json) -> str:
    """As in "3–5, 9"."""
    numbers = card["numbers"]
    starts = (number for number in numbers if number - 1 not in numbers)
    ends = (number for number in numbers if number + 1 not in numbers)
    return ", ".join(f"{a}–{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True))


def _face(card: Json) -> str:
    face = " ".join(card[column] for column in ("goose", "action", "terrain") if card[column])
    return f"{face}, {card['spot']}: {card['bonus']}" if card["bonus"] else face


def _cards_text(own: Json) -> str:
    ranked = _ranked(own["cards"])
    strong, weak = ([c for c in ranked if c["verdict"] == side] for side in ("higher", "lower"))
    text = f"Of {count(len(ranked), 'different card')}, "
    if strong or weak:
        text += f"clearly strong: {len(strong)}; clearly weak: {len(weak)}."
    else:
        reach = median(high - low for low, high in (c["edge"]["interval"] for c in ranked)) / 2
        text += (
            "none is clearly strong or weak; these games can show an edge of about "
            f"{words.points(reach)[1:]} points."
        )
    for title, found in (("strongest", strong[:1]), ("weakest", weak[-1:])):
        for card in found:
            edge = words.value(card["edge"], words.points)
            text += f" The {title} is card {_numbers(card)} ({_face(card)}), at {edge} points."
    clear = [
        f"{_trait(group)} {words.value(group['edge'], words.points)}"
        for group in _ranked(own["traits"])
        if group["verdict"] != "noise"
    ]
    return f"{text} Kinds that stand out, in points: {', '.join(clear)}." if clear else text


def _draw_cards(axes: Any, cards: list[Json]) -> None:
    colours = [charts.colour(card["verdict"]) for card in cards]
    places, edges = range(len(cards)), [card["edge"] for card in cards]
    lows, highs = zip(*(edge["interval"] for edge in edges), strict=True)
    axes.vlines(places, lows, highs, colours, linewidth=1.2, alpha=0.55)
    axes.scatter(places, [edge["value"] for edge in edges], 9, colours, zorder=3)
    axes.axhline(0, color=charts.INK, linewidth=0.9, linestyle=(0, (3, 3)))
    named = [card["numbers"][0] for card in cards] if len(cards) <= 20 else []
    axes.set_xticks(range(len(named)), map(str, named))
    axes.set(xlabel="cards, from the strongest to the weakest", ylabel="edge, in points")
    axes.grid(axis="y")
    charts.ticks(axes.yaxis, "points")


STUDY = _Flockers()
