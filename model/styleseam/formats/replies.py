"""Finds what a mail quotes and appends, whether it comes as a mail or was pasted into a text.

Mail programs write in their users' languages, so these rules go by shape where they can: fields
under one another, an address, a date with a time of day.
"""

import re
import sys
from collections.abc import Iterator

Found = tuple[int, int, str]  # start, end and reason

# Pieces of patterns, for lines that end in LF, CRLF or CR.
START = r"(?<![^\r\n])"
REST = r"[^\r\n]"
END = r"(?:\r\n?+|\n)"
STOP = rf"[ \t\xa0]*+(?!{REST})"

# Not ">5", ">:(" or the ">From" of a mailbox, unless they follow a line that is surely quoted.
QUOTED = re.compile(
    rf"{START} {{0,3}}>(?!From )(?=[\s>\"'“‘(*]|[^\W\d_]|\Z){REST}*+(?:{END} {{0,3}}>{REST}*+)*+"
)
ADDRESS = re.compile(r"\w@[\w-]+\.\w")
NAMED_ADDRESS = re.compile(r"[<\[(]\s?(?:mailto:)?[\w.+'-]{1,64}@")
TIME = re.compile(r"(?<![\d.])[012]?\d(?::|\.|h| h )[0-5]\d(?!\d|\.\d{4})")
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[./-]\d\d?[./-]\d\d")
WROTE = re.compile(
    r"\b(?:wrote|writes|said|a écrit|schrieb|schreef|skrev|escribió|escreveu|ha scritto"
    r"|kirjoitti|írta|yazdı"
    r"|napisał|pisze|napsal|a scris|написал|пишет|έγραψε)|写道|寫道|작성",
    re.IGNORECASE,
)
CLOSING_COLON = re.compile(rf"[:：]{STOP}")
FILLED_LINE = re.compile(f"{REST}+")
LINE_END = re.compile(END)
MARK_FOLLOWS = re.compile(r"\s*+>")

ENGLISH_FIELDS = {
    "from",
    "sent",
    "date",
    "to",
    "cc",
    "bcc",
    "reply-to",
    "subject",
    "importance",
    "attachments",
}
# Outlook gives a colleague's name without an address, and then only the label tells a sender.
SENDER_FIELDS = {
    *(
        "from",
        "von",
        "van",
        "de",
        "da",
        "fra",
        "från",
        "frá",
        "od",
        "de la",
        "lähettäjä",
        "saatja",
        "nuo",
        "no",
    ),
    *(
        "feladó",
        "kimden",
        "gönderen",
        "dari",
        "từ",
        "от",
        "от кого",
        "від",
        "од",
        "από",
        "מאת",
        "من",
        "จาก",
    ),
    *("差出人", "送信者", "发件人", "寄件者", "寄件人", "보낸 사람", "보낸사람"),
}
LABEL = r"[ \t]{0,8}+\*{0,2}+[^\W\d_][\w \xa0'’/-]{0,24}+\*{0,2}+[:：](?!//)"
WRAPPED_ADDRESSES = rf"(?:{END}(?!{LABEL})(?={REST}{{0,200}}[@;]){REST}{{1,200}}+){{0,20}}"
FIELD = rf"{LABEL}{REST}*+{WRAPPED_ADDRESSES}"
# A line such as "----- Original Message -----".
RULE = rf"[ \t]{{0,8}}+(?:_{{10,}}+|-{{2,}}+(?:{REST}{{3,60}}--)?){STOP}"
FIELDS = re.compile(
    rf"{START}(?P<rule>{RULE}{END}{{1,3}})?"
    rf"(?P<fields>{FIELD}(?:{END}{{1,2}}{FIELD}){{2,8}})(?!{REST})"
)
FIELD_LABEL = re.compile(rf"{START}{LABEL}")
ANNOUNCEMENT = re.compile(
    rf"{START}[ \t]{{0,8}}(?:-{{2,40}} ?"
    rf"(?i:original message|forwarded message|forwarded by {REST}{{1,160}}?) ?-{{2}}"
    r"|Begin forwarded message:)"
)
SIGNATURE = re.compile(
    rf"{START}(?:-- (?:{END}(?!>){REST}{{1,100}}+){{1,10}}"
    rf"|(?:Sent from my|Get Outlook for) [\w ]{{1,24}}){STOP}"
)
LONGEST_INTRODUCTION = 200  # characters
# A longer text that shows a mail is a report or a story, and goes on after it.
LONGEST_REPLY = 10_000  # characters


def find(text: str) -> Iterator[Found]:
    """Yields a pasted mail's header, quotations and signature, in no order."""
    start = _header_end(text)
    yield 0, start, "header"

    end = earlier_mail(text, start, start + LONGEST_REPLY)
    yield end, len(text), "quotation"

    previous = start
    for quoted in at_line_starts(QUOTED, text, start, end):
        yield _quotation_start(text, previous, quoted.start()), quoted.end(), "quotation"
        previous = quoted.end()
    for first, last in _dated_introductions(text, start, end):
        yield first, last, "quotation"
    for signature in at_line_starts(SIGNATURE, text, start, end):
        yield *signature.span(), "signature"


