"""The two figures of a comparison, as SVG."""

from collections.abc import Sequence
from typing import Protocol

from styleseam.comparison import dendrogram, scatter_plot
from styleseam.comparison.nodes import Cluster, ComparedText
from styleseam.comparison.svg import WIDE


class Drawable(Protocol):
    """What the figures need of a `Comparison`, which imports them to show itself in a notebook."""

    @property
    def texts(self) -> Sequence[ComparedText]: ...

    @property
    def clusters(self) -> Sequence[Cluster]: ...

    @property
    def map_shares(self) -> tuple[float, float]: ...


def both(result: Drawable, width: int = WIDE) -> dict[str, str]:
    """Draws both figures, and returns them by name."""
    return {"tree": tree(result, width), "map": scatter(result, width)}


def tree(result: Drawable, width: int = WIDE) -> str:
    """Draws the dendrogram, `width` points wide."""
    return dendrogram.draw(result.texts, result.clusters, width)


def scatter(result: Drawable, width: int = WIDE) -> str:
    """Draws the map, `width` points wide."""
    return scatter_plot.draw(result.texts, result.map_shares, width)
