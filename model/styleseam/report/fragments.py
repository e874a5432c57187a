"""The fragments of a document's text, within each of which the report shows everything alike."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from styleseam.formats.document import Document
from styleseam.formats.paragraphs import paragraphs
from styleseam.report import habits, wording
from styleseam.segmentation.analysis import Analysis, Passage, Reason
from styleseam.segmentation.marks import judged_tokens
from styleseam.style import kinds

NumberedSpan = tuple[int, int, int]  # a start, an end, and a number that counts from 1
FILLER = "\0"  # stands in for white space that is not shown, so that offsets hold
MOST_MARKS = 1000  # of habits that differ from the known work


class Span(Protocol):
    """Anything that stands for `text[start:end]`."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


@dataclass(frozen=True)
class Tag:
    """A label in the text. `anchor` names it for links, and `target` is where it leads back to."""

    label: str
    target: str
    anchor: str = ""


@dataclass(frozen=True)
class Fragment:
    """A run of text that is shown in one way, with the tags that stand `before` and `after` it.

    `passed_over` is why it was not judged. `marked` describes the passage's reason that it shows,
    and `unlike` the habit in which it differs from the known work. Each may be empty. `at_edge`
    says whether it shows a reason at a passage's edge, and `machine` whether it is in a passage
    that reads like a machine's.
    """

    text: str
    before: Sequence[Tag]
    after: Sequence[Tag]
    passed_over: str
    marked: str
    unlike: str
    at_edge: bool
    machine: bool


def is_edge(reason: Reason, start: int, end: int) -> bool:
    """Says whether a reason is about an edge of its passage. Only those mark text outside it."""
    return any(first < start or last > end for first, last in reason.marks)


def by_segment(analysis: Analysis) -> list[list[Fragment]]:
    """Cuts each segment into fragments."""
    text = _unwrapped(analysis.text)
    descriptions, style_marks, edge_marks = _marks(wording.shown_passages(analysis))
    differences, difference_marks = _differences(analysis)
    layers = [
        _numbered(analysis.passed_over),
        style_marks,
        difference_marks,
        edge_marks,
        _numbered(analysis.machine.passages),
    ]
    opening_tags, closing_tags = _tags(analysis)

    segment_starts = [segment.start for segment in analysis.segments]
    offsets = [*segment_starts, len(text), *opening_tags, *closing_tags]
    for start, end, _ in itertools.chain(*layers):
        offsets += [start, end]
    cuts = np.unique(offsets)
    covers = [_cover(cuts, layer) for layer in layers]

    fragments: list[list[Fragment]] = [[] for _ in segment_starts]
    for (start, end), passed_over, style_mark, difference, edge_mark, machine in zip(
        itertools.pairwise(cuts.tolist()), *covers, strict=True
    ):
        fragment = Fragment(
            text=text[start:end].replace(FILLER, ""),
            before=opening_tags.get(start, ()),
            after=closing_tags.get(end, ()),
            passed_over=analysis.passed_over[passed_over - 1].reason if passed_over else "",
            marked=descriptions[style_mark - 1] if style_mark else "",
            unlike=differences[difference - 1] if difference else "",
            at_edge=bool(edge_mark),
            machine=bool(machine),
        )
        segment = int(np.searchsorted(segment_starts, start, "right")) - 1
        fragments[segment].append(fragment)
    return fragments


def _tags(analysis: Analysis) -> tuple[dict[int, list[Tag]], dict[int, list[Tag]]]:
    """Returns the tags that open something and those that close something, by their offsets."""
    opening = defaultdict(list)
    closing = defaultdict(list)
    for number, portion in enumerate(wording.shown_portions(analysis), 1):
        label = f"[Part {number}: {wording.portion_label(portion)}]"
        opening[portion.start].append(Tag(label, "parts", f"part-{number}"))
    for number, passage in enumerate(wording.shown_passages(analysis), 1):
        opening[passage.start].append(Tag(f"[Passage {number}", "plot", f"text-{number}"))
        closing[passage.end].append(Tag(f"end of {number}]", f"passage-{number}"))
    for number, written in enumerate(analysis.machine.passages, 1):
        label = f"[M{number}: reads like a machine's"
        opening[written.start].append(Tag(label, "plot", f"machine-{number}"))
        closing[written.end].insert(0, Tag(f"end of M{number}]", "machine"))
    return opening, closing


def _numbered(spans: Iterable[Span]) -> list[NumberedSpan]:
    return [(span.start, span.end, number) for number, span in enumerate(spans, 1)]


def _marks(passages: Iterable[Passage]) -> tuple[list[str], list[NumberedSpan], list[NumberedSpan]]:
    """Collects the reasons that speak for the passages.

    Returns their descriptions, the marks of those about style, and the marks of those about edges.
    """
    descriptions = []
    style_marks: list[NumberedSpan] = []
    edge_marks: list[NumberedSpan] = []
    for passage in passages:
        for reason in passage.reasons:
            if reason.weight > 0:
                descriptions.append(reason.description)
                marks = edge_marks if is_edge(reason, passage.start, passage.end) else style_marks
                marks.extend((start, end, len(descriptions)) for start, end in reason.marks)
    return descriptions, style_marks, edge_marks


def _differences(analysis: Analysis) -> tuple[list[str], list[NumberedSpan]]:
    """Returns the descriptions of the habits that the known work lacks, and their marks."""
    descriptions = habits.marked(analysis)
    if not descriptions:
        return [], []
    numbers = {name: number for number, name in enumerate(descriptions, 1)}
    tokens = judged_tokens(analysis.text, (0, len(analysis.text)), analysis.passed_over)
    marks = (
        (start, end, numbers[kind])
        for token, start, end in tokens
        if (kind := kinds.kind(token)) in numbers
    )
    return list(descriptions.values()), list(itertools.islice(marks, MOST_MARKS))


def _cover(cuts: np.ndarray, spans: Iterable[NumberedSpan]) -> list[int]:
    """Returns, for each fragment, the number of the span that covers it, or 0."""
    numbers = np.zeros(len(cuts) - 1, dtype=int)
    for start, end, number in spans:
        numbers[np.searchsorted(cuts, start) : np.searchsorted(cuts, end)] = number
    return numbers.tolist()


def _unwrapped(text: str) -> str:
    """Turns the line ends inside each paragraph into spaces, so that it fits a phone.

    Every offset stays where it is.
    """
    parts = []
    position = 0
    for start, end in paragraphs(Document.plain("the text", text)):
        parts.append(text[position:start])
        parts.append(re.sub(r"\s+", lambda gap: " ".ljust(len(gap[0]), FILLER), text[start:end]))
        position = end
    parts.append(text[position:])
    return "".join(parts)
