"""What the adapters share, whatever their framework."""

from collections.abc import Mapping
from operator import index
from typing import Any, ClassVar, Literal, SupportsIndex, TypeAlias, TypeVar

from wingbeat import FormatError, Game, OptionError, State, load_game
from wingbeat._native import closest
from wingbeat.adapters._pixels import pixels

OnIllegal: TypeAlias = Literal["end", "raise"]
Reward: TypeAlias = Literal["return", "score"]
RenderMode: TypeAlias = Literal["ansi", "human", "rgb_array"] | None

_Choice = TypeVar("_Choice")
_KEYWORDS = (
    "opponents",
    "seat",
    "reward",
    "on_illegal",
    "render_mode",
    "autoreset_mode",
    "threads",
)

_LEFT_OUT_OF_VERSION_1: dict[str, Any] = {
    "_random_seat": False,
    "_reward": "return",
    "_seats": None,
    "_generators": {},
}

RENDER_METADATA: dict[str, Any] = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 2}


def as_game(game: Game | str, options: dict[str, Any]) -> Game:
    """A game as it is, or one loaded by name with these options."""
    if not isinstance(game, Game | str):
        raise TypeError(f"game must be a wingbeat game or its name, not {type(game).__name__}")
    if "max_episode_steps" in options:
        raise TypeError("max_episode_steps is not taken here; the option max_turns truncates games")
    for name in options:
        own = (load_game(game) if isinstance(game, str) else game).options
        meant = closest(name, [*own, *_KEYWORDS])
        if meant != name and meant in _KEYWORDS:
            raise TypeError(f"unexpected keyword {name!r}; did you mean {meant!r}?")
    if isinstance(game, str):
        return load_game(game, **options)
    if options:
        raise TypeError(
            f"unexpected keyword {next(iter(options))!r}: a game's options go with its name, "
            f"and {game!r} has its own already"
        )
    return game


def one_of(name: str, value: _Choice, *allowed: object) -> _Choice:
    """The value, if it is allowed."""
    if value not in allowed:
        raise OptionError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}")
    return value


def render_mode(mode: RenderMode) -> RenderMode:
    """The mode, if there is such a one."""
    return one_of("render_mode", mode, None, *RENDER_METADATA["render_modes"])


def as_seed(seed: SupportsIndex | None) -> int | None:
    """A seed as the plain integer that Gymnasium insists on."""
    if seed is None:
        return None
    if not hasattr(seed, "__index__"):
        raise TypeError(f"seed must be a whole number, not {type(seed).__name__}")
    return index(seed)


def start_of(game: Game, options: Mapping[str, Any] | None) -> State | None:
    """The state in `options["state"]`, if any, without its dice: each episode has new ones."""
    state = (options or {}).get("state")
    if state is None:
        return None
    if not isinstance(state, State):
        raise TypeError(f"the state to start from must be a State, not {type(state).__name__}")
    if state.game != game:
        raise OptionError(f"the state to start from is of {state.game!r}, not of {game!r}")
    if state.is_terminal():
        raise OptionError("the state to start from is of a game that is over")
    return state.clone(explicit_chance=True)


def show(state: State, seat: int | None, mode: RenderMode) -> Any:
    """A seat's view: as text for "ansi", printed for "human", and as pixels for "rgb_array"."""
    if mode == "rgb_array":
        return pixels(state, seat)
    if mode == "human":
        print(state.render(seat), end="\n\n")
    return state.render(seat, color=False) if mode == "ansi" else None


class Versioned:
    """Pickles an environment as the arguments that make it, and the progress that it has made."""

    # What a pickle calls each part of the progress, and the attribute that holds it.
    _PROGRESS: ClassVar[dict[str, str]]

    def _arguments(self) -> dict[str, Any]:
        raise NotImplementedError

    def __getstate__(self) -> dict[str, Any]:
        progress = {name: getattr(self, own) for name, own in self._PROGRESS.items()}
        return {"version": 3, "arguments": self._arguments(), "progress": progress}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        if saved.get("version") == 1:  # It holds attributes, and leaves some to their defaults.
            old = type(self).__new__(type(self))
            vars(old).update(_LEFT_OUT_OF_VERSION_1 | saved["attributes"])
            saved = old.__getstate__()
        elif saved.get("version") != 3:
            raise FormatError(
                f"a pickled environment of version {saved.get('version')!r} needs a newer "
                "wingbeat: this one opens up to version 3"
            )
        type(self).__init__(self, **saved["arguments"])
        for name, own in self._PROGRESS.items():
            setattr(self, own, saved["progress"][name])
