"""What the name of a word processor's paragraph style says about the paragraph."""

import functools
import re
from collections.abc import Mapping

DEEPEST = 20  # styles based on each other, which may be in a ring
NAMES = {
    "references": r"bibliography|references?|works cited",
    "contents": r"toc|contents \d+|index \d+|table of (?:figures|authorities)",
    "heading": r"heading|(?:sub)?title",
    "caption": r"caption",
    "code": r"code|preformatted|macro|verbatim",
    "quotation": r"(?:block)?quotes?|quotations?|block text|epigraph",
    "note": r"footnote|endnote",
    "page furniture": r"^header|^footer",
}


def inherited(style: str, parents: Mapping[str, str]) -> list[str]:
    """The style, and those that it is based on."""
    line = [style]
    while line[-1] in parents and len(line) < DEEPEST:
        line.append(parents[line[-1]])
    return line


@functools.lru_cache(maxsize=1024)
def reason_for(name: str) -> str | None:
    """Only whole words count: "Untitled1" is no title, and "Protocol Text" no table of contents."""
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name[:200])).lower()
    return next((reason for reason, names in NAMES.items() if re.search(rf"\b(?:{names})\b", words)), None)
