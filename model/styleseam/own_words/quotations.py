"""Finds the quotations in a text, but not a story's dialogue, which is the writer's own."""

import itertools
import re
from collections.abc import Iterator, Sequence

from styleseam.formats.document import Span
from styleseam.own_words.dialogue import is_story
from styleseam.own_words.marks import quoted_spans

# Even a story quotes, where it names a writer or a source.
CITING = re.compile(
    r"""\b(?:
      writes|wrote|states|argues|argued|claims|observes|notes|puts?\ it|according\ to|quotes?|quoted
    | (?:author|writer|critic|scholar|source|article|essay|report|passage|poet)
      \ (?:says|said|explains)
    )\b[^.!?"“”]{0,40}\Z""",
    re.VERBOSE | re.IGNORECASE,
)
CITATION = re.compile(
    r"\((?:[A-Z][^()\n]{1,60}?[ :,]|pp?\. ?)\d{1,4}[a-z]?(?:[,:–-][^()\n]{1,16})?\)|\[\d{1,3}\]"
)
CITATION_NEXT = re.compile(rf"[.,]? ?(?:{CITATION.pattern})")
CITATION_LAST = re.compile(rf"[.!?…] ?(?:{CITATION.pattern})\Z")
LOOK_AROUND = 100  # characters
LEAST_INDENT = 3


def quotation_spans(text: str, paragraphs: Sequence[Span]) -> list[Span]:
    """Returns the quotations among `paragraphs`, in order, with their marks."""
    quoted = quoted_spans(text, paragraphs)
    if quoted and is_story(text, paragraphs, quoted):
        quoted = [span for span in quoted if _is_cited(text, *span)]
    spans: list[Span] = []
    for start, end in sorted([*quoted, *_block_quotations(text, paragraphs)]):
        if spans and start < spans[-1][1]:
            earlier_start, earlier_end = spans.pop()
            spans.append((earlier_start, max(end, earlier_end)))
        else:
            spans.append((start, end))
    return spans


def _is_cited(text: str, start: int, end: int) -> bool:
    introduced = CITING.search(text, max(0, start - LOOK_AROUND), start)
    return bool(introduced or CITATION_NEXT.match(text, end))


def _block_quotations(text: str, paragraphs: Sequence[Span]) -> Iterator[Span]:
    """Yields the paragraphs that follow a colon, and are indented or end with their source."""
    for (before, colon), (start, end) in itertools.pairwise(paragraphs):
        if not text[before:colon].rstrip().endswith(":"):
            continue
        indented = _indent(text, start) >= _indent(text, before) + LEAST_INDENT
        lines = text[start:end].splitlines()
        # Where only its first line is indented, it is an ordinary paragraph.
        set_in = indented and all(line[:1].isspace() for line in lines[1:])
        if set_in or CITATION_LAST.search(text[max(start, end - LOOK_AROUND) : end].rstrip()):
            yield start, end


def _indent(text: str, start: int) -> int:
    before = text[max(0, start - LOOK_AROUND) : start]
    return len(before[len(before.rstrip(" \t")) :].expandtabs())
