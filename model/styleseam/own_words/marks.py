"""Finds the spans of a text that lie between quotation marks."""

import re
from collections.abc import Iterator, Sequence

from styleseam.formats.document import Span

DOUBLE = re.compile(r"""["“”„‟«»]|``|''""")
CLOSERS = {"“": "”", "„": "“”", "‟": "”", "«": "»", "»": "«", '"': '"', "``": "''", "''": "''"}
BEFORE_OPENING = "([{:—–-/*_'‘"
# An apostrophe inside a word, or after a plural, does not close a single-quoted span.
SINGLE = re.compile(
    r"""
    ['‘](?<![^\s(\[:—–-]['‘])
    (?!(?i:tis|twas|em|cause|til|till|n|bout|round)\b|\d\d)(?=\w|\.\.|…|\[)
    (?: (?:[^'‘’]++|(?<=\w)['’](?=\w)|(?<=s)['’](?=\ [a-z]))++
      | (?:[^'‘’]++|(?<=\w)['’](?=\w))++ (?=['’]) ) # Or else that plural was its last word.
    ['’](?!\w)
    """,
    re.VERBOSE,
)
MOST_PARAGRAPHS = 8  # that a quotation may span without a new opening mark


def quoted_spans(text: str, paragraphs: Sequence[Span]) -> list[Span]:
    """Returns the outermost quoted spans, in order and with their marks."""
    found = list(_double_quoted(text, paragraphs))
    for start, end in paragraphs:
        found += (match.span() for match in SINGLE.finditer(text, start, end))
    outermost: list[Span] = []
    for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
        if not outermost or start >= outermost[-1][1]:
            outermost.append((start, end))
    return outermost


def _double_quoted(text: str, paragraphs: Sequence[Span]) -> Iterator[Span]:
    """Yields the spans between double marks, nested ones too."""
    carried: tuple[int, int] | None = None  # an unclosed mark's offset, and its paragraph's number
    for number, (start, end) in enumerate(paragraphs):
        opened: list[re.Match[str]] = []
        for mark in DOUBLE.finditer(text, start, end):
            before = text[mark.start() - 1] if mark.start() > start else " "
            after = text[mark.end()] if mark.end() < end else " "
            if _opens(mark[0], before, after, opened):
                opened.append(mark)
            elif opened:
                yield _take_opening(opened, mark[0]).start(), mark.end()
            elif carried and number - carried[1] < MOST_PARAGRAPHS and _ends_passage(before, after):
                yield carried[0], mark.end()
                carried = None
        if not opened:
            continue
        first = opened[0].start()
        following = paragraphs[number + 1][0] if number + 1 < len(paragraphs) else len(text)
        if DOUBLE.match(text, following):  # The usual way to go on quoting in the next paragraph.
            yield first, end
        elif not text[opened[0].end() : opened[0].end() + 1].isspace():
            carried = first, number


def _opens(mark: str, before: str, after: str, opened: Sequence[re.Match[str]]) -> bool:
    """Tells an opening mark from a closing one by its neighbours, or failing that by its shape."""
    free_before = before.isspace() or before in BEFORE_OPENING
    awaited = bool(opened) and mark in CLOSERS.get(opened[-1][0], "")
    if free_before and after.isalnum():
        return True
    if not free_before and not after.isalnum():
        return False
    if before.isspace() and not after.isspace() and mark not in "«»":
        return not awaited or after not in ".,;:!?)" or mark == "“"
    return not awaited and mark in CLOSERS and not before.isdigit()


def _take_opening(opened: list[re.Match[str]], closing: str) -> re.Match[str]:
    """Removes and returns the mark that `closing` closes, with any stray ones opened since."""
    for depth in (1, 2):
        if depth <= len(opened) and closing in CLOSERS.get(opened[-depth][0], ""):
            opening = opened[-depth]
            del opened[-depth:]
            return opening
    return opened.pop()


def _ends_passage(before: str, after: str) -> bool:
    return before in ".!?…" or (before.isalpha() and after in " .")
