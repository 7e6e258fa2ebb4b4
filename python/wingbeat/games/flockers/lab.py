"""Flockers: busts, distance, and each goose card's worth."""

from types import MappingProxyType

from wingbeat import State
from wingbeat._run.runner import Runner
from wingbeat.games.flockers import lab_cards
from wingbeat.lab import _charts as charts
from wingbeat.lab import _stats as stats
from wingbeat.lab import _words as words
from wingbeat.lab._stats import Json
from wingbeat.lab._study import Costs, Finding, Measure, Study
from wingbeat.lab._survey import Counts, Run

# By kind of move: the mistake of making the wrong one of that kind.
_WRONG = {
    "play": "Playing the wrong card",
    "take": "Taking the wrong card",
    "fly": "Flying to the wrong place",
    "drift": "Drifting to the wrong area",
    "navigate": "Adding the wrong terrain",
    "swap": "Swapping the wrong birds",
    "promote": "Promoting the wrong bird",
    "lead": "Using the wrong action first",
}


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
            "tie_breaks": Measure("Games that go to a tie-break", False, True),
        }
    )
    actions = "Effects"
    levels = (3, 5, 6)
    costs = Costs(25, 22, 350, 5)
    card_level = 4

    def redundant_metrics(self, players: int) -> list[str]:
        return ["furthest"] if players == 1 else []

    def mistake(self, state: State, played: Json, best: Json) -> str:
        if "warning" in played and "warning" not in best:
            return "Going bust needlessly"
        if played["kind"] != best["kind"]:
            return f"Choosing {played['kind']} in place of {best['kind']}"
        if played["kind"] == "play" and played["card"] == best["card"]:
            return "Playing to the wrong branch"
        return _WRONG.get(played["kind"], "Giving up the wrong birds")

    def figures(self, run: Run, counts: Counts, runner: Runner) -> Json:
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
            "tie_breaks": stats.share(tables["tie_breaks"][1], run.games),
            "by_seat": by_seat,
            "distance_histogram": stats.pairs([sum(s) for s in zip(*distances, strict=True)]),
            **lab_cards.edges(run, counts),
        }

    def rate_cards(self, run: Run, trials: Counts) -> Json:
        return lab_cards.from_trials(run, trials)

    def card_rows(self, report: Json, deck: str) -> list[Json]:
        return lab_cards.rows(report, deck)

    def findings(self, report: Json) -> list[Finding]:
        own = report["flockers"]
        race = (
            f"A flock flies {words.value(own['distance'], words.number)} cards on average, and the "
            f"leader {words.value(own['furthest'], words.number)}, on a track of "
            f"{report['options']['track']}."
        )
        ties = words.value(own.get("tie_breaks", own["level"]))
        found = [
            Finding("Busts", f"{words.value(own['busts'])} of flocks go bust.", ["busts"]),
            Finding("Ties", f"{ties} of games go to a tie-break.", ["tie_breaks"]),
            Finding("Cards", lab_cards.cards_text(report), is_main=False),
            Finding("The race", race, ["distance", "furthest"], False),
        ]
        if "trials" in own:
            found.append(Finding("Terrain", lab_cards.terrain_text(own), is_main=False))
        return found

    def page_values(self, report: Json) -> Json:
        cards, traits = (lab_cards.ranked(report["flockers"][name]) for name in ("cards", "traits"))
        dealt = [card for card in cards if card["dealt"]]
        traits = sorted((t for t in traits if t["dealt"]), key=lambda trait: "goose" in trait)
        dots = [(lab_cards.trait(t), t["edge"], charts.colour(t["verdict"])) for t in traits]
        return {
            "deck": lab_cards,
            "cards": cards,
            "traits": [(lab_cards.trait(trait), trait) for trait in traits],
            "cards_chart": charts.chart(
                "Each card's edge, best first", 2.7, lambda axes: lab_cards.draw_cards(axes, dealt)
            ),
            "traits_chart": charts.intervals(
                "Each kind's edge", dots, "edge, in points", level=0, kind="points"
            ),
        }


STUDY = _Flockers()
