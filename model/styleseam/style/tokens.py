"""Words and marks, without what a word processor or a house style decides.

Stored encoders depend on these tokens: a change needs a new model format and a new index format.
"""

import re
import unicodedata
from collections.abc import Iterator

LINK = "<link>"
LONGEST_WORD = 40
_LETTERS = r"[^\W_¹²³⁰-⁹](?:[^\W_¹²³⁰-⁹]|[\u0300-\u036f\u00ad\u200b\ufeff])*+"
_DASH = r"\-‐‑−"
_PATTERN = re.compile(
    rf"""
    (?P<link>(?:https?://|www\.)[^\s<>"”]{{0,500}}[\w/])
  | (?P<title>(?:Mrs?|Ms|Dr|St)\.(?!\.))
  | (?P<word>{_LETTERS}(?:['’‘´`′]{_LETTERS})*+)
  | (?P<citation>
        \[\s*\d[\d,;–\s{_DASH}]{{0,30}}\]
      | \((?=[^()]{{0,200}}\))\s*(?:(?:see|cf\.|e\.g\.,?)\s+)?(?:[A-Z][^()]*?)?\b(?:1[5-9]|20)\d\d[a-z]?\b[^()]*\)
      | \(\s*(?:[A-Z][\w'’]{{1,30}},?\s+)?(?:(?:pp?|pg|page)\.?\s*)?\d{{1,4}}(?:\s*[–{_DASH}]\s*\d{{1,4}})?\s*\)
    )
  | (?P<dash>[–—―{_DASH}](?:\s?[–—―{_DASH}])++|[–—―]|(?<!\S)[{_DASH}](?!\S))
  | (?P<ellipsis>\.(?:\s?\.){{2,}}+|…\.*)
  | (?P<quote>["“”„‟″«»]|['’‘‚‛´′]{{1,2}})
  | (?P<hyphen>[{_DASH}])
  | (?P<mark>[^\w\s*`\u0300-\u036f\u00ad\u200b\ufeff])
    """,
    re.VERBOSE,
)
_FIXED = {"link": LINK, "dash": "--", "ellipsis": "...", "quote": '"', "hyphen": "-"}
_INSIDE_WORDS = str.maketrans("’‘´`′", "'''''", "\u00ad\u200b\ufeff")


def located(text: str) -> Iterator[tuple[str, int, int]]:
    """Each token, with where it starts and ends. Citations, line ends and marks for italics give none."""
    for match in _PATTERN.finditer(text):
        kind, token = match.lastgroup, match[0]
        if kind == "word":
            token = token[: 4 * LONGEST_WORD]
            if not token.isascii():
                token = unicodedata.normalize("NFKC", token.translate(_INSIDE_WORDS))
            yield token[:LONGEST_WORD], *match.span()
        elif kind != "citation":
            yield token[:-1] if kind == "title" else _FIXED.get(kind or "", token), *match.span()


def tokens(text: str) -> list[str]:
    return [token for token, _, _ in located(text)]
