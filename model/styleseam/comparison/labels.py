"""How a figure marks and names its texts.

An author has a colour and a shape, and a text without an author is an open circle.
"""

import functools
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from styleseam.comparison import svg
from styleseam.comparison.nodes import ComparedText
from styleseam.comparison.svg import FONT_SIZE, INKS, PAGE, TEXT

ROW_HEIGHT = 18  # points from one name to the next
SHAPES = "os^DvPX"  # their number shares no factor with the inks', so 56 authors all differ

Markers = dict[str | None, dict[str, Any]]  # the options of a Line2D, by author


def author_markers(texts: Sequence[ComparedText]) -> Markers:
    """Gives each author a marker. Those with the most texts come first."""
    counts = Counter(text.author for text in texts)
    authors = sorted(filter(None, counts), key=lambda author: (-counts[author], author))
    common = {"linestyle": "", "markersize": 7.5}
    markers: Markers = {}
    for number, author in enumerate(authors):
        markers[author] = {
            "color": INKS[number % len(INKS)],
            "marker": SHAPES[number % len(SHAPES)],
            "markeredgewidth": 0,
            **common,
        }
    if None in counts:
        markers[None] = {
            "color": TEXT,
            "marker": "o",
            "markerfacecolor": PAGE,
            "markeredgewidth": 1.3,
            **common,
        }
    return markers


def text_gid(number: int) -> str:
    """Returns the id of the artist that stands for a text."""
    return f"text{number}"


def tooltips(texts: Sequence[ComparedText]) -> dict[str, str]:
    """Returns each text's full name, by its artist's id."""
    return {text_gid(number): text.name for number, text in enumerate(texts)}


def write(
    axes: Axes, words: str, at: tuple[float, float], shift: tuple[float, float], **options: Any
) -> None:
    """Writes `words`, `shift` points away from a place in the data. The limits must be final."""
    x, y = (axes.transData.transform(at) + shift) / axes.figure.bbox.size
    axes.figure.text(x, y, words, **options)


def fitted(name: str, room: float) -> str:
    """Shortens a name to `room` points.

    It loses its middle, because its start is the author and its end tells it from the next.
    """
    name = svg.label(name)
    if len(name) < room and text_width(name) <= room:
        return name
    kept = min(len(name), int(room)) // 2
    while True:
        shortened = f"{name[:kept]}…{name[len(name) - kept :]}"
        if text_width(shortened) <= room:
            return shortened
        kept -= 1


def text_width(text: str) -> float:
    """Estimates the width of a text, in points."""
    return sum(map(_character_width, text))


@functools.cache
def _character_width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return FONT_SIZE * 1.1
    # Between two bars, the space on either side of the character is measured too.
    return _measured_width(f"|{character}|") - _measured_width("||")


def _measured_width(text: str) -> float:
    font = FontProperties(size=FONT_SIZE)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
