"""An analysis in plain words, for the terminal and for the HTML report."""

import textwrap
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from styleseam.formats.document import PassedOver
from styleseam.own_words.choice import EXPLANATIONS
from styleseam.segmentation.analysis import FOUND, INCONCLUSIVE, NONE_FOUND, NOT_JUDGED, Analysis

if TYPE_CHECKING:
    from styleseam import Attribution

OPENING, WIDTH = 48, 110
HEADLINES = {
    FOUND: "Found: part of this text stands apart from the rest.",
    NONE_FOUND: "None found: no part stands apart from the rest.",
    INCONCLUSIVE: "Inconclusive: the text does not settle whether a second writer took part.",
    NOT_JUDGED: "Not judged: there is too little of the writer's own English prose.",
}
CLAIMS = {
    FOUND: "It may be by someone else. A passage that the writer took from another text of theirs can look the same.",
    NONE_FOUND: "A passage by someone who writes alike, or one that was edited to fit, can be missed.",
}


def headline(analysis: Analysis) -> str:
    return HEADLINES[analysis.verdict]


def statements(analysis: Analysis) -> list[str]:
    """What follows the headline: how often it is wrong, what it may be taken to mean, and the evidence."""
    lines = [_reliability(analysis), _whole(analysis), CLAIMS.get(analysis.verdict)]
    if analysis.probability is not None and analysis.log10_likelihood_ratio:
        evidence = _times(
            analysis.log10_likelihood_ratio, "with a second writer", "with one writer"
        )
        lines.append(
            f"Such a text is {evidence}. Probability of a second writer: {percent(analysis.probability)}, "
            f"from a prior of {percent(analysis.prior)}."
        )
    if analysis.authors_range and (most := analysis.authors_range[1]) > 1:
        least = analysis.authors_range[0]
        lines.append(
            f"Number of writers: {'probably' if least == most else f'from {least} to'} {most}."
        )
    lines.append(set_aside(analysis.passed_over))
    if analysis.rolling:
        lines.append(
            "A name means only the likest author in the index. Writers who are not in it often get one too."
        )
    if analysis.reference_writers:
        lines.append(f"Reference: {analysis.reference_writers:,} other writers.")
    return [line for line in lines if line]


def set_aside(spans: Iterable[PassedOver]) -> str | None:
    """Says what was not judged because it is not the writer's own English, and in how many places."""
    counts = Counter(span.reason for span in spans if span.reason in EXPLANATIONS)
    if not counts:
        return None
    kinds = (f"{EXPLANATIONS[reason]} ({count:,})" for reason, count in counts.items())
    return f"Set aside, and not judged: {'; '.join(kinds)}."


def _whole(analysis: Analysis) -> str | None:
    if not (known := analysis.known):
        return None
    if not known.judged:
        return "The whole text, against earlier work: not judged, because too little is left to compare."
    side = (
        "that one person wrote both"
        if known.log10_likelihood_ratio > 0
        else "that someone else wrote it"
    )
    strength = (
        "inconclusive" if known.strength == "inconclusive" else f"{known.strength} evidence {side}"
    )
    evidence = _times(known.log10_likelihood_ratio, "from that writer", "from a stranger")
    return f"The whole text, against {known.words[0]:,} words of earlier work: {strength}. It is {evidence}."


def percent(probability: float) -> str:
    """Never 0% or 100%, which the evidence cannot support."""
    return (
        "under 1%"
        if probability < 0.01
        else "over 99%"
        if probability > 0.99
        else f"{probability:.0%}"
    )


def factor(log10: float) -> str:
    value = 10 ** abs(log10)
    return (
        f"{'×' if log10 >= 0 else '÷'} {value:,.{0 if value >= 10 else 1 if value >= 1.5 else 2}f}"
    )


def opening(text: str) -> str:
    words = " ".join(text[: 20 * OPENING].split())
    return words if len(words) <= OPENING else words[:OPENING] + "..."


def named(attribution: "Attribution") -> str:
    return "none of them" if attribution.none_of_them else attribution.candidates[0].author


def for_terminal(name: str, analysis: Analysis) -> str:
    text, lines = analysis.text, [f"{name}: {headline(analysis)}"]
    lines += [
        f"  {line}"
        for statement in statements(analysis)
        for line in textwrap.wrap(statement, WIDTH)
    ]

    def place(start: int, end: int, words: int) -> str:
        return f"{_line(text, start):7}{words:8,}  {opening(text[start:end])}"

    width = max(len("Author"), *(len(segment.author) for segment in analysis.segments))
    lines += ["", f"  {'Author':{width}}   Line   Words  Begins"]
    lines += [
        f"  {each.author:{width}}{place(each.start, each.end, each.words)}"
        for each in analysis.segments
    ]
    if analysis.passages:
        lines += ["", "  Passage  Found     Odds   Line   Words  Begins"]
    for number, each in enumerate(analysis.passages, 1):
        odds, found = factor(each.log10_likelihood_ratio), "yes" if each.found else "no"
        lines.append(f"  {number:<9}{found:5}{odds:>9}{place(each.start, each.end, each.words)}")
        lines += [
            f"{'':16}{factor(r.weight):>9}  {r.description}" for r in each.reasons[:3] if each.found
        ]
    if analysis.rolling:
        answers = [(window.start, named(window.attribution)) for window in analysis.rolling]
        turns = [each for i, each in enumerate(answers) if not i or each[1] != answers[i - 1][1]]
        lines += ["", "  Likest in the index, along the text:"]
        lines += [f"  from line {_line(text, start)}: {author}" for start, author in turns]
    return "\n".join(
        "".join(c if c.isprintable() else "?" for c in each) for each in lines
    )  # no escape sequences


def _line(text: str, offset: int) -> int:
    """Whichever way its lines end."""
    return (
        1
        + text.count("\n", 0, offset)
        + text.count("\r", 0, offset)
        - text.count("\r\n", 0, offset)
    )


def _reliability(analysis: Analysis) -> str | None:
    if analysis.error_rate is None or analysis.false_alarm_rate is None:
        return None
    wrong = f"At this length and prior, such a verdict is wrong in {_about(analysis.error_rate)} of cases, "
    wrong += "strong and weak together."
    return (
        wrong
        + f" It is given to {_about(analysis.false_alarm_rate)} of texts by one writer."
        * (analysis.verdict == FOUND)
    )


def _about(share: float) -> str:
    return f"about {percent(share)}" if 0.01 <= share <= 0.99 else percent(share)


def _times(log10: float, first: str, second: str) -> str:
    if abs(log10) < 0.025:
        return f"as likely {first} as {second}"
    return f"{factor(log10)[2:]} times as likely {first if log10 > 0 else second} as {second if log10 > 0 else first}"
