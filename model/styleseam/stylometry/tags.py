"""Part-of-speech n-grams, which a verifier may be trained to count as well."""

from dataclasses import dataclass

import numpy as np

from styleseam.errors import missing_extra
from styleseam.stylometry.delta import Delta
from styleseam.stylometry.tokens import lookup, ngram_codes, word_code


@dataclass(frozen=True)
class Tags:
    """`codes` are sorted, and are `delta`'s items."""

    codes: np.ndarray
    delta: Delta


def tag_ngrams(tokens: list[str]) -> np.ndarray:
    try:
        from textblob.en import parser
    except ImportError as error:
        raise missing_extra("a model with part-of-speech n-grams", "pos") from error
    tags = np.array([word_code(tag) for _, tag in parser.find_tags(tokens)], dtype=np.uint64)
    return np.concatenate([ngram_codes(tags, length) for length in (1, 2, 3)])


def count_tags(tokens: list[str], codes: np.ndarray) -> np.ndarray:
    return np.bincount(
        lookup(codes, tag_ngrams(tokens)) % (len(codes) + 1), minlength=len(codes) + 1
    )
