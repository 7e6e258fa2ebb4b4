"""Plant faults in the Rust rules, one at a time, and check that the tests catch each.

cargo-mutants lists the faults. The tests of the rules are in Python, so this script does the rest:
in a copy of the project, it builds the module with one fault and runs that game's tests on it.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
COPY = ROOT / "build" / "mutants"
RULES = [
    "ducks/rules/mod.rs",
    "ducks/rules/rings.rs",
    "seeds/rules/mod.rs",
    "flockers/rules/mod.rs",
    "flockers/rules/legal.rs",
]
# These change nothing.
NO_FAULTS = [
    r"replace (\|=? with \^|\^=? with \|)",  # On bits that never overlap, the operators agree.
    r"replace \+ with - in Rings::build",  # A cache's keys stay distinct.
]
ENVIRONMENT = {
    **os.environ,
    "CARGO_PROFILE_DEV_DEBUG": "false",
    "CARGO_PROFILE_DEV_OPT_LEVEL": "1",  # Unoptimised, the tests outlast their time limits.
    "PYO3_BUILD_EXTENSION_MODULE": "1",
    "PYO3_PYTHON": sys.executable,
    "PYTHONPATH": str(COPY / "python"),
    "RUSTFLAGS": "--cap-lints=allow",
}


def succeeds(*command, seconds=None):
    try:
        done = subprocess.run(
            command, cwd=COPY, env=ENVIRONMENT, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        return False
    return done.returncode == 0


def builds():
    if not succeeds("cargo", "rustc", "--lib", "--features=python", "--crate-type=cdylib"):
        return False
    (library,) = (path for path in COPY.glob("target/debug/libwingbeat.*") if path.suffix != ".d")
    shutil.copy(library, COPY / "python/wingbeat/_native.abi3.so")
    return True


def passes(game):
    """The game's own examples first, since they are quickest to fail; then all that could tell."""
    examples = sorted(map(str, COPY.glob(f"tests/rules/test_rules_{game}*.py")))
    rest = ["tests/core", "tests/rules", "-k", f"{game} or golden or shared or rare"]
    # A fault may loop for ever with the GIL held, where pytest's own timeout cannot stop it.
    return all(
        succeeds(sys.executable, "-m", "pytest", "-x", *tests, seconds=seconds)
        for tests, seconds in ((examples, 60), (rest, 600))
    )


def planted(text, fault):
    lines = text.splitlines(keepends=True)
    start, end = (
        sum(map(len, lines[: place["line"] - 1])) + place["column"] - 1
        for place in (fault["span"]["start"], fault["span"]["end"])
    )
    braces = "{{ {} }}" if text[start] == "{" else "{}"
    return text[:start] + braces.format(fault["replacement"]) + text[end:]


def verdict(fault):
    path = COPY / fault["file"]
    original = path.read_text()
    path.write_text(planted(original, fault))
    try:
        if not builds():
            return "does not build"
        return "SURVIVED" if passes(path.parent.name) else "caught"
    finally:
        path.write_text(original)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=40, help="faults to plant")
    parser.add_argument("--seed", type=int, default=0, help="picks which")
    parser.add_argument("--only", default="", help="a regular expression for their names")
    arguments = parser.parse_args()

    left_out = shutil.ignore_patterns(".*", "biome.json", "build", "target", "*.so", "__pycache__")
    shutil.copytree(ROOT, COPY, ignore=left_out, dirs_exist_ok=True, copy_function=shutil.copy)
    files = [f"--file=src/games/{file}" for file in RULES]
    filters = [f"--re={arguments.only}", f"--exclude-re={'|'.join(NO_FAULTS)}"]
    listing = ["cargo", "mutants", "--list", "--json", *filters, *files]
    faults = json.loads(subprocess.check_output(listing, cwd=COPY))
    random.Random(arguments.seed).shuffle(faults)
    if not (
        builds() and all(passes(game) for game in {Path(f["file"]).parent.name for f in faults})
    ):
        sys.exit("the tests fail with no fault planted")

    counts = {"caught": 0, "SURVIVED": 0, "does not build": 0}
    while faults and counts["caught"] + counts["SURVIVED"] < arguments.count:
        fault = faults.pop()
        counts[outcome := verdict(fault)] += 1
        print(f"{outcome:14} {fault['name']}", flush=True)
    print(counts)
    sys.exit(counts["SURVIVED"] > 0)


if __name__ == "__main__":
    main()
