"""A class in plain words, for the terminal, a page, a spreadsheet and a program."""

from dataclasses import asdict
from typing import Any

from styleseam.classroom.hands import OneHand
from styleseam.classroom.survey import Row, Survey
from styleseam.console import shown
from styleseam.formats.spreadsheet import as_csv
from styleseam.report import wording

CSV_MARK = rb"\xef\xbb\xbfFile,Writer,Verdict,"
UNREAD = "not read"


def headline(survey: Survey) -> str:
    judged = sum(bool(each.log10_likelihood_ratio) for each in survey.analyses)
    return f"A passage stands apart in {survey.found:,} of the {judged:,} submissions that were judged."


def statements(survey: Survey) -> list[str]:
    lines, expected = [], survey.expected_false_alarms
    if expected is not None:
        count = (
            f"about {expected:.{1 if expected < 10 else 0}f}" if expected >= 0.1 else "under 0.1"
        )
        lines.append(
            f"If each had one writer, {count} such false alarms would be expected among this many."
        )
    lines.append("The evidence multiplies (×) or divides (÷) the odds that you held before.")
    if survey.known:
        lines.append(
            "Rows rank by the stronger of their two odds. Earlier work brings false alarms of its own."
        )
    if unread := len(survey.rows) - len(survey.analyses):
        lines.append(f"Files that could not be read: {unread:,}.")
    return [
        *lines,
        "Some submission always comes first. A high place is a reason to look closer, and not proof.",
    ]


def header(survey: Survey) -> list[str]:
    return [
        "Submission",
        "Passage",
        "Odds of a second writer",
        *["The whole, against earlier work"] * survey.known,
    ]


def cells(row: Row, known: bool) -> list[str]:
    """The last of an unread file's is the cause."""
    name, analysis = row.submission.name, row.analysis
    if not analysis:
        return [name, UNREAD, row.submission.error or ""]
    ratio, whole = analysis.log10_likelihood_ratio, "no earlier work"
    if analysis.known and not analysis.known.judged:
        whole = "not judged"
    elif result := analysis.known:
        side = "for" if result.log10_likelihood_ratio > 0 else "against"
        whole = result.strength + f", {side} that writer" * (result.strength != "inconclusive")
        whole += f" ({wording.factor(result.log10_likelihood_ratio)})"
    return [name, analysis.verdict, wording.factor(ratio) if ratio else "", *[whole] * known]


def about_pairs(survey: Survey) -> str:
    count = len(survey.analyses) * (len(survey.analyses) - 1) // 2
    if not survey.pairs:
        return "No two submissions seem to be by one hand."
    return f"These share passages, or seem to be by one hand. Of {count:,} pairs, some will look alike by chance."


def pair(found: OneHand) -> str:
    odds = f"odds {wording.factor(found.log10_likelihood_ratio)}"
    if found.shared_words:
        odds = f"they share {found.shared_words:,} words; for the rest, {odds}"
    return f"{found.first} and {found.second}: {odds}"


def for_terminal(survey: Survey) -> str:
    table = [
        [*map(shown, row)]
        for row in (header(survey), *(cells(row, survey.known) for row in survey.rows))
    ]
    widths = [
        max(len(row[i]) for row in table if i < len(row) - 1 or row is table[0])
        for i in range(len(table[0]))
    ]
    lines = [headline(survey), *statements(survey), ""]
    lines += ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    return "\n".join(
        [*lines, "", about_pairs(survey), *(f"  {shown(pair(each))}" for each in survey.pairs)]
    )


def for_spreadsheet(survey: Survey) -> str:
    def line(row: Row) -> list[object]:
        file, analysis = row.submission, row.analysis
        if not analysis:
            return [file.name, file.writer, UNREAD, None, None, None, file.error]
        whole = analysis.known.log10_likelihood_ratio if analysis.known else None
        figures = [
            None if each is None else round(each, 3)
            for each in (analysis.log10_likelihood_ratio, whole)
        ]
        return [
            file.name,
            file.writer,
            analysis.verdict,
            *figures,
            len(file.earlier),
            "; ".join(analysis.warnings),
        ]

    ratios = ["log10 ratio for a second writer", "log10 ratio for the earlier work's writer"]
    return as_csv(
        ["File", "Writer", "Verdict", *ratios, "Earlier texts", "Notes"], map(line, survey.rows)
    )


def for_program(survey: Survey) -> dict[str, Any]:
    rows = [
        {
            "file": row.submission.name,
            "writer": row.submission.writer,
            "earlier": [each.name for each in row.submission.earlier],
            "error": row.submission.error,
            "analysis": asdict(row.analysis) if row.analysis else None,
        }
        for row in survey.rows
    ]
    return {
        "submissions": rows,
        "expected_false_alarms": survey.expected_false_alarms,
        "pairs": [*map(asdict, survey.pairs)],
        "warnings": survey.warnings,
    }
