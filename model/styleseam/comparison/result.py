"""What `compare` finds."""

import base64
from dataclasses import dataclass, field

from styleseam.formats.document import PassedOver
from styleseam.tabular import Tabular

SHOWN_IN_A_NOTEBOOK = 100  # texts; a longer tree would bury the next cell


@dataclass(frozen=True)
class ComparedText:
    """`author` is None where the source gives none. `nearest` is the name of another text, `distance` away.

    `x` and `y` are its place on the map. `sha256` is of its file or, if it had none to itself, of its text.
    `passed_over` lists the spans that were not counted.
    """

    name: str
    author: str | None
    words: int
    nearest: str
    distance: float
    x: float
    y: float
    sha256: str = field(repr=False)
    passed_over: tuple[PassedOver, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Cluster:
    """Joins two nodes. With n texts, a node below n is that text, and node n + i is `clusters[i]`, as in scipy.

    `support` is the share of bootstrap trees that have a cluster of exactly these `size` texts.
    """

    left: int
    right: int
    height: float
    size: int
    support: float


@dataclass(frozen=True)
class Comparison(Tabular, rows="texts"):
    """The rows of `distances` and `frequencies` are in the order of `texts`. `clusters` are lowest first.

    `agreement` is the share of texts whose nearest text with an author has their own, among those whose author has
    another text. `chance` is what it would be at random. Both are None unless two authors can be told apart so.

    `map_shares` is how much of the variation each axis of the map shows. `frequencies` are of `frequent_words`, in
    percent of each text's words. `left_out` names each input that could not be used, with the cause.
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
        from styleseam.comparison import figures

        drawn = {"A dendrogram": figures.tree} if len(self.texts) <= SHOWN_IN_A_NOTEBOOK else {}
        images = [
            f'<img alt="{name}" src="data:image/svg+xml;base64,{base64.b64encode(draw(self).encode()).decode()}">'
            for name, draw in (drawn | {"A map": figures.scatter}).items()
        ]
        return [*super()._details(), *images]
