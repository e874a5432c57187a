"""An analysis in plain words, for the terminal and for the HTML report."""

import textwrap
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from styleseam.formats.document import PassedOver
from styleseam.own_words.choice import EXPLANATIONS
from styleseam.segmentation.analysis import (
    Analysis,
    Passage,
    Segment,
)
from styleseam.verdicts import FOUND, INCONCLUSIVE, NONE_FOUND, NOT_JUDGED

if TYPE_CHECKING:
    from styleseam.attribution.index import Attribution

OPENING = 48  # characters that show how a segment begins
WIDTH = 110  # of a line in the terminal
HEADLINES = {
    FOUND: "Found: part of this text stands apart from the rest.",
    NONE_FOUND: "None found: no part stands apart from the rest.",
    INCONCLUSIVE: "Inconclusive: the text does not settle whether a second writer took part.",
    NOT_JUDGED: "Not judged: there is too little of the writer's own English prose.",
}
CAVEATS = {
    FOUND: (
        "It may be by someone else. "
        "A passage that the writer took from another text of theirs can look the same."
    ),
    NONE_FOUND: (
        "A passage by someone who writes alike, or one that was edited to fit, can be missed."
    ),
}


def headline(analysis: Analysis) -> str:
    """Gives the verdict as a sentence."""
    return HEADLINES[analysis.verdict]


def statements(analysis: Analysis) -> list[str]:
    """Returns what follows the headline: how often it is wrong, what it means, and the evidence."""
    lines = [
        _reliability(analysis),
        _against_earlier_work(analysis),
        CAVEATS.get(analysis.verdict),
        _evidence(analysis),
        _number_of_writers(analysis),
        set_aside(analysis.passed_over),
    ]
    if analysis.rolling:
        lines.append(
            "A name means only the likest author in the index. "
            "Writers who are not in it often get one too."
        )
    if analysis.reference_writers:
        lines.append(f"Reference: {analysis.reference_writers:,} other writers.")
    return [line for line in lines if line]


def set_aside(spans: Iterable[PassedOver]) -> str | None:
    """Says what was not judged because it is not the writer's own English, and how often."""
    counts = Counter(span.reason for span in spans if span.reason in EXPLANATIONS)
    if not counts:
        return None
    kinds = (f"{EXPLANATIONS[reason]} ({count:,})" for reason, count in counts.items())
    return f"Set aside, and not judged: {'; '.join(kinds)}."


def _reliability(analysis: Analysis) -> str | None:
    if analysis.error_rate is None or analysis.false_alarm_rate is None:
        return None
    statement = (
        f"At this length and prior, such a verdict is wrong in {_about(analysis.error_rate)} "
        "of cases, strong and weak together."
    )
    if analysis.verdict == FOUND:
        statement += f" It is given to {_about(analysis.false_alarm_rate)} of texts by one writer."
    return statement


def _against_earlier_work(analysis: Analysis) -> str | None:
    known = analysis.known
    if not known:
        return None
    if not known.judged:
        return (
            "The whole text, against earlier work: not judged, "
            "because too little is left to compare."
        )
    if known.strength == "inconclusive":
        finding = "inconclusive"
    elif known.log10_likelihood_ratio > 0:
        finding = f"{known.strength} evidence that one person wrote both"
    else:
        finding = f"{known.strength} evidence that someone else wrote it"
    evidence = _times_as_likely(known.log10_likelihood_ratio, "from that writer", "from a stranger")
    return (
        f"The whole text, against {known.words[0]:,} words of earlier work: {finding}. "
        f"It is {evidence}."
    )


def _evidence(analysis: Analysis) -> str | None:
    ratio = analysis.log10_likelihood_ratio
    if analysis.probability is None or not ratio:
        return None
    evidence = _times_as_likely(ratio, "with a second writer", "with one writer")
    return (
        f"Such a text is {evidence}. "
        f"Probability of a second writer: {percent(analysis.probability)}, "
        f"from a prior of {percent(analysis.prior)}."
    )


def _number_of_writers(analysis: Analysis) -> str | None:
    if not analysis.authors_range:
        return None
    least, most = analysis.authors_range
    if most <= 1:
        return None
    if least == most:
        return f"Number of writers: probably {most}."
    return f"Number of writers: from {least} to {most}."


