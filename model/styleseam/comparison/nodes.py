"""The nodes of a comparison's tree: texts at the leaves, and clusters above them."""

from dataclasses import dataclass, field

from styleseam.formats.document import PassedOver


@dataclass(frozen=True)
class ComparedText:
    """One text of a comparison.

    `author` is None where the source gives none. `nearest` is the name of another text, `distance`
    away. `x` and `y` are its place on the map. `sha256` is of its file or, if it had none to
    itself, of its text. `passed_over` lists the spans that were not counted.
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
    """The join of two nodes of the tree.

    With n texts, a node below n is that text, and node n + i is `clusters[i]`, as in scipy.
    `support` is the share of bootstrap trees that have a cluster of exactly these `size` texts.
    """

    left: int
    right: int
    height: float
    size: int
    support: float
