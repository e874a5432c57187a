"""A class in plain words, for the terminal, a page, a spreadsheet and a program."""

from dataclasses import asdict
from typing import Any

from styleseam.classroom.hands import OneHand
from styleseam.classroom.survey import Row, Survey
from styleseam.console import shown
from styleseam.formats.spreadsheet import as_csv
from styleseam.report import wording
from styleseam.verification.result import Verification

CSV_MARK = rb"\xef\xbb\xbfFile,Writer,Verdict,"
UNREAD = "not read"


def headline(survey: Survey) -> str:
    """Says in how many submissions a passage was found."""
    judged = sum(bool(analysis.log10_likelihood_ratio) for analysis in survey.analyses)
    return (
        f"A passage stands apart in {survey.found:,} of the {judged:,} submissions "
        "that were judged."
    )


def statements(survey: Survey) -> list[str]:
    """Returns what follows the headline: the false alarms to expect, and how to read the table."""
    lines = []
    if survey.expected_false_alarms is not None:
        count = _roughly(survey.expected_false_alarms)
        lines.append(
            f"If each had one writer, {count} such false alarms would be expected among this many."
        )
    lines.append("The evidence multiplies (×) or divides (÷) the odds that you held before.")
    if survey.known:
        lines.append(
            "Rows rank by the stronger of their two odds. "
            "Earlier work brings false alarms of its own."
        )
    if unread := len(survey.rows) - len(survey.analyses):
        lines.append(f"Files that could not be read: {unread:,}.")
    lines.append(
        "Some submission always comes first. "
        "A high place is a reason to look closer, and not proof."
    )
    return lines


def _roughly(count: float) -> str:
    if count >= 10:
        return f"about {count:.0f}"
    if count >= 0.1:
        return f"about {count:.1f}"
    return "under 0.1"


def header(survey: Survey) -> list[str]:
    """Returns the titles of the table's columns."""
    titles = ["Submission", "Passage", "Odds of a second writer"]
    if survey.known:
        titles.append("The whole, against earlier work")
    return titles


def cells(row: Row, known: bool) -> list[str]:
    """Returns a row of the table. For a file that was not read, the last cell is the cause."""
    analysis = row.analysis
    if not analysis:
        return [row.submission.name, UNREAD, row.submission.error or ""]
    ratio = analysis.log10_likelihood_ratio
    values = [row.submission.name, analysis.verdict, wording.factor(ratio) if ratio else ""]
    if known:
        values.append(_against_earlier_work(analysis.known))
    return values


def _against_earlier_work(result: Verification | None) -> str:
    if not result:
        return "no earlier work"
    if not result.judged:
        return "not judged"
    odds = wording.factor(result.log10_likelihood_ratio)
    if result.strength == "inconclusive":
        return f"inconclusive ({odds})"
    side = "for" if result.log10_likelihood_ratio > 0 else "against"
    return f"{result.strength}, {side} that writer ({odds})"


def about_pairs(survey: Survey) -> str:
    """Introduces the list of pairs that may be by one hand."""
    if not survey.pairs:
        return "No two submissions are listed as by one hand. This test misses most such pairs."
    return "These share passages, or seem to be by one hand. Two can look alike by chance."


def pair(found: OneHand) -> str:
    """Describes two submissions that may be by one hand."""
    odds = f"odds {wording.factor(found.log10_likelihood_ratio)}"
    if found.shared_words and not found.log10_likelihood_ratio:
        odds = f"they share {found.shared_words:,} words, which is nearly all"
    elif found.shared_words:
        odds = f"they share {found.shared_words:,} words; for the rest, {odds}"
    return f"{found.first} and {found.second}: {odds}"


def for_terminal(survey: Survey) -> str:
    """Returns the statements, the ranked table and the pairs."""
    titles = header(survey)
    rows = [list(map(shown, cells(row, survey.known))) for row in survey.rows]
    widths = [len(title) for title in titles]
    for row in rows:
        # A row's last cell may be a long error, and nothing follows it, so it widens no column.
        for column, cell in enumerate(row[:-1]):
            widths[column] = max(widths[column], len(cell))
    lines = [headline(survey), *statements(survey), ""]
    lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in [titles, *rows]]
    lines += ["", about_pairs(survey)]
    lines += [f"  {shown(pair(found))}" for found in survey.pairs]
    return "\n".join(lines)


def for_spreadsheet(survey: Survey) -> str:
    """Returns the ranked table as CSV."""
    titles = [
        "File",
        "Writer",
        "Verdict",
        "log10 ratio for a second writer",
        "log10 ratio for the earlier work's writer",
        "Earlier texts",
        "Notes",
    ]
    return as_csv(titles, map(_spreadsheet_row, survey.rows))


def _spreadsheet_row(row: Row) -> list[object]:
    submission = row.submission
    analysis = row.analysis
    if not analysis:
        return [submission.name, submission.writer, UNREAD, None, None, None, submission.error]
    ratio = analysis.log10_likelihood_ratio
    known = analysis.known
    return [
        submission.name,
        submission.writer,
        analysis.verdict,
        None if ratio is None else round(ratio, 3),
        round(known.log10_likelihood_ratio, 3) if known and known.judged else None,
        len(submission.earlier),
        "; ".join(analysis.warnings),
    ]


def for_program(survey: Survey) -> dict[str, Any]:
    """Returns the whole survey as values that JSON can hold."""
    rows = [
        {
            "file": row.submission.name,
            "writer": row.submission.writer,
            "earlier": [file.name for file in row.submission.earlier],
            "error": row.submission.error,
            "analysis": asdict(row.analysis) if row.analysis else None,
        }
        for row in survey.rows
    ]
    return {
        "submissions": rows,
        "expected_false_alarms": survey.expected_false_alarms,
        "pairs": [asdict(found) for found in survey.pairs],
        "warnings": survey.warnings,
    }
