"""What a user should be told about a text, although it can be judged."""

import re

from styleseam.formats.document import Document

NOT_ENGLISH = "does not look like English; the models are not made for it"
PASSED_OVER = "is mostly tables, headings, quotations or code, which are passed over"
_COMMON = (
    "the of and to a in that it is was i for on you he be with as by at have are this not but had his they from "
    "she which or we an there her were one do been all their has would will what if can when so my just up out about"
)
COMMON = frozenset(_COMMON.split())
LEAST_SHARE, LEAST_LETTERS, SAMPLE = 0.17, 80, 4000


def is_english(text: str) -> bool:
    """A text too short to tell counts as English."""
    words = re.findall(r"[^\W\d_]+", text[:SAMPLE].lower())
    common = sum(word in COMMON for word in words)
    return sum(map(len, words)) < LEAST_LETTERS or common >= LEAST_SHARE * len(words)


def cautions(document: Document) -> list[str]:
    prose = document.prose
    found = {PASSED_OVER: 2 * len(prose) < len(document.text.strip()), NOT_ENGLISH: not is_english(prose)}
    return [*document.warnings, *(message for message, applies in found.items() if applies)]