def at_line_starts(
    pattern: re.Pattern[str], text: str, start: int = 0, end: int = sys.maxsize
) -> Iterator[re.Match[str]]:
    """Yields the matches of a pattern that opens with START. `finditer` would try every letter."""
    for line in FILLED_LINE.finditer(text, start, end):
        if line.start() >= start and (match := pattern.match(text, line.start(), end)):
            start = match.end()
            yield match


def earlier_mail(text: str, start: int, end: int) -> int:
    """Returns where an earlier mail begins that is quoted without marks, or else the text's length.

    Outlook, and any mail copied from the screen, shows only the beginning. The rest is quoted.
    """
    starts = [len(text)]
    if announcement := ANNOUNCEMENT.search(text, start, end):
        starts.append(announcement.start())
    if header := _first_header(text, start, end):
        starts.append(header.start())
    for first, last in _dated_introductions(text, start, end):
        if ADDRESS.search(text, first, last) and not MARK_FOLLOWS.match(text, last):
            starts.append(first)
    return min(starts)


def is_dated_introduction(line: str) -> bool:
    """Tells "On 3 May 2025 at 9:12, Ann wrote:", in any language, from a line of prose."""
    if ADDRESS.search(line):
        return _is_dated(line) or (line.startswith("On ") and bool(WROTE.search(line)))
    if not WROTE.search(line):
        return False
    return _is_dated(line) or (line.startswith("On ") and bool(TIME.search(line)))


def _is_dated(line: str) -> bool:
    return bool(TIME.search(line) and YEAR.search(line))


def _header_end(text: str) -> int:
    """Returns where the fields end with which a pasted mail opens, or 0 if it has none."""
    blank = text[: len(text) - len(text.lstrip())]
    fields = FIELDS.match(text, len(blank.rstrip(" \t")))
    if not fields or "--" in (fields["rule"] or ""):  # such a rule opens an earlier mail
        return 0
    return _mail_fields_end(fields)


def _first_header(text: str, start: int, end: int) -> re.Match[str] | None:
    while fields := FIELDS.search(text, start, end):
        if _mail_fields_end(fields):
            return fields
        start = fields.start("fields") + 1  # a header may follow a line such as "PS: Bring rope."
    return None


def _mail_fields_end(match: re.Match[str]) -> int:
    """Returns where a mail's header ends, or 0 if the fields are a form's or a play's."""
    text = match.string
    start, end = match.span("fields")
    found = list(FIELD_LABEL.finditer(text, start, end))
    labels = [label[0].strip(" \t\xa0*:：").lower() for label in found]
    starts = [label.start() for label in found]
    if labels[0] == "from" and ENGLISH_FIELDS.issuperset(labels[:3]):
        for label, label_start in zip(labels, starts, strict=True):
            if label not in ENGLISH_FIELDS:
                return label_start
        return end

    lines = LINE_END.split(text[start:end])
    if not any(_is_dated(line) and len(line) < 80 for line in lines):
        return 0
    if labels[0] in SENDER_FIELDS or NAMED_ADDRESS.search(lines[0]):
        return end
    # Thunderbird puts the subject first.
    return end if match["rule"] and NAMED_ADDRESS.search(match["fields"]) else 0


def _dated_introductions(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for colon in CLOSING_COLON.finditer(text, start, end):
        for first in _line_starts(text, start, colon.start()):
            if is_dated_introduction(text[first : colon.end()]):
                yield first, colon.end()
                break


def _quotation_start(text: str, start: int, marked: int) -> int:
    """Returns where the line that introduces a marked quotation begins, if there is one."""
    start = max(start, marked - 2 * LONGEST_INTRODUCTION)
    end = start + len(text[start:marked].rstrip())
    if not text.endswith((":", "："), start, end):
        return marked
    starts = _line_starts(text, start, end)
    if starts and (WROTE.search(text, starts[0], end) or ADDRESS.search(text, starts[0], end)):
        return starts[-1] if text.startswith("On ", starts[-1]) else starts[0]
    return marked


def _line_starts(text: str, start: int, end: int) -> list[int]:
    """Returns where an introduction that ends at `end` may begin: on its line or the one before."""
    start = max(start, end - LONGEST_INTRODUCTION)
    starts = [line_end.end() for line_end in LINE_END.finditer(text, start, end)]
    if start == 0 or text[start - 1] in "\r\n":
        starts.insert(0, start)
    if len(starts) > 1:
        before, own = starts[-2:]
        if YEAR.search(text, before, own) or text.startswith("On ", before):
            return [own, before]
    return starts[-1:]
