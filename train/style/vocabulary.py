"""Learns what to mask: which words are common in every genre, and how rare the others are."""

import itertools
from collections import Counter
from collections.abc import Sequence

import numpy as np

from styleseam.style.masks import Masks, ending
from styleseam.style.tokens import tokens
from styleseam.stylometry.tokens import word_code
from train.corpus.writers import Writer, by_genre

WORDS, ENDINGS = 300, 300
RARE_GENRES = 0.25  # a word counts as it does in the genres that use it least, which leaves out each one's subjects
LEAST_MARK_RATE = 2e-5
BAND_ENDS = (1500, 4000, 12_000, 40_000)  # ranks
PASSAGES_A_GENRE = 4000


def learn_masks(writers: Sequence[Writer]) -> Masks:
    """Every genre counts the same."""
    genres = [_counts(members) for members in by_genre(writers).values()]
    words = sorted(set().union(*genres))
    rates = np.array([[counts.get(word, 0) for word in words] for counts in genres], dtype=float)
    rates /= np.maximum(rates.sum(1, keepdims=True), 1)
    mean, everywhere = rates.mean(0), np.quantile(rates, RARE_GENRES, axis=0, method="lower")
    is_word = np.array([word[0].isalnum() for word in words])
    order = np.lexsort((-mean, -everywhere))
    kept = (is_word & (everywhere > 0))[order]
    kept = (kept & (kept.cumsum() <= WORDS)) | (~is_word & (mean > LEAST_MARK_RATE))[order]
    endings = Counter[str]()
    for i in order[~kept]:
        endings[ending(words[i])] += mean[i]
    ranked = np.argsort(-np.sqrt(rates).mean(0), kind="stable")[: BAND_ENDS[-1]]
    lexicon, ranks = np.unique(
        np.array([word_code(words[i]) for i in ranked], dtype=np.uint32), return_index=True
    )
    bands = (1 + np.digitize(ranks, BAND_ENDS)).astype(np.uint8)
    return Masks(
        [words[i] for i in order[kept]],
        [each for each, _ in endings.most_common(ENDINGS)],
        lexicon,
        bands,
    )


def _counts(writers: Sequence[Writer]) -> Counter[str]:
    """Writers take turns, so that a sample has as many of them as it can."""
    turns = itertools.chain.from_iterable(
        itertools.zip_longest(*(writer.passages for writer in writers))
    )
    passages = itertools.islice(filter(None, turns), PASSAGES_A_GENRE)
    return Counter(token.lower() for passage in passages for token in tokens(passage))
