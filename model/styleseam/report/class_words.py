"""A class's findings in plain words. The terminal and the pages take theirs from here."""

from collections import Counter
from collections.abc import Mapping

from styleseam.classroom.common import CommonPassage
from styleseam.classroom.copies import Copy
from styleseam.classroom.files import File
from styleseam.classroom.rows import Row
from styleseam.classroom.survey import Survey
from styleseam.classroom.tallies import Tally
from styleseam.console import listing
from styleseam.finding import COPY, KNOWN_WRITER, MACHINE, SECOND_WRITER, YES, Finding
from styleseam.formats.document import Span
from styleseam.formats.properties import Properties
from styleseam.report import findings
from styleseam.verdicts import FOUND, INCONCLUSIVE, NOT_JUDGED

LONGEST_NAME = 36  # characters
UNREAD = "not read"
TITLES = {
    KNOWN_WRITER: "Against earlier work",
    SECOND_WRITER: "Within the text",
    MACHINE: "Machine (AI)",
    COPY: "Shared with a pupil",
}
FLAGS = {
    KNOWN_WRITER: "Unlike the pupil's earlier work",
    SECOND_WRITER: "Has a passage unlike the rest",
    MACHINE: "Reads like a machine's (AI)",
    COPY: "Shares a passage with another pupil",
}
FACTS = (
    "A file's author and dates are what it says of itself. They are no evidence, and no finding "
    "uses them: a template or a borrowed computer leaves another name, and anyone can change them."
)


def questions(survey: Survey) -> list[str]:
    """Lists the questions that have a column."""
    return [question for question in TITLES if survey.roll.known or question != KNOWN_WRITER]


def headline(survey: Survey) -> str:
    """Says how many submissions are flagged, on any question."""
    judged = [row for row in survey.rows if _is_judged(row)]
    flagged = sum(bool(row.flags) for row in judged)
    if not judged:
        return "No submission could be judged."
    total = _count(len(judged), "submission")
    if not flagged:
        return f"Nothing is flagged in the {total} that could be judged."
    return f"{flagged:,} of {total} {'is' if flagged == 1 else 'are'} flagged for a closer look."


def strongest(survey: Survey) -> str | None:
    """Gives the strongest finding in the class, if any submission is flagged."""
    row = survey.rows[0]
    if not row.flags:
        return None
    names = short_names(survey)
    finding = row.flags[0]
    if finding.question == COPY:
        copy = next(copy for copy in row.copies if copy.finding == finding)
        # Neither name may stand alone, or come first for a reason: one may be the copied party.
        first, second = sorted([names[copy.first.file], names[copy.second.file]])
        return (
            f"The strongest finding is {finding.strength} evidence that {first} and {second} "
            "share a copied passage. That does not say who copied."
        )
    said = findings.headline(finding)
    if finding.question == KNOWN_WRITER:
        said = said.replace("the known writer", "the writer of the earlier work")
    return f"The strongest finding is on {names[row.submission.file]}: {said[0].lower()}{said[1:]}"


def about_chance(survey: Survey) -> list[str]:
    """Says, for each question of style that raised a flag, whether chance explains as many."""
    tallies = [tally for tally in survey.tallies.values() if tally.flagged and tally.interval]
    beyond: list[str] = []
    within: list[str] = []
    for tally in tallies:
        if tally.question != COPY:
            (beyond if tally.is_beyond_chance else within).append(f"“{FLAGS[tally.question]}”")
    lines = []
    if beyond:
        lines.append(f"There are more flags for {' and '.join(beyond)} than chance explains.")
    if within:
        lines.append(
            f"An honest class can have as many flags for {' and '.join(within)} by chance, "
            "so any of them may be a false alarm."
        )
    return lines


def gaps(survey: Survey) -> list[str]:
    """Says what was not checked."""
    lines = []
    if not survey.roll.known:
        lines.append(
            "No earlier work was given, so an essay that someone else wrote entirely would "
            "not show."
        )
    elif missing := sum(bool(row.analysis and not row.analysis.known) for row in survey.rows):
        lines.append(f"There is no earlier work for {_count(missing, 'submission')}.")
    if not survey.tallies[MACHINE].judged:
        unchecked = "Nothing was tested for machine (AI) writing"
        if survey.roll.known:
            unchecked += ", so “the same writer” may also be the same chatbot"
        lines.append(f"{unchecked}.")
    if unjudged := sum(bool(row.analysis) and not _is_judged(row) for row in survey.rows):
        lines.append(f"{_count(unjudged, 'submission')} could not be judged.")
    if unread := sum(not row.analysis for row in survey.rows):
        lines.append(f"{_count(unread, 'file')} could not be read.")
    return lines


def next_step(survey: Survey) -> str:
    """Says what the teacher should do."""
    if not any(map(_is_judged, survey.rows)):
        return "See each row for the cause."
    if not any(row.flags for row in survey.rows):
        return "Nothing here calls for action. The tests miss some cases, so this clears nobody."
    steps = []
    if survey.tallies[COPY].flagged:
        steps.append("Read the shared passages, and ask both pupils how they came to have them.")
    if any(flag.question != COPY for row in survey.rows for flag in row.flags):
        steps.append(
            "Read the report on each flagged submission. If a doubt remains, ask the pupil for "
            "drafts and talk the text through. Do not act on weak evidence alone."
        )
    return " ".join([*steps, "A flag is never proof."])


