"""What `attribute` and `authors check` say, in a terminal and on a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from styleseam.console import listing, shown
from styleseam.formats.document import Document
from styleseam.report import pages
from styleseam.report.wording import percent

if TYPE_CHECKING:
    from styleseam import Attribution
    from styleseam.attribution.check import Check

CAUTION = "This is evidence, not proof. Few or short texts, or a shared subject, can mislead it."
VERDICTS = {
    "yes": "These authors can be told apart.",
    "partly": "These authors can be told apart only in part: better than by chance, but with many mistakes.",
    "no": "These authors cannot be told apart by these texts: the answers are no better than luck would give.",
    "too few texts": "There are too few texts to say whether these authors can be told apart. Add more by each.",
}
WIDEST_MATRIX, LISTED = 20, 5


@dataclass(frozen=True)
class Entry:
    """What a page shows of one file."""

    name: str
    result: "Attribution"
    warnings: list[str]
    record: dict[str, str]

    @classmethod
    def of(cls, path: Path, document: Document, result: "Attribution", warnings: list[str]) -> "Entry":
        from styleseam.report import provenance

        return cls(Path(document.name).name, result, [*warnings, *result.warnings], provenance.of_file(path, document))


def headline(result: "Attribution") -> str:
    if not result.words:
        return "nothing to judge"
    if result.none_of_them:
        return "fits none of these authors" if result.none_probability > 0.5 else "may be by none of these authors"
    return f"most like {result.candidates[0].author}"


def describe(path: Path, result: "Attribution") -> str:
    lines = [f"{path}: {headline(result)}"]
    if result.words:
        lines.append(f"  Chance that the author is not in the index: {percent(result.none_probability)}. If they are:")
        lines += [f"  {percent(candidate.probability):>8}  {candidate.author}" for candidate in result.candidates]
    return "\n".join(map(shown, lines))


def describe_check(check: "Check") -> str:
    lines = [VERDICTS[check.verdict]]
    if check.accuracy is not None:
        lines += [
            f"Each text was judged without itself. The right author came first for {check.accuracy:.0%} of an author's "
            f"texts on average; chance gives {check.chance:.0%}.",
            f"Answers at over 90%: {check.sure:,}, of which {check.sure_wrong:,} wrong.",
            "",
            *_matrix(check),
            "",
        ]
    mistakes = [
        (-count / check.texts[i], f"{check.authors[i]} for {check.authors[j]} ({count} of {check.texts[i]})")
        for i, row in enumerate(check.confusion)
        for j, count in enumerate(row)
        if count and i != j
    ]
    if mistakes:
        lines.append(f"Most often mistaken: {'; '.join(mistake for _, mistake in sorted(mistakes)[:LISTED])}.")
    if single := [name for name, texts in zip(check.authors, check.texts, strict=True) if texts == 1]:
        lines.append(f"Not tested, for they have one text each: {listing(single, LISTED)}.")
    lines.append("Known texts that share a subject or a source with each other flatter this result.")
    return "\n".join(map(shown, lines))


def _matrix(check: "Check") -> list[str]:
    """Names come last, and columns go by number, so that no name can upset the alignment."""
    columns = range(len(check.authors) if len(check.authors) <= WIDEST_MATRIX else 0)
    width = len(str(max(*check.texts, len(check.authors)))) + 2
    header = "".join(f"{j + 1:>{width}}" for j in columns)
    about = "A row is an author's texts, and a numbered column the author whom they were most like."
    lines = [
        about if columns else "With this many authors, --json has the matrix.",
        f"{header}  Right  Fit none  Author",
    ]
    for i, (name, row) in enumerate(zip(check.authors, check.confusion, strict=True)):
        cells = "".join(f"{row[j] or '.':>{width}}" for j in columns)
        right, refused = (f"{row[i] / sum(row):.0%}", check.refused[i]) if sum(row) else ("-", "-")
        lines.append(f"{cells}{right:>7}{refused:>10}  {i + 1} {name}")
    return lines


def page(entries: Sequence[Entry], index: Path, settings: Mapping[str, object]) -> str:
    from styleseam.attribution import store
    from styleseam.report import provenance

    stored = store.read(index, store.LISTING)
    authors = dict(zip(stored.names, stored.arrays["counts"].tolist(), strict=True))
    record = provenance.of_run({}, settings, kinds=()) | {
        "Model": f"the index's own, format {stored.fixed.version}",
        "Index": f"{index.absolute().name}: {sum(authors.values()):,} texts by {len(authors):,} authors",
        "SHA-256 of the index": store.sha256(index),
    }
    return pages.render(
        "attribution.html", entries=entries, authors=authors, record=record, headline=headline, percent=percent
    )
