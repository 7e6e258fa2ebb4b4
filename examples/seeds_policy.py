"""Chart the solved policy of Seeds, and measure "drop low, then catch the wind" against it.

python examples/seeds_policy.py [PICTURE]
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement
from pathlib import Path
from typing import NamedTuple, TypeAlias

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

import wingbeat as wb

SOLO, DUEL = wb.Seeds(players=1), wb.Seeds()
GROUND: str = SOLO.options["ground"]
LOWEST: int = SOLO.options["height"] - 2  # the last row in the air
PERFECT = wb.Bot("perfect")

PICKS = {"normal": "#e69f00", "catch": "#56b4e9", "avoid": "#a4508b"}
SOILS = {"d": "#e3d5b3", "r": "#bdb8ae", "a": "#77777b", "g": "#4c9a52"}
SLIGHT = 0.01  # A square is drawn pale if no pick there costs more than this.

Mix: TypeAlias = dict[str, float]


class Node:
    """A position that remembers what it has been asked, since many strategies pass through it."""

    def __init__(self, state: wb.State) -> None:
        self.state, self.mover = state, state.current_player()
        self.legal = [state.action_to_string(action) for action in state.legal_actions()]
        self.after = cache(self._after)
        if self.mover >= 0:
            seed = state.to_dict()["position"]["seeds"][self.mover]
            self.square: tuple[int, int] = seed["row"], seed["column"]

    def _after(self, text: str) -> "Node":
        state = self.state.clone()
        state.apply_action(text)
        return node(state)


Strategy: TypeAlias = Callable[[Node], Mix]
NODES: dict[tuple[wb.Game, int], Node] = {}


def node(state: wb.State) -> Node:
    key = state.game, state.key()
    if key not in NODES:
        NODES[key] = Node(state)
    return NODES[key]


@dataclass(frozen=True)
class DropLow:
    """Fall to the lowest row, catch the wind there, and then land."""

    drop: str  # the pick to fall with; the last row of the fall is always by normal
    land: int  # from this column on, land with normal
    brake: int  # and from this one on, with avoid

    def pick(self, row: int, column: int) -> str:
        if row < LOWEST:
            return self.drop if row < LOWEST - 1 else "normal"
        return "catch" if column < self.land else "normal" if column < self.brake else "avoid"

    def __call__(self, position: Node) -> Mix:
        return {self.pick(*position.square): 1.0}


@cache
def perfect(position: Node) -> Mix:
    actions = PERFECT.analyze(position.state)["actions"]
    return {entry["text"]: entry["probability"] for entry in actions if entry["probability"]}


class Outcome(NamedTuple):
    """What the last seat can expect."""

    value: float
    wins: float
    losses: float


def outcome(game: wb.Game, seats: Sequence[Strategy | None]) -> Outcome:
    """The exact result of these strategies. `None` in seat 0, which sees no pick, responds best."""

    @cache
    def expect(position: Node) -> Outcome:
        if position.mover == wb.TERMINAL:
            value = position.state.returns()[-1]
            return Outcome(value, value > 0, value < 0)
        if position.mover == wb.CHANCE:
            mix = dict.fromkeys(position.legal, 1 / len(position.legal))
        elif (strategy := seats[position.mover]) is not None:
            mix = strategy(position)
        else:
            return min(expect(position.after(text)) for text in position.legal)
        value = wins = losses = 0.0
        for text, p in mix.items():
            end = expect(position.after(text))
            value, wins, losses = (
                value + p * end.value,
                wins + p * end.wins,
                losses + p * end.losses,
            )
        return Outcome(value, wins, losses)

    return expect(node(game.new_initial_state(explicit_chance=True)))


def report() -> DropLow:
    """Print the figures, and give the version that does best alone."""
    versions = [
        DropLow(drop, land, brake)
        for drop in ("avoid", "normal")
        for land, brake in combinations_with_replacement(
            range(len(GROUND) // 2, len(GROUND) + 1), 2
        )
    ]
    alone = max(versions, key=lambda version: outcome(SOLO, [version]).value)
    duelling = max(versions, key=lambda version: outcome(DUEL, [perfect, version]).value)
    print(f"{len(versions)} versions; best alone: {alone}; best against perfect: {duelling}")
    rows: dict[str, Strategy] = {"perfect": perfect, str(alone): alone, str(duelling): duelling}
    for name, strategy in rows.items():
        print(f"\n{name}\n  alone: {outcome(SOLO, [strategy]).value:.6f}")
        rivals = {"perfect": perfect} | ({} if strategy is perfect else {"a best response": None})
        for rival, play in rivals.items():
            value, wins, losses = outcome(DUEL, [play, strategy])
            print(f"  against {rival}: {value:+.4f} (wins {wins:.1%}, loses {losses:.1%})")
    return alone


def solved(game: wb.Game, row: int, column: int) -> tuple[Mix, bool]:
    """The perfect picks when every seed is on this square, and whether the choice is slight."""
    saved = game.new_initial_state(explicit_chance=True).to_dict()
    for seed in saved["position"]["seeds"]:
        seed.update(row=row, column=column)
    state = wb.State.from_dict(saved)
    values = [entry["value"] or 0.0 for entry in PERFECT.analyze(state)["actions"]]
    return perfect(node(state)), max(values) - min(values) < SLIGHT


def draw_sky(axes: Axes, title: str, policy: Callable[[int, int], tuple[Mix, bool]]) -> None:
    bars: dict[tuple[int, str, bool], list[tuple[float, float]]] = {}
    for row in range(LOWEST + 1):
        for column in range(len(GROUND)):
            (mix, slight), left = policy(row, column), column - 0.46
            for pick, p in mix.items():
                bars.setdefault((row, pick, slight), []).append((left, 0.92 * p))
                left += 0.92 * p
    for (row, pick, slight), spans in bars.items():
        axes.broken_barh(spans, (row - 0.46, 0.92), color=PICKS[pick], alpha=1 - 0.6 * slight, lw=0)
    for soil, color in SOILS.items():
        spans = [(column - 0.5, 1.0) for column, letter in enumerate(GROUND) if letter == soil]
        axes.broken_barh(spans, (LOWEST + 0.6, 0.7), color=color, lw=0)
    good = (GROUND.index("g") + GROUND.rindex("g")) / 2
    axes.text(good, LOWEST + 0.97, "good soil", color="white", ha="center", va="center")
    axes.set(xlim=(-0.5, len(GROUND) - 0.5), ylim=(LOWEST + 1.3, -0.5), ylabel="row")
    axes.set(xticks=range(0, len(GROUND), 2), yticks=range(LOWEST + 1), aspect="equal")
    axes.set_title(title, loc="left")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def draw(path: Path, suspect: DropLow) -> None:
    figure = Figure(figsize=(8, 6.6), layout="constrained")
    top, middle, bottom = figure.subplots(3)
    draw_sky(top, "Perfect play alone", lambda *at: solved(SOLO, *at))
    draw_sky(middle, "Perfect play for two, both on one square", lambda *at: solved(DUEL, *at))
    draw_sky(bottom, "Drop low, at its best alone", lambda *at: ({suspect.pick(*at): 1.0}, False))
    bottom.set_xlabel("column")
    key = [Patch(color=color, label=pick) for pick, color in PICKS.items()]
    key.append(Patch(color="grey", alpha=0.3, lw=0, label=f"pale: all picks within {SLIGHT}"))
    figure.legend(handles=key, loc="outside upper center", ncols=len(key), frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    picture = Path(sys.argv[1] if len(sys.argv) > 1 else "seeds-policy.png")
    draw(picture, report())
    print(f"\nWrote {picture}")
