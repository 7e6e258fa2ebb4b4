"""A job's progress, as a JSON file."""

import io
import json
import os
import re
from base64 import b64decode, b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

from wingbeat import _native
from wingbeat._bots.files import bot_name, origin_of
from wingbeat._errors import FormatError, OptionError
from wingbeat._inputs import note_input

_FORMAT, _VERSION = "wingbeat-checkpoint", 3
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
        self.path = path
        self._most = _MAX_BYTES + _BYTES_A_ROW * (job["games"] if job.get("rows") else 0)
        job = {
            "wingbeat": _native.__version__,
            "command": job["command"],
            "seed": job["seed"],
        } | job
        self._job = json.loads(json.dumps(job, default=_describe))

    def read(self) -> list[Any]:
        """What was written last, or nothing if the file is new."""
        path = Path(self.path)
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
        text = json.dumps({**saved, "sha256": _digest(saved)})
        _native.write_file(os.fspath(self.path), text, "checkpoint")
        note_input(self.path, "checkpoint")


def _digest(saved: dict[str, Any]) -> str:
    return sha256(json.dumps(saved).encode()).hexdigest()


def _describe(thing: Any) -> Any:
    """A game by its options, and a Python bot by its name. Digests tell the rest."""
    if isinstance(thing, _native.Game):
        return [thing.name, thing.options]
    return origin[1] if (origin := origin_of(thing)) else bot_name(thing)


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
