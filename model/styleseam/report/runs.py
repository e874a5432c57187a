"""Cuts a document's text into runs, within each of which the report shows everything alike."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from styleseam.formats.document import Document
from styleseam.formats.units import paragraphs
from styleseam.segmentation.analysis import Analysis, Reason


@dataclass(frozen=True)
class Run:
    """`opens` and `closes` say whether it is at an end of its `passage`, whose number counts from 1, or is 0.

    `passed_over` is a reason, and `marked` a reason's description. Either may be empty.
    """

    text: str
    passage: int
    opens: bool
    closes: bool
    passed_over: str
    marked: str
    at_edge: bool


def is_edge(reason: Reason, start: int, end: int) -> bool:
    """Only the reasons at a passage's edges mark text outside it."""
    return any(first < start or last > end for first, last in reason.marks)


def by_segment(analysis: Analysis) -> list[list[Run]]:
    """Reasons are marked for the passages that were found, and for the first."""
    passages, text = analysis.passages, _unwrapped(analysis.text)
    reasons = [
        (r, is_edge(r, p.start, p.end))
        for n, p in enumerate(passages)
        for r in p.reasons
        if r.weight > 0 and (p.found or not n)
    ]
    layers = [
        [(each.start, each.end, number) for number, each in enumerate(passages, 1)],
        [(each.start, each.end, number) for number, each in enumerate(analysis.passed_over, 1)],
        *(
            [
                (*mark, n)
                for n, (r, edge) in enumerate(reasons, 1)
                if edge == wanted
                for mark in r.marks
            ]
            for wanted in (False, True)
        ),
    ]
    starts = [segment.start for segment in analysis.segments]
    cuts = np.unique(
        [*starts, len(text), *(at for layer in layers for span in layer for at in span[:2])]
    )
    whys, descriptions = (
        ["", *(each.reason for each in analysis.passed_over)],
        ["", *(r.description for r, _ in reasons)],
    )
    runs: list[list[Run]] = [[] for _ in starts]
    for (start, end), passage, why, mark, edge in zip(
        itertools.pairwise(cuts), *(_cover(cuts, each) for each in layers), strict=True
    ):
        opens = passage > 0 and start == passages[passage - 1].start
        closes = passage > 0 and end == passages[passage - 1].end
        run = Run(
            text[start:end].replace("\0", ""),
            passage,
            opens,
            closes,
            whys[why],
            descriptions[mark],
            bool(edge),
        )
        runs[int(np.searchsorted(starts, start, "right")) - 1].append(run)
    return runs


def _cover(cuts: np.ndarray, spans: Iterable[tuple[int, int, int]]) -> list[int]:
    """For each run, the number of the span that covers it, or 0."""
    numbers = np.zeros(len(cuts) - 1, dtype=int)
    for start, end, number in spans:
        numbers[np.searchsorted(cuts, start) : np.searchsorted(cuts, end)] = number
    return numbers.tolist()


def _unwrapped(text: str) -> str:
    """Line ends inside a paragraph become a space, so that it fits a phone. Every offset stays where it is."""
    parts, at = [], 0
    for start, end in paragraphs(Document.plain("the text", text)):
        parts += [
            text[at:start],
            re.sub(r"\s+", lambda gap: " ".ljust(len(gap[0]), "\0"), text[start:end]),
        ]
        at = end
    return "".join([*parts, text[at:]])
