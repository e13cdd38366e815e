"""The picture that stands in for the viewer. It is drawn without OpenGL, which a notebook's machine may lack."""

import colorsys
import io
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy
from PIL import Image

from ._values import Array

MOST_WIDTH, MOST_HEIGHT = 720, 400
HUES = 11
COLOURS = numpy.array([colorsys.hls_to_rgb(hue / HUES, 0.68 + hue % 2 * 0.08, 0.6) for hue in range(HUES)])
UNWRITTEN = (0.3, 0.32, 0.36)


def brightness(values: Array) -> Array:
    """From 0.45 to 1, over the finite values."""
    with numpy.errstate(all="ignore"):
        means = values.astype("f8").mean(axis=-1)
        finite = means[numpy.isfinite(means)]
        if finite.size == 0 or finite.min() == finite.max():
            return numpy.ones(means.shape)
        shares = numpy.nan_to_num((means - finite.min()) / (finite.max() - finite.min()))
    return numpy.asarray(0.45 + 0.55 * shares.clip(0, 1))


def draw_writers(writers: Array, values: Array | None, size: Sequence[int], launch: Mapping[str, Any]) -> bytes:
    """A PNG of the first slice, with each element in the colour of the block that wrote it. A line is wrapped."""
    threads = math.prod(launch["block"])
    width, height = size[0], size[1]
    count = width * height
    if height == 1:
        width = min(count, 2 ** math.ceil(math.log2(max(2 * math.sqrt(count), 32))))
        height = math.ceil(count / width)
    step = math.ceil(max(width / MOST_WIDTH, height / MOST_HEIGHT))
    places = numpy.arange(0, height, step)[:, None] * width + numpy.arange(0, width, step)
    chosen = numpy.minimum(places, count - 1)

    z, y, x = numpy.unravel_index(numpy.maximum(writers[chosen], 0) // threads, launch["grid"][::-1])
    colours = numpy.where(writers[chosen, None] < 0, UNWRITTEN, COLOURS[(4 * x + 6 * y + 3 * z) % HUES])
    if values is not None:
        colours *= brightness(values[chosen])[..., None]
    pixels = numpy.dstack([colours, places < count])

    image = Image.fromarray((255 * pixels).astype("u1"))
    side = max(min(MOST_WIDTH // image.width, MOST_HEIGHT // image.height, 24), 1)
    file = io.BytesIO()
    image.resize((image.width * side, image.height * side), Image.Resampling.NEAREST).save(file, "png")
    return file.getvalue()
