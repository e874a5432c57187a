"""Learns what to mask: which words are common in every genre, and how rare the others are."""

import itertools
from collections import Counter
from collections.abc import Sequence

import numpy as np

from styleseam.style.masks import Masks, ending
from styleseam.style.tokens import tokens
from styleseam.stylometry.tokens import word_code
from train.corpus.writers import Writer, by_genre

WORDS = 300
ENDINGS = 300
# A word counts as it does in the genres that use it least, which leaves out each one's subjects.
RARE_GENRES = 0.25
LEAST_MARK_RATE = 2e-5
BAND_ENDS = (1500, 4000, 12_000, 40_000)  # ranks
PASSAGES_A_GENRE = 4000


def learn_masks(writers: Sequence[Writer]) -> Masks:
    """Learns the masks from the writers' passages. Every genre counts the same."""
    genres = [_counts(members) for members in by_genre(writers).values()]
    words = sorted(set().union(*genres))
    rates = np.array([[counts.get(word, 0) for word in words] for counts in genres], dtype=float)
    rates /= np.maximum(rates.sum(1, keepdims=True), 1)
    kept, masked = _choose_kept(words, rates)
    mean_rates = rates.mean(0)
    ending_rates = Counter[str]()
    for i in masked:
        ending_rates[ending(words[i])] += mean_rates[i]
    endings = [letters for letters, _ in ending_rates.most_common(ENDINGS)]
    lexicon, bands = _frequency_bands(words, rates)
    return Masks([words[i] for i in kept], endings, lexicon, bands)


def _choose_kept(words: Sequence[str], rates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns the numbers of the words and marks to keep, and of those to mask, commonest first."""
    mean_rates = rates.mean(0)
    low_rates = np.quantile(rates, RARE_GENRES, axis=0, method="lower")
    order = np.lexsort((-mean_rates, -low_rates))
    is_word = np.array([word[0].isalnum() for word in words])
    common_words = (is_word & (low_rates > 0))[order]
    common_marks = (~is_word & (mean_rates > LEAST_MARK_RATE))[order]
    kept = (common_words & (common_words.cumsum() <= WORDS)) | common_marks
    return order[kept], order[~kept]


def _frequency_bands(words: Sequence[str], rates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns the sorted codes of the commonest words, and the band of each one's rank."""
    ranked = np.argsort(-np.sqrt(rates).mean(0), kind="stable")[: BAND_ENDS[-1]]
    codes = np.array([word_code(words[i]) for i in ranked], dtype=np.uint32)
    lexicon, ranks = np.unique(codes, return_index=True)
    return lexicon, (1 + np.digitize(ranks, BAND_ENDS)).astype(np.uint8)


def _counts(writers: Sequence[Writer]) -> Counter[str]:
    """Counts the tokens in a sample of passages. Writers take turns, so that many are in it."""
    rounds = itertools.zip_longest(*(writer.passages for writer in writers))
    passages = (passage for turn in rounds for passage in turn if passage)
    sample = itertools.islice(passages, PASSAGES_A_GENRE)
    return Counter(token.lower() for passage in sample for token in tokens(passage))
