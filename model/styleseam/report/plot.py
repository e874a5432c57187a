"""Lays out the plot of a document, so that the smallest passage can still be read and clicked."""

from dataclasses import dataclass

from styleseam.report import wording
from styleseam.segmentation.analysis import Analysis

BUTTON = 11.0  # the room for a button, in percent of the width. That is 35 pixels on a phone.


@dataclass(frozen=True)
class Mark:
    """A passage on the plot. `start`, `end` and its button's `centre` are in percent of the width.

    A button that would cover another goes into a lower `lane`. `author` gives the colour, and is
    None for a machine's passage.
    """

    label: str
    title: str
    anchor: str
    author: str | None
    start: float
    end: float
    centre: float
    lane: int


def marks(analysis: Analysis) -> list[Mark]:
    """Returns a mark for each passage that was found, and for each that reads like a machine's."""
    found: list[Mark] = []

    def add(label: str, title: str, anchor: str, author: str | None, span: tuple[int, int]) -> None:
        start, end = (round(100 * offset / len(analysis.text), 3) for offset in span)
        centre = min(max((start + end) / 2, BUTTON / 2), 100 - BUTTON / 2)
        taken = {mark.lane for mark in found if abs(mark.centre - centre) < BUTTON}
        lane = min(set(range(len(taken) + 1)) - taken)
        found.append(Mark(label, title, anchor, author, start, end, centre, lane))

    for number, passage in enumerate(wording.shown_passages(analysis), 1):
        author = next(each.author for each in analysis.segments if passage.start < each.end)
        span = (passage.start, passage.end)
        add(str(number), f"Passage {number}", f"text-{number}", author, span)
    for number, written in enumerate(analysis.machine.passages, 1):
        title = f"M{number}: reads like a machine's"
        add(f"M{number}", title, f"machine-{number}", None, (written.start, written.end))
    return found
