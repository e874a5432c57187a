"""Finds what a text of any format holds that is not its writer's prose: a licence, quoted mail, references."""

import itertools
import re
from collections.abc import Iterator

from styleseam.formats import replies
from styleseam.formats.replies import END, REST, START, STOP

Found = tuple[int, int, str]

TITLE = rf"(?:[^*]{{0,300}}\*{{3,9}}|{REST}{{0,300}})"  # it may wrap
GUTENBERG = re.compile(
    rf"(?P<start>\*\*\* ?START OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG{TITLE}"
    rf"|\*END\*? ?THE SMALL PRINT{REST}{{0,100}})"
    rf"|\*\*\* ?END OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
    rf"|{START} ?End of (?:the |this )?Project Gutenberg",
    re.IGNORECASE,
)
LINES = rf"{REST}{{0,600}}+(?:{END}[ \t]*+\S{REST}{{0,200}}+){{0,12}}+(?!{REST})"  # to the end of a short paragraph
CREDITS = re.compile(
    rf"(?:\s*+(?:Produced by|(?:This )?e-?(?:text|book) (?:was )?(?:prepared|produced)|Transcribed from){LINES})+",
    re.IGNORECASE,
)
INSERTED = re.compile(
    rf"{START}[ \t]{{0,20}}(?:\[(?:(?P<caption>Illustration)|Footnote|Sidenote|Transcriber['’]?s? [Nn]ote)"
    rf"(?:[^\[\]]++|\[[^\[\]]{{0,200}}\]){{0,50}}+\]|(?i:Transcriber['’]?s? notes?):{LINES})"
)

REFERENCES = re.compile(
    rf"{START}[ \t#*_]{{0,40}}(?:[\dIVX]{{1,4}}\.?[ \t]+)?(?i:references|reference list|(?:select(?:ed)? )?bibliography"
    rf"|(?:works|literature|references|sources) (?:cited|consulted)|sources)[:.*_]{{0,3}}{STOP}"
)
NUMBER = r"(?:\[\d{1,3}\]|\d{1,3}\.|[-*•])"
AUTHOR = rf"[ \t]{{0,8}}(?:{NUMBER}[ \t]+)?[^\W\d_a-z][\w'’-]{{1,30}}, [A-Z]\."
ENTRY = re.compile(rf"{START}{AUTHOR}{REST}{{0,120}}?\((?:1[5-9]|20)\d\d[a-z]?\)[.,:]")  # sure without a heading
OPENING = re.compile(rf"{AUTHOR}|\[\d{{1,3}}\] [A-Z]")
SOURCE = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|\bpp?\. ?\d|\d[–-]\d|https?://|\bdoi\b|\bn\.d\.")
NEXT_SECTION = re.compile(r"[\W\d_]{0,9}(?:appendi|acknowledg|chapter|supplementary|annex)", re.IGNORECASE)
LINE = re.compile(rf"\S{REST}*")
LONGEST_GAP, LONGEST_ENTRY, LEAST_ENTRIES = 300, 6000, 3


def find(text: str) -> list[Found]:
    """(start, end, reason), in order and apart. Of two that overlap, the earlier keeps what they share."""
    inserted = ((*each.span(), "caption" if each["caption"] else "note") for each in INSERTED.finditer(text))
    found, at = [], 0
    every = itertools.chain(_licences(text), inserted, replies.find(text), _references(text))
    for start, end, reason in sorted(every, key=lambda each: (each[0], -each[1])):
        if end > max(start, at):
            found.append((max(start, at), at := end, reason))
    return found


def _licences(text: str) -> Iterator[Found]:
    """All that lies outside Project Gutenberg's markers, for any number of books in one file."""
    since: int | None = 0
    for marker in GUTENBERG.finditer(text):
        if not marker["start"]:
            since = since or marker.start()
        elif marker[0].startswith("***") or since == 0:  # the small print opens an old file, but may close a later one
            end = credited.end() if (credited := CREDITS.match(text, marker.end())) else marker.end()
            yield marker.start() if since is None else since, end, "licence"
            since = None
    if since:
        yield since, len(text), "licence"


def _references(text: str) -> Iterator[Found]:
    """From a heading, or from the first of several entries, to the last line that cites something."""
    at = 0
    for first in sorted([*REFERENCES.finditer(text), *ENTRY.finditer(text)], key=lambda each: each.start()):
        if first.start() >= at:
            headed = first.re is REFERENCES
            end, entries = _list_end(text, first.end() if headed else first.start())
            if entries >= (1 if headed else LEAST_ENTRIES):
                yield first.start(), (at := end), "references"


def _list_end(text: str, start: int) -> tuple[int, int]:
    end, last, entries = start, start, 0
    for line in LINE.finditer(text, start):
        if line.start() - last > LONGEST_GAP or len(line[0]) > LONGEST_ENTRY:
            break
        words = line[0].split()
        if len(words) < 9 and NEXT_SECTION.match(line[0]) and not SOURCE.search(line[0]):
            break
        names = sum(not word.islower() or not word.rstrip(".,;:").isalpha() for word in words[1:])
        if OPENING.match(line[0]) or (SOURCE.search(line[0]) and names >= 0.35 * (len(words) - 1)):
            end, last, entries = line.end(), line.end(), entries + 1
        elif entries and re.fullmatch(rf"{END}[ \t]*", text[end : line.start()]) and text[end - 1] != ".":
            end = line.end()  # the rest of a wrapped entry
    return end, entries
