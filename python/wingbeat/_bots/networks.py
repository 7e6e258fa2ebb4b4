"""Users' own networks as bots, and training rows from any bots."""

from __future__ import annotations

import sys

from wingbeat import _native
from wingbeat._bots.callbacks import checked_actions, checked_evaluation
from wingbeat._native import Batch, Game, Job, Network, State, Thinking

TYPE_CHECKING = False  # Importing typing would double the time that `import wingbeat` takes.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import SimpleNamespace
    from typing import Any, Literal, SupportsIndex

    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from wingbeat._native import _Bots
    from wingbeat.views import Analysis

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
        value: `float32`: the mover's return as its bot estimated it, or NaN if it made no estimate.
        truncated: `bool`: whether `max_turns` ended the game.
        player: `int32`: the mover's seat.
        game: `int64`: the game's number.
    """

    observation: _Observations
    mask: _Masks
    action: NDArray[np.int64]
    policy: NDArray[np.float32]
    returns: NDArray[np.float32]
    value: NDArray[np.float32]
    truncated: NDArray[np.bool_]
    player: NDArray[np.int32]
    game: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.action)


class _Network:
    """A bot that asks a network. Unless that is a `Network`, the core calls its `_callback`."""

    spec: str | None = None
    """The text that named it, if it was read from a file."""

    def step(self, state: State, seed: SupportsIndex | None = None) -> int:
        """An action for the seat to move in one state."""
        return _native.decide(self, state, seed)

    def analyze(self, state: State, seed: SupportsIndex | None = None) -> Analysis:
        """Each seat's expected return, and each action's probability, value and visits."""
        return _native.analyze(self, state, seed)

    def think(self, state: State, seed: SupportsIndex | None = None) -> Thinking:
        """With a `Network`, starts the decision that `step` would make, to be run in slices."""
        return _native.think(self, state, seed)

    def __call__(self, state: State, seed: SupportsIndex | None = None) -> int:
        return self.step(state, seed)


class Policy(_Network):
    """A bot that decides for many games in one call of `fn(observation, mask, seeds)`.

    The arrays have a row for each game, and `fn` returns an action for each. `seeds` is a `uint64`
    for each decision. If `fn` treats rows independently and takes its randomness from `seeds`,
    then game `k` of a run depends only on the run's seed and `k`.

    Given a `Network` instead, it plays that network's likeliest action, in Rust on every thread.
    """

    def __init__(
        self, fn: Network | Callable[[_Observations, _Masks, NDArray[np.uint64]], ArrayLike]
    ) -> None:
        self.fn = _function("fn", fn)

    def _asked(self) -> object:
        return self.fn

    def _settings(self) -> str:
        return "simulations=0"

    def _callback(
        self, observation: _Observations, mask: _Masks, seeds: NDArray[np.uint64]
    ) -> NDArray[Any]:
        rows = len(mask)
        return checked_actions(self.fn(observation, mask, seeds), rows)

    def __repr__(self) -> str:
        return f"Policy({_name(self.fn)})"


class Search(_Network):
    """AlphaZero's search. It sees only each mover's view.

    Args:
        evaluate: A `Network`, which runs in Rust on every thread, or a function
            `(observation, mask) -> (logits, values)`, with a row for each of many games. `values`
            has a column a seat, counted from the observer. With one or two players it may instead
            be one number a row, the observer's own. Values are clipped to −1 to 1.
        simulations: For each decision, from 1 to 1,000,000.
        method: "gumbel" (Danihelka et al., 2022) or "puct".
        explore: Add noise at the root and sample the action. By default it does so in `collect`
            and `run`, which make training data, and not where it plays to win.
        value_scale: How much values count beside priors: by default 0.1, or 1 for "puct".
        exploration: The Gumbel noise's scale, by default 1, or PUCT's constant, by default 2.5.
    """

    value_scale: float | None = None
    exploration: float | None = None

    def __init__(
        self,
        evaluate: Callable[[_Observations, _Masks], tuple[ArrayLike, ArrayLike]],
        simulations: SupportsIndex = 64,
        *,
        method: Literal["gumbel", "puct"] = "gumbel",
        explore: bool | None = None,
        value_scale: float | None = None,
        exploration: float | None = None,
    ) -> None:
        self.evaluate = _function("evaluate", evaluate)
        self.simulations, self.method, self.explore = simulations, method, explore
        self.value_scale, self.exploration = value_scale, exploration
        _native.check_bot(self)

    def run(self, batch: Batch, seed: SupportsIndex | None = None) -> SearchResult:
        """Searches every row of a batch, whose games stay as they are.

        A function is called once a round, with a row for each of the batch's. Each call takes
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

    def _asked(self) -> object:
        return self.evaluate

    def _changed(self) -> dict[str, object]:
        """The keywords that are not at their defaults."""
        names = ["method", "explore", "value_scale", "exploration"]
        given = {name: getattr(self, name) for name in names}
        return {name: value for name, value in given.items() if value not in (None, "gumbel")}

    def _settings(self) -> str:
        given = {"simulations": self.simulations.__index__(), **self._changed()}
        return ",".join(f"{name}={value}" for name, value in given.items())

    def __repr__(self) -> str:
        changed = "".join(f", {name}={value!r}" for name, value in self._changed().items())
        return f"Search({_name(self.evaluate)}, {self.simulations}{changed})"


def collect(
    game: Game,
    games: SupportsIndex,
    bots: _Bots,
    seed: SupportsIndex | None = 0,
    threads: SupportsIndex | None = None,
    *,
    rows: SupportsIndex = 65_536,
) -> Iterator[Samples]:
    """Play games as `simulate` does, and yield their decisions as training rows.

    Each chunk but the last has exactly `rows` rows. A game's rows follow one another, and may run
    on into the next chunk. Games come in order of number, or as they end if a function is
    asked about many at once. Memory does not grow with `games`. By default a `Search` explores.
    """
    collector = _native.Collector(Job(game, bots, seed, 0, games, threads), rows)

    def chunks() -> Iterator[Samples]:
        while (arrays := collector.next()) is not None:
            yield Samples(**arrays)

    return chunks()


def _function(name: str, value: Any) -> Any:
    if not callable(value):
        raise TypeError(f"{name} must be a function or a Network, not {type(value).__name__}")
    return value


def _name(function: object) -> str:
    if isinstance(function, Network):
        return repr(function)
    return getattr(function, "__name__", type(function).__name__)


for _class in (Policy, Samples, Search, SearchResult):
    _class.__module__ = "wingbeat"  # Pickles then name the public place.
