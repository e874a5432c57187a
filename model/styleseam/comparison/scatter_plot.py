"""The map of a comparison: a point for each text, names where they fit, and a key above."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from styleseam.comparison import labels, svg
from styleseam.comparison.labels import Markers
from styleseam.comparison.nodes import ComparedText

ALL_NAMED = 30  # the most texts on a map that names them all
MOST_NAMED = 10 * ALL_NAMED
MOST_IN_KEY = 30  # authors
NO_AUTHOR = "no author given"
# In points
MARGIN = 22  # to the left and below, for the labels of the axes
PADDING = 26  # between the frame and the outermost texts


def draw(texts: Sequence[ComparedText], shares: tuple[float, float], width: int) -> str:
    """Draws the map as SVG. `shares` is how much of the variation each axis shows."""
    markers = labels.author_markers(texts)
    points = np.array([(text.x, text.y) for text in texts])
    authors = _authors_in_key(markers)
    plot_height = _plot_height(width, len(texts))
    with svg.drawing(width, plot_height, f"map {width}") as figure:
        room = min(200, width / 2 - 40)
        names = [labels.fitted(author or NO_AUTHOR, room) for author in authors]
        column_width = max(map(labels.text_width, names), default=0) + 36
        columns = int(width // column_width)
        height = plot_height
        if names:
            height += labels.ROW_HEIGHT * math.ceil(len(names) / columns) + 8
        figure.set_figheight(height / svg.POINTS_PER_INCH)

        axes = _add_axes(figure, points, width, height, plot_height)
        axes.set_xlabel(f"First axis: {shares[0]:.0%} of the variation")
        axes.set_ylabel(f"Second axis: {shares[1]:.0%}")
        _draw_points(axes, texts, markers, width)
        _name_points(axes, texts, markers, axes.transData.transform(points), width / 2 - 20)
        if names:
            _draw_key(figure, [markers[author] for author in authors], names, columns)
        return svg.finished(figure, f"A map of {len(texts):,} texts", labels.tooltips(texts))


def _authors_in_key(markers: Markers) -> list[str | None]:
    authors: list[str | None] = [author for author in markers if author]
    authors = authors[:MOST_IN_KEY]
    if authors and None in markers:
        authors.append(None)
    return authors


def _plot_height(width: int, text_count: int) -> int:
    if width <= svg.NARROW:
        return width
    aspect = 0.6 if text_count <= ALL_NAMED else 0.8
    return round(width * aspect)


def _add_axes(
    figure: Figure, points: np.ndarray, width: int, height: int, plot_height: int
) -> Axes:
    """Adds axes that hold all the points. Both have one scale, or nearness would mislead."""
    margins = MARGIN + 1  # the far side of the frame takes a point
    axes = figure.add_axes(
        (MARGIN / width, MARGIN / height, 1 - margins / width, (plot_height - margins) / height)
    )
    half_frame = np.array([width - margins, plot_height - margins]) / 2
    scale = (np.ptp(points, axis=0) / 2 / (half_frame - PADDING)).max()
    centre = (points.max(0) + points.min(0)) / 2
    low = centre - half_frame * scale
    high = centre + half_frame * scale
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xticks=[], yticks=[])
    return axes


def _draw_points(axes: Axes, texts: Sequence[ComparedText], markers: Markers, width: int) -> None:
    size = min(8, max(4, 3 * math.sqrt(width / len(texts))))
    for number, text in enumerate(texts):
        marker: dict[str, Any] = {**markers[text.author], "markersize": size}
        layer = 2 if text.author else 3  # a text without an author must not be hidden
        gid = labels.text_gid(number)
        axes.add_artist(Line2D([text.x], [text.y], gid=gid, zorder=layer, **marker))


def _draw_key(
    figure: Figure, markers: Sequence[dict[str, Any]], names: Sequence[str], columns: int
) -> None:
    figure.legend(
        [Line2D([], [], **marker) for marker in markers],
        names,
        loc="upper center",
        ncols=columns,
        frameon=False,
        borderaxespad=0.2,
        columnspacing=1,
        handlelength=1,
        handletextpad=0.4,
        labelspacing=0.4,
        borderpad=0,
    )


def _name_points(
    axes: Axes, texts: Sequence[ComparedText], markers: Markers, points: np.ndarray, room: float
) -> None:
    """Writes each name where it covers no point and no other name.

    On a crowded map, only the texts without an author are named. `points` are on the page.
    """
    crowded = len(texts) > ALL_NAMED
    wanted = [number for number, text in enumerate(texts) if not text.author]
    if not crowded:
        wanted += [number for number, text in enumerate(texts) if text.author]
    frame = np.array(axes.bbox.extents)
    taken = np.hstack([points - 4, points + 4])  # a box for each point, and then for each name
    for number in wanted[:MOST_NAMED]:
        text = texts[number]
        short_name = text.name.rpartition("/")[2]
        attempts = []
        if not crowded:
            attempts.append((text.name, taken))
        attempts.append((short_name, taken))
        if len(wanted) < 3:
            # The one or two that a crowded map is drawn for are named even over other points.
            attempts.append((short_name, taken[len(points) :]))
        for name, obstacles in attempts:
            name = labels.fitted(name, room)
            place = _free_place(points[number], labels.text_width(name), obstacles, frame)
            if place:
                shift, box = place
                _write_name(axes, name, text, shift, markers[text.author]["color"])
                taken = np.vstack([taken, box])
                break


def _free_place(
    point: np.ndarray, length: float, obstacles: np.ndarray, frame: np.ndarray
) -> tuple[tuple[float, float], np.ndarray] | None:
    """Finds where a name may start, measured from its point, and the box that it then takes."""
    beside = [(dx, dy) for dy in (-4, 4, -12) for dx in (7, -7 - length)]
    above_or_below = [(dx, dy) for dy in (9, -17) for dx in (-length / 2, -8, 8 - length)]
    for dx, dy in beside + above_or_below:
        box = np.tile(point, 2) + np.array([dx, dy - 2, dx + length, dy + 10])
        covers = ((box[:2] < obstacles[:, 2:]) & (box[2:] > obstacles[:, :2])).all(1).any()
        if not covers and (box[:2] > frame[:2]).all() and (box[2:] < frame[2:]).all():
            return (dx, dy), box
    return None


def _write_name(
    axes: Axes, name: str, text: ComparedText, shift: tuple[float, float], colour: str
) -> None:
    """Anchors a name by the end that is near its point, as the viewer's font may be narrower."""
    dx, dy = shift
    length = labels.text_width(name)
    if dx + length <= 8:
        alignment = "right"
        dx += length
    elif dx < -8:
        alignment = "center"
        dx += length / 2
    else:
        alignment = "left"
    labels.write(axes, name, (text.x, text.y), (dx, dy), color=colour, ha=alignment)
