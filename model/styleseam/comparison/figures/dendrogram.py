"""The dendrogram of a comparison, with its root on the left and a row for each text."""

import functools
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from scipy.cluster.hierarchy import leaves_list

from styleseam.comparison.figures import labels
from styleseam.comparison.figures.sheet import open_sheet
from styleseam.comparison.figures.svg import FONT_SIZE, SOFT, TEXT
from styleseam.comparison.nodes import Cluster, ComparedText
from styleseam.comparison.settings import RESAMPLINGS

LEAST_SUPPORT = 0.5  # of a cluster that is drawn bold, with its support written out
TOP = 44  # points above the first name, for the scale
HOW_TO_READ = (
    f"Ward's method. A number is how many of {RESAMPLINGS} resamplings gave that cluster. "
    "A thin fork came up in under half."
)

Position = tuple[float, float]  # a node's height and row


@functools.lru_cache(2)  # a page and a file may both need it
def draw(
    texts: tuple[ComparedText, ...], clusters: tuple[Cluster, ...], method: str, width: int
) -> str:
    """Draws the dendrogram as SVG, `width` points wide."""
    positions = _positions(clusters)
    root_height = clusters[-1].height
    # The root is in every bootstrap tree, so its support says nothing.
    firm = [cluster.support >= LEAST_SUPPORT for cluster in clusters[:-1]]
    firm.append(False)
    height = TOP + labels.ROW_HEIGHT * len(texts)
    key = labels.author_key(labels.author_markers(texts))
    with open_sheet("tree", width, height, key, f"{method}. {HOW_TO_READ}") as sheet:
        names = labels.distinct([text.name for text in texts], width / 2)
        names_width = max(map(labels.text_width, names)) + 14
        axes = sheet.axes(left=4, right=names_width, top=TOP)
        _add_scale(axes, width)
        axes.set(xlim=(root_height * 1.01, 0), ylim=(len(texts) - 0.5, -0.7))
        _draw_forks(axes, clusters, positions, firm)
        for number, cluster in enumerate(clusters):
            if firm[number]:
                child_height = max(positions[cluster.left][0], positions[cluster.right][0])
                room = (cluster.height - child_height) / root_height * (width - names_width)
                _write_support(axes, cluster, positions[len(texts) + number], room)
        draw_leaves(axes, texts, names, positions)
        return sheet.finished(f"A dendrogram of {len(texts):,} texts", labels.tooltips(texts))


def _positions(clusters: Sequence[Cluster]) -> list[Position]:
    """Places every node. scipy's `dendrogram` recurses, so a deep tree would stop it."""
    linkage = [[cluster.left, cluster.right, cluster.height, cluster.size] for cluster in clusters]
    order = leaves_list(np.array(linkage, dtype=float))
    positions = [(0.0, float(row)) for row in np.argsort(order)]
    for cluster in clusters:
        row = (positions[cluster.left][1] + positions[cluster.right][1]) / 2
        positions.append((cluster.height, row))
    return positions


def _add_scale(axes: Axes, width: int) -> None:
    axes.set_yticks([])
    axes.set_xlabel("Ward's height", labelpad=8)
    axes.spines[["left", "right", "bottom"]].set_visible(False)
    axes.xaxis.set(
        ticks_position="top",
        label_position="top",
        major_locator=MaxNLocator(width // 100, steps=[1, 2, 5, 10]),
    )


def _draw_forks(
    axes: Axes, clusters: Sequence[Cluster], positions: Sequence[Position], firm: Sequence[bool]
) -> None:
    forks = []
    for cluster in clusters:
        left = positions[cluster.left]
        right = positions[cluster.right]
        forks.append([left, (cluster.height, left[1]), (cluster.height, right[1]), right])
    colours = [TEXT if is_firm else SOFT for is_firm in firm]
    thicknesses = [1.6 if is_firm else 0.6 for is_firm in firm]
    lines = LineCollection(forks, colors=colours, linewidths=thicknesses, clip_on=False)
    axes.add_collection(lines, autolim=False)


def _write_support(axes: Axes, cluster: Cluster, position: Position, room: float) -> None:
    """Writes the support inside the fork if its `room`, in points, is enough, or else outside."""
    percent = f"{100 * cluster.support:.0f}"
    if room > 24:
        labels.write(axes, percent, position, (3, -3.5), size=FONT_SIZE - 2, ha="left")
    else:
        labels.write(axes, percent, position, (-2, 2), size=FONT_SIZE - 2, ha="right")


def draw_leaves(
    axes: Axes, texts: Sequence[ComparedText], names: Sequence[str], positions: Sequence[Position]
) -> None:
    """Draws each text's marker and name at its position, whose height must be 0."""
    markers = labels.author_markers(texts)
    for author, marker in markers.items():
        rows = [positions[number][1] for number, text in enumerate(texts) if text.author == author]
        axes.add_artist(Line2D([0] * len(rows), rows, clip_on=False, zorder=3, **marker))
    for number, text in enumerate(texts):
        colour = markers[text.author]["color"]
        gid = labels.text_gid(number)
        labels.write(axes, names[number], positions[number], (9, -4), color=colour, gid=gid)
