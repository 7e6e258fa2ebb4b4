"""Fuzz a sweep's words with atheris: `python fuzz/sweep_ranges.py -max_total_time=300 [CORPUS]`.

The words of `--vary` and `--target` must be refused with an `OptionError`, or give a sweep. The
game is Seeds, and bots are not varied, so that no input names a file.
"""

import sys

import atheris

with atheris.instrument_imports(include=["wingbeat"]):
    import wingbeat as wb
    from wingbeat import lab
    from wingbeat.cli._sweep import read_target, read_vary

# A byte with its top bit set stands for one of these, which a fuzzer would be slow to spell.
PIECES = [
    *(f" {name}=" for name in wb.Seeds().options),
    *(f"\n{name}=" for name in ("length", "lost", "unfairness", "last_seat_edge")),
    *("..", "2..4", "on", "off", "1e99", "ddggg", "5%"),
]


def check(data: bytes) -> None:
    text = "".join(PIECES[byte % len(PIECES)] if byte > 127 else chr(byte) for byte in data)
    if "bots" in text.lower():
        return
    vary, _, target = text.partition("\n")
    try:
        values, aims = read_vary("seeds", vary.split()), read_target(target.split())
        result = lab.sweep(wb.Seeds(), values, aims, 1, "random", threads=1)
    except wb.OptionError:
        return
    assert result.rows
    assert result.command in str(result)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
