"""What `compare` finds."""

from dataclasses import dataclass, field

from styleseam.comparison.features import Features
from styleseam.comparison.illustrated import WIDE, Illustrated
from styleseam.comparison.nodes import Clade, Cluster, ComparedText
from styleseam.comparison.settings import DISTANCES
from styleseam.comparison.trust import Trust

SHOWN_IN_A_NOTEBOOK = 100  # texts; a longer tree would bury the next cell


@dataclass(frozen=True)
class Comparison(Illustrated, rows="texts"):
    """The distances between the texts of a corpus, with their tree and their map.

    The rows of `distances` and `frequencies` are in the order of `texts`, which are samples if
    `sample` gives their length. `clusters` are lowest first. `consensus` has the groups that hold
    over a range of features, smallest first, and is empty without a range.

    `agreement` is the share of texts whose nearest known text, outside their own work, has their
    author, among those whose author has another work. `chance` is what it would be at random.
    `trust` is the same test with every author weighing alike. All three are None unless two
    authors can be told apart so.

    `map_shares` is how much of the variation each axis of the map shows. `frequencies` are of
    `frequent_words`, in percent of each text's features. `left_out` names each input that could
    not be used, with the cause.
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
    features: Features = field(default_factory=Features)
    sample: int | None = None
    trust: Trust | None = field(default=None, hash=False)
    consensus: tuple[Clade, ...] = field(default=(), repr=False)

    @property
    def method(self) -> str:
        """Names the method and its settings."""
        counted = f"{len(self.texts):,} texts"
        if self.sample:
            counted = f"{len(self.texts):,} samples of {self.sample:,} words"
        described = f"{counted}, compared by {DISTANCES[self.distance]}"
        return described if self.distance == "style" else f"{described} on {self.features}"

    def figures(self, width: int = WIDE) -> dict[str, str]:
        """Draws the "map", the "tree" and, after a range of features, the "consensus" tree."""
        from styleseam.comparison.figures import consensus_tree, dendrogram, scatter_plot

        drawn = {
            "map": scatter_plot.draw(self.texts, self.map_shares, self.method, width),
            "tree": dendrogram.draw(self.texts, self.clusters, self.method, width),
        }
        if self.consensus:
            drawn["consensus"] = consensus_tree.draw(self.texts, self.consensus, self.method, width)
        return drawn

    def _notebook_figures(self) -> dict[str, str]:
        from styleseam.comparison.figures import scatter_plot

        if len(self.texts) <= SHOWN_IN_A_NOTEBOOK:
            return self.figures()
        return {"map": scatter_plot.draw(self.texts, self.map_shares, self.method, WIDE)}
