"""Finds what a mail quotes and appends, whether it comes as a mail or was pasted into a text."""

import re
from collections.abc import Iterator

START, REST, END = r"(?<![^\r\n])", r"[^\r\n]", r"(?:\r\n?+|\n)"
STOP = rf"[ \t\xa0]*+(?!{REST})"
# Not ">5", ">:(" or the ">From" of a mailbox, unless they follow a line that is surely quoted.
QUOTED = re.compile(rf"{START} {{0,3}}>(?!From )(?=[\s>\"'“‘(*]|[^\W\d_]|\Z){REST}*+(?:{END} {{0,3}}>{REST}*+)*+")
WROTE = r"(?:wrote|writes|said|a écrit ?|schrieb[^\r\n:]{0,80}|escribió):"
INTRODUCTION = re.compile(rf"{START}(?:On {REST}{{1,160}}{END})?{REST}{{0,160}}{WROTE}\s*\Z")
# With a time of day or an address, which "On 3 May, Darwin wrote:" has not.
DATED_INTRODUCTION = re.compile(
    rf"{START}On (?={REST}{{0,160}}(?:\d:\d\d|\w@\w)){REST}{{1,160}}(?:{END}{REST}{{0,160}})?{WROTE}{STOP}"
)
FIELD = r"\*{0,2}(?:From|Sent|Date|To|Cc|Bcc|Reply-To|Subject|Importance|Attachments):"
FIELDS = rf"(?:_{{10,}}+\s{{1,9}})?(?=\*{{0,2}}From:)(?:{FIELD}{REST}*+{END}{{0,2}}){{3,9}}"
HEADER = re.compile(rf"\s*+{FIELDS}")
EARLIER = re.compile(
    rf"{START}[ \t]{{0,8}}(?:-{{2,40}} ?(?i:original message|forwarded message|forwarded by {REST}{{1,160}}?) ?-{{2}}"
    rf"|Begin forwarded message:|{FIELDS})"
)
SIGNATURE = re.compile(
    rf"{START}(?:-- (?:{END}(?!>){REST}{{1,100}}+){{1,10}}|(?:Sent from my|Get Outlook for) [\w ]{{1,24}}){STOP}"
)
LOOK_BACK = 400
LONGEST_REPLY = 10_000  # characters; a longer text that shows a mail is a report or a story, and goes on after it


def find(text: str) -> Iterator[tuple[int, int, str]]:
    """In no order."""
    own = header.end() if (header := HEADER.match(text)) else 0
    yield 0, own, "header"
    earlier = EARLIER.search(text, own, own + LONGEST_REPLY)  # Outlook marks only where the earlier mail begins
    limit = earlier.start() if earlier else len(text)
    yield limit, len(text), "quotation"
    last = own
    for quoted in QUOTED.finditer(text, own, limit):
        introduction = INTRODUCTION.search(text, max(last, quoted.start() - LOOK_BACK), quoted.start())
        yield (introduction or quoted).start(), (last := quoted.end()), "quotation"
    for pattern, reason in ((DATED_INTRODUCTION, "quotation"), (SIGNATURE, "signature")):
        yield from ((*found.span(), reason) for found in pattern.finditer(text, own, limit))
