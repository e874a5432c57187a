"""What a finding does and does not mean, why it is inconclusive, and what to do next."""

from styleseam.finding import KNOWN_WRITER, MACHINE, NO, SECOND_WRITER, YES, Finding
from styleseam.machine.result import MachineText
from styleseam.report.findings import frequency
from styleseam.segmentation.analysis import Analysis
from styleseam.verdicts import FOUND, INCONCLUSIVE, NOT_JUDGED
from styleseam.verification.machines import BOTH_LIKE_A_MACHINE
from styleseam.verification.result import Verification
from styleseam.verification.style_verifier import REMOTE

SHORT_WORDS = 300  # under this, length is the likeliest cause of an open answer
WHOLE = 0.9  # the share of a text from which all of it is said to read like a machine's
ENOUGH_BY_DEFAULT = 1  # in log10; the default settings find any passage that is so unlike
NOT_PROOF = "This comes from the writing alone. It is evidence, never proof."
WEAK = "Weak evidence often arises by chance, so do not act on it alone."
ASK = "Ask the writer for drafts or notes, and talk the text through with them."
AT_RISK = "Learners' English and carefully polished prose are the most at risk of a false alarm."
CLEARS_NOBODY = "This clears nobody: edited text, and that of newer models, is often missed."
MACHINE_LIMITS = (
    'Finding no machine ("none found") clears nobody. The test knows language models up to 2025, '
    "and misses much that was reworded to evade it. It makes no claim, either way, about a "
    "person's text that a model only polished."
)


def notes(finding: Finding, analysis: Analysis) -> list[str]:
    """Returns what a reader must know beside one of an analysis's findings."""
    if finding.answer == NOT_JUDGED:
        return []
    if finding.question == KNOWN_WRITER and analysis.known:
        return on_known_writer(analysis.known)
    if finding.question == MACHINE:
        return _on_machine(finding, analysis.machine)
    if finding.question == SECOND_WRITER:
        return _on_second_writer(finding, analysis)
    return []


def on_known_writer(result: Verification) -> list[str]:
    """Says what was compared and, if the answer is open, why."""
    (finding,) = result.findings
    if finding.answer == NOT_JUDGED:
        return []
    known_words, words = result.words
    lines = [f"This text's {words:,} words were set against {known_words:,} by the known writer."]
    if finding.answer == NO:
        lines.append("A different kind of writing, or an editor's help, also changes a style.")
    elif finding.answer == INCONCLUSIVE:
        if BOTH_LIKE_A_MACHINE in result.warnings:
            lines.append("Both sides read like a machine's (AI), and all such texts are alike.")
        elif REMOTE in result.warnings:
            lines.append("In writing of this unfamiliar kind, strangers look alike too.")
        elif min(result.words) < SHORT_WORDS:
            lines.append("So few words show too little of anyone's habits.")
        else:
            lines.append("They share some habits and not others, as one writer or two might.")
    return lines


def _on_second_writer(finding: Finding, analysis: Analysis) -> list[str]:
    if finding.answer == YES:
        if analysis.passages and analysis.passages[0].machine:
            return ["That passage reads like a machine's."]
        return ["The passage may be someone else's, or from the writer's own other work."]
    if finding.answer == NO:
        machine = analysis.machine
        if machine.verdict == FOUND and (machine.share or 0) < WHOLE:
            return ["This test can miss a passage, so it does not cancel the one on machines."]
        return ["This does not say who: work done wholly by someone else looks the same."]
    if analysis.verdict == FOUND:
        return ["A passage is marked only because the settings ask for every hint."]
    if (analysis.log10_likelihood_ratio or 0) >= ENOUGH_BY_DEFAULT:
        return ["The style varies, but not enough for the prior or sensitivity that you chose."]
    words = sum(segment.words for segment in analysis.segments)
    if words < SHORT_WORDS:
        return [f"With {words:,} words, there is little to compare one part with."]
    return ["The style varies, but no more than one writer's often does."]


def _on_machine(finding: Finding, machine: MachineText) -> list[str]:
    if finding.answer == NO:
        return [CLEARS_NOBODY]
    if finding.answer == INCONCLUSIVE:
        return ["People's own writing can read this way too, so nothing is claimed."]
    lines = []
    if machine.share is not None and machine.share >= WHOLE:
        lines.append("All or nearly all of this text reads like a machine's.")
    elif machine.passages:
        words = sum(passage.words for passage in machine.passages)
        lines.append(f"About {words:,} words of this text read like a machine's.")
    return [*lines, AT_RISK]


def about_machines(machine: MachineText) -> list[str]:
    """Says how far the test for machine-written text can be trusted, if it was run."""
    if machine.verdict == NOT_JUDGED:
        return []
    lines = []
    if machine.false_alarm_rate is not None:
        flagged = f"It flags {frequency(machine.false_alarm_rate)} texts that people wrote"
        if machine.worst_false_alarm_rate is not None:
            worst = frequency(machine.worst_false_alarm_rate)
            flagged += f", and {worst} in the kind of writing where it does worst"
        lines.append(f"{flagged}.")
    return [*lines, AT_RISK, MACHINE_LIMITS]


def next_step(analysis: Analysis) -> str:
    """Says what to do about the headline, or what would settle it."""
    finding = analysis.findings[0]
    if finding.question == KNOWN_WRITER and analysis.known:
        return next_step_for(analysis.known)
    if finding.answer == NOT_JUDGED:
        return "Give a longer text in English, in the writer's own words."
    if finding.question == MACHINE and finding.casts_doubt:
        return _cautious(finding, f"Read what is marked. {ASK}")
    if finding.casts_doubt:
        return _cautious(finding, "Read passage 1, and ask the writer where it came from.")
    if analysis.known:
        return "Nothing here calls for action."
    earlier_work = "compare it with two or three earlier texts by the writer (--known)."
    if finding.answer == INCONCLUSIVE:
        return f"Draw no conclusion. To help settle it, {earlier_work}"
    return f"Nothing here calls for action. To check who wrote it, {earlier_work}"


def next_step_for(result: Verification) -> str:
    """Says what to do about a comparison with a known writer, or what would settle it."""
    (finding,) = result.findings
    if finding.answer == NOT_JUDGED:
        return "Give other texts, in English and in each writer's own words."
    more = "add more of the known writer's texts, of the same kind as this one"
    if not result.reference_writers:
        more += ", and texts of that kind by ten or more other people (--reference)"
    if finding.answer == INCONCLUSIVE and BOTH_LIKE_A_MACHINE in result.warnings:
        return "Draw no conclusion. Check each text by itself for a machine (analyze)."
    if finding.answer == INCONCLUSIVE:
        return f"Draw no conclusion. To help settle it, {more}."
    if finding.answer == NO:
        if finding.strength == "weak":
            return f"{WEAK} To be surer, {more}."
        return f"Check that the known work is the same kind of writing. {ASK}"
    if finding.strength == "weak":
        return f"Nothing here casts doubt on the known writer. To be surer, {more}."
    return "Nothing here casts doubt on the known writer. If much is at stake, seek more evidence."


def _cautious(finding: Finding, step: str) -> str:
    return f"{WEAK} {step}" if finding.strength == "weak" else step
