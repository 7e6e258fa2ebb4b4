"""Flockers' cards in a report: what each is worth, and how it is used."""

from collections import Counter
from fractions import Fraction
from statistics import median
from typing import Any

from wingbeat._bots.files import bot_name
from wingbeat._native import WIN
from wingbeat._text.wording import count, listing
from wingbeat.lab import _charts as charts
from wingbeat.lab import _stats as stats
from wingbeat.lab import _words as words
from wingbeat.lab._repeat import bot_words
from wingbeat.lab._stats import Json
from wingbeat.lab._survey import Counts, Run

_GOOSE_COLUMNS = ("goose", "action", "terrain", "spot", "bonus")
# Each rate, with the tables of the times that it happened and of the times that it could have.
_RATES = {
    "take_rate": ("geese_taken", "geese_offered"),
    "play_rate": ("geese_played", "geese_held"),
    "live_rate": ("geese_live", "geese_played"),
}


def edges(run: Run, counts: Counts) -> Json:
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


def from_trials(run: Run, trials: Counts) -> Json:
    """The edges that paired games give, with how the cards and the terrain were used in them."""
    found, games = edges(run, trials), trials.games * len(run.bots)
    for card in found["cards"]:
        card |= {name: _rate(trials, card["numbers"], *pair) for name, pair in _RATES.items()}
        if not card["bonus"]:
            card["live_rate"] = None
    about = {"bots": list(map(bot_name, run.bots)), "games": games, "deals": trials.games}
    return {**found, **_terrain(run, trials, games), "trials": about}


def _rate(trials: Counts, numbers: list[int], *tables: str) -> float | None:
    times, chances = (sum(trials.tables[name][n - 1] for n in numbers) for name in tables)
    return times / chances if chances else None


def _terrain(run: Run, trials: Counts, games: int) -> Json:
    """Each distinct terrain card, and where tokens stop by land and by encounter."""
    rows = run.game.options["terrain"]
    lands = [column for column in rows[0] if column != "copies"]
    faces = [tuple(row[land] for land in lands) for row in rows for _ in range(row["copies"])]
    stops: dict[str, Counter[Any]] = {key: Counter() for key in ("faces", "lands", "encounters")}
    areas: Counter[str] = Counter()
    for card, face in enumerate(faces):
        by_land = trials.tables["terrain_stops"][card * len(lands) :]
        for land, cell, times in zip(lands, face, by_land, strict=False):
            if cell:
                for counter, key in zip(stops.values(), (face, land, cell), strict=True):
                    counter[key] += times
                areas.update([land, cell])
    terrain, total = [], max(stops["faces"].total(), 1)
    for face, times in stops["faces"].items():
        numbers = [number for number, other in enumerate(faces, 1) if other == face]
        laid = _rate(trials, numbers, "terrain_laid", "terrain_offered")
        row = {"numbers": numbers, **dict(zip(lands, face, strict=True)), "lay_rate": laid}
        terrain.append({**row, "stops_per_game": times / games / len(numbers)})
    return {"terrain": terrain} | {
        key: [
            {
                "name": "no encounter" if name == "x" else name,
                "share_of_areas": 2 * areas[name] / areas.total(),
                "share_of_stops": times / total,
                "stops_per_game": times / games,
            }
            for name, times in stops[key].most_common()
        ]
        for key in ("lands", "encounters")
    }


def ranked(cards: list[Json]) -> list[Json]:
    return sorted(cards, key=lambda card: (not card["dealt"], -(card["edge"]["value"] or 0)))


def rows(report: Json, deck: str) -> list[Json]:
    """A deck's distinct cards, best first. The rows have a deck's columns, so they read as one."""
    own, found = report["flockers"], []
    if deck == "geese":
        for card in ranked(own["cards"]):
            figures = stats.flat("edge", card["edge"])
            figures |= {key: card.get(key) for key in ("verdict", "dealt", *_RATES)}
            found.append((card, {column: card[column] for column in _GOOSE_COLUMNS}, figures))
    else:
        for card in sorted(own.get("terrain", []), key=lambda card: -(card["lay_rate"] or 0)):
            figures = {key: card[key] for key in ("lay_rate", "stops_per_game")}
            found.append((card, _areas(card), figures))
    return [
        {"cards": list(card["numbers"]), "name": name_of(report, deck, card) or face(card)}
        | {**cells, "copies": len(card["numbers"]), **figures}
        for card, cells, figures in found
    ]


def name_of(report: Json, deck: str, card: Json) -> str:
    """The designer's names for a distinct card, if there are any."""
    names = report.get("names", {}).get(deck)
    own = (names[number - 1] for number in card["numbers"]) if names else ()
    return " / ".join(filter(None, dict.fromkeys(own)))


def _areas(card: Json) -> Json:
    return {key: card[key] for key in card if key not in ("numbers", "lay_rate", "stops_per_game")}


def face(card: Json) -> str:
    if "goose" not in card:
        areas = _areas(card).items()
        return ", ".join(land if c == "x" else f"{land} ({c})" for land, c in areas if c)
    text = " ".join(card[column] for column in ("goose", "action", "terrain") if card[column])
    return f"{text}, {card['spot']}: {card['bonus']}" if card["bonus"] else text


def trait(group: Json) -> str:
    return f"{group['goose']} geese" if "goose" in group else group["action"] or "no action"


def spans(numbers: list[int]) -> str:
    """As in "3–5, 9"."""
    starts = (number for number in numbers if number - 1 not in numbers)
    ends = (number for number in numbers if number + 1 not in numbers)
    return ", ".join(f"{a}–{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True))


def cards_text(report: Json) -> str:
    own = report["flockers"]
    cards = ranked(own["cards"])
    strong, weak = ([c for c in cards if c["verdict"] == side] for side in ("higher", "lower"))
    bots = listing(bot_words(own.get("trials", report)["bots"]), "and")
    text = f"With {bots}, of {count(len(cards), 'different card')}, "
    if strong or weak:
        text += f"clearly strong: {len(strong)}; clearly weak: {len(weak)}."
    else:
        reach = median(high - low for low, high in (c["edge"]["interval"] for c in cards)) / 2
        text += (
            "none is clearly strong or weak; these games can show an edge of about "
            f"{words.points(reach)[1:]} points."
        )
    for title, found in (("strongest", strong[:1]), ("weakest", weak[-1:])):
        for card in found:
            edge = words.value(card["edge"], words.points)
            about = ": ".join(filter(None, [name_of(report, "geese", card), face(card)]))
            text += f" The {title} is card {spans(card['numbers'])} ({about}), at {edge} points."
    clear = [
        f"{trait(group)} {words.value(group['edge'], words.points)}"
        for group in ranked(own["traits"])
        if group["verdict"] != "noise"
    ]
    if clear:
        text += f" Kinds that stand out, in points: {', '.join(clear)}."
    if trials := own.get("trials"):
        text += f" This is from {count(trials['games'], 'paired game')}."
    return text


def terrain_text(own: Json) -> str:
    shares = (
        f"{row['name']} {words.percent(row['share_of_stops'])} "
        f"({words.percent(row['share_of_areas'])})"
        for row in own["encounters"]
    )
    return f"Where tokens stop, with the share of the deck's areas: {', '.join(shares)}."


def draw_cards(axes: Any, cards: list[Json]) -> None:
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
