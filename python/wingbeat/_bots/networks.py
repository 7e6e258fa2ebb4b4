"""Users' own networks as bots, and training rows from any bots."""

from __future__ import annotations

import sys

from wingbeat import _native
from wingbeat._bots.callbacks import checked_actions, checked_evaluation
from wingbeat._native import Batch, Game, Job, State

TYPE_CHECKING = False  # Importing typing would double the time that `import wingbeat` takes.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import SimpleNamespace
    from typing import Any, Literal, SupportsIndex

    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from wingbeat._native import _Bots

    _Observations = NDArray[np.uint8]
    _Masks = NDArray[np.bool_]
else:
    SimpleNamespace = type(sys.implementation)  # As `types` finds it, which is slow to import too.


class SearchResult(SimpleNamespace):
    """What `Search.run` found, by row. All is 0 in a row whose game is over.

    Attributes:
        action: `int64`: the action to play.
        policy: `float32`, by action: the improved policy, which is the target for training.
        value: `float32`: the mover's expected return under that policy.
        visits: `int32`, by action: its simulations.
    """

    action: NDArray[np.int64]
    policy: NDArray[np.float32]
    value: NDArray[np.float32]
    visits: NDArray[np.int32]


class Samples(SimpleNamespace):
    """Training rows, one for each decision. `vars(samples)` gives the arrays by name.

    Attributes:
        observation: `uint8`: what the mover saw.
        mask: `bool`, by action: whether it was legal.
        action: `int64`: the action taken.
        policy: `float32`, by action: a search's target, or else 1 for the action taken.
        returns: `float32`, by seat, counted from the mover: the game's final returns.
        truncated: `bool`: whether `max_turns` ended the game.
        player: `int32`: the mover's seat.
        game: `int64`: the game's number.
    """

    observation: _Observations
    mask: _Masks
    action: NDArray[np.int64]
    policy: NDArray[np.float32]
    returns: NDArray[np.float32]
    truncated: NDArray[np.bool_]
    player: NDArray[np.int32]
    game: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.action)


class _Network:
    """A bot that decides for many games in one call. The core calls its `_callback`."""

    def step(self, state: State, seed: SupportsIndex | None = None) -> int:
        """An action for the seat to move in one state."""
        return _native.decide(self, state, seed)

    def __call__(self, state: State, seed: SupportsIndex | None = None) -> int:
        return self.step(state, seed)


class Policy(_Network):
    """A bot that decides for many games in one call of `fn(observation, mask, seeds)`.

    The arrays have a row for each game, and `fn` returns an action for each. `seeds` is a `uint64`
    for each decision. If `fn` treats rows independently and takes its randomness from `seeds`,
    then game `k` of a run depends only on the run's seed and `k`.
    """

    def __init__(
        self, fn: Callable[[_Observations, _Masks, NDArray[np.uint64]], ArrayLike]
    ) -> None:
        self.fn = _function("fn", fn)

    def _callback(
        self, observation: _Observations, mask: _Masks, seeds: NDArray[np.uint64]
    ) -> NDArray[Any]:
        rows = len(mask)
        return checked_actions(self.fn(observation, mask, seeds), rows)

    def __repr__(self) -> str:
        return f"Policy({_name(self.fn)})"


class Search(_Network):
    """AlphaZero's search, over many games at once. It sees only each mover's view.

    Args:
        evaluate: `evaluate(observation, mask) -> (logits, values)`, a row a game. `values` has a
            column a seat, counted from the observer. With one or two players it may instead be one
            number a row, the observer's own. Values are clipped to −1 to 1.
        simulations: For each decision, from 1 to 1,000,000.
        method: "gumbel" (Danihelka et al., 2022) or "puct".
        explore: Add noise at the root and sample the action, as self-play should.
    """

    def __init__(
        self,
        evaluate: Callable[[_Observations, _Masks], tuple[ArrayLike, ArrayLike]],
        simulations: SupportsIndex = 64,
        *,
        method: Literal["gumbel", "puct"] = "gumbel",
        explore: bool = True,
    ) -> None:
        self.evaluate = _function("evaluate", evaluate)
        self.simulations, self.method, self.explore = simulations, method, explore
        _native.check_bot(self)

    def run(self, batch: Batch, seed: SupportsIndex | None = None) -> SearchResult:
        """Searches every row of a batch, whose games stay as they are.

        The evaluator is called once a round, with a row for each of the batch's. Each call takes
        the batch's next seed, unless one is given.
        """
        if not isinstance(batch, Batch):
            raise TypeError(f"batch must be a Batch, not {type(batch).__name__}")
        return SearchResult(**batch._search(self, seed))

    def _callback(
        self, observation: _Observations, mask: _Masks, players: int
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        shape = mask.shape
        return checked_evaluation(self.evaluate(observation, mask), shape, players)

    def __repr__(self) -> str:
        method = "" if self.method == "gumbel" else f", method={self.method!r}"
        explore = "" if self.explore else ", explore=False"
        return f"Search({_name(self.evaluate)}, {self.simulations}{method}{explore})"


def collect(
    game: Game,
    games: SupportsIndex,
    bots: _Bots,
    seed: SupportsIndex | None = 0,
    threads: SupportsIndex | None = None,
    *,
    rows: SupportsIndex = 65_536,
) -> Iterator[Samples]:
    """Play the games that `simulate` would, and yield their decisions as training rows.

    Each chunk but the last has exactly `rows` rows. A game's rows follow one another, and may run
    on into the next chunk. Games come in order of number, or as they end if a network plays.
    Memory does not grow with `games`.
    """
    collector = _native.Collector(Job(game, bots, seed, 0, games, threads), rows)

    def chunks() -> Iterator[Samples]:
        while (arrays := collector.next()) is not None:
            yield Samples(**arrays)

    return chunks()


def _function(name: str, value: Any) -> Any:
    if not callable(value):
        raise TypeError(f"{name} must be a function, not {type(value).__name__}")
    return value


def _name(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


for _class in (Policy, Samples, Search, SearchResult):
    _class.__module__ = "wingbeat"  # Pickles then name the public place.
