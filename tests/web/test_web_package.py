"""The JavaScript package, installed from its tarball, in Node, TypeScript and a browser."""

import gzip
import json
import re
import shutil
from pathlib import Path

import pytest

import wingbeat as wb

HERE = Path(__file__).parent
GAMES = [
    ("ducks", {"max_turns": 12}),
    ("ducks", {"players": 3, "setup": "random", "max_turns": 12}),
    ("ducks", {"players": 4, "setup": "random", "max_turns": 12}),
    ("seeds", {"players": 1}),
    ("seeds", {"height": 4, "wind_shadow": True}),
    ("seeds", {"players": 4, "no_repeat": True, "simultaneous": False}),
    ("flockers", {"track": 4, "max_turns": 20}),
    ("flockers", {"players": 4, "track": 3, "blind_draw": True, "max_turns": 20}),
]
# How many games each bot plays of each.
BOTS = {"random": 14, "greedy": 14, "mcts:iterations=20": 3} | {
    f"expert:level={level}": 2 if level < 6 else 1 for level in range(1, 7)
}


def played(name, options, seed, spec):
    match, bot = wb.Match(wb.load_game(name, **options), seed), wb.Bot(spec, seed=seed)
    while not match.state.is_terminal():
        match.play(bot.step(match.state))
    return match


def test_hundreds_of_games_equal_pythons(project):
    plans = [(*game, spec) for game in GAMES for spec, n in BOTS.items() for _ in range(n)]
    plans += [(*GAMES[n], "perfect") for n in (3, 4)]
    assert len(plans) > 300
    jobs, expected = [], []
    for n, (name, options, spec) in enumerate(plans):
        seed = n * 0x9E3779B97F4A7C15 % 2**64
        match = played(name, options, seed, spec)
        save, last = match.to_dict(), len(match.events()) - 1
        job = {"name": name, "options": options, "seed": str(seed), "spec": spec}
        jobs.append(job | {"sliced": n % 2, "saved": json.dumps(save)})
        end = {
            "save": save,
            "returns": match.state.returns(),
            "events": match.events(0, last, True),
        }
        match.undo()
        observation = match.state.observation_tensor(0).tolist()
        before = {
            "view": match.view(0),
            "moves": match.moves(match.state.current_player()),
            "svg": match.state.to_svg(0),
        }
        expected.append(end | before | {"observation": observation})
    runs = [
        {"name": name, "options": options, "games": games, "bots": bots}
        for name, options in GAMES
        for games, bots in [(2000, "random"), (40, "greedy"), (20, "expert:level=3")]
    ]
    got = project.script(HERE / "parity.mjs", {"matches": jobs, "simulations": runs})
    for plan, ours, theirs in zip(plans, got["matches"], expected, strict=True):
        assert ours == theirs, plan
    for run, ours in zip(runs, got["simulations"], strict=True):
        game = wb.load_game(run["name"], **run["options"])
        theirs = wb.simulate(game, run["games"], run["bots"], seed=5)
        assert ours == {"steps": theirs.steps, "wins": list(theirs.wins)}, run


def test_calls_and_refusals(project):
    project.run("node", "--test", shutil.copy(HERE / "calls.test.mjs", project.folder))


def test_it_is_small_and_has_the_librarys_version(project):
    package = project.folder / "node_modules" / "wingbeat"
    assert len(gzip.compress((package / "core_bg.wasm").read_bytes())) < 850_000
    assert json.loads((package / "package.json").read_text())["version"] == wb.__version__


def test_the_types_fit_real_values_and_the_manuals_examples(project):
    lines = [
        'import * as wb from "wingbeat";',
        "// @ts-expect-error",
        'new wb.Game("ducks").view();',
    ]
    for name, options in GAMES[2::2]:
        match, shapes = played(name, options, 1, "greedy"), f"wb.{name.capitalize()}"
        values = {"Components": [match.game.components()], "View": [], "Move": []}
        values["Effect"] = [e for event in match.events(0, 0, True) for e in event["effects"]]
        for _ in range(5):
            match.undo()
            values["View"].append(match.view(0))
            values["Move"] += match.moves(match.state.current_player())
        lines += [f"{json.dumps(v)} satisfies {shapes}{shape}[];" for shape, v in values.items()]
    (project.folder / "shapes.ts").write_text("\n".join(lines))
    manual = (HERE.parents[1] / "docs" / "web.md").read_text(encoding="utf-8")
    (project.folder / "manual.js").write_text("".join(re.findall(r"(?s)```js\n(.*?)```", manual)))
    flags = "--strict --checkJs --noEmit --module nodenext --target es2022"
    project.run("tsc", *flags.split(), "shapes.ts", "manual.js")
    project.run("tsc", *flags.split(), "--lib", "es2022", "shapes.ts")  # As in a project for Node.
    assert "<svg" in project.run("node", "manual.js")


@pytest.mark.parametrize(
    "flags", ["", "--format=esm", "--platform=node", "--platform=node --format=esm"]
)
def test_a_bundle_needs_no_other_file(project, chromium, tmp_path, flags):
    (project.folder / "entry.js").write_text("""import { Game, simulate } from "wingbeat";
        console.log(String(simulate(new Game("flockers"), 100, "greedy").steps));""")
    bundle = tmp_path / ("bundle.mjs" if "esm" in flags else "bundle.cjs")
    project.run("esbuild", "entry.js", "--bundle", *flags.split(), f"--outfile={bundle}")
    if "node" in flags:
        steps = project.run("node", bundle)
    else:
        page = chromium.new_page()
        with page.expect_console_message() as message:
            page.add_script_tag(content=bundle.read_text(), type="module" if flags else "")
        steps = message.value.text
    assert int(steps) == wb.simulate(wb.Flockers(), 100, "greedy").steps


def test_a_browser_imports_it(project, chromium):
    page = chromium.new_page()
    (project.folder / "index.html").write_text("<title>A game</title>")
    # The files are handed to the browser, which therefore opens no connection.
    site = "http://wingbeat.test/"
    page.route("**/*", lambda r: r.fulfill(path=project.folder / r.request.url.removeprefix(site)))
    page.goto(f"{site}index.html")
    steps = page.evaluate("""async () => {
      const { Game, simulate } = await import("./node_modules/wingbeat/index.js");
      return simulate(new Game("flockers"), 100, "greedy").steps;
    }""")
    assert steps == wb.simulate(wb.Flockers(), 100, "greedy").steps
