"""Counted features of each boundary: how alike its sides are, and how the units by it look."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from styleseam.stylometry.tokens import SENTENCE_BREAK, character_ngrams, tokenize

FUNCTION_TOKENS = 150  # the commonest tokens, which say little of the subject
# Trigrams, content words, function tokens, word sets, the shape of quotes, and the other CHOICES.
MEASURES = 6
DRIFT_FEATURES = 12  # the first of a unit's surface features
DRIFT_UNITS = 3
ALL = 10**6
# How many units are compared, before a boundary and after it.
REACH = np.array(
    [(1, 1), (2, 2), (3, 3), (5, 5), (ALL, ALL), (1, 2), (2, 1), (1, 3), (3, 1), (1, ALL), (ALL, 1)]
)
MARKS = (*",.!?;:()\"“”'’-—*/", "...", "  ")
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

Spans = tuple[np.ndarray, np.ndarray]  # starts and ends


def are_paragraphs(units: Sequence[str]) -> bool:
    """Says whether the units hold several sentences each, as in PAN 2023-24."""
    return sum(bool(SENTENCE_BREAK.search(unit)) for unit in units) >= 0.3 * len(units)


@dataclass(frozen=True)
class Counts:
    """What is counted in a run of units. The cost is quadratic, so callers count by section.

    grams: a Gram matrix of inner products, (units, units), for each of the MEASURES.
    looks: (units, features), each unit's surface features.
    """

    units: Sequence[str]
    grams: Sequence[np.ndarray]
    looks: np.ndarray

    @classmethod
    def of(
        cls, units: Sequence[str], ranks: Mapping[str, int], vectors: Sequence[np.ndarray]
    ) -> "Counts":
        """Counts the units.

        ranks: orders lower-case tokens by how common they are.
        vectors: further descriptions of the units, (units, width). Each adds a Gram matrix.
        """
        tokens = [tokenize(unit.lower()) for unit in units]
        trigrams = _count_matrix([character_ngrams(f" {unit} ", 3) for unit in units]).sqrt()
        sparse_rows = (trigrams, *_word_matrices(tokens, ranks))
        grams = [(matrix @ matrix.T).toarray() for matrix in sparse_rows]

        choices = np.array([_choices(unit) for unit in units], float)
        dense_rows = (choices[:, :1], choices[:, 1:], *vectors)
        grams += [matrix @ matrix.T for matrix in dense_rows]

        looks = np.array(list(map(_surface_features, units, tokens)))
        return cls(units, grams, looks)

    def near(self, reach: np.ndarray) -> np.ndarray:
        """Returns unscaled features of the text around each boundary, (boundaries, features).

        Each row of `reach` says how many units are compared, before the boundary and after it.
        """
        likeness = [_likeness(gram, reach) for gram in self.grams]
        drift = _drift(self.looks[:, :DRIFT_FEATURES])
        columns = [*likeness, self.looks[:-1], self.looks[1:], drift]
        return np.concatenate(columns, axis=1, dtype=np.float32)

    def placed(self) -> np.ndarray:
        """Returns the features of `near` at every REACH, and each boundary's place in the text."""
        return np.concatenate([self.near(REACH), _place(self.units)], axis=1, dtype=np.float32)


def _choices(unit: str) -> list[int]:
    """Returns, for each of CHOICES, 1 for the first habit, -1 for the second, or else 0."""
    return [bool(one.search(unit)) - bool(other.search(unit)) for one, other in CHOICES]


def _count_matrix(unit_codes: list[np.ndarray]) -> sparse.csr_array:
    """Counts each distinct code in each unit, as (units, codes), in the order of the codes."""
    distinct, columns = np.unique(np.concatenate(unit_codes), return_inverse=True)
    rows = np.repeat(np.arange(len(unit_codes)), [len(codes) for codes in unit_codes])
    shape = (len(unit_codes), len(distinct))
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)