def about_reference(survey: Survey) -> str | None:
    """Says what the likeness to earlier work was measured against."""
    if not survey.is_own_reference:
        return None
    return (
        "The class was its own reference: a submission should be more like its writer's earlier "
        "work than the other pupils' submissions are."
    )


def pupils_reference(row: Row, survey: Survey) -> str:
    """Tells a pupil what part the class had in their result, if their finding has not said so."""
    if row.against_the_class or survey.question.reference is not None or not row.analysis:
        return ""
    if row.analysis.reference_writers:
        return "Those writers are the rest of the class."
    return "The class was too small to be the reference." if row.analysis.known else ""


def tally_cells(tally: Tally) -> list[str]:
    """Returns a question, the number that it flagged, and the number that chance would."""
    if not tally.judged:
        return [FLAGS[tally.question], NOT_JUDGED, ""]
    flagged = f"{tally.flagged:,} of {tally.judged:,}"
    if tally.question == COPY:
        flagged = _count(tally.flagged, "pair")
    if tally.expected is None or tally.interval is None:
        return [FLAGS[tally.question], flagged, "not measured for this model"]
    low, high = tally.interval
    usually = f"{low:,} to {high:,}" if high else "none"
    return [FLAGS[tally.question], flagged, f"{_roughly(tally.expected)}; usually {usually}"]


def cell(row: Row, question: str) -> str:
    """Gives a row's answer to one question in a few words."""
    finding = row.finding(question)
    if not finding:
        return "no earlier work" if question == KNOWN_WRITER else "nothing"
    if question == COPY:
        others = listing(list(dict.fromkeys(copy.second.writer for copy in row.copies)), 3)
        shared = f"{max(copy.words for copy in row.copies):,} words with {others}"
        return shared if finding.casts_doubt else f"{shared}, perhaps the question"
    if row.is_flagged(question) and finding.answer == INCONCLUSIVE:
        return "a hint of a passage"
    if question == KNOWN_WRITER and _is_withdrawn(row, finding):
        return "not judged: reads like a machine's"
    return findings.label(finding)


def title(writer: str, name: str) -> str:
    """Heads a submission's report. A platform's long file name comes after the pupil's name."""
    return f"{writer} ({name})" if len(name) > LONGEST_NAME else name


def copy_title(copy: Copy, names: Mapping[File, str]) -> str:
    """Names the two texts of a copy, and says how much they share."""
    return f"{names[copy.first.file]} and {names[copy.second.file]} share {copy.words:,} words"


def copy_notes(copy: Copy, survey: Survey) -> list[str]:
    """Says what else a shared passage may be, and in which text it is unlike the rest."""
    notes = []
    if copy.opens_both:
        notes.append("It opens both texts, so check that it is not the question or a cover sheet.")
    analyses = {row.submission.file: row.analysis for row in survey.rows}
    for side, spans in ((copy.first, copy.first_spans), (copy.second, copy.second_spans)):
        analysis = analyses.get(side.file)
        if analysis and analysis.verdict == FOUND:
            passage = analysis.passages[0]
            if 2 * _within(spans, passage.start, passage.end) > passage.end - passage.start:
                notes.append(f"In the text by {side.writer}, it is also unlike the rest.")
    return notes


def common(passage: CommonPassage, survey: Survey) -> str:
    """Says who has a passage that was set aside as the class's."""
    read = sum(bool(row.analysis) for row in survey.rows)
    who = "every submission" if len(passage.files) == read else listing(passage.files)
    return f"About {passage.words:,} words, “… {passage.excerpt} …”, in {who}"


def facts(properties: Properties) -> str:
    """Lists what a file says of itself."""
    values = {
        "author": properties.author,
        "last saved by": properties.last_saved_by,
        "created": properties.created,
        "changed": properties.modified,
    }
    return "; ".join(f"{name}: {value}" for name, value in values.items() if value)


def has_facts(survey: Survey) -> bool:
    """Says whether any file says something of itself."""
    works = (work for row in survey.rows for work in (row.submission, *row.submission.earlier))
    return any(facts(work.properties) for work in works)


def short_names(survey: Survey) -> dict[File, str]:
    """Says what to call each file. Where names are long, as a platform's are, it is the pupil's."""
    submissions = [row.submission for row in survey.rows]
    are_long = any(len(each.name) > LONGEST_NAME for each in submissions)
    counts = Counter(each.writer for each in submissions)
    names = {}
    for each in submissions:
        names[each.file] = each.writer if are_long and counts[each.writer] == 1 else each.name
        for work in each.earlier:
            names[work.file] = f"earlier work by {each.writer}"
    return names


def _is_judged(row: Row) -> bool:
    return any(finding.answer != NOT_JUDGED for finding in row.findings)


def _is_withdrawn(row: Row, finding: Finding) -> bool:
    """Says whether a likeness to the earlier work does not count, because of a machine."""
    known = row.analysis.known if row.analysis else None
    return bool(finding.answer == NOT_JUDGED and known and known.findings[0].answer == YES)


def _within(spans: tuple[Span, ...], start: int, end: int) -> int:
    return sum(max(0, min(end, last) - max(start, first)) for first, last in spans)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def _roughly(count: float) -> str:
    if count >= 10:
        return f"about {count:,.0f}"
    if count >= 0.1:
        return f"about {count:.1f}"
    return "under 0.1"
