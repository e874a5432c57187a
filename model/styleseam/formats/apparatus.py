"""Finds what is not the writer's prose in a text of any format: a licence, mail, references."""

import itertools
import re
from collections.abc import Iterator

from styleseam.formats import replies
from styleseam.formats.replies import END, REST, START, STOP, Found, at_line_starts

TITLE = rf"(?:[^*]{{0,300}}\*{{3,9}}|{REST}{{0,300}})"  # it may wrap
GUTENBERG = re.compile(
    rf"(?P<start>\*\*\* ?START OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG{TITLE}"
    rf"|\*END\*? ?THE SMALL PRINT{REST}{{0,100}})"
    rf"|\*\*\* ?END OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
    rf"|{START} ?End of (?:the |this )?Project Gutenberg",
    re.IGNORECASE,
)
# To the end of a short paragraph.
LINES = rf"{REST}{{0,600}}+(?:{END}[ \t]*+\S{REST}{{0,200}}+){{0,12}}+(?!{REST})"
CREDITS = re.compile(
    r"(?:\s*+(?:Produced by|(?:This )?e-?(?:text|book) (?:was )?(?:prepared|produced)"
    rf"|Transcribed from){LINES})+",
    re.IGNORECASE,
)
INSERTED = re.compile(
    rf"{START}[ \t]{{0,20}}(?:\[(?:(?P<caption>Illustration)|Footnote|Sidenote"
    r"|Transcriber['’]?s? [Nn]ote)"
    rf"(?:[^\[\]]++|\[[^\[\]]{{0,200}}\]){{0,50}}+\]|(?i:Transcriber['’]?s? notes?):{LINES})"
)

REFERENCES = re.compile(
    rf"{START}[ \t#*_]{{0,40}}(?:[\dIVX]{{1,4}}\.?[ \t]+)?"
    r"(?i:references|reference list|(?:select(?:ed)? )?bibliography"
    rf"|(?:works|literature|references|sources) (?:cited|consulted)|sources)[:.*_]{{0,3}}{STOP}"
)
NUMBER = r"(?:\[\d{1,3}\]|\d{1,3}\.|[-*•])"
AUTHOR = rf"[ \t]{{0,8}}(?:{NUMBER}[ \t]+)?[^\W\d_a-z][\w'’-]{{1,30}}, [A-Z]\."
# An entry of this form is sure without a heading.
ENTRY = re.compile(rf"{START}{AUTHOR}{REST}{{0,120}}?\((?:1[5-9]|20)\d\d[a-z]?\)[.,:]")
OPENING = re.compile(rf"{AUTHOR}|\[\d{{1,3}}\] [A-Z]")
SOURCE = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|\bpp?\. ?\d|\d[–-]\d|https?://|\bdoi\b|\bn\.d\.")
NEXT_SECTION = re.compile(
    r"[\W\d_]{0,9}(?:appendi|acknowledg|chapter|supplementary|annex)", re.IGNORECASE
)
LINE = re.compile(rf"\S{REST}*")
LONGEST_GAP = 300  # characters between two entries
LONGEST_ENTRY = 6000  # characters
LEAST_ENTRIES = 3  # in a list without a heading
LONGEST_HEADING = 8  # words
LEAST_NAMES = 0.35  # the share of an entry's words that are names, numbers and the like


def find(text: str) -> list[Found]:
    """Lists the spans in order and apart. Of two that overlap, the earlier keeps the overlap."""
    spans = itertools.chain(
        _licences(text), _insertions(text), replies.find(text), _references(text)
    )
    found = []
    covered = 0
    for start, end, reason in sorted(spans, key=lambda span: (span[0], -span[1])):
        start = max(start, covered)
        if end > start:
            found.append((start, end, reason))
            covered = end
    return found


def _insertions(text: str) -> Iterator[Found]:
    """Yields what a transcriber put in, such as "[Footnote 1: ...]"."""
    for insertion in at_line_starts(INSERTED, text):
        yield *insertion.span(), "caption" if insertion["caption"] else "note"


def _licences(text: str) -> Iterator[Found]:
    """Yields all that lies outside Project Gutenberg's markers, for any number of books."""
    since: int | None = 0  # where the text outside a book began, or None inside a book
    for marker in GUTENBERG.finditer(text):
        if not marker["start"]:
            since = since or marker.start()
        # The small print opens an old file, but may close a later one.
        elif marker[0].startswith("***") or since == 0:
            start = marker.start() if since is None else since
            last = CREDITS.match(text, marker.end()) or marker
            yield start, last.end(), "licence"
            since = None
    if since:
        yield since, len(text), "licence"


def _references(text: str) -> Iterator[Found]:
    """Yields each list of references, from its heading or first entry to its last entry."""
    openings = [*at_line_starts(REFERENCES, text), *at_line_starts(ENTRY, text)]
    covered = 0
    for opening in sorted(openings, key=lambda match: match.start()):
        if opening.start() < covered:
            continue
        is_heading = opening.re is REFERENCES
        end, entries = _list_end(text, opening.end() if is_heading else opening.start())
        if entries >= (1 if is_heading else LEAST_ENTRIES):
            yield opening.start(), end, "references"
            covered = end


def _list_end(text: str, start: int) -> tuple[int, int]:
    """Returns where a list of references ends, and how many entries it has."""
    end = start
    last_entry_end = start
    entries = 0
    for line in LINE.finditer(text, start):
        if line.start() - last_entry_end > LONGEST_GAP or len(line[0]) > LONGEST_ENTRY:
            break
        if _opens_next_section(line[0]):
            break
        if _is_entry(line[0]):
            end = line.end()
            last_entry_end = end
            entries += 1
        elif (
            entries
            and re.fullmatch(rf"{END}[ \t]*", text[end : line.start()])
            and text[end - 1] != "."
        ):
            end = line.end()  # the rest of a wrapped entry
    return end, entries


def _opens_next_section(line: str) -> bool:
    is_short = len(line.split()) <= LONGEST_HEADING
    return is_short and bool(NEXT_SECTION.match(line)) and not SOURCE.search(line)


def _is_entry(line: str) -> bool:
    if OPENING.match(line):
        return True
    words = line.split()[1:]
    names = sum(not word.islower() or not word.rstrip(".,;:").isalpha() for word in words)
    return bool(SOURCE.search(line)) and names >= LEAST_NAMES * len(words)
