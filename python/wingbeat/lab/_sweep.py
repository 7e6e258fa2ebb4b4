"""Finding the setting whose figures come closest to a designer's targets."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import deepcopy
from math import hypot, inf
from numbers import Real
from os import PathLike
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex

from wingbeat import Game, OptionError
from wingbeat._bots.files import bot_name
from wingbeat._run.checkpoint import seed_of
from wingbeat._run.runner import Progress, Runner, add_sums
from wingbeat._text.wording import listing, quote, suggestion
from wingbeat.lab import _figures, _sweep_page
from wingbeat.lab._budget import affordable, game_seconds
from wingbeat.lab._grid import Setting, Value, axes_of, settings_of
from wingbeat.lab._paired import figures_of, paired_task, pairs_of
from wingbeat.lab._repeat import Command, bot_words
from wingbeat.lab._result import TabularResult, header
from wingbeat.lab._stats import MIN_GAMES, Json
from wingbeat.lab._survey import Run, plain

if TYPE_CHECKING:
    from wingbeat._native import _Bots

_SECONDS = 40  # The CPU time of the default games, roughly.
_MOST_GAMES = 200_000  # By default.
_ROUNDS = 4  # Each doubles the games of at most half as many settings as the one before.
_FINALISTS = 3  # No round is limited to fewer settings than this.


class Sweep(TabularResult):
    """What `sweep` found. `rows` has each setting's figures, and `str()` the best of them."""

    __module__ = "wingbeat.lab"

    def __init__(self, data: Json, axes: dict[str, list[Value]]) -> None:
        super().__init__(data)
        self._axes = {
            name: [v._replace(value=bot_name(v.value)) if name == "bots" else v for v in values]
            for name, values in axes.items()
        }
        self._set_command({})

    @property
    def rows(self) -> list[Json]:
        """A flat dict for each setting, best first: its options, `miss`, `games` and figures."""
        return [
            deepcopy(row["setting"])
            | {"miss": row["miss"]["value"], "games": row["games"]}
            | {name: row["figures"].get(name, {}).get("value") for name in self._data["figures"]}
            for row in self._data["settings"]
        ]

    def _set_command(self, paths: Mapping[str, str]) -> None:
        data = self._data
        command = Command("sweep", data["game"])
        command.add_options(data["options"], paths)
        command.words.append("--vary")
        for name, values in self._axes.items():
            texts = (command.text(name, v.value, {name: v.path} if v.path else {}) for v in values)
            command.words.append(f"{name}={','.join(text or 'built-in' for text in texts)}")
        if data["target"]:
            command.words += ["--target", *(f"{n}={aim!r}" for n, aim in data["target"].items())]
        command.add_run(data, bot_words(data["bots"]))
        bots = [*data["bots"], *(value.value for value in self._axes.get("bots", []))]
        data["repeat"] = command.finish(bots, data["seed"])

    def _page(self) -> str:
        return _sweep_page.page(self._data)

    def __str__(self) -> str:
        return "\n".join([*_sweep_page.lines(self._data), "", *self._repeat_lines()])

    def __repr__(self) -> str:
        return f"<Sweep of {len(self._data['settings'])} settings of {self._data['game']}>"


def sweep(
    game: Game,
    vary: Mapping[str, Iterable[Any]],
    target: Mapping[str, SupportsFloat] | None = None,
    games: SupportsIndex | None = None,
    bots: _Bots = "greedy",
    seed: SupportsIndex | None = 0,
    threads: SupportsIndex | None = None,
    *,
    progress: Progress | None = None,
    executor: object = None,
    checkpoint: str | PathLike[str] | None = None,
) -> Sweep:
    """Try every combination of some options, and rank them by closeness to the targets.

    Args:
        game: The game whose other options are kept.
        vary: The values of each option, or of "bots". A deck is its rows, a file's path, or None
            for the built-in one. A dict of values gives them names.
        target: What each figure should be, with shares from 0 to 1. Without any, every setting
            gets all the games, and they stay in the order given.
        games: The games of each close contender, and of the winner's check on fresh seeds. The
            others get as few as an eighth. The default never depends on the clock.
        bots: One bot for all seats, or a list with one a seat, as for `simulate`.
        seed: From 0 to 2**64 - 1; None takes one from the system.
        threads: By default, the cores that the process may use.
        progress: Called every so often with a stage's name, its games finished, and its total.
        executor: A Dask client or a `concurrent.futures.Executor`, as for `simulate`.
        checkpoint: A file that keeps the progress, so that the same call goes on from there.
    """
    run = Run.checked(game, bots, seed_of(checkpoint, seed), 1 if games is None else games, threads)
    axes = axes_of(run, vary)
    settings, skipped = settings_of(run, bots, axes)
    figures = _known_figures(settings)
    aims = _checked_target({} if target is None else target, figures)
    most = _default_games(settings, bool(aims)) if games is None else run.games

    job = {"command": "sweep", **run.about(), "games": most, "target": aims}
    job["settings"] = [[setting.run.game, setting.run.bots] for setting in settings]
    runner = Runner(job, threads, executor, checkpoint, progress)
    entries = [_Entry(setting, aims, figures) for setting in settings]
    check = None
    if aims:
        _race(runner, entries, most)
        entries.sort(key=_Entry.miss)
        if entries[0].miss() < inf:
            check = _Entry(entries[0].setting, aims, figures, first=most)
            _top_up(runner, "check", [check], most)
    else:
        _top_up(runner, "games", entries, most)
    data = {
        **header("sweep", runner),
        "game": game.name,
        "options": game.options,
        "bots": list(map(bot_name, run.bots)),
        "seed": run.seed,
        "games": most,
        "vary": {name: [value.label for value in values] for name, values in axes.items()},
        "target": aims,
        "figures": figures,
        "settings": [entry.row for entry in entries],
        "skipped": skipped,
        "check": check.row if check and check.games else None,
    }
    return runner.finish(Sweep(data, axes))


