"""What `attribute` and `authors check` say, in a terminal and on a page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from styleseam.console import listing, shown
from styleseam.formats.document import Document
from styleseam.report import pages
from styleseam.report.wording import percent, set_aside

if TYPE_CHECKING:
    from styleseam.attribution.check import Check
    from styleseam.attribution.result import Attribution

CAUTION = "This is evidence, not proof. Few or short texts, or a shared subject, can mislead it."
VERDICTS = {
    "yes": "These authors can be told apart.",
    "partly": "These authors can be told apart only in part: better than chance, with many errors.",
    "no": "These authors cannot be told apart by these texts: luck would do as well.",
    "too few texts": "There are too few texts to say if these authors differ. Add more by each.",
}
WIDEST_MATRIX = 20
LISTED = 5


@dataclass(frozen=True)
class Section:
    """What a page shows of one file."""

    name: str
    result: "Attribution"
    warnings: tuple[str, ...]
    record: dict[str, str]

    @classmethod
    def of(cls, path: Path, document: Document, result: "Attribution") -> "Section":
        from styleseam.report import provenance

        # A page says in its own words why a text was not judged.
        warnings = document.warnings if result.not_judged else result.warnings
        return cls(Path(document.name).name, result, warnings, provenance.of_file(path, document))


def headline(result: "Attribution") -> str:
    if result.not_judged:
        return "not judged"
    if not result.none_of_them:
        return f"most like {result.candidates[0].author}"
    if result.none_probability > 0.5:
        return "fits none of these authors"
    return "may be by none of these authors"


def remarks(result: "Attribution") -> list[str]:
    """Says why a text was not judged, or else what did not count."""
    if result.not_judged:
        return [f"It {result.not_judged}."]
    lines = []
    if passages := set_aside(result.passed_over):
        lines.append(passages)
    if result.left_out:
        holders = [
            f"{count:,} under {author}" for author, count in Counter(result.left_out).items()
        ]
        lines.append(
            f"Enrolled copies of this text, which did not count: {listing(holders, LISTED)}."
        )
    return lines


def describe(path: Path, result: "Attribution") -> str:
    """Returns what `attribute` prints for one file."""
    lines = [f"{path}: {headline(result)}"]
    lines += [f"  {remark}" for remark in remarks(result)]
    if not result.not_judged:
        lines.append(
            "  Chance that the author is not in the index: "
            f"{percent(result.none_probability)}. If they are:"
        )
        lines += [
            f"  {percent(candidate.probability):>8}  {candidate.author}"
            for candidate in result.candidates
        ]
    return "\n".join(map(shown, lines))


def describe_check(check: "Check") -> str:
    """Returns what `authors check` prints."""
    lines = [VERDICTS[check.verdict]]
    if check.accuracy is not None:
        lines += [
            "Each text was judged without itself and its near copies. The right author came first "
            f"for {check.accuracy:.0%} of an author's texts on average; "
            f"chance gives {check.chance:.0%}.",
            f"Answers at over 90%: {check.sure:,}, of which {check.sure_wrong:,} wrong.",
            "",
            *_matrix(check),
            "",
        ]
    if mistakes := _mistakes(check):
        lines.append(f"Most often mistaken: {'; '.join(mistakes[:LISTED])}.")
    single = [name for name, texts in zip(check.authors, check.texts, strict=True) if texts == 1]
    if single:
        lines.append(f"Not tested, for they have one text each: {listing(single, LISTED)}.")
    if copies := sum(check.texts) - len(single) - sum(map(sum, check.confusion)):
        lines.append(
            f"Texts not tested, for they are near copies or mostly shared text: {copies:,}."
        )
    lines.append("Known texts that share a subject with each other flatter this result.")
    return "\n".join(map(shown, lines))


def page(sections: Sequence[Section], index: Path, settings: Mapping[str, object]) -> str:
    """Returns the HTML report on some files."""
    from styleseam.attribution import store
    from styleseam.report import provenance

    authors = store.read(index, store.LISTING).counts()
    record = provenance.of_run(None, settings) | {
        "Model": f"the index's own, format {store.format_version(index)}",
        "Index": (
            f"{index.absolute().name}: {sum(authors.values()):,} texts by {len(authors):,} authors"
        ),
        "SHA-256 of the index": store.sha256(index),
    }
    return pages.render(
        "attribution.html",
        sections=sections,
        authors=authors,
        record=record,
        headline=headline,
        remarks=remarks,
        percent=percent,
    )


def _mistakes(check: "Check") -> list[str]:
    """Describes each pair of authors who were confused, the most often first."""
    found = []
    for true_author, row in zip(check.authors, check.confusion, strict=True):
        for named, count in zip(check.authors, row, strict=True):
            if count and named != true_author:
                found.append(
                    (-count / sum(row), f"{true_author} for {named} ({count} of {sum(row)})")
                )
    return [description for _, description in sorted(found)]


def _matrix(check: "Check") -> list[str]:
    """Lays out the confusion matrix. Names come last, so that none can upset the alignment."""
    if len(check.authors) <= WIDEST_MATRIX:
        columns = range(len(check.authors))
        lines = [
            "A row is an author's texts, and a numbered column the author whom they were most like."
        ]
    else:
        columns = range(0)
        lines = ["With this many authors, --json has the matrix."]
    width = len(str(max(*check.texts, len(check.authors)))) + 2
    header = "".join(f"{j + 1:>{width}}" for j in columns)
    lines.append(f"{header}  Right  Fit none  Author")
    for i, (name, row) in enumerate(zip(check.authors, check.confusion, strict=True)):
        cells = "".join(f"{row[j] or '.':>{width}}" for j in columns)
        right = f"{row[i] / sum(row):.0%}" if sum(row) else "-"
        refused = check.refused[i] if sum(row) else "-"
        lines.append(f"{cells}{right:>7}{refused:>10}  {i + 1} {name}")
    return lines
