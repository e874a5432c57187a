"""The known authors among whom `rolling` and `imposters` choose, and each one's profile.

A profile of much text has less noise, and so lies nearer to any new text, whoever wrote it. Every
author is therefore known from the same number of words. An author with more has several portions,
which take turns, and the distances are averaged over those rounds.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from styleseam.comparison import distances, folds
from styleseam.comparison.counting import Extractor
from styleseam.comparison.features import Features
from styleseam.comparison.folds import NO_FOLD, Sample
from styleseam.comparison.reading import CountedText
from styleseam.comparison.trust import Trial
from styleseam.errors import StyleseamError
from styleseam.stylometry.tokens import lookup

# These bound the samples from which spreads are estimated, and on which the method is tested.
MOST_SAMPLES = 2_000
MOST_SAMPLES_EACH = 200
MOST_ROUNDS = 10
MOST_PIECES = 8  # of a portion
ALIKE = 1.25  # the ratio within which two amounts of text count as the same


@dataclass(frozen=True)
class Round:
    """The authors' frequencies of the most frequent features, in one portion of each one's text.

    columns: (features,), the places of those features in `Lineup.codes`, most frequent first.
    mean, spread: (features,), by which frequencies are standardised. values: (authors, features).
    """

    features: Features
    columns: np.ndarray
    mean: np.ndarray
    spread: np.ndarray
    values: np.ndarray

    def standardised(self, frequencies: np.ndarray, places: np.ndarray | slice) -> np.ndarray:
        """Puts rows of frequencies over `Lineup.codes` on the scale of `values[:, places]`."""
        return (frequencies[:, self.columns[places]] - self.mean[places]) / self.spread[places]


@dataclass(frozen=True)
class Profiles:
    """The authors as they are known from all their works, or from most."""

    distance: str
    rounds: tuple[Round, ...]

    @property
    def features(self) -> Features:
        """The features, in the round that has the most of them."""
        return max(self.rounds, key=lambda each: len(each.columns)).features

    def distances(self, frequencies: np.ndarray) -> np.ndarray:
        """Returns each row's distance to each author, as a mean over the rounds and the sizes."""
        found = []
        for each in self.rounds:
            rows = each.standardised(frequencies, slice(None))
            for size in each.features.sizes:
                first = distances.weighted(rows[:, :size], self.distance)
                second = distances.weighted(each.values[:, :size], self.distance)
                found.append(distances.between(first, second, self.distance))
        return np.mean(found, axis=0)


@dataclass(frozen=True)
class _Ranked:
    """A round's most frequent features, as columns of the counts, and each author's percentages."""

    columns: np.ndarray
    frequencies: np.ndarray


