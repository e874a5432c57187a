"""Counted features of each boundary: how alike its two sides are, and how the units beside it look."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from styleseam.stylometry.tokens import SENTENCE_BREAK, character_ngrams, tokenize

FUNCTION_TOKENS = 150
MEASURES = (
    6  # trigrams, content words, function tokens, word sets, the shape of quotes, and other choices
)
ALL = 10**6
REACH = np.array(
    [(1, 1), (2, 2), (3, 3), (5, 5), (ALL, ALL), (1, 2), (2, 1), (1, 3), (3, 1), (1, ALL), (ALL, 1)]
)
MARKS = (
    ",",
    ".",
    "!",
    "?",
    ";",
    ":",
    "(",
    ")",
    '"',
    "“",
    "”",
    "'",
    "’",
    "-",
    "—",
    "*",
    "/",
    "...",
    "  ",
)
# Either-or habits, which a writer seldom mixes.
CHOICES = [
    (re.compile(one), re.compile(other))
    for one, other in (
        (r"[’“”]", r"['\"]"),
        (r"\bI\b", r"\bi\b"),
        (r"^[A-Z]", r"^[a-z]"),
        (r"n['’]t\b", r"\b(?:do|does|did|is|ca|wo|was|are)nt\b"),
        (r"…", r"\.\.\."),
    )
]


def are_paragraphs(units: Sequence[str]) -> bool:
    """Whether the units hold several sentences each, as in PAN 2023-24."""
    return sum(bool(SENTENCE_BREAK.search(unit)) for unit in units) >= 0.3 * len(units)


@dataclass(frozen=True)
class Counts:
    """grams: (units, units) inner products, by each of the MEASURES. looks: (units, features).

    Their cost is quadratic, so callers count a section at a time.
    """

    units: Sequence[str]
    grams: Sequence[np.ndarray]
    looks: np.ndarray

    @classmethod
    def of(
        cls, units: Sequence[str], ranks: Mapping[str, int], vectors: Sequence[np.ndarray]
    ) -> "Counts":
        """`ranks` orders lower-case tokens by how common they are.

        `vectors` are further (units, width) descriptions of the units, each of which adds a Gram matrix.
        """
        tokens = [tokenize(unit.lower()) for unit in units]
        choices = np.array(
            [[bool(a.search(u)) - bool(b.search(u)) for a, b in CHOICES] for u in units], float
        )
        trigrams = _counts([character_ngrams(f" {unit} ", 3) for unit in units])[0].sqrt()
        grams = [(trigrams @ trigrams.T).toarray(), *_word_grams(tokens, ranks)]
        grams += [matrix @ matrix.T for matrix in (choices[:, :1], choices[:, 1:], *vectors)]
        return cls(
            units,
            grams,
            np.array([_look(unit, words) for unit, words in zip(units, tokens, strict=True)]),
        )

    def near(self, reach: np.ndarray) -> np.ndarray:
        """(boundaries, features), unscaled. Each row of `reach` is the units compared, before and after."""
        likeness = [_likeness(gram, reach) for gram in self.grams]
        columns = [*likeness, self.looks[:-1], self.looks[1:], _drift(self.looks[:, :12])]
        return np.concatenate(columns, axis=1, dtype=np.float32)

    def placed(self) -> np.ndarray:
        """`near` at every reach, and each boundary's place in the document."""
        return np.concatenate([self.near(REACH), _place(self.units)], axis=1, dtype=np.float32)


def _counts(items: list[np.ndarray]) -> tuple[sparse.csr_array, np.ndarray]:
    names, columns = np.unique(np.concatenate(items), return_inverse=True)
    rows = np.repeat(np.arange(len(items)), [len(row) for row in items])
    return sparse.csr_array(
        (np.ones(len(rows)), (rows, columns)), shape=(len(items), len(names))
    ), names


def _word_grams(tokens: list[list[str]], ranks: Mapping[str, int]) -> list[np.ndarray]:
    """Inner products between units of content words (rare ones weigh more), function tokens and word sets."""
    numbers: dict[str, int] = {}
    counts = _counts(
        [np.array([numbers.setdefault(t, len(numbers)) for t in unit], int) for unit in tokens]
    )[0]
    rank = np.array([ranks.get(token, 3 * len(ranks) + FUNCTION_TOKENS) for token in numbers])
    roots = counts.sqrt()
    content = roots * np.where(rank < FUNCTION_TOKENS, 0, np.log((rank + 1) / 50))
    return [
        (matrix @ matrix.T).toarray()
        for matrix in (content, roots * (rank < FUNCTION_TOKENS), counts.sign())
    ]


def _likeness(gram: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """Cosines between the summed units on each side, at every reach, read off the Gram matrix's running sums."""
    size = len(gram)
    sums = np.zeros((size + 1, size + 1))
    sums[1:, 1:] = gram.cumsum(0, dtype=float).cumsum(1)
    at = np.arange(1, size)[:, None]
    left, right = (np.maximum(at - reach[:, 0], 0), at), (at, np.minimum(at + reach[:, 1], size))

    def inner(a: tuple[np.ndarray, np.ndarray], b: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        return sums[a[1], b[1]] - sums[a[0], b[1]] - sums[a[1], b[0]] + sums[a[0], b[0]]

    cosines = inner(left, right) / np.sqrt(
        np.maximum(inner(left, left) * inner(right, right), 1e-4)
    )
    return cosines.round(
        6
    )  # an exact zero must not become rounding noise, which quantiles would rank


def _look(unit: str, tokens: list[str]) -> list[float]:
    size, words = len(unit) + 1, [token for token in tokens if token[0].isalnum()]
    count = len(words) + 1
    return [
        np.log(size),
        sum(map(len, words)) / count,
        len(set(words)) / count,
        sum(map(str.isupper, unit)) / size,
        sum(map(str.isdigit, unit)) / size,
        (len(tokens) - len(words)) / count,
        not unit.isascii(),
        unit[:1].isupper(),
        unit[-1:] == ".",
        *(unit.count(mark) / count for mark in MARKS),
        unit[-1:] in "?!",
        unit[-1:] in "\"”)'’",
        unit[:1] in "\"“('‘",
        len(SENTENCE_BREAK.findall(unit)),
    ]


def _drift(looks: np.ndarray) -> np.ndarray:
    """How far the mean look of the three units before a boundary is from that of the three after."""
    sums = np.concatenate([np.zeros_like(looks[:1]), looks.cumsum(0)])
    at = np.arange(1, len(looks))
    start, end = np.maximum(at - 3, 0), np.minimum(at + 3, len(looks))
    return np.abs(
        (sums[at] - sums[start]) / (at - start)[:, None]
        - (sums[end] - sums[at]) / (end - at)[:, None]
    ).round(6)


def _place(units: Sequence[str]) -> np.ndarray:
    at = np.arange(1, len(units))
    read = np.cumsum([len(unit) for unit in units])
    in_quote = np.cumsum([sum(map(unit.count, '"“”')) for unit in units])[:-1] % 2
    whole = (len(units), read[-1] / len(units), are_paragraphs(units))
    columns = [
        at,
        len(units) - at,
        at / len(units),
        read[:-1],
        read[-1] - read[:-1],
        in_quote,
        *whole,
    ]
    return np.stack(np.broadcast_arrays(*columns), axis=1)
