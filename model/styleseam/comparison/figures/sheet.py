"""The layout that all figures share: a key at the top, then the plot, and its settings below."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from styleseam.comparison.figures import labels, svg
from styleseam.comparison.figures.labels import Key
from styleseam.comparison.figures.svg import FONT_SIZE, SOFT

CAPTION_SIZE = FONT_SIZE - 2
# In points
CAPTION_LINE = 14
GAP = 8  # between the plot and the key or the caption
KEY_HANDLE = 24


@dataclass(frozen=True)
class Sheet:
    """A figure whose plot is `height` points high, and starts `floor` points above its bottom."""

    figure: Figure
    floor: float
    height: float

    def axes(self, left: float = 0, right: float = 0, top: float = 0, bottom: float = 0) -> Axes:
        """Adds axes that leave these margins, in points, within the plot."""
        width, whole_height = self.figure.bbox.size
        return self.figure.add_axes(
            (
                left / width,
                (self.floor + bottom) / whole_height,
                (width - left - right) / width,
                (self.height - top - bottom) / whole_height,
            )
        )

    def finished(self, description: str, tooltips: Mapping[str, str] | None = None) -> str:
        """Returns the figure as SVG."""
        return svg.finished(self.figure, description, tooltips or {})


@contextmanager
def open_sheet(name: str, width: int, height: float, key: Key, caption: str) -> Iterator[Sheet]:
    """Opens a figure with a plot of this size, and draws its key and its caption."""
    with svg.drawing(width, height, f"{name} {width}") as figure:
        names = labels.distinct([name for _, name in key], min(240, width - 2 * KEY_HANDLE))
        column_width = max(map(labels.text_width, names), default=0) + KEY_HANDLE + 20
        columns = max(1, int(width // column_width))
        key_height = labels.ROW_HEIGHT * math.ceil(len(key) / columns) + GAP * bool(key)
        lines = _wrapped(caption, (width - 8) * FONT_SIZE / CAPTION_SIZE)
        floor = CAPTION_LINE * len(lines) + GAP
        whole_height = floor + height + key_height
        figure.set_figheight(whole_height / svg.POINTS_PER_INCH)
        for number, line in enumerate(reversed(lines)):
            y = (4 + CAPTION_LINE * number) / whole_height
            figure.text(2 / width, y, line, size=CAPTION_SIZE, color=SOFT)
        if key:
            figure.legend(
                [Line2D([], [], **options) for options, _ in key],
                names,
                loc="upper center",
                ncols=columns,
                frameon=False,
                borderaxespad=0.2,
                columnspacing=1,
                handlelength=KEY_HANDLE / FONT_SIZE,
                handletextpad=0.4,
                labelspacing=0.3,
                borderpad=0,
            )
        yield Sheet(figure, floor, height)


def _wrapped(text: str, room: float) -> list[str]:
    """Breaks a text into lines of at most `room` points."""
    lines: list[str] = []
    for word in svg.label(text).split():
        word = labels.fitted(word, room)
        if lines and labels.text_width(f"{lines[-1]} {word}") <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
