"""An analysis in plain words, for the terminal and for the HTML report."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from styleseam.changes.analysis import Analysis

OPENING = 48


def verdict(analysis: "Analysis") -> str:
    if analysis.probability is None:
        return "Too short to judge."
    changes = len(analysis.segments) - 1
    chance = f"Probability of more than one author: {percent(analysis.probability)}."
    if not changes:
        doubt = " That is too little to act on; a higher sensitivity shows the likeliest places."
        return f"No change of author found. {chance}{doubt * (analysis.probability > 0.5)}"
    return f"{changes} change{'s' * (changes > 1)} of author found, among about {analysis.authors} authors. {chance}"


def percent(probability: float) -> str:
    """Never 0% or 100%, which the evidence cannot support."""
    return "under 1%" if probability < 0.01 else "over 99%" if probability > 0.99 else f"{probability:.0%}"


def for_terminal(name: str, analysis: "Analysis") -> str:
    chances = {boundary.offset: boundary.probability for boundary in analysis.boundaries}
    width = max(len("Author"), *(len(segment.author) for segment in analysis.segments))
    lines = [f"{name}: {verdict(analysis)}", f"  {'Author':{width}}   Line   Words    Change  Begins"]
    line = 1
    for segment in analysis.segments:
        text = analysis.text[segment.start : segment.end]
        opening = " ".join(text[: 20 * OPENING].split())
        opening = opening if len(opening) <= OPENING else opening[:OPENING] + "..."
        chance = percent(chances[segment.start]) if segment.start else ""
        lines.append(f"  {segment.author:{width}}{line:7}{segment.words:8,}{chance:>10}  {opening}")
        line += text.count("\n")
    return "\n".join("".join(c if c.isprintable() else "?" for c in each) for each in lines)  # no escape sequences
