"""C# and C++ play the same games as Python. `make test-engines` runs these."""

import base64
import json
import re

import pytest

import wingbeat as wb
from capi.c_library import DECLARED, ROOT, example_matches, prefix, run
from networks.network_games import random_network

__all__ = ["prefix"]

pytestmark = pytest.mark.timeout(900)  # the first may build cbindgen and the library

DOTNET = {
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": 1,
    "DOTNET_CLI_TELEMETRY_OPTOUT": 1,
    "DOTNET_NOLOGO": 1,
}


def csharp(prefix, project):
    """Builds a project, with its analyzers' warnings as errors, and gives a way to run it."""
    feed = f"-p:RestoreConfigFile={ROOT / 'engines/csharp/nuget.config'}"
    run("dotnet", "build", project, feed, "--disable-build-servers", **DOTNET)
    name = project.rpartition("/")[2]
    command = ["dotnet", ROOT / "build/csharp/bin" / name / "debug" / f"{name}.dll"]
    return lambda *rest, **how: run(
        *command, *rest, **how, **DOTNET, LD_LIBRARY_PATH=prefix / "lib"
    )


@pytest.fixture(scope="session")
def programs(prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cpp")
    strict = "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror -pedantic"
    run("cmake", "-S", "engines/cpp", "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}", strict)
    run("cmake", "--build", folder)
    return {
        "csharp": csharp(prefix, "engines/csharp/Play"),
        "shared": lambda *arguments, **how: run(folder / "play", *arguments, **how),
        "static": lambda *arguments, **how: run(folder / "play_static", *arguments, **how),
    }


@pytest.mark.parametrize("engine", ["csharp", "shared", "static"])
@pytest.mark.parametrize(("seed", "spec"), [(7, "expert:level=6"), (2**63, "mcts:iterations=30")])
def test_whole_games_equal_pythons(programs, engine, seed, spec):
    lines = iter(programs[engine](str(seed), spec).stdout.splitlines())
    for match, ending in example_matches(seed, spec):
        assert json.loads(next(lines)) == match.events(0, effects=True)
        assert next(lines) == ending


@pytest.mark.parametrize("engine", ["csharp", "shared"])
def test_a_refusal_is_an_exception_with_its_code(programs, engine):
    done = programs[engine]("0", "expért", check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("bad_option: unknown bot 'expért' (did you mean 'expert'?)")


def test_csharp_declares_the_whole_header():
    source = (ROOT / "engines/csharp/Wingbeat/Native.cs").read_text()
    assert set(re.findall(r"(wb_\w+)\(", source)) == DECLARED


def test_csharps_other_calls_equal_pythons(prefix, tmp_path):
    path = tmp_path / "partie é.json"
    network = random_network(wb.Flockers(players=3))
    network.save(file := tmp_path / "net.safetensors")
    found = json.loads(csharp(prefix, "tests/engines/Checks")(path, file).stdout)
    match, bot = wb.Match.load(path), wb.Bot("expert:level=4")
    game, state = match.game, match.state
    first, stepped = state.legal_actions()[0], state.clone()
    stepped.apply_action(first)
    sizes = [
        game.num_distinct_actions(),
        game.max_chance_outcomes(),
        len(state.observation_tensor()),
    ]
    assert found["facts"] == [wb.__version__, "flockers", 3, *sizes]
    assert found["json"] == [
        *(game.options, game.components(), match.moves(0), match.preview(first, 0), match.view(1)),
        *(match.events(2, 3), state.determinize(1, 9).view(0), bot.analyze(state, 2)),
        *(["Nørth", "human", "greedy"], match.review(bot, 0)),
        wb.Search(network).analyze(state, 2),
    ]
    bots = wb.Search(network, 300), wb.Policy(network)
    assert found["network"] == [bot.step(state, 4) for bot in bots]
    odds = [odds for _, odds in game.new_initial_state(explicit_chance=True).chance_outcomes()]
    assert found["numbers"] == [
        match.revision(0),
        3,
        1,
        stepped.key(),
        *[False] * 3,
        [],
        [0] * 3,
        odds,
    ]
    arrays = [state.observation_tensor(1), state.legal_actions_mask()]
    assert list(map(base64.b64decode, found["bytes"])) == [array.tobytes() for array in arrays]
    assert found["svg"] == [state.to_svg(1), match.to_svg(1, narrow=True)]
    assert found["hints"] == [1, 0, 0]
    assert found["simulated"]["steps"] == wb.simulate(game, 50, "greedy", 4).steps
    codes = "unreadable not_your_turn stale bad_option bad_utf8 null_pointer bad_format bad_option"
    assert found["refusals"] == [
        *codes.split(),
        "disposed",
        "bad_option",
        "bad_option",
        "not_your_turn",
    ]
