"""Is a new bot stronger than an old one? A sequential test on paired games."""

from __future__ import annotations

from collections.abc import Iterator
from math import log, log10
from numbers import Real
from os import PathLike
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex

from wingbeat import Game, OptionError
from wingbeat._bots.files import bot_name
from wingbeat._run.runner import Progress, Runner, add_sums
from wingbeat._text.wording import count, game_title, printable
from wingbeat.lab import _stats as stats
from wingbeat.lab import _words as words
from wingbeat.lab._page import render_page
from wingbeat.lab._repeat import Command, deck_lines
from wingbeat.lab._result import TabularResult, header
from wingbeat.lab._stats import Json
from wingbeat.lab._study import checked_run
from wingbeat.lab._survey import checked_bots, distinct
from wingbeat.lab._tournament import games_a_seed, lead_unit, score_of, score_task, sized

if TYPE_CHECKING:
    from wingbeat._native import _Bot

_BOUND = log(0.95 / 0.05)  # Wald's, for 5% errors each way.
_MOST_GAMES = 1_000_000  # By default.
_FIRST_LOOK = 16  # Seeds.


def looks(most: int) -> Iterator[int]:
    """The seeds after which the test is read. They are fixed, so that threads change nothing."""
    seeds = _FIRST_LOOK
    while seeds < most:
        yield seeds
        seeds += max(_FIRST_LOOK, seeds // 8)
    yield most


def log_likelihood_ratio(seeds: int, total: float, squares: float, elo: float) -> float:
    """For a gain of `elo` against none, from the sums of each seed's score less a half.

    This is the normal approximation. The variance also counts one seed won and one lost, so that a
    short run of equal results does not look certain.
    """
    gain, mean = 1 / (1 + 10 ** (-elo / 400)) - 0.5, total / seeds
    variance = (squares - seeds * mean**2 + 0.5) / seeds
    return seeds * gain * (2 * mean - gain) / (2 * variance)


def verdict_of(ratio: float) -> str:
    return "stronger" if ratio >= _BOUND else "not_stronger" if ratio <= -_BOUND else "undecided"


class Duel(TabularResult):
    """What `duel` found. `to_dict()` has its `verdict`, `games` and `score`."""

    __module__ = "wingbeat.lab"
    _verb = "duel"

    @property
    def rows(self) -> list[Json]:
        """One flat dict, with the verdict, the score and the gain in Elo."""
        data = self._data
        row = {key: data[key] for key in ("new", "old", "verdict", "games")}
        return [row | stats.flat("score", data["score"]) | stats.flat("gain", data["gain"])]

    def _add_arguments(self, command: Command) -> None:
        command.add_bots("--bots", [self._data["new"], self._data["old"]])
        command.words += ["--elo", f"{self._data['elo']!r}"]

    def _findings(self) -> list[tuple[str, str]]:
        data = self._data
        new, old, elo = data["new"], data["old"], f"{data['elo']:g} Elo"
        verdict = {
            "stronger": f"Yes: {new} is stronger than {old}.",
            "not_stronger": f"No: {new} is not stronger than {old} by {elo}.",
            "undecided": f"Undecided. Allow more games, or test for more than {elo}.",
        }[data["verdict"]]
        gain = words.both(data["gain"], words.elo, "Elo")
        score = f"{new} scores {words.both(data['score'])}, which is {gain}."
        if cut := data["score"]["truncated"]:
            score += f" {count(cut, 'game')} cut off by the turn limit count as half."
        if (kept := data["score"]["distinct_games"]) < data["games"]:
            score += f" Only {kept:,} of the games were distinct."
        method = (
            f"A sequential test of {elo} against none, with 5% errors each way. Its log-likelihood "
            f"ratio is {words.signed(data['llr'])}, and it stops at ±{_BOUND:.2f}. Stopping early "
            "flatters the gap."
        )
        return [("Answer", verdict), ("Score", score), ("Method", method)]

    def _summary(self) -> str:
        return f"{count(self._data['games'], 'paired game')}, seed {self._data['seed']}"

    def _lines(self) -> list[str]:
        data = self._data
        text = [printable(f"{game_title(data['game'])}: {self._summary()}"), *deck_lines(data), ""]
        return text + words.paragraphs(
            self._findings() + [("Openings", words.VARIED)] * data["varied"]
        )

    def _page(self) -> str:
        values = {"summary": self._summary(), "findings": self._findings()}
        return render_page("duel.html", self._data, options=self._data["options"], **values)

    def __repr__(self) -> str:
        return f"<Duel at {self._data['game']}: {self._data['verdict']}>"


def duel(
    game: Game,
    new: _Bot,
    old: _Bot,
    *,
    elo: SupportsFloat = 10,
    games: SupportsIndex | None = None,
    seed: SupportsIndex | None = 0,
    threads: SupportsIndex | None = None,
    executor: object = None,
    progress: Progress | None = None,
    checkpoint: str | PathLike[str] | None = None,
) -> Duel:
    """Play two bots from every seat on the same seeds, until it is clear if `new` is stronger.

    If they are equal, the verdict is "stronger" one time in twenty at most. If `new` is ahead by
    `elo`, it is "not_stronger" as seldom.

    Args:
        game: What to play, with any number of players.
        new: The bot on trial.
        old: The bot that it must beat.
        elo: The gain that should not be missed, above 0 and up to 400.
        games: The most that it may play. By default a pilot finds how many fit in half a minute.
        seed: From 0 to 2**64 - 1; None takes one from the system.
        threads: By default, the cores that the process may use.
        executor: A Dask client or a `concurrent.futures.Executor`, as for `simulate`.
        progress: Called every so often with a stage's name, its games finished, and its total.
        checkpoint: A file that keeps the progress, so that the same call goes on from there.
    """
    gain = _checked_elo(elo)
    run = checked_run(game, "random", seed, games, threads, checkpoint)
    field = checked_bots(run, "bots", [new, old])
    run, pilot = sized(run, field, games is None, _MOST_GAMES, checkpoint)
    each, unit = games_a_seed(run), lead_unit(run)
    seeds, ratio = 0, 0.0
    pair: Any = None

    def overall(_: str, finished: int, __: int) -> None:
        if progress is not None:
            progress("games", seeds * each + finished, run.games)

    job = {"command": "duel", **run.about(), "bots": field, "elo": gain, "pilot": pilot.timed}
    runner = Runner(job, threads, executor, checkpoint, overall if callable(progress) else progress)
    for look in looks(run.games // each):
        [played] = runner.play("games", [score_task(run, field, look - seeds, seeds)])
        if played.seeds:
            seeds, pair = seeds + played.seeds, add_sums(pair, played.sums["pairs"][0])
            # A repeated game counts once.
            total, squares = pair["lead"][0] / unit, pair["lead"][1] / unit**2
            kept = distinct(pair["seen"], seeds)
            ratio = log_likelihood_ratio(kept, total * kept / seeds, squares * kept / seeds, gain)
        if runner.stopped is not None or verdict_of(ratio) != "undecided":
            break
    score = score_of(run, seeds, pair)
    value, *ends = (_to_elo(share, seeds * each) for share in (score["value"], *score["interval"]))
    data = {
        **header("duel", runner, run),
        "new": bot_name(field[0]),
        "old": bot_name(field[1]),
        "elo": gain,
        "verdict": verdict_of(ratio),
        "llr": ratio,
        "games": seeds * each,
        "score": score,
        "gain": {"value": value, "interval": ends},
    }
    return runner.finish(Duel(data))


def _checked_elo(elo: Any) -> float:
    if isinstance(elo, bool) or not isinstance(elo, Real):
        raise TypeError(f"elo must be a number, not {type(elo).__name__}")
    number: Any = elo
    if not 0 < number <= 400:
        raise OptionError("elo must be above 0 and at most 400")
    return float(number)


def _to_elo(score: float, games: int) -> float:
    """One drawn game is added, so that a clean sweep is finite."""
    return 400 * log10((score * games + 0.5) / ((1 - score) * games + 0.5))
