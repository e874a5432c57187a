"""Tells the letters and diaries that a novelist wrote for a character from quotations."""

import re
from collections.abc import Iterable

LETTER = re.compile(r"\b(?:letter|diary|journal-entry|telegram|epistle)\b(?!-spac)", re.IGNORECASE)
FICTION = re.compile(r"\b(?:fiction|novels?|short stories)\b|^\s*FIC\d{6}", re.IGNORECASE)
ABOUT_FICTION = re.compile(
    r"non[- ]?fiction|criticism|technique|authorship|biograph", re.IGNORECASE
)


def is_letter(labels: str) -> bool:
    """Tells whether an element's labels, such as "z3998:letter", call it a letter or a diary."""
    return bool(LETTER.search(labels))


def is_fiction(subjects: Iterable[str]) -> bool:
    """Tells whether a book's subjects, such as "Whaling -- Fiction", call it fiction."""
    return any(
        FICTION.search(subject) and not ABOUT_FICTION.search(subject) for subject in subjects
    )
