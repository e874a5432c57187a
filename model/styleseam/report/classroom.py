"""A class for the terminal, a spreadsheet and a program. `class_pages.py` has its pages."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from styleseam import signatures
from styleseam.classroom.copies import Copy
from styleseam.classroom.rows import Row
from styleseam.classroom.survey import Survey
from styleseam.console import shown
from styleseam.finding import KNOWN_WRITER, MACHINE, SECOND_WRITER
from styleseam.formats.spreadsheet import as_csv
from styleseam.report import class_words, findings
from styleseam.report.class_words import TITLES, UNREAD

CSV_MARK = signatures.CLASS_TABLE
CSV_TITLES = (
    "File",
    "Writer",
    "Verdict",
    "log10 ratio for a second writer",
    "log10 ratio for the earlier work's writer",
    "Earlier texts",
    "Notes",
    "Flagged",
    "Main finding",
    *TITLES.values(),
    "log10 ratio for a machine",
    "What the file says of itself (no evidence)",
)


def for_terminal(survey: Survey) -> str:
    """Returns the headline, the tallies, the ranked table and the copies."""
    questions = class_words.questions(survey)
    summary = [class_words.strongest(survey), *class_words.about_chance(survey)]
    names = class_words.short_names(survey)
    lines = [class_words.headline(survey)]
    lines += findings.wrapped(" ".join(filter(None, summary)))
    lines += findings.wrapped(" ".join(class_words.gaps(survey)))
    lines += findings.wrapped(f"What to do: {class_words.next_step(survey)}", "")

    tallies = [class_words.tally_cells(survey.tallies[question]) for question in questions]
    lines += ["", *_table([["", "Flagged", "By chance in an honest class"], *tallies])]
    titles = ["Submission", *(TITLES[question] for question in questions)]
    lines += [
        "",
        *_table(
            [titles, *(_cells(row, names[row.submission.file], questions) for row in survey.rows)]
        ),
    ]
    if reference := class_words.about_reference(survey):
        lines += ["", *findings.wrapped(reference, "")]
    if survey.copies:
        lines += ["", "Shared passages (--html shows them side by side):"]
        lines += [f"  {shown(class_words.copy_title(copy, names))}" for copy in survey.copies]
    if survey.common:
        lines += ["", "Set aside as a cover sheet, the question or a set text; check that each is:"]
        lines += [f"  {shown(class_words.common(each, survey))}" for each in survey.common]
    return "\n".join(lines)


def _cells(row: Row, name: str, questions: Sequence[str]) -> list[str]:
    """Returns a row of the table. A flag has a mark before it."""
    if not row.analysis:
        return [name, f"{UNREAD}: {row.submission.error}"]
    cells = [name]
    for question in questions:
        mark = "! " if row.is_flagged(question) else ""
        cells.append(mark + class_words.cell(row, question))
    return cells


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    rows = [list(map(shown, row)) for row in rows]
    widths = [0] * len(rows[0])
    for row in rows:
        # A row's last cell may be a long error, and nothing follows it, so it widens no column.
        for column, cell in enumerate(row[:-1]):
            widths[column] = max(widths[column], len(cell))
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def for_spreadsheet(survey: Survey) -> str:
    """Returns the ranked table as CSV."""
    return as_csv(CSV_TITLES, map(_spreadsheet_row, survey.rows))


def _spreadsheet_row(row: Row) -> list[object]:
    submission = row.submission
    if not row.analysis:
        cells: list[object] = [submission.name, submission.writer, UNREAD, None, None, None]
        cells.append(submission.error)
        return cells + [None] * (len(CSV_TITLES) - len(cells))
    return [
        submission.name,
        submission.writer,
        row.analysis.verdict,
        _ratio(row, SECOND_WRITER),
        _ratio(row, KNOWN_WRITER),
        len(submission.earlier),
        "; ".join(row.warnings),
        "yes" if row.flags else "no",
        findings.headline(row.findings[0]),
        *(class_words.cell(row, question) for question in TITLES),
        _ratio(row, MACHINE),
        class_words.facts(submission.properties),
    ]


def _ratio(row: Row, question: str) -> float | None:
    finding = row.finding(question)
    if not finding or finding.log10_likelihood_ratio is None:
        return None
    return round(finding.log10_likelihood_ratio, 3) or 0.0  # not -0.0


def for_program(survey: Survey) -> dict[str, Any]:
    """Returns the whole survey as values that JSON can hold."""
    between_submissions = [copy for copy in survey.copies if not copy.second_is_earlier]
    return {
        "submissions": [_row_record(row) for row in survey.rows],
        "questions": [asdict(tally) for tally in survey.tallies.values()],
        "expected_false_alarms": survey.tallies[SECOND_WRITER].expected,
        "class_is_reference": survey.is_own_reference,
        "copies": [_copy_record(copy) for copy in survey.copies],
        "pairs": [_pair_record(copy) for copy in between_submissions],
        "set_aside": [asdict(passage) for passage in survey.common],
        "unused_earlier": [work.file.name for work in survey.roll.unused],
        "ignored": [
            {"file": each.file.name, "reason": each.reason} for each in survey.roll.ignored
        ],
        "warnings": survey.warnings,
    }


def _row_record(row: Row) -> dict[str, Any]:
    analysis = row.analysis and replace(row.analysis, warnings=tuple(row.warnings))
    return {
        "file": row.submission.name,
        "writer": row.submission.writer,
        "earlier": [file.name for file in row.submission.earlier],
        "error": row.submission.error,
        "flagged": bool(row.flags),
        "findings": [asdict(finding) for finding in row.findings],
        "properties": asdict(row.submission.properties),
        "analysis": asdict(analysis) if analysis else None,
    }


def _copy_record(copy: Copy) -> dict[str, Any]:
    return {
        "first": copy.first.name,
        "second": copy.second.name,
        "second_is_earlier": copy.second_is_earlier,
        "shared_words": copy.words,
        "first_spans": copy.first_spans,
        "second_spans": copy.second_spans,
        "finding": asdict(copy.finding),
    }


def _pair_record(copy: Copy) -> dict[str, Any]:
    """Returns a pair of submissions. Its ratio is for one hand, of which a copy says nothing."""
    return {
        "first": copy.first.name,
        "second": copy.second.name,
        "log10_likelihood_ratio": 0.0,
        "shared_words": copy.words,
    }
