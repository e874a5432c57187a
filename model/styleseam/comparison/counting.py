"""Counts the features of runs of words, and ranks them.

A feature is held as a 64-bit code, and is spelt out only if it comes to be shown.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from styleseam.comparison.features import Features
from styleseam.comparison.words import Vocabulary
from styleseam.stylometry.tokens import character_ngrams, lookup, ngram_codes

STOPPED = 0  # the code of every feature that touches a stop word


@dataclass(frozen=True)
class Counts:
    """How often each feature occurs in each of several runs of words.

    codes: (features,), in ascending order. matrix: (runs, features).
    totals: (runs,), which include the features that touch a stop word.
    """

    codes: np.ndarray
    matrix: sparse.csr_array
    totals: np.ndarray

    def survivors(self, culling: float, runs: np.ndarray) -> np.ndarray:
        """Lists the columns of the features that are in `culling` percent of `runs`, or more."""
        runs_with_feature = np.bincount(self.matrix[runs].indices, minlength=len(self.codes))
        is_spread = 100 * runs_with_feature >= culling * len(runs)
        return np.flatnonzero(is_spread & (runs_with_feature > 0) & (self.codes != STOPPED))

    def frequencies(self, columns: np.ndarray) -> np.ndarray:
        """Returns the features' frequencies, (runs, columns), in percent of each run's total."""
        return 100 * (self.matrix[:, columns].toarray() / np.maximum(self.totals, 1)[:, None])


class Extractor:
    """Turns runs of numbered words into features."""

    def __init__(self, features: Features, vocabulary: Vocabulary | None = None) -> None:
        self.features = features
        self.vocabulary = vocabulary or Vocabulary()
        self._stop_words = self.vocabulary.of_words(features.stop_words)
        self._is_words = features.kind == "words"

    def codes(self, words: np.ndarray) -> np.ndarray:
        """Returns the code of the feature that starts at each word, or at each character.

        Characters are those of the words, with one space between each word and the next.
        """
        length = self.features.ngram
        if self._is_words:
            codes = ngram_codes(words.astype(np.uint64), length)
        else:
            codes = character_ngrams(self._joined(words), length)
        if len(self._stop_words):
            is_stopped = np.isin(words, self._stop_words)
            if not self._is_words:
                starts = self._starts(words)
                is_stopped = np.repeat(is_stopped, np.diff(starts))
                is_stopped[starts[1:] - 1] = False  # the spaces
            for offset in range(length):
                codes[is_stopped[offset : offset + len(codes)]] = STOPPED
        return codes

    def spans(self, words: np.ndarray, firsts: np.ndarray, size: int) -> np.ndarray:
        """Returns the start and the stop, in `codes(words)`, of runs of `size` words."""
        if self._is_words:
            starts = firsts
            ends = firsts + size
        else:
            word_starts = self._starts(words)
            starts = word_starts[firsts]
            ends = word_starts[firsts + size] - 1
        return np.column_stack([starts, np.maximum(starts, ends - self.features.ngram + 1)])

    def count(self, runs: Iterable[np.ndarray]) -> Counts:
        """Counts every feature of each run."""
        distinct = []
        counts = []
        for run in runs:
            run_codes, run_counts = np.unique(self.codes(run), return_counts=True)
            distinct.append(run_codes)
            counts.append(run_counts.astype(np.int32))
        ordered = np.concatenate(distinct)
        ordered.sort()
        codes = np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
        del ordered
        columns = [np.searchsorted(codes, run_codes).astype(np.int32) for run_codes in distinct]
        row_starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
        entries = (np.concatenate(counts), np.concatenate(columns), row_starts)
        matrix = sparse.csr_array(entries, shape=(len(counts), len(codes)))
        return Counts(codes, matrix, np.array([run_counts.sum() for run_counts in counts]))

    def frequencies(self, runs: Sequence[np.ndarray], chosen: np.ndarray) -> np.ndarray:
        """Returns the frequencies, in percent, of the features whose sorted codes are `chosen`."""
        table = np.zeros((len(runs), len(chosen)), dtype=np.float32)
        for row, run in zip(table, runs, strict=True):
            codes = np.sort(self.codes(run))
            counts = np.searchsorted(codes, chosen, "right") - np.searchsorted(codes, chosen)
            row[:] = 100 * counts / max(1, len(codes))
        return table

    def names(self, codes: np.ndarray, runs: Iterable[np.ndarray]) -> list[str]:
        """Spells out features, each of which must occur in one of the runs."""
        names: dict[int, str] = {}
        missing = np.unique(codes)
        length = self.features.ngram
        for run in runs:
            if not len(missing):
                break
            places = lookup(missing, self.codes(run))
            hits = np.flatnonzero(places >= 0)
            found, first_hits = np.unique(places[hits], return_index=True)
            text = "" if self._is_words else self._joined(run)
            for code, start in zip(missing[found].tolist(), hits[first_hits].tolist(), strict=True):
                stop = start + length
                names[code] = self._joined(run[start:stop]) if self._is_words else text[start:stop]
            missing = np.delete(missing, found)
        return [names[code] for code in codes.tolist()]

    def _joined(self, words: np.ndarray) -> str:
        return " ".join(self.vocabulary.spelt(words))

    def _starts(self, words: np.ndarray) -> np.ndarray:
        """Returns where each word starts in `_joined(words)`, and where one more would."""
        lengths = np.fromiter(map(len, self.vocabulary.spelt(words)), np.int64, len(words))
        return np.concatenate([[0], np.cumsum(lengths + 1)])


def most_frequent(extractor: Extractor, runs: Sequence[np.ndarray]) -> tuple[list[str], np.ndarray]:
    """Picks the most frequent features of the runs, and returns them with their frequencies.

    Features that are equally frequent go by code point.
    """
    features = extractor.features
    counts = extractor.count(runs)
    columns = counts.survivors(features.culling, np.arange(len(runs)))
    if not len(columns):
        raise features.none_left()
    totals = counts.matrix.sum(0)[columns]
    size = min(features.sizes[-1], len(columns))
    is_contender = totals >= np.sort(totals)[-size]
    columns = columns[is_contender]
    totals = totals[is_contender]
    names = extractor.names(counts.codes[columns], runs)
    order = sorted(range(len(names)), key=lambda place: (-totals[place], names[place]))[:size]
    return [names[place] for place in order], counts.frequencies(columns[order])
