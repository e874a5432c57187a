"""Finds the quotations in a text, but not a story's dialogue, which is the writer's own."""

import itertools
import re
from collections.abc import Iterator, Sequence

from styleseam.formats.document import Document, Span
from styleseam.formats.paragraphs import paragraphs as find_paragraphs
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
BYLINE = re.compile(r"\s{1,40}(?:[—–]|--) ?[A-Z][^\r\n.!?]{1,80}(?![^\r\n])")
SAYS = r"(?:writes|wrote|says?|said|states|stated|argues|argued|explains|puts? it|observes|notes)"
ANNOUNCING = re.compile(rf"\b{SAYS}(?: this| the following| as follows)?:\Z")
# A writer who forgets the closing mark has still said where the quotation begins.
UNCLOSED = re.compile(rf' {SAYS}[,:]? (?P<quoted>["“]\w[^"“”]*+)\Z')
LOOK_AROUND = 100  # characters
LEAST_INDENT = 3
LONG_STORY = 100_000  # characters
EXCERPT = 4_000  # characters
EXCERPTS = 8


def quotation_spans(text: str, paragraphs: Sequence[Span]) -> list[Span]:
    """Returns the quotations among `paragraphs`, in order, with their marks."""
    quoted = quoted_spans(text, paragraphs)
    unmarked = list(_unmarked(text, paragraphs))
    if (quoted or unmarked) and is_story(text, paragraphs, quoted):
        quoted = [span for span in quoted if _is_cited(text, *span)]
        unmarked = [span for span in unmarked if _ends_in_source(text, *span)]
    spans: list[Span] = []
    for start, end in sorted([*quoted, *unmarked]):
        if spans and start < spans[-1][1]:
            earlier_start, earlier_end = spans.pop()
            spans.append((earlier_start, max(end, earlier_end)))
        else:
            spans.append((start, end))
    return spans


def is_long_story(document: Document) -> bool:
    """Says whether a document is a novel or the like, from a few evenly spaced excerpts."""
    prose = document.prose
    if len(prose) < LONG_STORY:
        return False
    starts = range(0, len(prose) - EXCERPT, len(prose) // EXCERPTS)
    excerpts = "\n\n".join(prose[start : start + EXCERPT] for start in starts)
    spans = list(find_paragraphs(Document(document.name, excerpts, ((0, len(excerpts)),))))
    return bool(spans) and is_story(excerpts, spans, quoted_spans(excerpts, spans))


def _is_cited(text: str, start: int, end: int) -> bool:
    introduced = CITING.search(text, max(0, start - LOOK_AROUND), start)
    return bool(introduced or CITATION_NEXT.match(text, end))


def _unmarked(text: str, paragraphs: Sequence[Span]) -> Iterator[Span]:
    """Yields the quotations that no pair of marks encloses."""
    for before, (start, end) in itertools.pairwise(paragraphs):
        if _is_block_quotation(text, before, start, end):
            yield start, end
    for start, end in paragraphs:
        if unclosed := UNCLOSED.search(text, start, end):
            yield unclosed.span("quoted")


def _is_block_quotation(text: str, before: Span, start: int, end: int) -> bool:
    """Says whether a paragraph follows a colon, and is announced, indented or given a source."""
    introduction = text[max(before[0], before[1] - LOOK_AROUND) : before[1]].rstrip()
    if not introduction.endswith(":"):
        return False
    is_indented = _indent(text, start) >= _indent(text, before[0]) + LEAST_INDENT
    # Where only its first line is indented, it is an ordinary paragraph.
    is_inset = is_indented and all(line[:1].isspace() for line in text[start:end].splitlines()[1:])
    return is_inset or bool(ANNOUNCING.search(introduction)) or _ends_in_source(text, start, end)


def _ends_in_source(text: str, start: int, end: int) -> bool:
    ending = text[max(start, end - LOOK_AROUND) : end].rstrip()
    return bool(CITATION_LAST.search(ending) or BYLINE.match(text, end))


def _indent(text: str, start: int) -> int:
    before = text[max(0, start - LOOK_AROUND) : start]
    return len(before[len(before.rstrip(" \t")) :].expandtabs())