class Lineup:
    """Known texts by two or more authors, cut into samples of `size` words.

    `codes` are the features that any fold needs, in ascending order. `frequencies` has a row over
    them for each of the `samples`, whose authors' places in `authors` are `sample_authors`.
    `profiles` rest on every work.
    """

    def __init__(
        self, texts: Sequence[CountedText], extractor: Extractor, distance: str, size: int
    ) -> None:
        self._extractor = extractor
        self._distance = distance
        grouped = by_author(texts)
        self.authors = list(grouped)
        self._texts = [text for own in grouped.values() for text in own]
        self._counts = extractor.count(text.words for text in self._texts)
        self._sample_total = size * self._counts.totals.sum() / count_words(texts)

        most_each = min(MOST_SAMPLES_EACH, MOST_SAMPLES // len(grouped))
        self.samples: list[Sample] = []
        sample_authors = []
        text_authors = []
        text_folds = []
        for number, own in enumerate(grouped.values()):
            work_folds = folds.deal(own, size)
            samples = folds.thinned(folds.cut(own, work_folds, size), most_each)
            self.samples += samples
            sample_authors += [number] * len(samples)
            text_authors += [number] * len(own)
            text_folds += [work_folds[text.work] for text in own]
        self.sample_authors = np.array(sample_authors)
        self.sample_folds = np.array([sample.fold for sample in self.samples])
        self._text_authors = np.array(text_authors)
        self._text_folds = np.array(text_folds)
        self.folds = sorted(set(text_folds) - {NO_FOLD})

        self._ranked = {fold: self._rank(fold) for fold in [None, *self.folds]}
        needed = [each.columns for rounds in self._ranked.values() for each in rounds]
        self._columns = np.unique(np.concatenate(needed))
        self.codes = self._counts.codes[self._columns]
        runs = [sample.words for sample in self.samples]
        self.frequencies = extractor.frequencies(runs, self.codes)
        self.profiles = self.without(None)
        if not any(np.ptp(each.values, axis=0).any() for each in self.profiles.rounds):
            raise StyleseamError(
                "the candidates do not differ in anything that is counted, so none is nearest"
            )

    def without(self, fold: int | None) -> Profiles:
        """Returns the profiles with a fold's works left out, of the choice of features too."""
        within = self._variance_within_authors(fold)
        rounds = []
        for ranked in self._ranked[fold]:
            columns = np.searchsorted(self._columns, ranked.columns)
            if self._distance == "minmax":
                mean = np.zeros(len(columns))
                spread = np.ones(len(columns))
            else:
                mean = ranked.frequencies.mean(0, dtype=float)
                # A few samples may agree by chance, but no count varies less than a Poisson count.
                noise = np.maximum(within[columns], 100 * mean / self._sample_total)
                spread = np.sqrt(ranked.frequencies.var(0, dtype=float) + noise)
            features = self._extractor.features.within(len(columns))
            values = (ranked.frequencies - mean) / spread
            rounds.append(Round(features, columns, mean, spread, values))
        return Profiles(self._distance, tuple(rounds))

    def trial(self, sample: int, *, is_right: bool) -> Trial:
        """Records whether a held-out sample went to its own author."""
        author = self.authors[self.sample_authors[sample]]
        return Trial(author, self.samples[sample].work, bool(is_right), 1 / len(self.authors))

    def _variance_within_authors(self, fold: int | None) -> np.ndarray:
        """Returns how much the samples outside a fold vary about their own authors' means."""
        squares = np.zeros(len(self.codes))
        is_kept = self.sample_folds != fold
        for author in range(len(self.authors)):
            own = self.frequencies[is_kept & (self.sample_authors == author)]
            squares += len(own) * own.var(0)
        return squares / max(1, is_kept.sum() - len(self.authors))

    def _rank(self, fold: int | None) -> list[_Ranked]:
        """Chooses the features of each round, from the texts outside a fold."""
        features = self._extractor.features
        kept = np.flatnonzero(self._text_folds != fold)
        allowed = self._counts.survivors(features.culling, kept)
        if not len(allowed):
            raise features.none_left()
        portions = self._portions(kept)
        rounds = []
        for number in range(max(map(len, portions))):
            table = sparse.vstack([own[number % len(own)] for own in portions], format="csr")
            totals = table.sum(0)
            columns = allowed[totals[allowed] > 0]
            if len(columns):
                order = np.argsort(-totals[columns], kind="stable")
                columns = columns[order[: features.sizes[-1]]]
                rounds.append(_Ranked(columns, table[:, columns].toarray().astype(np.float32)))
        if not rounds:
            raise features.none_left()
        return rounds

    def _portions(self, kept: np.ndarray) -> list[list[sparse.csr_array]]:
        """Returns each author's portions of the `kept` texts, as rows of percentages.

        A portion is as long as all the text of the author who has least, and has a piece for each
        of that author's works, so that it has about as many subjects too.
        """
        places = [kept[self._text_authors[kept] == author] for author in range(len(self.authors))]
        texts = [[self._texts[place] for place in own] for own in places]
        least = min(texts, key=count_words)
        length = count_words(least)
        pieces = min(MOST_PIECES, len(folds.work_sizes(least)))
        portions = []
        for own_places, own in zip(places, texts, strict=True):
            if count_words(own) <= ALIKE * length:
                counts = sparse.csr_array(np.ones((1, len(own)))) @ self._counts.matrix[own_places]
                portions.append([100 * counts / max(1, self._counts.totals[own_places].sum())])
            else:
                words = np.concatenate([text.words for text in own])
                portions.append(list(map(self._percentages, _cut(words, length, pieces))))
        return portions

    def _percentages(self, words: np.ndarray) -> sparse.csr_array:
        """Returns the frequencies of a run of words, as one row over the columns of the counts."""
        codes, counts = np.unique(self._extractor.codes(words), return_counts=True)
        columns = lookup(self._counts.codes, codes)
        is_known = columns >= 0  # an n-gram may span the join of two pieces
        entries = (100 * counts[is_known] / counts.sum(), columns[is_known], [0, is_known.sum()])
        return sparse.csr_array(entries, shape=(1, len(self._counts.codes)))


def _cut(words: np.ndarray, length: int, pieces: int) -> list[np.ndarray]:
    """Cuts words into portions of `length`, each made of so many pieces from all along them."""
    count = min(MOST_ROUNDS, math.ceil(len(words) / length))
    piece = length // pieces
    starts = np.linspace(0, len(words) - piece, count * pieces).astype(int)
    return [
        np.concatenate([words[start : start + piece] for start in starts[number::count]])
        for number in range(count)
    ]


def for_second_opinion(extractor: Extractor) -> Extractor | None:
    """Returns an extractor of the most frequent words, to check on one of character n-grams.

    Those tell writers apart better, but they also follow the subject more.
    """
    if extractor.features.kind == "words":
        return None
    return Extractor(Features(stop_words=extractor.features.stop_words), extractor.vocabulary)


def by_author(texts: Sequence[CountedText]) -> dict[str, list[CountedText]]:
    """Groups texts by their authors, in the order of the authors' names."""
    grouped: dict[str, list[CountedText]] = {}
    for text in sorted(texts, key=lambda text: str(text.author)):
        grouped.setdefault(str(text.author), []).append(text)
    return grouped


def count_words(texts: Sequence[CountedText]) -> int:
    """Returns the number of words that count, in all the texts."""
    return sum(len(text.words) for text in texts)


def require_enough(
    texts: Sequence[CountedText], candidates: Iterable[str], size: int, unit: str
) -> None:
    """Refuses a candidate whose texts do not fill one `unit`, a window or a sample, of `size`."""
    grouped = by_author(texts)
    for candidate in sorted(candidates):
        total = count_words(grouped[candidate])
        if total < size:
            raise StyleseamError(
                f"the candidate {candidate} has too little text: {total:,} words, for a {unit} of "
                f"{size:,}; add more, drop the candidate, or choose a shorter {unit}"
            )
