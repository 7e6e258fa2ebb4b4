"""Pictures as arrays of pixels."""

from io import BytesIO
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from wingbeat import State
from wingbeat._extras import require


def pixels(state: State, seat: int | None) -> NDArray[np.uint8]:
    """A seat's picture by row, column and RGB channel. Every state of a game gives one size."""
    resvg, images = require("resvg_py", "rgb"), require("PIL.Image", "rgb")
    # Videos need frames of one even size, but a picture grows when a path outruns its track.
    start = ElementTree.fromstring(state.game.new_initial_state(explicit_chance=True).to_svg())
    size = [2 * round(float(start.attrib[side]) / 2) for side in ("width", "height")]
    png = resvg.svg_to_bytes(svg_string=state.to_svg(seat), background="white")
    image = images.open(BytesIO(bytes(png))).convert("RGB")
    return np.array(require("PIL.ImageOps", "rgb").pad(image, tuple(size), color="white"))
