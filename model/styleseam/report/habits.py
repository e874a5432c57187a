"""The habits that two sides share or differ on, as counts that a reader can check."""

from dataclasses import dataclass

from styleseam.finding import NO, YES
from styleseam.report import wording
from styleseam.segmentation.analysis import Analysis
from styleseam.style import kinds
from styleseam.verification.result import Verification
from styleseam.verification.tallies import Tally

CAUTION = (
    "Any two texts differ on some habits and share others, even one writer's. The finding weighs "
    "hundreds of them together, and these are the plainest."
)


@dataclass(frozen=True)
class Listing:
    """Some habits under a title, each with its sentence."""

    title: str
    habits: tuple[tuple[Tally, str], ...]


def listings(result: Verification) -> list[Listing]:
    """Returns the habits that speak for the finding, or both kinds if there is none."""
    (finding,) = result.findings
    described = [(tally, _describe(tally, result)) for tally in result.tallies]
    found = []
    if finding.answer != YES:
        differing = tuple(habit for habit in described if not habit[0].shared)
        found.append(Listing("How it differs from the known work", differing))
    if finding.answer != NO:
        shared = tuple(habit for habit in described if habit[0].shared)
        found.append(Listing("What it and the known work both use more than is usual", shared))
    return [listing for listing in found if listing.habits]


def of_analysis(analysis: Analysis) -> list[Listing]:
    """Returns the listings against earlier work, unless that comparison says nothing."""
    known = analysis.known
    return listings(known) if known and wording.shows_known(analysis) else []


def marked(analysis: Analysis) -> dict[str, str]:
    """Returns, by name, the habits that speak against the known writer by being common here."""
    known = analysis.known
    if not known or known.findings[0].answer != NO:
        return {}
    known_words, words = known.words
    return {
        tally.name: _describe(tally, known)
        for tally in known.tallies
        if not tally.shared and tally.second * known_words > tally.first * words
    }


def _describe(tally: Tally, result: Verification) -> str:
    known_words, words = result.words
    figures = (tally.second, words, tally.first, known_words, "the known")
    if tally.shared:
        return f"{tally.name[0].upper()}{tally.name[1:]}: {kinds.counts(*figures)}"
    return kinds.contrast(tally.name, *figures)
