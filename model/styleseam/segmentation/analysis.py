"""Who wrote which part of an ordinary document."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from styleseam.formats.document import PassedOver
from styleseam.stylometry.habits import Habit
from styleseam.tabular import Tabular

if TYPE_CHECKING:
    from styleseam.attribution.index import Attribution
    from styleseam.verification.result import Verification

FOUND, NONE_FOUND, INCONCLUSIVE, NOT_JUDGED = "found", "none found", "inconclusive", "not judged"
KNOWN = "known"


@dataclass(frozen=True)
class Segment:
    """`text[start:end]`, by one author: a letter, "known", or a name from the index. `words` counts the prose in it."""

    start: int
    end: int
    author: str
    words: int


@dataclass(frozen=True)
class Boundary:
    """The place where a unit starts. At a change, `habits` are those that differ most between its two segments."""

    offset: int
    probability: float
    change: bool
    habits: tuple[Habit, ...]


@dataclass(frozen=True)
class Reason:
    """Something that moved a passage's score, and where it shows: `marks` are (start, end) in the text.

    `weight` is what it added to the score, in powers of ten. A negative one speaks against another writer.
    """

    description: str
    weight: float
    marks: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Passage:
    """`text[start:end]`, which stands out most from the document once the passages before it in the list are set aside.

    The ratio is the evidence that what then remains holds someone else's text. `found` says whether that is enough.
    """

    start: int
    end: int
    words: int
    found: bool
    log10_likelihood_ratio: float
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class Window:
    """Whom the index names for `text[start:end]`, read with some of the text on either side."""

    start: int
    end: int
    attribution: "Attribution"


@dataclass(frozen=True)
class Analysis(Tabular, rows="segments"):
    """The segments cover `text`. `passed_over` lists, in order, all of it that is in no unit, but for white space.

    `verdict` is "found", "none found", "inconclusive" or "not judged". `log10_likelihood_ratio` is positive when such
    a text is likelier with a second writer than without, and `probability` combines it with `prior`. `error_rate` is
    how often such a verdict is wrong at this length and prior, and `false_alarm_rate` how often one writer's document
    of this length gets "found". Each number is None where it does not apply.

    `known` sets the whole document against the writer's earlier work. `rolling` is empty without an index.
    """

    authors: int
    probability: float | None
    segments: tuple[Segment, ...]
    boundaries: tuple[Boundary, ...]
    warnings: tuple[str, ...]
    text: str
    passed_over: tuple[PassedOver, ...] = ()
    verdict: str = NOT_JUDGED
    log10_likelihood_ratio: float | None = None
    prior: float = 0.5
    error_rate: float | None = None
    false_alarm_rate: float | None = None
    authors_range: tuple[int, int] | None = None
    passages: tuple[Passage, ...] = ()
    known: "Verification | None" = None
    reference_writers: int = 0
    rolling: tuple[Window, ...] = ()
