"""What a user should be told about a text, although it can be judged."""

import re
from collections.abc import Sequence

from styleseam.formats.document import Document, PassedOver

NOT_ENGLISH = "does not look like English; the models are not made for it"
PASSED_OVER = "is mostly tables, headings, quotations or code, which are passed over"
NO_PROSE = "is all quotation or other apparatus, so it is left out"
_COMMON = (
    "the of and to a in that it is was i for on you he be with as by at have are this not but had his they from "
    "she which or we an there her were one do been all their has would will what if can when so my just up out about "
    "then very while"
)
COMMON = frozenset(_COMMON.split())
LEAST_SHARE, LEAST_LETTERS, SAMPLE = 0.17, 80, 4000


def is_english(text: str) -> bool:
    """A text too short to tell counts as English."""
    words = re.findall(r"[^\W\d_]+", text[:SAMPLE].lower())
    common = sum(word in COMMON for word in words)
    return sum(map(len, words)) < LEAST_LETTERS or common >= LEAST_SHARE * len(words)


def cautions(document: Document, passed_over: Sequence[PassedOver] | None = None) -> list[str]:
    """`passed_over` is for a caller that leaves out more than the document itself does."""
    prose, spans = document.prose, document.passed_over if passed_over is None else passed_over
    found = {
        PASSED_OVER: 2 * sum(each.end - each.start for each in spans) > len(document.text.strip()),
        NOT_ENGLISH: not is_english(prose),
    }
    return [*document.warnings, *(message for message, applies in found.items() if applies)]
