"""The map of a comparison: a point for each text, with its name."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from styleseam.comparison.figures import labels, placing, svg
from styleseam.comparison.figures.labels import MOST_IN_KEY, Markers
from styleseam.comparison.figures.sheet import open_sheet
from styleseam.comparison.figures.svg import FONT_SIZE
from styleseam.comparison.nodes import ComparedText

FEW = 30  # texts, on a map that has room for their whole names in large type
MOST_NAMED = 300
NAMES_SHARE = 0.22  # of the plot, beyond which it is made larger
# A map on which some name finds no room is drawn again, so much larger. At last lines may cross.
ATTEMPTS = ((1, True), (1.25, True), (1.5, False), (2.5, False))
# In points
MARGIN = 22  # to the left and below, for the labels of the axes
PADDING = 30  # between the frame and the outermost texts
LONGEST_NAME = 220
REACH = 130  # from a point to its name


@functools.lru_cache(2)  # a page and a file may both need it
def draw(
    texts: tuple[ComparedText, ...], shares: tuple[float, float], method: str, width: int
) -> str:
    """Draws the map as SVG, `width` points wide or as much wider as its names need.

    `shares` is how much of the variation each axis shows.
    """
    markers = labels.author_markers(texts)
    points = np.array([(text.x, text.y) for text in texts])
    named = _named(texts)
    names = _names([texts[number] for number in named], min(LONGEST_NAME, width / 2 - 20))
    colours = [markers[texts[number].author]["color"] for number in named]
    size = FONT_SIZE if len(texts) <= FEW else FONT_SIZE - 2
    aspect = float(np.clip(np.ptp(points[:, 1]) / np.ptp(points[:, 0]), 0.6, 1))
    names_area = sum(map(labels.text_width, names)) * size**2 / FONT_SIZE
    least_width = max(width, math.sqrt(names_area / NAMES_SHARE / aspect))
    caption = f"{method}. Classical scaling."
    if len(named) < len(texts):
        caption += f" Of over {MOST_NAMED} texts, only those without an author are named."

    for scale, tidy in ATTEMPTS:
        grown = round(least_width * scale)
        with open_sheet("map", grown, grown * aspect, labels.author_key(markers), caption) as sheet:
            axes = sheet.axes(left=MARGIN, bottom=MARGIN, right=1, top=1)
            _set_limits(axes, points)
            axes.set_xlabel(f"First axis: {shares[0]:.0%} of the variation")
            axes.set_ylabel(f"Second axis: {shares[1]:.0%}")
            _draw_points(axes, texts, markers, grown)
            reach = REACH if tidy else grown / 2
            unplaced = len(named) and placing.name_points(
                axes, points[named], names, colours, points, size=size, reach=reach, tidy=tidy
            )
            if not unplaced or (scale, tidy) == ATTEMPTS[-1]:
                drawn = sheet.finished(f"A map of {len(texts):,} texts", labels.tooltips(texts))
                break
    return drawn


def _named(texts: Sequence[ComparedText]) -> list[int]:
    """Returns the places of the texts that get a name."""
    if len(texts) <= MOST_NAMED:
        return list(range(len(texts)))
    return [number for number, text in enumerate(texts) if not text.author][:MOST_NAMED]


def _names(texts: Sequence[ComparedText], room: float) -> list[str]:
    """Returns the first form of the names that tells the texts apart, and suits the map.

    The key gives the author, so a name can do without its folders, and if it is long, its author.
    """
    whole = [svg.label(text.name) for text in texts]
    files = [name.rpartition("/")[2] for name in whole]
    titles = [name.removeprefix(f"{text.author}_") for name, text in zip(files, texts, strict=True)]
    forms = [whole]
    if len({text.author for text in texts}) <= MOST_IN_KEY:
        forms += [form for form in (files, titles) if len(set(form)) == len(form)]
    if len(texts) > FEW and len(forms) > 1:
        del forms[0]
    fitting = (form for form in forms if all(labels.text_width(name) <= room for name in form))
    return labels.distinct(next(fitting, forms[-1]), room)


def _set_limits(axes: Axes, points: np.ndarray) -> None:
    """Makes the axes hold all the points. Both have one scale, or nearness would mislead."""
    half_frame = np.array(axes.bbox.size) / 2
    scale = (np.ptp(points, axis=0) / 2 / (half_frame - PADDING)).max()
    centre = (points.max(0) + points.min(0)) / 2
    low = centre - half_frame * scale
    high = centre + half_frame * scale
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xticks=[], yticks=[])


def _draw_points(axes: Axes, texts: Sequence[ComparedText], markers: Markers, width: int) -> None:
    size = min(8, max(4, 2.4 * math.sqrt(width / len(texts))))
    for number, text in enumerate(texts):
        marker: dict[str, Any] = {**markers[text.author], "markersize": size}
        layer = 2 if text.author else 3  # a text without an author must not be hidden
        gid = labels.text_gid(number)
        axes.add_artist(Line2D([text.x], [text.y], gid=gid, zorder=layer, **marker))
