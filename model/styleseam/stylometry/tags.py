"""Part-of-speech n-grams, which a verifier may be trained to count as well."""

from dataclasses import dataclass

import numpy as np

from styleseam.errors import missing_extra
from styleseam.stylometry.delta import Delta
from styleseam.stylometry.tokens import lookup, ngram_codes, word_code


@dataclass(frozen=True)
class Tags:
    """The sorted codes of the n-grams that are counted, and a Delta whose items they are."""

    codes: np.ndarray
    delta: Delta


def tag_ngrams(tokens: list[str]) -> np.ndarray:
    """Returns a code for every run of one, two and three part-of-speech tags."""
    try:
        from textblob.en import parser
    except ImportError as error:
        raise missing_extra("a model with part-of-speech n-grams", "pos") from error
    tags = np.array([word_code(tag) for _, tag in parser.find_tags(tokens)], dtype=np.uint64)
    return np.concatenate([ngram_codes(tags, length) for length in (1, 2, 3)])


def count_tags(tokens: list[str], codes: np.ndarray) -> np.ndarray:
    """Counts the n-grams that have each of the sorted codes, and then all others together."""
    rows = lookup(codes, tag_ngrams(tokens))
    columns = np.where(rows < 0, len(codes), rows)
    return np.bincount(columns, minlength=len(codes) + 1)
