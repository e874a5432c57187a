"""Who wrote which part of an ordinary document."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from styleseam.finding import SECOND_WRITER, YES, Finding, ranked
from styleseam.formats.document import PassedOver
from styleseam.machine.result import MachineText
from styleseam.stylometry.habits import Habit
from styleseam.tabular import Tabular
from styleseam.verdicts import FOUND, INCONCLUSIVE, NOT_JUDGED

if TYPE_CHECKING:
    from styleseam.attribution.index import Attribution
    from styleseam.verification.result import Verification

KNOWN = "known"  # the name of the author who also wrote the earlier work
MACHINE_AUTHOR = "machine"
TOO_LITTLE = "there is too little of the writer's own English prose"
LIKE_A_MACHINE = (
    "it resembles the known work, but that says little about a text that reads like a machine's"
)


@dataclass(frozen=True)
class Segment:
    """A part of the document, `text[start:end]`, that is by one author.

    `author` is a letter, "known", "machine", or a name from the index. `words` counts its prose.
    """

    start: int
    end: int
    author: str
    words: int


@dataclass(frozen=True)
class Boundary:
    """The place where a unit starts.

    At a change, `habits` are those that differ most between its two segments.
    """

    offset: int
    probability: float
    change: bool
    habits: tuple[Habit, ...]


@dataclass(frozen=True)
class Reason:
    """Something that moved a passage's score.

    `weight` is its share of the passage's log10 ratio. A negative one speaks against another
    writer. `marks` are where it shows, as (start, end) in the text.
    """

    description: str
    weight: float
    marks: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Passage:
    """A part of the document, `text[start:end]`, that may be by someone else.

    It stands out most once the passages before it in the list are set aside. The ratio is the
    evidence that what then remains holds someone else's text. `found` says whether that is enough.
    `machine` says whether most of it reads like a language model's.
    """

    start: int
    end: int
    words: int
    found: bool
    log10_likelihood_ratio: float
    reasons: tuple[Reason, ...]
    machine: bool = False


@dataclass(frozen=True)
class Portion:
    """A part of the document, `text[start:end]`, set against the writer's earlier work.

    The ratio is positive when it is likelier from that writer than from someone else.
    """

    start: int
    end: int
    words: int
    log10_likelihood_ratio: float


@dataclass(frozen=True)
class Window:
    """Whom the index names for `text[start:end]`, read with some of the text on either side."""

    start: int
    end: int
    attribution: "Attribution"


@dataclass(frozen=True)
class Analysis(Tabular, rows="segments"):
    """Who wrote which part of a document, and how strong the evidence for a second writer is.

    The segments cover `text`. `passed_over` lists, in order, all of it that is in no unit, but for
    white space.

    `verdict` is "found", "none found", "inconclusive" or "not judged". `log10_likelihood_ratio` is
    positive when such a text is likelier with a second writer than without, and `probability`
    combines it with `prior`. `error_rate` is how often such a verdict is wrong at this length and
    prior, and `false_alarm_rate` how often one writer's document of this length gets "found". Each
    number is None where it does not apply.

    `known` sets the whole document against the writer's earlier work, and `portions` each part
    of a long one. `rolling` is empty without an index. `machine` answers another question: whether
    a language model wrote some of it.

    `findings` has each question's answer, the headline first. It is made from the other fields.
    `misleading_rate` is that of the finding on a second writer.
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
    machine: MachineText = field(default_factory=MachineText)
    misleading_rate: float | None = None
    portions: tuple[Portion, ...] = ()
    findings: tuple[Finding, ...] = field(init=False)

    def __post_init__(self) -> None:
        findings = [self._second_writer(), *self._known_writer(), self.machine.finding]
        object.__setattr__(self, "findings", ranked(findings))

    def _second_writer(self) -> Finding:
        ratio = self.log10_likelihood_ratio
        if ratio is None:
            return Finding.not_judged(SECOND_WRITER, TOO_LITTLE)
        withheld = self.verdict == INCONCLUSIVE
        return Finding.of(SECOND_WRITER, ratio, self.misleading_rate, withheld=withheld)

    def _known_writer(self) -> tuple[Finding, ...]:
        if not self.known:
            return ()
        (finding,) = self.known.findings
        if finding.answer == YES and self.machine.verdict == FOUND:
            return (Finding.not_judged(finding.question, LIKE_A_MACHINE),)
        return (finding,)
