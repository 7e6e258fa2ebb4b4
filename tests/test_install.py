"""Each way of installing works in a clean environment outside the checkout, with no extra."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

import wingbeat as wb

ROOT = Path(__file__).parent.parent
# What is tested is that each source is complete, so those that compile do it the quick way.
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
    "CARGO_PROFILE_RELEASE_LTO": "off",
    "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "16",
    "CARGO_TARGET_DIR": str(ROOT / "build" / "install-test"),
}


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    (built,) = ROOT.glob("build/wheel/*.whl")  # by `make test`
    assert "-cp311-abi3-" in built.name
    return built


def sdist(folder):
    run(sys.executable, "-m", "maturin", "sdist", "--out", folder, cwd=ROOT)
    return next(folder.glob("*.tar.gz"))


def git(folder):
    """A new repository with what would be committed now, since a checkout may have no history."""
    command = ["git", f"--git-dir={folder / 'wingbeat.git'}", f"--work-tree={ROOT}"]
    run("git", "init", "--bare", "wingbeat.git", cwd=folder)
    run(*command, "add", "--all", cwd=ROOT)
    run(*command, "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All", cwd=ROOT)
    return f"git+{(folder / 'wingbeat.git').as_uri()}"


@pytest.mark.timeout(1800)
@pytest.mark.parametrize("source", [wheel, sdist, git])
def test_it_installs_and_simulates(source, tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    tools = tmp_path / "env" / "bin"
    run(tools / "pip", "install", "--no-cache-dir", source(tmp_path), cwd=tmp_path)
    for name in ("ducks", "seeds", "flockers"):
        shown = run(tools / "wingbeat", "simulate", name, "--games=500", "--json", cwd=tmp_path)
        assert json.loads(shown)["steps"] == wb.simulate(wb.load_game(name), 500).steps
    (package,) = tmp_path.glob("env/lib/*/site-packages/wingbeat")
    assert (package / "py.typed").exists()
    assert (package / "_native.pyi").exists()
    # A git checkout has no WebAssembly module, and must install without one.
    assert (package / "_web" / "core_bg.wasm").exists() == (source is not git)
    page = "import wingbeat as wb; print(wb.Match(wb.Flockers(), 0).to_html())"
    assert "<svg" in run(tools / "python", "-c", page, cwd=tmp_path)
