"""The plot of `rolling`: who is nearest, each candidate's distance, and the margin."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from styleseam.comparison.figures import labels
from styleseam.comparison.figures.labels import Key
from styleseam.comparison.figures.sheet import open_sheet
from styleseam.comparison.figures.svg import INKS, LINE, SOFT, TEXT
from styleseam.comparison.nodes import RollingWindow

DASHES = ["-", (0, (5, 1.5)), (0, (1.2, 1.2)), (0, (5, 1.5, 1, 1.5))]  # for a page without colour
PALE = 0.35  # the opacity of windows that are not clear
OTHERS = "others"
# In points
LANE = 22
DISTANCES = 170
MARGINS = 70
GAP = 14
BOTTOM = 36


def draw(
    windows: Sequence[RollingWindow],
    size: int,
    ranked: Sequence[str],
    clear_margin: float | None,
    caption: str,
    width: int,
) -> str:
    """Draws the plot as SVG. `ranked` has the candidates, of whom the first few get a colour."""
    shown = list(ranked[: len(INKS)])
    centres = np.array([window.first_word + size / 2 for window in windows])
    length = windows[-1].first_word + size
    edges = np.array([0, *(centres[1:] + centres[:-1]) / 2, length])
    names = labels.distinct(shown, width / 4)
    lanes = [*names, OTHERS] if len(ranked) > len(shown) else names
    left = max(56, max(map(labels.text_width, lanes)) + 8)
    lanes_height = LANE * len(lanes)
    height = lanes_height + DISTANCES + MARGINS + 2 * GAP + BOTTOM
    caption += " A bar marks the nearest candidate, and a thin line the runner-up."
    if clear_margin is None:
        caption += " The bars are faint because no margin proved reliable."
    else:
        caption += " A bar is faint where the answer is not clear, as below the dashed margin."
    key: Key = [(_line(number), author) for number, author in enumerate(shown)]

    with open_sheet("rolling", width, height, key, caption) as sheet:
        top = sheet.axes(left=left, right=20, bottom=height - lanes_height)
        middle = sheet.axes(
            left=left, right=20, top=lanes_height + GAP, bottom=BOTTOM + MARGINS + GAP
        )
        bottom = sheet.axes(left=left, right=20, top=height - BOTTOM - MARGINS, bottom=BOTTOM)
        _draw_lanes(top, windows, edges, shown, lanes)
        _draw_distances(middle, windows, centres, shown)
        _draw_margins(bottom, windows, edges, clear_margin)
        for axes in (top, middle, bottom):
            axes.set_xlim(0, length)
            axes.xaxis.set_major_locator(MaxNLocator(width // 100, steps=[1, 2, 5, 10]))
            axes.tick_params(labelbottom=axes is bottom)
        bottom.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        bottom.set_xlabel("Words into the text")
        return sheet.finished("The nearest candidate along the text")


def _line(number: int) -> dict[str, Any]:
    return {"color": INKS[number], "linestyle": DASHES[number % len(DASHES)], "linewidth": 1.4}


def _draw_lanes(
    axes: Axes,
    windows: Sequence[RollingWindow],
    edges: np.ndarray,
    shown: Sequence[str],
    lanes: Sequence[str],
) -> None:
    """Draws a lane for each candidate who is `shown`, and one for all the rest."""

    def lane_of(author: str) -> int:
        return shown.index(author) if author in shown else len(shown)

    for lane, colour in enumerate([*INKS[: len(shown)], SOFT][: len(lanes)]):
        is_nearest = np.array([lane_of(window.author) == lane for window in windows])
        is_clear = np.array([window.clear for window in windows])
        is_runner_up = np.array([lane_of(window.runner_up) == lane for window in windows])
        for marked, thickness, opacity in (
            (is_nearest & is_clear, 0.7, 1),
            (is_nearest & ~is_clear, 0.7, PALE),
            (is_runner_up & ~is_nearest, 0.08, 1),
        ):
            extent = (lane - thickness / 2, thickness)
            bars = list(_bars(marked, edges))
            axes.broken_barh(bars, extent, facecolor=colour, alpha=opacity, linewidth=0)
    axes.set_yticks(range(len(lanes)), lanes, color=TEXT)
    axes.set_ylim(len(lanes) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def _bars(marked: np.ndarray, edges: np.ndarray) -> Iterator[tuple[float, float]]:
    """Yields the start and the length of each run of marked windows."""
    first = 0
    for is_marked, run in itertools.groupby(marked):
        stop = first + len(list(run))
        if is_marked:
            yield edges[first], edges[stop] - edges[first]
        first = stop


def _draw_distances(
    axes: Axes, windows: Sequence[RollingWindow], centres: np.ndarray, shown: Sequence[str]
) -> None:
    dot = "o" if len(windows) == 1 else ""  # one window makes no line
    for number, author in enumerate(shown):
        distances = [window.distances[author] for window in windows]
        axes.plot(centres, distances, marker=dot, **_line(number))
    axes.invert_yaxis()
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.set_ylabel("Distance (nearer is up)")


def _draw_margins(
    axes: Axes, windows: Sequence[RollingWindow], edges: np.ndarray, clear_margin: float | None
) -> None:
    axes.stairs([window.margin for window in windows], edges, fill=True, color=LINE)
    if clear_margin is not None:
        axes.axhline(clear_margin, color=TEXT, linestyle="--", linewidth=0.8)
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    axes.set_ylabel("Margin")
