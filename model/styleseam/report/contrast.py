"""The result of `contrast` in plain words, for the terminal and as a page."""

import itertools
from collections.abc import Mapping

from styleseam.comparison import tables
from styleseam.comparison.contrast import Contrast
from styleseam.comparison.nodes import Marker
from styleseam.console import listing
from styleseam.report.stylometry import MOST_ROWS, render, table, trust_statements, wrapped

CAVEAT = (
    "Zeta finds markers for any two sets, and many belong to the subject. "
    "A text by neither writer falls somewhere too."
)
MIDDLE = 0.25  # how far from halfway a text is still said to lie between the sets
PLACE_HEADER = ["Questioned", "Lies", "Position", "Samples on that side"]


def headline(result: Contrast) -> str:
    """Gives each set's first few markers."""
    sentences = []
    for name in (result.first, result.second):
        features = [f"“{marker.feature}”" for marker in result.preferred_by(name)[:3]]
        sentences.append(f"{name} prefers {listing(features)}.")
    return " ".join(sentences)


def statements(result: Contrast) -> list[str]:
    """Returns what follows the headline: the method, and how far to trust it."""
    first = sum(sample.group == result.first for sample in result.samples)
    second = sum(sample.group == result.second for sample in result.samples)
    return [
        f"{result.method}: {first:,} of {result.first}, and {second:,} of {result.second}. "
        "What one set prefers, the other avoids.",
        *trust_statements(result.trust, "the samples", "set"),
    ]


def place_rows(result: Contrast) -> list[list[str]]:
    """Says where each questioned text lies."""
    rows = []
    are_apart = result.trust and result.trust.low > result.trust.chance
    for text in result.questioned:
        is_between = abs(text.position - 0.5) < MIDDLE
        lies = f"between, nearer {text.nearer}" if is_between else f"with {text.nearer}"
        if not are_apart:
            lies = f"nearer {text.nearer}, unproven"
        agreeing = f"{round(text.agreement * text.samples):,} of {text.samples:,}"
        rows.append([text.name, lies, f"{text.position:.2f}", agreeing])
    return rows


def about_position(result: Contrast) -> str:
    """Explains the scale on which questioned texts are placed."""
    return f"A position of 0 is the centre of {result.first}, and 1 is that of {result.second}."


def page(result: Contrast, name: str, record: Mapping[str, str]) -> str:
    """Returns the HTML page. `name` is its title, and `record` is from `provenance.of_run`."""
    return render(
        "contrast.html",
        result,
        name,
        record,
        headline=headline(result),
        statements=statements(result),
        caveat=CAVEAT,
        sources=[*result.questioned, *result.known],
        header=PLACE_HEADER,
        rows=place_rows(result),
        about_position=about_position(result),
    )


def settings(result: Contrast) -> dict[str, object]:
    """Returns the options that gave a result, for its record."""
    return {"zeta": result.zeta, "sample": result.sample} | result.features.options()


def files(result: Contrast) -> dict[str, str]:
    """Returns the text of each figure and table, by its file's name."""
    written = {f"{kind}.svg": drawn for kind, drawn in result.figures().items()}
    return written | {"markers.csv": tables.markers(result), "samples.csv": tables.samples(result)}


def for_terminal(result: Contrast) -> str:
    """Returns the statements, the strongest markers side by side, and the questioned texts."""
    sides = [result.preferred_by(name)[:MOST_ROWS] for name in (result.first, result.second)]
    rows = [[*_cells(first), *_cells(second)] for first, second in itertools.zip_longest(*sides)]
    columns = ["In", "Craig", "Eder"]
    header = [f"{result.first} prefers", *columns, f"{result.second} prefers", *columns]
    lines = wrapped([headline(result), *statements(result)])
    lines += table(header, rows)
    notes = [f"“In” gives the shares of the samples of {result.first} and of {result.second}."]
    if result.questioned:
        lines += table(PLACE_HEADER, place_rows(result))
        notes.append(about_position(result))
    return "\n".join([*lines, "", *wrapped([" ".join(notes), CAVEAT])])


def _cells(marker: Marker | None) -> list[str]:
    if not marker:
        return [""] * 4
    feature = marker.feature.replace(" ", "_")
    shares = f"{marker.first:4.0%} {marker.second:4.0%}"
    return [feature, shares, f"{marker.craig:.2f}", f"{marker.eder:+.2f}"]