def _word_matrices(tokens: list[list[str]], ranks: Mapping[str, int]) -> list[sparse.csr_array]:
    """Returns the units' content words (rare ones weigh more), function tokens and word sets."""
    token_ids: dict[str, int] = {}
    unit_ids = []
    for unit in tokens:
        ids = [token_ids.setdefault(token, len(token_ids)) for token in unit]
        unit_ids.append(np.array(ids, int))
    counts = _count_matrix(unit_ids)
    roots = counts.sqrt()

    unknown_rank = 3 * len(ranks) + FUNCTION_TOKENS
    rank = np.array([ranks.get(token, unknown_rank) for token in token_ids])
    is_function = rank < FUNCTION_TOKENS
    content_weights = np.where(is_function, 0, np.log((rank + 1) / 50))
    return [roots * content_weights, roots * is_function, counts.sign()]


def _likeness(gram: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """Returns the cosine between the summed units on each side, as (boundaries, reaches).

    The inner products are read off the Gram matrix's running sums.
    """
    size = len(gram)
    sums = np.zeros((size + 1, size + 1))
    sums[1:, 1:] = gram.cumsum(0, dtype=float).cumsum(1)

    def inner(rows: Spans, columns: Spans) -> np.ndarray:
        top, bottom = rows
        left, right = columns
        return sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]

    boundaries = np.arange(1, size)[:, None]
    before = (np.maximum(boundaries - reach[:, 0], 0), boundaries)
    after = (boundaries, np.minimum(boundaries + reach[:, 1], size))
    norms = np.sqrt(np.maximum(inner(before, before) * inner(after, after), 1e-4))
    # An exact zero must not become rounding noise, which quantiles would rank.
    return (inner(before, after) / norms).round(6)


def _surface_features(unit: str, tokens: list[str]) -> list[float]:
    """Describes a unit's length, words, capitals, marks, and how it opens and closes."""
    words = [token for token in tokens if token[0].isalnum()]
    # Both counts are one too many, so that an empty unit divides by 1.
    character_count = len(unit) + 1
    word_count = len(words) + 1
    return [
        np.log(character_count),
        sum(map(len, words)) / word_count,
        len(set(words)) / word_count,
        sum(map(str.isupper, unit)) / character_count,
        sum(map(str.isdigit, unit)) / character_count,
        (len(tokens) - len(words)) / word_count,
        not unit.isascii(),
        unit[:1].isupper(),
        unit[-1:] == ".",
        *(unit.count(mark) / word_count for mark in MARKS),
        unit[-1:] in "?!",
        unit[-1:] in "\"”)'’",
        unit[:1] in "\"“('‘",
        len(SENTENCE_BREAK.findall(unit)),
    ]


def _drift(features: np.ndarray) -> np.ndarray:
    """Returns how far each feature's mean moves across each boundary, over DRIFT_UNITS a side."""
    sums = np.concatenate([np.zeros_like(features[:1]), features.cumsum(0)])
    boundaries = np.arange(1, len(features))
    starts = np.maximum(boundaries - DRIFT_UNITS, 0)
    ends = np.minimum(boundaries + DRIFT_UNITS, len(features))
    before = (sums[boundaries] - sums[starts]) / (boundaries - starts)[:, None]
    after = (sums[ends] - sums[boundaries]) / (ends - boundaries)[:, None]
    return np.abs(before - after).round(6)


def _place(units: Sequence[str]) -> np.ndarray:
    """Describes where each boundary lies, whether it is in a quotation, and the whole document."""
    units_before = np.arange(1, len(units))
    unit_ends = np.cumsum([len(unit) for unit in units])
    characters = unit_ends[-1]
    characters_before = unit_ends[:-1]
    quote_marks = [sum(map(unit.count, '"“”')) for unit in units]
    in_quotation = np.cumsum(quote_marks)[:-1] % 2
    columns = np.broadcast_arrays(
        units_before,
        len(units) - units_before,
        units_before / len(units),
        characters_before,
        characters - characters_before,
        in_quotation,
        len(units),
        characters / len(units),
        are_paragraphs(units),
    )
    return np.stack(columns, axis=1)
