"""An analysis as the terminal shows it."""

import functools

from styleseam.report import advice, findings, habits, wording
from styleseam.report.fragments import Span
from styleseam.segmentation.analysis import Analysis


def for_terminal(name: str, analysis: Analysis) -> str:
    """Returns the findings and what to do, then where in the text each of them shows."""
    notes = functools.partial(advice.notes, analysis=analysis)
    lines = findings.for_terminal(analysis.findings[:1], notes)
    lines[0] = f"{name}: {lines[0]}"
    lines += findings.wrapped(f"What to do: {advice.next_step(analysis)}")
    lines += findings.for_terminal(analysis.findings[1:], notes)
    prior = wording.given_prior(analysis.prior, analysis.probability, "a second writer")
    for remark in [*wording.remarks(analysis), prior]:
        lines += findings.wrapped(remark or "", first_indent="")
    lines += _segments(analysis)
    lines += _passages(analysis)
    lines += _machine(analysis)
    lines += _known(analysis)
    lines += _rolling(analysis)
    return "\n".join(map(_printable, lines))


def _segments(analysis: Analysis) -> list[str]:
    width = max(len("Author"), *(len(segment.author) for segment in analysis.segments))
    lines = ["", f"  {'Author':{width}}   Line   Words  Begins"]
    for segment in analysis.segments:
        line = _line_number(analysis.text, segment.start)
        opening = wording.opening(analysis.text[segment.start : segment.end])
        lines.append(f"  {segment.author:{width}}{line:7}{segment.words:8,}  {opening}")
    return lines


def _passages(analysis: Analysis) -> list[str]:
    lines = []
    for number, passage in enumerate(wording.shown_passages(analysis), 1):
        place = _place(analysis.text, passage, passage.words)
        lines += ["", f"  Passage {number}, {place}: {wording.passage_label(passage)}"]
        reasons = [reason for reason in wording.for_reading(passage.reasons) if reason.weight > 0]
        lines += [f"    {reason.description}" for reason in reasons]
    return lines


def _machine(analysis: Analysis) -> list[str]:
    passages = analysis.machine.passages
    if not passages:
        return []
    lines = ["", "  What reads like a machine's:"]
    for passage in passages:
        opening = wording.opening(analysis.text[passage.start : passage.end])
        lines.append(f"    {_place(analysis.text, passage, passage.words)}: {opening}")
    about = " ".join(
        line for line in advice.about_machines(analysis.machine) if line != advice.AT_RISK
    )
    return [*lines, *findings.wrapped(f"About this test: {about}")]


def _known(analysis: Analysis) -> list[str]:
    lines = []
    if portions := wording.shown_portions(analysis):
        lines += ["", "  Each part against the known work:"]
        for portion in portions:
            place = _place(analysis.text, portion, portion.words)
            lines.append(f"    {place}: {wording.portion_label(portion)}")
    for listing in habits.of_analysis(analysis):
        lines += ["", f"  {listing.title}:"]
        lines += [f"    {sentence}" for _, sentence in listing.habits]
    return lines


def _rolling(analysis: Analysis) -> list[str]:
    """Lists the places where the index's answer changes."""
    lines = ["", "  Closest in the index, along the text:"] if analysis.rolling else []
    previous = None
    for window in analysis.rolling:
        author = wording.named(window.attribution)
        if author != previous:
            lines.append(f"  from line {_line_number(analysis.text, window.start)}: {author}")
        previous = author
    return lines


def _place(text: str, part: Span, words: int) -> str:
    return f"{words:,} words from line {_line_number(text, part.start)}"


def _line_number(text: str, offset: int) -> int:
    """Returns the number of the line at an offset, whichever way the lines end."""
    line_feeds = text.count("\n", 0, offset)
    returns = text.count("\r", 0, offset)
    pairs = text.count("\r\n", 0, offset)
    return 1 + line_feeds + returns - pairs


def _printable(line: str) -> str:
    """Keeps a document's escape sequences from reaching the terminal."""
    return "".join(character if character.isprintable() else "?" for character in line)