def percent(probability: float) -> str:
    """Writes a probability, but never as 0% or 100%, which the evidence cannot support."""
    if probability < 0.01:
        return "under 1%"
    if probability > 0.99:
        return "over 99%"
    return f"{probability:.0%}"


def _about(share: float) -> str:
    return f"about {percent(share)}" if 0.01 <= share <= 0.99 else percent(share)


def factor(log10: float) -> str:
    """Writes a log ratio as the number by which it multiplies or divides the odds."""
    operator = "×" if log10 >= 0 else "÷"
    return f"{operator} {_magnitude(log10)}"


def _magnitude(log10: float) -> str:
    value = 10 ** abs(log10)
    if value >= 10:
        return f"{value:,.0f}"
    if value >= 1.5:
        return f"{value:.1f}"
    return f"{value:.2f}"


def _times_as_likely(log10: float, first: str, second: str) -> str:
    if abs(log10) < 0.025:
        return f"as likely {first} as {second}"
    if log10 > 0:
        return f"{_magnitude(log10)} times as likely {first} as {second}"
    return f"{_magnitude(log10)} times as likely {second} as {first}"


def opening(text: str) -> str:
    """Returns the first few words of a text, on one line."""
    words = " ".join(text[: 20 * OPENING].split())
    return words if len(words) <= OPENING else words[:OPENING] + "..."


def named(attribution: "Attribution") -> str:
    """Returns the author whom an attribution names, or "none of them"."""
    if attribution.not_judged:
        return "not judged"
    return "none of them" if attribution.none_of_them else attribution.candidates[0].author


def for_terminal(name: str, analysis: Analysis) -> str:
    """Returns the statements, then tables of the segments, the passages and the index's names."""
    lines = [f"{name}: {headline(analysis)}"]
    for statement in statements(analysis):
        lines += [f"  {line}" for line in textwrap.wrap(statement, WIDTH)]
    lines += _segment_table(analysis)
    if analysis.passages:
        lines += _passage_table(analysis)
    if analysis.rolling:
        lines += _rolling_table(analysis)
    return "\n".join(map(_printable, lines))


def _segment_table(analysis: Analysis) -> list[str]:
    width = max(len("Author"), *(len(segment.author) for segment in analysis.segments))
    lines = ["", f"  {'Author':{width}}   Line   Words  Begins"]
    for segment in analysis.segments:
        lines.append(f"  {segment.author:{width}}{_place(analysis.text, segment)}")
    return lines


def _passage_table(analysis: Analysis) -> list[str]:
    lines = ["", "  Passage  Found     Odds   Line   Words  Begins"]
    for number, passage in enumerate(analysis.passages, 1):
        found = "yes" if passage.found else "no"
        odds = factor(passage.log10_likelihood_ratio)
        lines.append(f"  {number:<9}{found:5}{odds:>9}{_place(analysis.text, passage)}")
        if passage.found:
            for reason in passage.reasons[:3]:
                lines.append(f"{'':16}{factor(reason.weight):>9}  {reason.description}")
    return lines


def _rolling_table(analysis: Analysis) -> list[str]:
    """Lists the places where the index's answer changes."""
    lines = ["", "  Likest in the index, along the text:"]
    previous = None
    for window in analysis.rolling:
        author = named(window.attribution)
        if author != previous:
            lines.append(f"  from line {_line_number(analysis.text, window.start)}: {author}")
        previous = author
    return lines


def _place(text: str, part: Segment | Passage) -> str:
    """Fills the columns "Line", "Words" and "Begins"."""
    line = _line_number(text, part.start)
    return f"{line:7}{part.words:8,}  {opening(text[part.start : part.end])}"


def _line_number(text: str, offset: int) -> int:
    """Returns the number of the line at an offset, whichever way the lines end."""
    line_feeds = text.count("\n", 0, offset)
    returns = text.count("\r", 0, offset)
    pairs = text.count("\r\n", 0, offset)
    return 1 + line_feeds + returns - pairs


def _printable(line: str) -> str:
    """Keeps a document's escape sequences from reaching the terminal."""
    return "".join(character if character.isprintable() else "?" for character in line)
