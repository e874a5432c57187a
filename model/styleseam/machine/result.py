"""The answer to whether a machine wrote a document, or a part of it."""

from dataclasses import dataclass

from styleseam.finding import MACHINE, Finding
from styleseam.verdicts import FOUND, NONE_FOUND, NOT_JUDGED


@dataclass(frozen=True)
class MachinePassage:
    """A part of the document, `text[start:end]`, that reads like a language model's.

    The ratio is the evidence that the document holds a machine's text, going by this passage.
    """

    start: int
    end: int
    words: int
    log10_likelihood_ratio: float


@dataclass(frozen=True)
class MachineText:
    """Whether a language model wrote the document, or 150 words or more of it.

    `verdict` is "found", "none found", "inconclusive" or "not judged", and `why_not_judged` gives
    the cause of the last. `log10_likelihood_ratio` is positive when such a text is likelier with a
    machine's words in it than without. `passages` are in the text's order, and there are some only
    when the verdict is "found". `share` is their part of the words that were judged.

    `false_alarm_rate` is how often people's texts are "found", and `worst_false_alarm_rate` is the
    same in the genre that is most at risk. `misleading_rate` is how often evidence at least this
    strong points the wrong way: the share of people's texts that reach a positive ratio, or of
    machines' texts that fall to a negative one. Each number is None where it does not apply.
    """

    verdict: str = NOT_JUDGED
    log10_likelihood_ratio: float | None = None
    passages: tuple[MachinePassage, ...] = ()
    share: float | None = None
    false_alarm_rate: float | None = None
    worst_false_alarm_rate: float | None = None
    misleading_rate: float | None = None
    why_not_judged: str | None = None

    @property
    def finding(self) -> Finding:
        """The same answer, in the form that all questions share."""
        ratio = self.log10_likelihood_ratio
        if self.verdict == NOT_JUDGED or ratio is None:
            return Finding.not_judged(MACHINE, self.why_not_judged)
        withheld = self.verdict != (FOUND if ratio > 0 else NONE_FOUND)
        return Finding.of(MACHINE, ratio, self.misleading_rate, withheld=withheld)
