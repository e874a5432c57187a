"""What the verifier is set against: Cosine Delta and the impostors method."""

import random
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler, normalize

from benchmarks.cases import reference
from styleseam.stylometry.tokens import plain, tokenize
from train.corpus.genre import Genre
from train.corpus.samples import draw_trials
from train.corpus.writers import Writer

Answer = Callable[[str, list[Sequence[str]]], Sequence[float]]  # from a genre and its pairs
DELTA_WORDS, GRAMS, ROUNDS, TRIALS = 300, 20_000, 100, 40


def cosine_delta(writers: Mapping[str, Sequence[Writer]]) -> Answer:
    """On the commonest words and marks, standardised over all the training genres."""
    texts = [plain(writer.passages[0]) for genre in writers.values() for writer in genre[:150]]
    counter = CountVectorizer(tokenizer=tokenize, token_pattern=None, max_features=DELTA_WORDS).fit(
        texts
    )

    def rates(each: Sequence[str]) -> np.ndarray:
        return normalize(counter.transform(map(plain, each)).toarray(), "l1")

    scaler = StandardScaler().fit(rates(texts))

    def answer(_: str, pairs: list[Sequence[str]]) -> Sequence[float]:
        a, b = (normalize(scaler.transform(rates(side))) for side in zip(*pairs, strict=True))
        return (a * b).sum(1).tolist()

    return answer


def impostors(writers: Mapping[str, Sequence[Writer]]) -> Answer:
    """Koppel and Winter's: how often a text is nearer than all the impostors, on half of the character 4-grams.

    The impostors are the reference's writers, cut to the length of the text that they stand in for.
    """

    def answer(genre: str, pairs: list[Sequence[str]]) -> Sequence[float]:
        joined: dict[str, str] = {}
        for name, text in reference(writers[genre]):
            joined[name] = f"{joined.get(name, '')} {plain(text)}"
        counter = TfidfVectorizer(
            analyzer="char", ngram_range=(4, 4), sublinear_tf=True, max_features=GRAMS
        )
        size = len(counter.fit(joined.values()).vocabulary_)
        halves = (np.random.default_rng(0).random((size, ROUNDS)) < 0.5).astype(np.float32)
        others = {
            n: counter.transform([text[: 500 * n] for text in joined.values()])
            for n in {len(t) // 500 + 1 for p in pairs for t in p}
        }

        def wins(first: str, second: str) -> float:
            own, rivals = (
                counter.transform([plain(first), plain(second)]),
                others[len(second) // 500 + 1],
            )
            cosines = [
                (x.multiply(own[0]) @ halves) / np.sqrt(x.power(2) @ halves + 1e-9)
                for x in (own[1], rivals)
            ]
            return float((cosines[0] > cosines[1].max(0)).mean())

        return [(wins(a, b) + wins(b, a)) / 2 for a, b in pairs]

    return answer


def calibrated(
    answer: Answer, writers: Mapping[str, Sequence[Writer]], words: tuple[int, int]
) -> Answer:
    """Scores become log10 ratios, by a logistic fit to trials among training writers who are not in the reference."""
    scores: list[float] = []
    for name, members in writers.items():
        used = {writer for writer, _ in reference(members)}
        others = [writer for writer in members if writer.name not in used]
        if (
            trials := list(draw_trials(Genre(others), words, TRIALS, random.Random(name)))
            if others
            else []
        ):
            scores += answer(
                name,
                [(trial.known, text) for trial in trials for text in (trial.own, trial.stranger)],
            )
    model = LogisticRegression(C=100).fit(
        np.array(scores)[:, None], np.arange(len(scores)) % 2 == 0
    )
    return lambda genre, pairs: (
        model.decision_function(np.array(answer(genre, pairs))[:, None]) / np.log(10)
    )
