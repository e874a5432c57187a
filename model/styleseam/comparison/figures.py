"""The dendrogram and the map. An author has a colour and a shape, and a text without one is an open circle."""

import functools
import itertools
import math
import unicodedata
from collections import Counter
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator
from scipy.cluster.hierarchy import leaves_list

from styleseam.comparison import svg
from styleseam.comparison.result import Comparison
from styleseam.comparison.svg import FONT_SIZE, INKS, PAGE, SOFT, TEXT

WIDE, NARROW = 736, 328  # points: a page's column, and a phone's
ROW = 18  # points from one name to the next
SHAPES = "os^DvPX"  # their number shares no factor with the inks', so 56 authors all differ
LEAST_SUPPORT = 0.5  # that is written out
ALL_NAMED, MOST_IN_KEY = 30, 30  # texts on the map, and authors in its key
NO_AUTHOR = "no author given"


def both(result: Comparison, width: int = WIDE) -> dict[str, str]:
    return {"tree": tree(result, width), "map": scatter(result, width)}


def tree(result: Comparison, width: int = WIDE) -> str:
    texts, clusters, looks = result.texts, result.clusters, _looks(result)
    order = leaves_list(
        np.array([[c.left, c.right, c.height, c.size] for c in clusters], dtype=float)
    )
    nodes = [
        (0.0, float(row)) for row in np.argsort(order)
    ]  # scipy's `dendrogram` recurses, and a deep tree stops it
    for each in clusters:
        nodes.append((each.height, (nodes[each.left][1] + nodes[each.right][1]) / 2))
    top, height = 44, 50 + ROW * len(texts)
    with svg.drawing(width, height, f"tree {width}") as figure:
        names = [_fitted(text.name, width / 2) for text in texts]
        right = max(map(_width, names)) + 14
        axes = figure.add_axes(
            (4 / width, 6 / height, 1 - (right + 4) / width, 1 - (top + 6) / height)
        )
        axes.set(
            xlim=(nodes[-1][0] * 1.01, 0),
            ylim=(len(texts) - 0.5, -0.7),
            yticks=[],
            xlabel="Ward's height",
        )
        axes.spines[["left", "right", "bottom"]].set_visible(False)
        axes.xaxis.set(
            ticks_position="top",
            label_position="top",
            major_locator=MaxNLocator(width // 100, steps=[1, 2, 5, 10]),
        )
        firm = [each.support >= LEAST_SUPPORT for each in clusters[:-1]] + [
            False
        ]  # every tree has the root
        forks = [
            [
                nodes[c.left],
                (c.height, nodes[c.left][1]),
                (c.height, nodes[c.right][1]),
                nodes[c.right],
            ]
            for c in clusters
        ]
        colours, thicknesses = zip(
            *((TEXT, 1.6) if each else (SOFT, 0.6) for each in firm), strict=True
        )
        axes.add_collection(
            LineCollection(forks, colors=colours, linewidths=thicknesses, clip_on=False), False
        )
        for each, node in itertools.compress(zip(clusters, nodes[len(texts) :], strict=True), firm):
            room = (
                (each.height - max(nodes[each.left][0], nodes[each.right][0]))
                / nodes[-1][0]
                * (width - right)
            )
            shift, side = (
                ((3, -3.5), "left") if room > 24 else ((-2, 2), "right")
            )  # inside the fork, if it fits
            _write(axes, f"{100 * each.support:.0f}", node, shift, size=FONT_SIZE - 2, ha=side)
        for author, look in looks.items():
            rows = [
                row for text, (_, row) in zip(texts, nodes, strict=False) if text.author == author
            ]
            axes.add_artist(Line2D([0] * len(rows), rows, clip_on=False, zorder=3, **look))
        for number, (text, name) in enumerate(zip(texts, names, strict=True)):
            _write(
                axes,
                name,
                nodes[number],
                (9, -4),
                color=looks[text.author]["color"],
                gid=f"text{number}",
            )
        return svg.finished(figure, f"A dendrogram of {len(texts):,} texts", _tips(result))


def scatter(result: Comparison, width: int = WIDE) -> str:
    looks, points = _looks(result), np.array([(text.x, text.y) for text in result.texts])
    keyed = [author for author in looks if author][:MOST_IN_KEY]
    keyed_and_none = [*keyed, *[None] * (None in looks)] if keyed else []
    side = round(width * (1 if width <= NARROW else 0.6 if len(points) <= ALL_NAMED else 0.8))
    with svg.drawing(width, side, f"map {width}") as figure:
        names = [
            _fitted(author or NO_AUTHOR, min(200, width / 2 - 40)) for author in keyed_and_none
        ]
        columns = int(width // (max(map(_width, names), default=0) + 36))
        key = ROW * math.ceil(len(names) / columns) + 8 * bool(names)
        figure.set_figheight((height := side + key) / 72)
        axes = figure.add_axes((22 / width, 22 / height, 1 - 23 / width, (side - 23) / height))
        centre, reach = (points.max(0) + points.min(0)) / 2, np.array([width - 23, side - 23]) / 2
        reach *= (
            np.ptp(points, axis=0) / 2 / (reach - 26)
        ).max()  # one scale for both axes, or nearness would lie
        axes.set(
            xlim=centre[0] + [-reach[0], reach[0]],
            ylim=centre[1] + [-reach[1], reach[1]],
            xticks=[],
            yticks=[],
        )
        axes.set_xlabel(f"First axis: {result.map_shares[0]:.0%} of the variation")
        axes.set_ylabel(f"Second axis: {result.map_shares[1]:.0%}")
        size: dict[str, Any] = {"markersize": min(8, max(4, 3 * math.sqrt(width / len(points))))}
        for number, text in enumerate(result.texts):
            look = looks[text.author] | size
            axes.add_artist(
                Line2D(
                    [text.x], [text.y], gid=f"text{number}", zorder=3 - bool(text.author), **look
                )
            )
        _name_points(axes, result, axes.transData.transform(points), width / 2 - 20)
        if names:
            spacing = {
                "columnspacing": 1,
                "handlelength": 1,
                "handletextpad": 0.4,
                "labelspacing": 0.4,
                "borderpad": 0,
            }
            handles = [Line2D([], [], **looks[author]) for author in keyed_and_none]
            figure.legend(
                handles,
                names,
                loc="upper center",
                ncols=columns,
                frameon=False,
                borderaxespad=0.2,
                **spacing,
            )
        return svg.finished(figure, f"A map of {len(points):,} texts", _tips(result))


def _name_points(axes: Axes, result: Comparison, points: np.ndarray, room: float) -> None:
    """Where a name covers no point and no other name. In a crowd, only the texts without an author are named."""
    taken, looks, few = (
        np.hstack([points - 4, points + 4]),
        _looks(result),
        len(points) <= ALL_NAMED,
    )
    wanted = [number for number, text in enumerate(result.texts) if few or not text.author]
    for number in sorted(wanted, key=lambda number: bool(result.texts[number].author))[
        : 10 * ALL_NAMED
    ]:
        text = result.texts[number]
        short = text.name.rpartition("/")[2]
        # The one or two that a crowded map is drawn for are named even over other points.
        attempts = (
            [(text.name, taken)] * few
            + [(short, taken)]
            + [(short, taken[len(points) :])] * (len(wanted) < 3)
        )
        for name, obstacles in attempts:
            long = _width(name := _fitted(name, room))
            if found := _free_place(points[number], long, obstacles, np.array(axes.bbox.extents)):
                (dx, dy), box = found
                # The viewer's font may be narrower than ours, so a name is held by the end that is near its point.
                share = 1 if dx + long <= 8 else 0.5 if dx < -8 else 0
                side, colour = (
                    ("left", "center", "right")[int(2 * share)],
                    looks[text.author]["color"],
                )
                _write(axes, name, (text.x, text.y), (dx + share * long, dy), color=colour, ha=side)
                taken = np.vstack([taken, box])
                break


def _free_place(
    point: np.ndarray, long: float, obstacles: np.ndarray, frame: np.ndarray
) -> tuple[tuple[float, float], np.ndarray] | None:
    """Where a name may start, from its point, and the box that it then takes."""
    beside = [(dx, dy) for dy in (-4, 4, -12) for dx in (7, -7 - long)]
    for dx, dy in [*beside, *((dx, dy) for dy in (9, -17) for dx in (-long / 2, -8, 8 - long))]:
        box = np.tile(point, 2) + np.array([dx, dy - 2, dx + long, dy + 10])
        covers = ((box[:2] < obstacles[:, 2:]) & (box[2:] > obstacles[:, :2])).all(1).any()
        if not covers and (box[:2] > frame[:2]).all() and (box[2:] < frame[2:]).all():
            return (dx, dy), box
    return None


def _looks(result: Comparison) -> dict[str | None, dict[str, Any]]:
    """Those with the most texts come first."""
    sizes = Counter(text.author for text in result.texts)
    authors = sorted(filter(None, sizes), key=lambda author: (-sizes[author], author))
    looks: dict[str | None, dict[str, Any]] = {
        author: {
            "color": INKS[i % len(INKS)],
            "marker": SHAPES[i % len(SHAPES)],
            "markeredgewidth": 0,
        }
        for i, author in enumerate(authors)
    }
    if None in sizes:
        looks[None] = {
            "color": TEXT,
            "marker": "o",
            "markerfacecolor": PAGE,
            "markeredgewidth": 1.3,
        }
    return {author: look | {"linestyle": "", "markersize": 7.5} for author, look in looks.items()}


def _tips(result: Comparison) -> dict[str, str]:
    return {f"text{number}": text.name for number, text in enumerate(result.texts)}


def _write(
    axes: Axes, words: str, at: tuple[float, float], shift: tuple[float, float], **options: Any
) -> None:
    """`shift` is in points. The axes' limits must be final."""
    x, y = (axes.transData.transform(at) + shift) / axes.figure.bbox.size
    axes.figure.text(x, y, words, **options)


def _fitted(name: str, room: float) -> str:
    """A name that is too long loses its middle, for its start is the author and its end tells it from the next."""
    name = svg.label(name)
    if len(name) < room and _width(name) <= room:
        return name
    kept = min(len(name), int(room)) // 2
    while _width(short := f"{name[:kept]}…{name[len(name) - kept :]}") > room:
        kept -= 1
    return short


def _width(text: str) -> float:
    return sum(map(_character_width, text))


@functools.cache
def _character_width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return FONT_SIZE * 1.1

    def measured(text: str) -> float:
        return text_to_path.get_text_width_height_descent(
            text, FontProperties(size=FONT_SIZE), False
        )[0]

    return measured(f"|{character}|") - measured("||")
