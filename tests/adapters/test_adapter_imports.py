import subprocess
import sys

import pytest

FRAMEWORKS = {"gymnasium": "gymnasium", "openspiel": "pyspiel", "pettingzoo": "pettingzoo"}


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("extra", FRAMEWORKS)
def test_a_missing_framework_names_its_extra(extra):
    hide = f"import sys; sys.modules.update(dict.fromkeys({list(FRAMEWORKS.values())}))"
    last = python(f"{hide}; import wingbeat.adapters.{extra}").stderr.splitlines()[-1]
    assert last.startswith("ModuleNotFoundError")
    assert f'pip install ".[{extra}]"' in last


@pytest.mark.parametrize(
    ("module", "imported"),
    [("", []), (".gymnasium", ["gymnasium"]), (".openspiel", ["pyspiel"])],
)
def test_only_the_framework_in_use_is_imported(module, imported):
    listing = f"print([name for name in {list(FRAMEWORKS.values())} if name in sys.modules])"
    done = python(f"import sys, wingbeat.adapters{module}; {listing}")
    assert (done.returncode, done.stdout.strip()) == (0, str(imported))


def test_gymnasium_can_import_the_adapter_itself():
    made = "gymnasium.make('wingbeat.adapters.gymnasium:wingbeat/Seeds-v0', players=3)"
    assert python(f"import gymnasium; print({made}.unwrapped.game)").stdout == "Seeds(players=3)\n"
