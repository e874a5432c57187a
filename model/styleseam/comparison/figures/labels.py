"""How a figure marks and names its texts.

An author has a colour and a shape, and a text without an author is an open circle.
"""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from styleseam.comparison.figures import svg
from styleseam.comparison.figures.svg import FONT_SIZE, INKS, PAGE, TEXT
from styleseam.comparison.nodes import ComparedText

ROW_HEIGHT = 18  # points from one name to the next
SHAPES = "os^DvPX"  # their number shares no factor with the inks', so 56 authors all differ

MOST_IN_KEY = len(SHAPES) * len(INKS)
NO_AUTHOR = "no author given"
ENDING = re.compile(r"(?i)\.(?:txt|md|docx|odt|rtf|pdf|x?html?|epub|eml|tex|xml|tei)(?= #\d+\Z|\Z)")

Key = list[tuple[dict[str, Any], str]]  # the options of a Line2D, and what it stands for
Markers = dict[str | None, dict[str, Any]]  # the options of a Line2D, by author


def author_markers(texts: Sequence[ComparedText]) -> Markers:
    """Gives each author a marker. Those with the most texts come first."""
    counts = Counter(text.author for text in texts)
    authors = sorted(filter(None, counts), key=lambda author: (-counts[author], author))
    markers: Markers = {author: marker(number) for number, author in enumerate(authors)}
    if None in counts:
        markers[None] = marker(None)
    return markers


def marker(number: int | None) -> dict[str, Any]:
    """Returns the marker of the author with this number, or that of a text without an author."""
    common = {"linestyle": "", "markersize": 7.5}
    if number is None:
        return common | {
            "color": TEXT,
            "marker": "o",
            "markerfacecolor": PAGE,
            "markeredgewidth": 1.3,
        }
    return common | {
        "color": INKS[number % len(INKS)],
        "marker": SHAPES[number % len(SHAPES)],
        "markeredgewidth": 0,
    }


def author_key(markers: Markers) -> Key:
    """Returns the key to the authors' markers, as far as those differ."""
    authors = [author for author in markers if author][:MOST_IN_KEY]
    key = [(markers[author], author) for author in sorted(authors)]
    if key and None in markers:
        key.append((markers[None], NO_AUTHOR))
    return key


def distinct(names: Sequence[str], room: float) -> list[str]:
    """Fits each name to `room` points, without its file's ending, and so that no two are alike."""
    bare = [ENDING.sub("", name) or name for name in names]
    uses = Counter(bare)
    fitting = [
        fitted(short if uses[short] == 1 else name, room)
        for name, short in zip(names, bare, strict=True)
    ]
    uses = Counter(fitting)
    taken = set(fitting)
    number = 0
    for place, name in enumerate(fitting):
        while uses[name] > 1 and fitting[place] in taken:
            number += 1
            fitting[place] = f"{fitted(name, room - 40)} ({number})"
    return fitting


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


def is_wide(character: str) -> bool:
    """Says whether a character is as wide as it is high, as in Chinese. Our font has none such."""
    return unicodedata.east_asian_width(character) in "WF"


@functools.cache
def _character_width(character: str) -> float:
    if is_wide(character):
        return FONT_SIZE * 1.1
    # Between two bars, the space on either side of the character is measured too.
    return _measured_width(f"|{character}|") - _measured_width("||")


def _measured_width(text: str) -> float:
    font = FontProperties(size=FONT_SIZE)
    with svg.any_script():
        return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
