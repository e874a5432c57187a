"""The fragments of a document's text, within each of which the report shows everything alike."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from styleseam.formats.document import Document, PassedOver
from styleseam.formats.paragraphs import paragraphs
from styleseam.segmentation.analysis import Analysis, Passage, Reason

NumberedSpan = tuple[int, int, int]  # a start, an end, and a number that counts from 1
FILLER = "\0"  # stands in for white space that is not shown, so that offsets hold


@dataclass(frozen=True)
class Fragment:
    """A stretch of text that is shown in one way.

    `passage` is the number of its passage, from 1, or 0 outside all passages. `opens` and `closes`
    say whether it is at an end of that passage. `passed_over` is why it was not judged, and
    `marked` describes the reason that it shows. Either may be empty. `at_edge` says whether it
    shows a reason at a passage's edge.
    """

    text: str
    passage: int
    opens: bool
    closes: bool
    passed_over: str
    marked: str
    at_edge: bool


def is_edge(reason: Reason, start: int, end: int) -> bool:
    """Says whether a reason is about an edge of its passage. Only those mark text outside it."""
    return any(first < start or last > end for first, last in reason.marks)


def by_segment(analysis: Analysis) -> list[list[Fragment]]:
    """Cuts each segment into fragments."""
    text = _unwrapped(analysis.text)
    passages = analysis.passages
    passage_spans = _numbered(passages)
    passed_over_spans = _numbered(analysis.passed_over)
    descriptions, style_marks, edge_marks = _marks(passages)
    layers = [passage_spans, passed_over_spans, style_marks, edge_marks]

    segment_starts = [segment.start for segment in analysis.segments]
    offsets = [*segment_starts, len(text)]
    for start, end, _ in itertools.chain(*layers):
        offsets += [start, end]
    cuts = np.unique(offsets)
    covers = [_cover(cuts, layer) for layer in layers]

    fragments: list[list[Fragment]] = [[] for _ in segment_starts]
    for (start, end), passage, passed_over, style_mark, edge_mark in zip(
        itertools.pairwise(cuts), *covers, strict=True
    ):
        fragment = Fragment(
            text=text[start:end].replace(FILLER, ""),
            passage=passage,
            opens=passage > 0 and start == passages[passage - 1].start,
            closes=passage > 0 and end == passages[passage - 1].end,
            passed_over=analysis.passed_over[passed_over - 1].reason if passed_over else "",
            marked=descriptions[style_mark - 1] if style_mark else "",
            at_edge=bool(edge_mark),
        )
        segment = int(np.searchsorted(segment_starts, start, "right")) - 1
        fragments[segment].append(fragment)
    return fragments


def _numbered(spans: Iterable[Passage | PassedOver]) -> list[NumberedSpan]:
    return [(span.start, span.end, number) for number, span in enumerate(spans, 1)]


def _marks(passages: Iterable[Passage]) -> tuple[list[str], list[NumberedSpan], list[NumberedSpan]]:
    """Collects the reasons that speak for the first passage, and for those that were found.

    Returns their descriptions, the marks of those about style, and the marks of those about edges.
    """
    descriptions = []
    style_marks: list[NumberedSpan] = []
    edge_marks: list[NumberedSpan] = []
    for rank, passage in enumerate(passages):
        if rank > 0 and not passage.found:
            continue
        for reason in passage.reasons:
            if reason.weight > 0:
                descriptions.append(reason.description)
                marks = edge_marks if is_edge(reason, passage.start, passage.end) else style_marks
                marks.extend((start, end, len(descriptions)) for start, end in reason.marks)
    return descriptions, style_marks, edge_marks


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
