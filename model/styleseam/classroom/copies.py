"""The passages that two pupils share word for word."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from styleseam.classroom import sharing
from styleseam.classroom.submissions import Submission
from styleseam.finding import COPY, Finding
from styleseam.formats.document import Span
from styleseam.own_words import OwnWords
from styleseam.style.calibration import LARGEST_LOG10

LEAST_WORDS = 50


@dataclass(frozen=True)
class Copy:
    """A submission, and another pupil's text that shares passages with it.

    The `second` may be earlier work. Nothing here says who copied from whom. `opens_both` says that
    all of it stands at the top of both texts, as the question would.
    """

    first: Submission
    second: Submission
    second_is_earlier: bool
    words: int
    first_spans: tuple[Span, ...]
    second_spans: tuple[Span, ...]
    opens_both: bool
    finding: Finding

    def turned(self) -> "Copy":
        """Returns a copy between two submissions as the second of them sees it."""
        return replace(
            self,
            first=self.second,
            second=self.first,
            first_spans=self.second_spans,
            second_spans=self.first_spans,
            finding=replace(self.finding, subject=self.first.name),
        )


def find_copies(submissions: Sequence[Submission], copy_rate: float) -> list[Copy]:
    """Lists the copies, longest first. `copy_rate` is how often an honest pair would be listed."""
    questioned = [submission for submission in submissions if submission.text]
    earlier = {work.file: work for submission in submissions for work in submission.earlier}
    files = [*questioned, *earlier.values()]
    texts = [file.text for file in files if file.text]
    log10_ratio = min(LARGEST_LOG10, -math.log10(copy_rate))
    copies = []
    for overlap in sharing.overlaps(texts, [file.writer for file in files], len(questioned)):
        if overlap.words < LEAST_WORDS:
            continue
        second = files[overlap.second]
        opens_both = _opens(texts[overlap.first], overlap.first_spans)
        opens_both = opens_both and _opens(texts[overlap.second], overlap.second_spans)
        is_like_a_prompt = opens_both and overlap.words < sharing.RING_WORDS
        finding = Finding.of(
            COPY, log10_ratio, copy_rate, subject=second.name, withheld=is_like_a_prompt
        )
        copy = Copy(
            first=files[overlap.first],
            second=second,
            second_is_earlier=overlap.second >= len(questioned),
            words=overlap.words,
            first_spans=overlap.first_spans,
            second_spans=overlap.second_spans,
            opens_both=opens_both,
            finding=finding,
        )
        copies.append(copy)
    return sorted(copies, key=lambda copy: -copy.words)


def _opens(text: OwnWords, spans: Sequence[Span]) -> bool:
    """Says whether the spans start a text, and end within its first half."""
    before, through = text.words.starts.searchsorted([spans[0][0], spans[-1][1]])
    return bool(before <= sharing.EDGE_WORDS and through < len(text.words) / 2)
