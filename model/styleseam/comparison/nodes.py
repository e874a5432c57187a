"""The rows of the results, which the figures draw."""

from dataclasses import dataclass, field

from styleseam.formats.document import PassedOver


@dataclass(frozen=True)
class ComparedText:
    """One text of a comparison, or one sample of a text.

    `author` and `words` are None where the source does not give them. `nearest` is the name of
    another text, or of a sample of another, `distance` away. `x` and `y` are its place on the map.
    `sha256` is of its file or, if it had none to itself, of its text. `passed_over` lists the spans
    that were not counted, and only a text's first sample has them.
    """

    name: str
    author: str | None
    words: int | None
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


@dataclass(frozen=True)
class Clade:
    """A group of the consensus tree: the places in `texts` of its members.

    `support` is the share of the trees, one for each number of features, that have this group.
    """

    texts: tuple[int, ...]
    support: float


@dataclass(frozen=True)
class SourceText:
    """A text that a result rests on, with the number of its words that count.

    `sha256` is of its file or, if it had none to itself, of its text.
    """

    name: str
    author: str | None
    words: int
    sha256: str = field(repr=False)


@dataclass(frozen=True)
class RollingWindow:
    """One window of `rolling`: `text[start:end]`, which follows `first_word` words that count.

    `author` is the nearest candidate, and `margin` is how much farther the `runner_up` is. The
    window is `clear` if cross-validation found so wide a margin to be seldom wrong, and the most
    frequent words find the same candidate.
    """

    start: int
    end: int
    first_word: int
    author: str
    runner_up: str
    margin: float
    clear: bool
    distances: dict[str, float] = field(repr=False)


@dataclass(frozen=True)
class Stretch:
    """A run of windows with one nearest candidate. The stretches cover the text without overlap.

    It has the `words` that follow `first_word`. `runner_up` is its windows' commonest, `margin`
    their mean, and `clear` the share of them that are clear. `opening` is its first few words.
    """

    start: int
    end: int
    first_word: int
    words: int
    author: str
    runner_up: str
    margin: float
    clear: float
    opening: str


@dataclass(frozen=True)
class Marker:
    """A feature that one set of a contrast `prefers`, which is to say that the other avoids it.

    `first` and `second` are the shares of each set's samples that have it. Craig's Zeta runs from
    0 to 2 and Eder's from -1 to 1, and both are higher where the first set prefers it.
    """

    feature: str
    prefers: str
    first: float
    second: float
    craig: float
    eder: float


@dataclass(frozen=True)
class PlacedSample:
    """A sample of a contrast, from the set `group` or else from the questioned text `name`.

    `first` and `second` are the shares of each set's markers that it has. If it is `held_out`,
    those markers were chosen without its work.
    """

    name: str
    group: str | None
    first: float
    second: float
    held_out: bool


@dataclass(frozen=True)
class PlacedText:
    """A questioned text of a contrast, at the mean place of its samples.

    `position` is 0 at the centre of the first set and 1 at that of the second. `agreement` is the
    share of its `samples` that lie on the side of the `nearer` set.
    """

    name: str
    nearer: str
    position: float
    agreement: float
    samples: int
    first: float
    second: float
    sha256: str = field(repr=False)


@dataclass(frozen=True)
class ScoredCandidate:
    """A candidate's `score` against the imposters, from 0 to 1, and the `verdict` on it.

    `false_alarm_rate` is how often a writer who is no candidate gives some candidate so high a
    score. `miss_rate` is how often a candidate's own work gives them so low a one. Either is None
    if the corpus has no text with which to test it.
    """

    author: str
    score: float
    verdict: str
    false_alarm_rate: float | None
    miss_rate: float | None
