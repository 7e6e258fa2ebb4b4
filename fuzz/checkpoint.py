"""Fuzz checkpoints with atheris: `python fuzz/checkpoint.py -max_total_time=300 [CORPUS]`.

Each input is spliced into a real checkpoint. The file must be refused with one of the library's
errors and left as it is, or give the result of the uninterrupted job.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["wingbeat"]):
    import wingbeat as wb
    import wingbeat._run.runner  # It would be imported on first use, unwatched.

JOB = partial(wb.simulate, wb.Seeds(), 20, threads=1, record=True)


def check(path: Path, saved: bytes, data: bytes) -> None:
    start, length = int.from_bytes(data[:2], "big") % len(saved), sum(data[2:3])
    damaged = saved[:start] + data[3:] + saved[start + length :]
    path.write_bytes(damaged)
    try:
        result = JOB(checkpoint=path)
    except wb.WingbeatError as error:
        if str(path) not in str(error):  # Every refusal names the file.
            raise
        assert path.read_bytes() == damaged
    else:
        assert result == JOB()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "job")
        JOB(checkpoint=path)
        atheris.Setup(sys.argv, partial(check, path, path.read_bytes()))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
