"""What was found in one submission, and where that puts it in the class."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from styleseam.classroom.calibration import Weighed
from styleseam.classroom.copies import Copy
from styleseam.classroom.submissions import Submission
from styleseam.finding import KNOWN_WRITER, MACHINE, SECOND_WRITER, Finding, ranked
from styleseam.reliability import WEAKEST
from styleseam.segmentation.analysis import KNOWN, Analysis
from styleseam.segmentation.earlier import is_presumed
from styleseam.segmentation.naming import is_letter, letters
from styleseam.verdicts import FOUND
from styleseam.verification.style_verifier import REMOTE


@dataclass(frozen=True)
class Row:
    """A submission, with its analysis unless it could not be read.

    It is the `first` of each of its `copies`. `against_the_class` is the evidence in
    `analysis.known`, if the class was the reference for that.
    """

    submission: Submission
    analysis: Analysis | None
    copies: tuple[Copy, ...] = ()
    against_the_class: Weighed | None = None

    @functools.cached_property
    def findings(self) -> tuple[Finding, ...]:
        """The answer to each question, the headline first. Of its copies, the clearest counts."""
        if not self.analysis:
            return ()
        return ranked([*ranked(copy.finding for copy in self.copies)[:1], *self.analysis.findings])

    def finding(self, question: str) -> Finding | None:
        """Returns the answer to a question, or None if it did not arise."""
        return next((each for each in self.findings if each.question == question), None)

    def is_flagged(self, question: str) -> bool:
        """Says whether a question raised a doubt. At a high sensitivity, a hint is enough."""
        if question == SECOND_WRITER and self.analysis:
            return self.analysis.verdict == FOUND
        finding = self.finding(question)
        return bool(finding and finding.casts_doubt)

    @property
    def flags(self) -> list[Finding]:
        """Lists the findings that raised a doubt, the strongest first."""
        return [finding for finding in self.findings if self.is_flagged(finding.question)]

    @property
    def warnings(self) -> list[str]:
        """Lists what the teacher should know. These may name other pupils."""
        return [*(self.analysis.warnings if self.analysis else ()), *self.submission.doubts]


def in_order(rows: Sequence[Row]) -> list[Row]:
    """Ranks the flagged rows by their strongest finding, and then the others by their leaning."""

    def rank(row: Row) -> tuple[bool, bool, float, int, int]:
        leaning = max(map(_against, row.flags or row.findings), default=-math.inf)
        shared = max((copy.words for copy in row.copies), default=0)
        return not row.analysis, not row.flags, -leaning, -shared, -len(row.flags)

    return sorted(rows, key=rank)


def _against(finding: Finding) -> float:
    """Returns the log10 ratio against a text's being the pupil's own work."""
    ratio = finding.log10_likelihood_ratio
    if ratio is None or (finding.question == MACHINE and ratio < 0):  # That clears nobody.
        return -math.inf
    return -ratio if finding.question == KNOWN_WRITER else ratio


def reweighed(analysis: Analysis, weighed: Weighed, other_pupils: int) -> Analysis:
    """Puts the class's evidence on the known writer in place of that of the two sides alone."""
    assert analysis.known
    ratio = weighed.log10_ratio
    # The portions were weighed without the class, and must not tell another story than the whole.
    agrees = ratio * analysis.known.log10_likelihood_ratio > 0
    known = replace(
        analysis.known.with_ratio(ratio, weighed.misleading_rate),
        reference_writers=other_pupils,
        warnings=tuple(warning for warning in analysis.known.warnings if warning != REMOTE),
    )
    analysis = replace(analysis, known=known, portions=analysis.portions if agrees else ())
    return _with_main_author_named(analysis, ratio)


def _with_main_author_named(analysis: Analysis, log10_ratio: float) -> Analysis:
    """Calls whoever wrote the most "known", or stops doing so, to agree with the whole's ratio.

    A text with several authors may hold the pupil's words and still be unlike them as a whole. So
    there it takes real evidence to change a name.
    """
    words = dict.fromkeys((segment.author for segment in analysis.segments), 0)
    for segment in analysis.segments:
        words[segment.author] += segment.words
    main = max(words, key=words.__getitem__)
    if len(words) > 1 and log10_ratio < WEAKEST:
        return analysis
    if is_presumed(log10_ratio, words[main]):
        name = KNOWN if is_letter(main) and KNOWN not in words else main
    else:
        name = next(letters(taken=words)) if main == KNOWN else main
    segments = [
        replace(segment, author=name) if segment.author == main else segment
        for segment in analysis.segments
    ]
    return replace(analysis, segments=tuple(segments))
