"""Lists what was set aside as the class's, so that a teacher can check that it is."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from styleseam.classroom.submissions import Submission
from styleseam.own_words.choice import SHARED
from styleseam.own_words.sharing import RUN

SHOWN_WORDS = 12
MOST_LISTED = 20


@dataclass(frozen=True)
class CommonPassage:
    """A passage that several pupils have: some of its words, its length, and the submissions."""

    excerpt: str
    words: int
    files: tuple[str, ...]


def common_passages(submissions: Sequence[Submission]) -> list[CommonPassage]:
    """Lists the passages, that which the most submissions have first.

    A cover sheet differs a little from pupil to pupil, so passages that share a run are one.
    """
    number_of_run: dict[int, int] = {}
    examples: list[list[str]] = []
    holders = defaultdict(list)
    for submission in submissions:
        text = submission.text
        if not text:
            continue
        for span in text.set_aside:
            if span.reason != SHARED:
                continue
            first, stop = text.words.starts.searchsorted([span.start, span.end])
            runs = text.words.runs()[first : max(first, stop - RUN + 1)].tolist()
            number = next((number_of_run[run] for run in runs if run in number_of_run), None)
            if number is None:
                number = len(examples)
                examples.append(text.document.text[span.start : span.end].split())
            number_of_run |= dict.fromkeys(runs, number)
            holders[number].append(submission.name)
    passages = [
        CommonPassage(_middle(words), len(words), tuple(dict.fromkeys(holders[number])))
        for number, words in enumerate(examples)
    ]
    return sorted(passages, key=lambda passage: -len(passage.files))[:MOST_LISTED]


def _middle(words: Sequence[str]) -> str:
    """Returns a few words from the middle, where a cover sheet has nobody's name."""
    start = max(0, (len(words) - SHOWN_WORDS) // 2)
    return " ".join(words[start : start + SHOWN_WORDS])
