"""A job's progress, as a JSON file."""

import io
import json
import os
import re
from base64 import b64decode, b64encode
from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any

from wingbeat import _native
from wingbeat._bots.files import bot_name, origin_of
from wingbeat._errors import FormatError, OptionError

_FORMAT, _VERSION = "wingbeat-checkpoint", 1
_START = f'{{"format": "{_FORMAT}"'.encode()
_MAX_BYTES = 64 << 20  # Sums take far less than this, even in the largest sweep.
_BYTES_A_ROW = 256


def seed_of(path: Any, seed: Any) -> Any:
    """A job that leaves its seed to the system goes on with the one in its checkpoint."""
    if seed is None and isinstance(path, str | os.PathLike) and Path(path).is_file():
        with Path(path).open("rb") as file:
            if found := re.search(rb'"seed": (\d{1,20}),', file.read(200)):
                return int(found[1]) % 2**64
    return seed


class Checkpoint:
    """The file of one job, which `job` describes with all that its result depends on."""

    def __init__(self, path: str | os.PathLike[str], job: dict[str, Any]) -> None:
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f"checkpoint must be a path, not {type(path).__name__}")
        self._path = path
        self._most = _MAX_BYTES + _BYTES_A_ROW * (job["games"] if job.get("rows") else 0)
        job = {
            "wingbeat": _native.__version__,
            "command": job["command"],
            "seed": job["seed"],
        } | job
        self._job = json.loads(json.dumps(job, default=_describe))

    def read(self) -> list[Any]:
        """What was written last, or nothing if the file is new."""
        path = Path(self._path)
        if not path.exists():
            return []
        if not path.is_file():
            raise OptionError(f"the checkpoint {path} is not an ordinary file")
        with path.open("rb") as file:
            start = file.read(len(_START))
            if not start:
                return []
            if start != _START:
                raise FormatError(f"{path} is damaged or is not a checkpoint; give another file")
            if path.stat().st_size > self._most:
                raise FormatError(f"{path} is too large to be this job's checkpoint")
            text = start + file.read()
        damaged = FormatError(f"the checkpoint {path} is damaged; delete it to start afresh")
        try:
            saved = json.loads(text)
            is_intact = saved.pop("sha256", None) == _digest(saved)
        except (ValueError, RecursionError):
            raise damaged from None
        if isinstance(version := saved.get("version"), int) and version > _VERSION:
            raise FormatError(
                f"the checkpoint {path} is of version {version}, for a newer wingbeat"
            )
        if not is_intact or not isinstance(saved.get("job"), dict):
            raise damaged
        for key, value in self._job.items():
            if (theirs := saved["job"].get(key)) != value:
                shown = f" ({theirs}, not {value})" if isinstance(theirs, int | str) else ""
                raise OptionError(
                    f"the checkpoint {path} is of another job, which differs in its {key}{shown}; "
                    "give another file, or delete it to start afresh"
                )
        return list(saved["tasks"])

    def write(self, tasks: list[Any]) -> None:
        saved = {"format": _FORMAT, "version": _VERSION, "job": self._job, "tasks": tasks}
        _native.write_file(os.fspath(self._path), json.dumps({**saved, "sha256": _digest(saved)}))


def _digest(saved: dict[str, Any]) -> str:
    return sha256(json.dumps(saved).encode()).hexdigest()


def _describe(thing: Any) -> Any:
    """A game by its options, and a Python bot by its name and whatever code it shows."""
    if isinstance(thing, _native.Game):
        return [thing.name, thing.options]
    if origin := origin_of(thing):
        return [origin[1], sha256(origin[2]).hexdigest()]
    function = getattr(thing, "fn", None) or getattr(thing, "evaluate", thing)
    return [bot_name(thing), sha256(repr(_code_of(function, 8, set())).encode()).hexdigest()]


def _code_of(thing: Any, depth: int, seen: set[FunctionType]) -> Any:
    """A function's code and the plain values bound to it. Other objects count by their type."""
    if isinstance(thing, str | bytes | int | float | None):
        return thing
    parts: Sequence[Any] = []
    if isinstance(thing, tuple):
        parts = thing[:100]
    elif isinstance(thing, partial):
        parts = [thing.func, thing.args, tuple(thing.keywords.items())]
    elif isinstance(thing, CodeType):
        parts = [thing.co_code, *thing.co_names, *thing.co_consts]
    elif isinstance(thing, MethodType):
        parts = [thing.__func__]
    elif isinstance(thing, FunctionType) and thing not in seen:
        seen.add(thing)
        # A variable of the enclosing function has an empty cell until it is assigned.
        bound = [cell.cell_contents for cell in thing.__closure__ or () if cell != CellType()]
        parts = [thing.__code__, thing.__defaults__, *bound, *(thing.__kwdefaults__ or {}).values()]
    return [type(thing).__name__, *(_code_of(part, depth - 1, seen) for part in parts if depth)]


def pack(arrays: dict[str, Any]) -> str:
    """NumPy arrays as text."""
    import numpy as np

    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return b64encode(file.getvalue()).decode()


def unpack(text: str) -> dict[str, Any]:
    import numpy as np

    with np.load(io.BytesIO(b64decode(text)), allow_pickle=False) as arrays:
        return dict(arrays)
