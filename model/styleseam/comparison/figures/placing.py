"""Names the points of a plot, each with a line to its own point, and none over another."""

from collections.abc import Sequence

import numpy as np
import textalloc
from matplotlib.axes import Axes
from matplotlib.text import Text
from scipy.spatial import KDTree

from styleseam.comparison.figures import labels

# In points
CLEARANCE = 1.5  # around a name
POINT_RADIUS = 4
NEAREST = 6  # from a point to its name
CROWD = 40  # within which other points compete for room
PLACES = 500  # that are tried for each name


def name_points(
    axes: Axes,
    points: np.ndarray,
    names: Sequence[str],
    colours: Sequence[str],
    obstacles: np.ndarray,
    *,
    size: float,
    reach: float,
    tidy: bool,
) -> int:
    """Writes names within `reach` points of their `points`, and returns how many found no room.

    No name covers another, or one of the `obstacles`. With `tidy`, no line crosses a name.
    """
    on_page = axes.transData.transform(points)
    neighbours = KDTree(on_page).query_ball_point(on_page, CROWD, return_length=True)
    order = np.argsort(-neighbours, kind="stable")  # the most hemmed in choose first
    figure_width, figure_height = axes.figure.bbox.size
    # textalloc takes shares of the axes' width, and of their height times the figure's aspect.
    unit = min(axes.bbox.width, axes.bbox.height * figure_width / figure_height)
    ordered_colours = [colours[number] for number in order]
    _, _, written, _ = textalloc.allocate(
        axes,
        points[order, 0],
        points[order, 1],
        [_stand_in(names[number]) for number in order],
        x_scatter=obstacles[:, 0],
        y_scatter=obstacles[:, 1],
        scatter_sizes=np.full(len(obstacles), POINT_RADIUS).tolist(),
        textsize=size,
        textcolor=ordered_colours,
        linecolor=ordered_colours,
        linewidth=0.5,
        margin=CLEARANCE / unit,
        min_distance=NEAREST / unit,
        max_distance=reach / unit,
        nbr_candidates=PLACES if tidy else 8 * PLACES,
        draw_all=False,
        avoid_label_lines_overlap=tidy,
        va="bottom",
    )
    for number, text in zip(order, written, strict=True):
        if isinstance(text, Text):
            text.set_text(names[number])
    return written.count(None)


def _stand_in(name: str) -> str:
    """Returns a name as wide as this one will be in a viewer that has the font for it."""
    return "".join("W" if labels.is_wide(character) else character for character in name)
