"""Networks play in JavaScript and in the page as they do in Python."""

from pathlib import Path

import wingbeat as wb
from browser import watch
from networks.network_games import random_network


def test_outputs_and_choices_equal_pythons(project):
    jobs, expected = [], []
    for game in (wb.Ducks(), wb.Seeds(players=3), wb.Flockers(observation="features")):
        network, state = random_network(game), game.new_initial_state(3)
        network.save(path := project.folder / f"{game.name}.safetensors")
        jobs.append({"name": game.name, "options": game.options, "path": str(path)})
        search, policy, steps = wb.Search(network, 20), wb.Policy(network), []
        while (seed := len(steps)) < 10 and not state.is_terminal():
            action = search.step(state, seed)
            steps.append([action, search.analyze(state, seed), policy.analyze(state, seed)])
            state.apply_action(action)
        expected.append(steps)
    assert project.script(Path(__file__).with_name("networks.mjs"), jobs) == expected


def test_a_page_carries_its_networks(chromium, tmp_path):
    game, file = wb.Seeds(players=3), tmp_path / "game.html"
    random_network(game).save(path := tmp_path / "mine.safetensors")
    others = [wb.Policy(random_network(game, 1)), wb.Search(random_network(game, 2), explore=True)]
    game.to_html(file, bots=[f"{path}:simulations=9", *others])
    assert tmp_path.name not in file.read_text(encoding="utf-8")
    page = chromium.new_page(reduced_motion="reduce")
    problems = watch(page)
    page.goto(file.as_uri())
    page.wait_for_function("document.body.dataset.state == 'over'")
    names = [line.partition(": ")[2] for line in page.locator("#players li").all_text_contents()]
    page.close()
    assert (names, problems) == (["mine.safetensors:simulations=9", "Network", "Network 2"], [])
