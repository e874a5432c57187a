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
# A citation is a number in square brackets, an author and a year, or an author and a page.
_PATTERN = re.compile(
    rf"""
    (?P<link>(?:https?://|www\.)[^\s<>"”]{{0,500}}[\w/])
  | (?P<title>(?:Mrs?|Ms|Dr|St)\.(?!\.))
  | (?P<word>{_LETTERS}(?:['’‘´`′]{_LETTERS})*+)
  | (?P<citation>
        \[\s*\d[\d,;–\s{_DASH}]{{0,30}}\]
      | \((?=[^()]{{0,200}}\))\s*(?:(?:see|cf\.|e\.g\.,?)\s+)?
        (?:[A-Z][^()]*?)?\b(?:1[5-9]|20)\d\d[a-z]?\b[^()]*\)
      | \(\s*(?:[A-Z][\w'’]{{1,30}},?\s+)?(?:(?:pp?|pg|page)\.?\s*)?
        \d{{1,4}}(?:\s*[–{_DASH}]\s*\d{{1,4}})?\s*\)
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


def token_spans(text: str) -> Iterator[tuple[str, int, int]]:
    """Yields each token, with where it starts and ends.

    Citations, line ends and marks for italics give no token.
    """
    for match in _PATTERN.finditer(text):
        kind = match.lastgroup
        token = match[0]
        if kind == "citation":
            continue
        if kind == "word":
            token = token[: 4 * LONGEST_WORD]  # this bounds the cost of normalising it
            if not token.isascii():
                token = unicodedata.normalize("NFKC", token.translate(_INSIDE_WORDS))
            token = token[:LONGEST_WORD]
        elif kind == "title":
            token = token.removesuffix(".")
        elif kind in _FIXED:
            token = _FIXED[kind]
        yield token, *match.span()


def tokens(text: str) -> list[str]:
    """Returns the tokens that `token_spans` finds, without their positions."""
    return [token for token, _, _ in token_spans(text)]
