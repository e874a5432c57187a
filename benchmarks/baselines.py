"""What the verifier is set against: Cosine Delta and the impostors method."""

import random
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler, normalize

from benchmarks.cases import Answer, reference
from styleseam.stylometry.tokens import plain, tokenize
from train.corpus.genre import Genre
from train.corpus.samples import draw_trials
from train.corpus.writers import Writer

DELTA_WORDS = 300
DELTA_WRITERS = 150  # of each genre
GRAMS = 20_000
ROUNDS = 100  # random halves of the n-grams
LENGTH_STEP = 500  # characters, to which an impostor's length is rounded up
TRIALS = 40


def cosine_delta(writers: Mapping[str, Sequence[Writer]]) -> Answer:
    """Fits Cosine Delta on the commonest words and marks, standardised over all the genres."""
    sample = [writer for members in writers.values() for writer in members[:DELTA_WRITERS]]
    background = [plain(writer.passages[0]) for writer in sample]
    counter = CountVectorizer(tokenizer=tokenize, token_pattern=None, max_features=DELTA_WORDS)
    counter.fit(background)

    def rates(texts: Sequence[str]) -> np.ndarray:
        return normalize(counter.transform(map(plain, texts)).toarray(), "l1")

    scaler = StandardScaler().fit(rates(background))

    def answer(_: str, pairs: list[Sequence[str]]) -> Sequence[float]:
        firsts = normalize(scaler.transform(rates([first for first, _ in pairs])))
        seconds = normalize(scaler.transform(rates([second for _, second in pairs])))
        return (firsts * seconds).sum(1).tolist()

    return answer


def impostors(writers: Mapping[str, Sequence[Writer]]) -> Answer:
    """Returns Koppel and Winter's method, with the reference's writers as the impostors."""

    def answer(genre: str, pairs: list[Sequence[str]]) -> Sequence[float]:
        method = _Impostors(writers[genre])
        return [
            (method.wins(first, second) + method.wins(second, first)) / 2 for first, second in pairs
        ]

    return answer


class _Impostors:
    """One genre's impostors, who are cut to the length of the text that they stand in for."""

    def __init__(self, writers: Sequence[Writer]) -> None:
        joined: dict[str, str] = {}
        for name, text in reference(writers):
            joined[name] = f"{joined.get(name, '')} {plain(text)}"
        self._texts = list(joined.values())
        self._counter = TfidfVectorizer(
            analyzer="char", ngram_range=(4, 4), sublinear_tf=True, max_features=GRAMS
        )
        size = len(self._counter.fit(self._texts).vocabulary_)
        self._halves = (np.random.default_rng(0).random((size, ROUNDS)) < 0.5).astype(np.float32)
        self._by_length: dict[int, csr_matrix] = {}

    def wins(self, first: str, second: str) -> float:
        """Returns how often `second` is nearer to `first` than every impostor is.

        Each round uses a random half of the character 4-grams.
        """
        vectors = self._counter.transform([plain(first), plain(second)])
        own = self._cosines(vectors[1], vectors[0])
        rivals = self._cosines(self._as_long_as(second), vectors[0])
        return float((own > rivals.max(0)).mean())

    def _as_long_as(self, text: str) -> csr_matrix:
        length = LENGTH_STEP * (len(text) // LENGTH_STEP + 1)
        if length not in self._by_length:
            openings = [impostor[:length] for impostor in self._texts]
            self._by_length[length] = self._counter.transform(openings)
        return self._by_length[length]

    def _cosines(self, vectors: csr_matrix, target: csr_matrix) -> np.ndarray:
        """Returns (vectors, rounds). The target's own norm is left out, as it is common to all."""
        products = vectors.multiply(target) @ self._halves
        return products / np.sqrt(vectors.power(2) @ self._halves + 1e-9)


def calibrated(
    answer: Answer, writers: Mapping[str, Sequence[Writer]], words: tuple[int, int]
) -> Answer:
    """Turns scores into log10 ratios.

    It fits a logistic model to trials among the training writers who are not in the reference.
    """
    scores: list[float] = []
    for name, members in writers.items():
        used = {writer for writer, _ in reference(members)}
        others = [writer for writer in members if writer.name not in used]
        if not others:
            continue
        pairs: list[Sequence[str]] = []
        for trial in draw_trials(Genre(others), words, TRIALS, random.Random(name)):
            pairs += [(trial.known, trial.own), (trial.known, trial.stranger)]
        if pairs:
            scores += answer(name, pairs)
    same = np.arange(len(scores)) % 2 == 0
    model = LogisticRegression(C=100).fit(np.array(scores)[:, None], same)

    def ratios(genre: str, pairs: list[Sequence[str]]) -> Sequence[float]:
        return model.decision_function(np.array(answer(genre, pairs))[:, None]) / np.log(10)

    return ratios
