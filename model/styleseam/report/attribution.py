"""What `attribute` and `authors check` say, in a terminal and on a page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from styleseam.console import listing, shown
from styleseam.finding import NO
from styleseam.formats.document import Document
from styleseam.report import findings, pages
from styleseam.report.advice import SHORT_WORDS, WEAK
from styleseam.report.wording import percent, set_aside
from styleseam.verdicts import INCONCLUSIVE, NOT_JUDGED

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
OUTSIDER = "someone else"
WIDEST_MATRIX = 20
LISTED = 5


@dataclass(frozen=True)
class Section:
    """What a page shows of one file. One that could not be read has an `error` and no result."""

    name: str
    result: "Attribution | None"
    warnings: tuple[str, ...]
    record: dict[str, str]
    error: str | None = None

    @classmethod
    def of(cls, path: Path, document: Document, result: "Attribution") -> "Section":
        from styleseam.report import provenance

        # A page says in its own words why a text was not judged.
        warnings = document.warnings if result.not_judged else result.warnings
        return cls(Path(document.name).name, result, warnings, provenance.of_file(path, document))

    @classmethod
    def failed(cls, path: Path, error: Exception) -> "Section":
        """Returns the section of a file that could not be read."""
        cause = pages.unplaced(str(error), [path]).removeprefix(f"{path.name}: ")
        return cls(path.name, None, (), {}, cause)


def chances(result: "Attribution") -> list[tuple[str | None, float]]:
    """Returns each candidate's chance and an outsider's, whose name is None, the highest first."""
    accounts: list[tuple[str | None, float]] = [
        (candidate.author, result.overall(candidate)) for candidate in result.candidates
    ]
    accounts.append((None, result.none_probability))
    return sorted(accounts, key=lambda account: -account[1])


def notes(result: "Attribution") -> list[str]:
    """Gives the likeliest author, the runner-up and an outsider their chances, side by side."""
    if result.not_judged:
        return []
    leaders = [result.candidates[0], *([result.runner_up] if result.runner_up else [])]
    shares = [f"{each.author} {percent(result.overall(each))}" for each in leaders]
    lines = [f"The chances: {', '.join(shares)}, {OUTSIDER} {percent(result.none_probability)}."]
    if result.findings[0].answer == INCONCLUSIVE:
        if result.words < SHORT_WORDS:
            lines.append(f"Its {result.words:,} words show too little of anyone's habits.")
        else:
            lines.append("No one of these is clearly ahead of the rest together.")
    elif result.words < SHORT_WORDS:
        lines.append(f"This rests on only {result.words:,} words, so take the figures as rough.")
    return lines


def next_step(result: "Attribution") -> str:
    """Says what to do about the finding, or what would settle it."""
    (finding,) = result.findings
    more = "add more texts of this kind by each author"
    if finding.answer == NOT_JUDGED:
        return "Give a text that is in the writer's own words, and is not among the known texts."
    if finding.answer == INCONCLUSIVE:
        return f"Name nobody. To help settle it, {more}, or give a longer text."
    if finding.answer == NO:
        return (
            "Add anyone else who could have written it. "
            "If the known texts are of another kind, add some of this kind."
        )
    if finding.strength == "weak":
        return f"{WEAK} To be surer, {more}."
    return (
        "Make sure that everyone who could have written it is a candidate, and seek other evidence."
    )


def remarks(result: "Attribution") -> list[str]:
    """Says what did not count in a text that was judged."""
    if result.not_judged:
        return []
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
    lines = findings.for_terminal(result.findings, lambda _: notes(result))
    lines[0] = f"{path}: {lines[0]}"
    if not result.not_judged and len(result.candidates) > 2:  # The notes have the first two.
        lines += [f"  {percent(chance):>8}  {name or OUTSIDER}" for name, chance in chances(result)]
    lines += findings.wrapped(f"What to do: {next_step(result)}")
    lines += [f"  {remark}" for remark in remarks(result)]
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
        outsider=OUTSIDER,
        chances=chances,
        notes=notes,
        next_step=next_step,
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