def _known_figures(settings: list[Setting]) -> Json:
    found: Json = {}
    for run in {len(setting.run.bots): setting.run for setting in settings}.values():
        found |= {name: {"label": m.label, "kind": m.kind} for name, m in figures_of(run).items()}
        if len(run.bots) > 1:
            found["unfairness"] = {"label": "The largest edge of a seat", "kind": "share"}
    return dict(sorted(found.items(), key=lambda item: item[0].startswith("win_share_")))


def _checked_target(target: Any, figures: Json) -> dict[str, float]:
    if not isinstance(target, Mapping):
        raise TypeError(f"target must be a dict of figures' values, not {type(target).__name__}")
    aims = {}
    for name, given in target.items():
        if name not in figures:
            hint = suggestion(str(name), figures)
            raise OptionError(
                f"there is no figure {quote(str(name))}{hint}; use {listing(figures)}"
            )
        aim: Any = plain(given)
        if isinstance(aim, bool) or not isinstance(aim, Real):
            raise TypeError(f"the target for {name} must be a number, not {type(aim).__name__}")
        low, high = {"share": (0, 1), "edge": (-1, 1), "number": (0, 10**9)}[figures[name]["kind"]]
        if aim < low or not aim <= high:
            hint = "; 0.25 is 25%" if high == 1 else ""
            raise OptionError(f"the target for {name} must be from {low} to {high:,}{hint}")
        aims[name] = float(aim)
    return aims


def _default_games(settings: list[Setting], raced: bool) -> int:
    costs = [game_seconds(setting.run.game, setting.run.bots) for setting in settings]
    each = sum(costs)
    if raced:  # The rounds, which keep some settings however few there are, and the check.
        each *= min(1, 5 / 16 + _FINALISTS / len(costs) / 2) + 1 / len(costs)
    return affordable(_SECONDS, each, MIN_GAMES, _MOST_GAMES)


class _Entry:
    """A setting, and what its games have shown so far."""

    def __init__(self, setting: Setting, aims: Json, figures: Json, first: int = 0) -> None:
        self.setting, self._aims, self._figures, self.first = setting, aims, figures, first
        self.games, self._sums = 0, None
        unknown = {"value": None, "interval": None}
        self.row: Json = {"setting": setting.labels, "games": 0, "figures": {}, "miss": unknown}

    def add(self, games: int, sums: Json) -> None:
        self.games, run = self.games + games, self.setting.run
        self._sums = total = add_sums(self._sums, sums)
        found = {name: pair.estimate() for name, pair in pairs_of(run, total).items()}
        if len(run.bots) > 1:
            edges = [row["edge"] for row in _figures.seats(run, total["winners"])["by_seat"]]
            gaps = zip(*(_gaps(edge, 0) for edge in edges), strict=True)
            found["unfairness"] = _estimate(*map(max, gaps))
        self.row |= {"games": self.games, "figures": found}
        if self._aims and all(found.get(name, {}).get("value") is not None for name in self._aims):
            misses = [
                [gap / self._scale(name) for gap in _gaps(found[name], aim)]
                for name, aim in self._aims.items()
            ]
            self.row["miss"] = _estimate(*(hypot(*parts) for parts in zip(*misses, strict=True)))

    def _scale(self, name: str) -> float:
        """A number's miss counts as a part of its target, and a share's as it is."""
        return float(max(self._aims[name], 1)) if self._figures[name]["kind"] == "number" else 1.0

    def miss(self) -> float:
        value: float | None = self.row["miss"]["value"]
        return inf if value is None else value

    def bounds(self) -> list[float]:
        return self.row["miss"]["interval"] or [0, inf]


def _gaps(estimate: Json, aim: float) -> tuple[float, float, float]:
    """How far an estimate is from `aim`, and the least and the most that its interval allows."""
    low, high = estimate["interval"] or (-inf, inf)
    return abs(estimate["value"] - aim), max(low - aim, aim - high, 0), max(high - aim, aim - low)


def _estimate(value: float, low: float, high: float) -> Json:
    return {"value": value, "interval": [low, high] if high < inf else None}


def _top_up(runner: Runner, stage: str, entries: list[_Entry], games: int) -> None:
    """Bring each of these settings up to so many games."""
    short = [entry for entry in entries if entry.games < games]
    tasks = [paired_task([e.setting.run], games - e.games, e.first + e.games) for e in short]
    for entry, (played, sums, _) in zip(short, runner.play(stage, tasks), strict=True):
        if played:
            entry.add(played, sums[0])


def _race(runner: Runner, entries: list[_Entry], most: int) -> None:
    """Successive halving, which also drops a setting as soon as it is clearly behind the best."""
    field = entries
    for number in range(1, _ROUNDS + 1):
        games = max(most >> (_ROUNDS - number), min(most, MIN_GAMES))
        _top_up(runner, f"round {number}", field, games)
        ranked = sorted(entries, key=_Entry.miss)
        close = [entry for entry in ranked if entry.bounds()[0] <= ranked[0].bounds()[1]]
        field = close[: max(-(-len(entries) // 2**number), _FINALISTS)]
    # A setting that was dropped may look the best once the finalists' luck has worn off.
    while runner.stopped is None and (best := min(entries, key=_Entry.miss)).games < most:
        _top_up(runner, "last round", [best], most)
