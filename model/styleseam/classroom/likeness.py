"""Measures how like a pupil's earlier work an essay is, beside all the other pairs in the class.

Everyone writes to one assignment, so what the texts have in common is the task. Each side is
centred on its own mean, and what is left is the writer. A likeness is then given in standard
deviations of both texts' likeness to the other pupils' (s-norm), so strangers score about 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse

from styleseam.style.encoder import StyleEncoder
from styleseam.style.masks import SHAPES_PER_STEM
from styleseam.style.tokens import tokens
from styleseam.stylometry.tokens import character_ngrams, ngram_codes, word_code

# The views of a text are its style embedding, and its n-grams of masked words, of words and of
# characters. A fit would favour the last two, because a training writer keeps to their subjects.
VIEW_WEIGHTS = np.array([0.45, 0.25, 0.2, 0.1])
RIDGE = 1.0  # of the whitening, in mean variances
PRIOR_PUPILS = 5  # what the whole class's spread counts for, beside one text's own
OUTLIER = 3.0  # standard deviations; a copy or a ghost writer must not widen anyone's spread
DENSE_SHARE = 0.05  # of the rows; an n-gram in more of them is multiplied by BLAS
DENSE_COLUMNS = 4096  # at a time

Counts = tuple[np.ndarray, np.ndarray]  # the distinct codes of n-grams, and how often each occurs


@dataclass(frozen=True)
class Sample:
    """What is compared of one text."""

    tokens: int
    style: np.ndarray
    ngrams: tuple[Counts, ...]

    @classmethod
    def of(cls, encoder: StyleEncoder, prose: str) -> "Sample":
        """Measures a text. It is read as tokens, so its typography does not count."""
        split = tokens(prose)
        masked = encoder.masks.apply(split)
        stems = (masked.shapes[1:-1] // SHAPES_PER_STEM).astype(np.uint64)
        words = np.array([word_code(token.lower()) for token in split], dtype=np.uint64)
        spaced = " ".join(split)
        views = (
            [ngram_codes(stems, length) for length in (1, 2, 3)],
            [ngram_codes(words, length) for length in (1, 2)],
            [character_ngrams(spaced, length) for length in (3, 4)],
        )
        return cls(len(split), encoder.embed_masked(masked).vector, tuple(map(_counts, views)))


def to_earlier_work(
    submissions: Sequence[Sample], earlier: Sequence[Sequence[Sample]], owners: np.ndarray
) -> np.ndarray:
    """Scores each submission against each pupil's earlier work, as (submissions, pupils).

    `owners` has the pupil who handed in each submission, or -1 for one without earlier work.
    """
    count = len(submissions)
    groups = [*([sample] for sample in submissions), *earlier]
    sides = np.arange(len(groups)) >= count
    are_strangers = owners[:, None] != np.arange(len(earlier))
    scores = [_s_norm(view[:count, count:], are_strangers) for view in _cosines(groups, sides)]
    total = np.tensordot(VIEW_WEIGHTS, np.array(scores), axes=1)
    spread = np.clip(total[are_strangers], -OUTLIER, OUTLIER).std()
    return total / max(float(spread), 1e-6)


def _counts(by_length: Sequence[np.ndarray]) -> Counts:
    # The last bits hold an n-gram's length, so that no short one has the code of a longer one.
    codes = [each * np.uint64(4) + np.uint64(place) for place, each in enumerate(by_length)]
    distinct, counts = np.unique(np.concatenate(codes), return_counts=True)
    return distinct, counts.astype(np.float32)


def _cosines(groups: Sequence[Sequence[Sample]], sides: np.ndarray) -> list[np.ndarray]:
    """Returns the cosines between all groups of texts in each view, with each side centred."""
    samples = [sample for group in groups for sample in group]
    rows = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    weights = np.sqrt([sample.tokens for sample in samples], dtype=np.float32)
    weights /= np.bincount(rows, weights)[rows]
    means = scipy.sparse.csr_array((weights, (rows, np.arange(len(samples)))))

    styles = means @ np.array([sample.style for sample in samples])
    products = [_centred(styles @ styles.T, sides)]
    for view in zip(*(sample.ngrams for sample in samples), strict=True):
        vectors = means @ _tf_idf(view)
        products.append(_whitened(_centred(_products(vectors), sides)))
    lengths = [np.sqrt(np.maximum(np.diag(each), 1e-12)) for each in products]
    return [each / np.outer(length, length) for each, length in zip(products, lengths, strict=True)]


def _tf_idf(texts: Sequence[Counts]) -> scipy.sparse.csr_array:
    """Returns unit vectors over the n-grams that two texts or more have."""
    _, columns, holders = np.unique(
        np.concatenate([codes for codes, _ in texts]), return_inverse=True, return_counts=True
    )
    rarity = (1 + np.log((1 + len(texts)) / (1 + holders))).astype(np.float32)
    values = (1 + np.log(np.concatenate([counts for _, counts in texts]))) * rarity[columns]
    starts = np.cumsum([0, *(len(codes) for codes, _ in texts)])
    vectors = scipy.sparse.csr_array((values, columns, starts))[:, holders > 1]
    lengths = np.sqrt(np.maximum((vectors * vectors).sum(1), 1e-12))
    return scipy.sparse.diags_array(1 / lengths) @ vectors


def _products(vectors: scipy.sparse.csr_array) -> np.ndarray:
    """Returns the rows' dot products. A sparse product is slow on the columns that most have."""
    by_column = vectors.tocsc()
    is_common = np.diff(by_column.indptr) > DENSE_SHARE * vectors.shape[0]
    rare = by_column[:, ~is_common]
    products = (rare @ rare.T).toarray().astype(float)
    common = by_column[:, is_common]
    for start in range(0, common.shape[1], DENSE_COLUMNS):
        block = common[:, start : start + DENSE_COLUMNS].toarray()
        products += block @ block.T
    return products


def _centred(products: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """Returns the dot products that the vectors would have, less the mean of their own side."""
    centred = products.copy()
    for side in np.unique(sides):
        members = sides == side
        centred[members] -= centred[members].mean(0)
        centred[:, members] -= centred[:, members].mean(1, keepdims=True)
    return centred


def _whitened(products: np.ndarray) -> np.ndarray:
    """Plays down the directions in which many texts vary together, which are mostly subjects."""
    ridge = RIDGE * max(float(np.diag(products).mean()), 1e-12)
    return np.linalg.solve(products + ridge * np.eye(len(products)), products)


def _s_norm(cosines: np.ndarray, are_strangers: np.ndarray) -> np.ndarray:
    """Returns each cosine's mean z-score, among the strangers of its row and of its column.

    Their mean is taken to be 0, for the sides are centred.
    """
    variance = max(float(np.square(cosines[are_strangers]).mean()), 1e-12)
    squares = np.minimum(cosines**2, OUTLIER**2 * variance) * are_strangers
    scores = np.zeros_like(cosines)
    for axis in (0, 1):
        total = squares.sum(axis, keepdims=True) + PRIOR_PUPILS * variance
        spread = np.sqrt(total / (are_strangers.sum(axis, keepdims=True) + PRIOR_PUPILS))
        scores += cosines / spread / 2
    return scores
