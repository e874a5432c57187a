"""What `compare` finds."""

import base64
from dataclasses import dataclass, field

from styleseam.comparison.nodes import Cluster, ComparedText
from styleseam.tabular import Tabular

__all__ = ["Cluster", "ComparedText", "Comparison"]

SHOWN_IN_A_NOTEBOOK = 100  # texts; a longer tree would bury the next cell


@dataclass(frozen=True)
class Comparison(Tabular, rows="texts"):
    """The distances between the texts of a corpus, with their tree and their map.

    The rows of `distances` and `frequencies` are in the order of `texts`. `clusters` are lowest
    first.

    `agreement` is the share of texts whose nearest text with an author has their own, among those
    whose author has another text. `chance` is what it would be at random. Both are None unless two
    authors can be told apart so.

    `map_shares` is how much of the variation each axis of the map shows. `frequencies` are of
    `frequent_words`, in percent of each text's words. `left_out` names each input that could not be
    used, with the cause.
    """

    distance: str
    agreement: float | None
    chance: float | None
    texts: tuple[ComparedText, ...] = field(repr=False)
    distances: tuple[tuple[float, ...], ...] = field(repr=False)
    clusters: tuple[Cluster, ...] = field(repr=False)
    map_shares: tuple[float, float]
    frequent_words: tuple[str, ...] = field(repr=False)
    frequencies: tuple[tuple[float, ...], ...] = field(repr=False)
    warnings: tuple[str, ...]
    left_out: tuple[str, ...]

    def _details(self) -> list[str]:
        from styleseam.comparison import figures  # matplotlib is slow to import

        details = super()._details()
        if len(self.texts) <= SHOWN_IN_A_NOTEBOOK:
            details.append(_image("A dendrogram", figures.tree(self)))
        details.append(_image("A map", figures.scatter(self)))
        return details


def _image(description: str, svg: str) -> str:
    encoded = base64.b64encode(svg.encode()).decode()
    return f'<img alt="{description}" src="data:image/svg+xml;base64,{encoded}">'
