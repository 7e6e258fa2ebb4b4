"""Redraw the pictures in docs/img from seeded games.

python examples/draw_pictures.py [FOLDER]
"""

import argparse
import random
from pathlib import Path
from xml.etree import ElementTree

import wingbeat as wb

SVG = "http://www.w3.org/2000/svg"
WIDTH = 900
GAP = 10


def played(game: wb.Game, seed: int, steps: int) -> wb.State:
    """A game after some random steps that favour flying. Unlike a bot's, they never change."""
    state = game.new_initial_state(explicit_chance=True)
    rng = random.Random(seed)
    for _ in range(steps):
        texts = [state.action_to_string(action) for action in state.legal_actions()]
        for effect in (" fly ", " navigate ", " graze "):
            texts = [text for text in texts if effect in text] or texts
        state.apply_action(texts[int(rng.random() * len(texts))])
    return state


def collage(*rows: list[str]) -> str:
    """One SVG of several, with each row scaled to the same width."""
    ElementTree.register_namespace("", SVG)
    whole = ElementTree.Element(f"{{{SVG}}}svg")
    y = 0.0
    for row in rows:
        pictures = [ElementTree.fromstring(svg) for svg in row]
        sizes = [(float(p.attrib["width"]), float(p.attrib["height"])) for p in pictures]
        height = (WIDTH - GAP * (len(row) - 1)) / sum(w / h for w, h in sizes)
        x = 0.0
        for picture, (w, h) in zip(pictures, sizes, strict=True):
            del picture.attrib["style"]  # it fits a picture to a page, not to another picture
            place = f"translate({x:.1f} {y:.1f}) scale({height / h:.4f})"
            ElementTree.SubElement(whole, f"{{{SVG}}}g", transform=place).append(picture)
            x += w * height / h + GAP
        y += height + GAP
    bottom = round(y - GAP + 0.5)
    whole.attrib.update(viewBox=f"0 0 {WIDTH} {bottom}", width=str(WIDTH), height=str(bottom))
    return ElementTree.tostring(whole, encoding="unicode")


def main(folder: Path) -> None:
    ducks = played(wb.Ducks(players=4), seed=3, steps=30).to_svg()
    seeds = played(wb.Seeds(players=4), seed=4951, steps=19).to_svg()
    garden = played(
        wb.Seeds(players=4, ground="ddddrrrggddaaarrggggg"), seed=2979, steps=15
    ).to_svg()
    flockers = played(wb.Flockers(), seed=186, steps=110).to_svg(seat=0)
    games = collage([ducks, garden], [flockers])

    folder.mkdir(parents=True, exist_ok=True)
    pictures = {"ducks": ducks, "seeds": seeds, "flockers": flockers, "games": games}
    for name, svg in pictures.items():
        (folder / f"{name}.svg").write_text(svg + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Redraw the pictures in docs/img.")
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(__file__).parents[1] / "docs" / "img"
    )
    main(parser.parse_args().folder)
