"""The known authors among whom `rolling` and `imposters` choose, and each one's profile.

Every author weighs the same in the choice of features and in the z-scores, so that much text gives
no author a head start.
"""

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

# These bound the samples from which spreads are estimated, and on which the method is tested.
MOST_SAMPLES = 2_000
MOST_SAMPLES_EACH = 200


@dataclass(frozen=True)
class Profiles:
    """The authors' frequencies of the most frequent features, in all their works or in most.

    columns: (features,), the places of those features in `Lineup.codes`, most frequent first.
    mean, spread: (features,), of their frequencies in samples. values: (authors, features).
    """

    distance: str
    features: Features
    columns: np.ndarray
    mean: np.ndarray
    spread: np.ndarray
    values: np.ndarray

    def standardised(self, frequencies: np.ndarray) -> np.ndarray:
        """Puts rows of frequencies over `Lineup.codes` on the scale of `values`."""
        return (frequencies[:, self.columns] - self.mean) / self.spread

    def distances(self, frequencies: np.ndarray) -> np.ndarray:
        """Returns each row's distance to each author, as a mean over the sizes."""
        rows = self.standardised(frequencies)
        total = np.zeros((len(rows), len(self.values)))
        for size in self.features.sizes:
            first = distances.weighted(rows[:, :size], self.distance)
            second = distances.weighted(self.values[:, :size], self.distance)
            total += distances.between(first, second, self.distance)
        return total / len(self.features.sizes)


class Lineup:
    """Known texts by two or more authors, cut into samples of `size` words.

    `codes` are the features that any fold needs, in ascending order. `frequencies` has a row over
    them for each of the `samples`, whose authors' places in `authors` are `sample_authors`.
    `profiles` rest on every work.
    """

    def __init__(
        self, texts: Sequence[CountedText], extractor: Extractor, distance: str, size: int
    ) -> None:
        self._features = extractor.features
        self._distance = distance
        grouped = by_author(texts)
        self.authors = list(grouped)
        texts = [text for own in grouped.values() for text in own]
        self._counts = extractor.count(text.words for text in texts)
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
        self._columns = np.unique(np.concatenate(list(self._ranked.values())))
        self.codes = self._counts.codes[self._columns]
        runs = [sample.words for sample in self.samples]
        self.frequencies = extractor.frequencies(runs, self.codes)
        self.profiles = self.without(None)
        if not np.ptp(self.profiles.values, axis=0).any():
            raise StyleseamError(
                "the candidates do not differ in anything that is counted, so none is nearest"
            )

    def without(self, fold: int | None) -> Profiles:
        """Returns the profiles with a fold's works left out, of the choice of features too."""
        ranked = self._ranked[fold]
        columns = np.searchsorted(self._columns, ranked)
        pooled = (self._pooling(fold) @ self._counts.matrix[:, ranked]).toarray()
        if self._distance == "minmax":
            mean = np.zeros(len(ranked))
            spread = np.ones(len(ranked))
        else:
            mean = pooled.mean(0)
            spread = self._spread(fold, columns, mean)
        features = self._features.within(len(ranked))
        return Profiles(self._distance, features, columns, mean, spread, (pooled - mean) / spread)

    def trial(self, sample: int, *, is_right: bool) -> Trial:
        """Records whether a held-out sample went to its own author."""
        author = self.authors[self.sample_authors[sample]]
        return Trial(author, self.samples[sample].work, bool(is_right), 1 / len(self.authors))

    def _pooling(self, fold: int | None) -> sparse.csr_array:
        """Returns the (authors, texts) matrix that turns counts into each author's percentages."""
        kept = np.flatnonzero(self._text_folds != fold)
        authors = self._text_authors[kept]
        totals = np.maximum(np.bincount(authors, self._counts.totals[kept]), 1)
        shape = (len(self.authors), len(self._text_folds))
        return sparse.csr_array((100 / totals[authors], (authors, kept)), shape=shape)

    def _rank(self, fold: int | None) -> np.ndarray:
        """Returns the columns of the counts that are most frequent outside a fold, in order."""
        kept = np.flatnonzero(self._text_folds != fold)
        columns = self._counts.survivors(self._features.culling, kept)
        if not len(columns):
            raise self._features.none_left()
        frequencies = (self._pooling(fold).sum(0) @ self._counts.matrix)[columns]
        return columns[np.argsort(-frequencies, kind="stable")[: self._features.sizes[-1]]]

    def _spread(self, fold: int | None, columns: np.ndarray, mean: np.ndarray) -> np.ndarray:
        """Returns the standard deviation of the samples outside a fold, about `mean`."""
        kept = np.flatnonzero(self.sample_folds != fold)
        authors = self.sample_authors[kept]
        weights = 1 / (len(self.authors) * np.bincount(authors)[authors])
        variance = weights @ (self.frequencies[np.ix_(kept, columns)] - mean) ** 2
        # A few samples may agree by chance, but no count varies less than a Poisson count does.
        least = 100 * mean / self._sample_total
        return np.sqrt(np.maximum(variance, least))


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
    for candidate in sorted(set(candidates)):
        total = count_words(grouped.get(candidate, []))
        if not total:
            raise StyleseamError(
                f"the candidate {candidate} has no text left, once unreadable files, repeats and "
                "copies of the questioned text are left out; add a text, or drop the candidate"
            )
        if total < size:
            raise StyleseamError(
                f"the candidate {candidate} has too little text: {total:,} words, for a {unit} of "
                f"{size:,}; add more, drop the candidate, or choose a shorter {unit}"
            )
