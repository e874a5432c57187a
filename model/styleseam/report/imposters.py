"""The result of `imposters` in plain words, for the terminal and as a page."""

from collections.abc import Mapping

from styleseam.comparison import tables
from styleseam.comparison.imposters import NO, YES, Imposters
from styleseam.report.stylometry import FOLLOWS_SUBJECT, render, table, trust_statements, wrapped

CAVEAT = (
    "A score says how steadily the text is nearer to a candidate than to these imposters. "
    "It means little unless they share the candidate's language, genre and period."
)
ENOUGH_WRITERS = 10
HEADER = ["Candidate", "Score", "Verdict", "Outsiders as high", "Own works as low"]


def headline(result: Imposters) -> str:
    """Gives the verdict on the candidate with the highest score."""
    best = f"{result.nearest}, at {result.candidates[0].score:.2f}"
    if result.verdict == YES:
        return f"Yes: the text is steadily nearest to {best}."
    if result.verdict != NO:
        return f"Inconclusive: the highest score is for {best}."
    if len(result.candidates) == 1:
        return f"No: the text is too seldom nearest to {best}."
    return f"No: the text is too seldom nearest to any candidate. The highest score is for {best}."


def statements(result: Imposters) -> list[str]:
    """Returns what follows the headline: what the score means here, and how far to trust it."""
    best = result.candidates[0]
    lines = [f"{result.method}."]
    if best.false_alarm_rate is None:
        lines.append("With one imposter, there is no telling how high someone else would score.")
    else:
        lines.append(
            "A text by someone else would give a candidate so high a score about "
            f"{best.false_alarm_rate:.0%} of the time."
        )
    if best.miss_rate is not None:
        lines[-1] += (
            f" A candidate's own text would score no higher about {best.miss_rate:.0%} of the time."
        )
    if result.verdict not in (YES, NO) and result.writers < ENOUGH_WRITERS:
        lines.append(
            f"Among only {result.writers} writers, an outsider's text is often nearest to one of "
            "them throughout. Add imposters to rule an outsider out."
        )
    if result.words_agree is False:
        lines.append(f"The most frequent words favour another candidate. {FOLLOWS_SUBJECT}")
    tested = f"the candidates' own samples of {result.sample:,} words"
    return [*lines, *trust_statements(result.trust, tested)]


def rows(result: Imposters) -> list[list[str]]:
    """Returns each candidate's name, score, verdict, and rates of false alarms and of misses."""
    return [
        [
            candidate.author,
            f"{candidate.score:.2f}",
            candidate.verdict,
            _rate(candidate.false_alarm_rate),
            _rate(candidate.miss_rate),
        ]
        for candidate in result.candidates
    ]


def _rate(rate: float | None) -> str:
    return "not tested" if rate is None else f"{rate:.0%}"


def page(result: Imposters, name: str, record: Mapping[str, str]) -> str:
    """Returns the HTML page. `name` is its title, and `record` is from `provenance.of_run`."""
    return render(
        "imposters.html",
        result,
        name,
        record,
        headline=headline(result),
        statements=statements(result),
        caveat=CAVEAT,
        sources=[result.questioned, *result.known],
        header=HEADER,
        rows=rows(result),
    )


def settings(result: Imposters) -> dict[str, object]:
    """Returns the options that gave a result, for its record."""
    return {"distance": result.distance, "sample": result.sample} | result.features.options()


def files(result: Imposters) -> dict[str, str]:
    """Returns the text of each figure and table, by its file's name."""
    return {
        "imposters.svg": result.figures()["imposters"],
        "imposters.csv": tables.scores(result),
        "known-scores.csv": tables.known_scores(result),
    }


def for_terminal(result: Imposters) -> str:
    """Returns the statements, and a table of the candidates."""
    lines = wrapped([headline(result), *statements(result)])
    return "\n".join([*lines, *table(HEADER, rows(result)), "", *wrapped([CAVEAT])])
