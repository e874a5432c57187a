"""Finds submissions under different names that seem to be by one hand, or that share passages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam import own_words
from styleseam.classroom.submissions import Submission
from styleseam.own_words import OwnWords
from styleseam.own_words.sharing import Fingerprints
from styleseam.verification.evidence import Sides
from styleseam.verification.population import LEAST_WRITERS, Population
from styleseam.verification.style_verifier import StyleVerifier

LEAST_LOG10 = 1.0
LEAST_SHARED_WORDS = 50
NEIGHBOURS = 3  # of each text, by their embeddings' cosines; only these are verified


@dataclass(frozen=True)
class OneHand:
    """Two submissions that may be by one hand.

    `shared_words` are in passages that both have, and the ratio is that of the rest.
    """

    first: str
    second: str
    log10_likelihood_ratio: float
    shared_words: int


def one_hand(submissions: Sequence[Submission], verifier: StyleVerifier) -> list[OneHand]:
    """Lists the pairs, likeliest first.

    The other submissions are the reference, if they are enough.
    """
    read = [
        (submission.writer, submission.text)
        for submission in submissions
        if submission.text and submission.text.prose.strip()
    ]
    if len(read) < 2:
        return []
    writers = np.array([writer for writer, _ in read])
    texts = [text for _, text in read]
    profiles = [verifier.profile(text.prose) for text in texts]
    everyone = Population.of(profiles)
    pairs = []
    for i, j in _neighbours(everyone.reference.vectors, writers):
        rest = ~np.isin(writers, writers[[i, j]])
        others = everyone.only(rest) if len(set(writers[rest])) >= LEAST_WRITERS - 2 else None
        shared = _shared_words(texts[i], texts[j])
        if shared:
            ratio = _ratio_of_the_rest(texts[i], texts[j], verifier, others)
        else:
            ratio = verifier.ratio(profiles[i], profiles[j], others)
        if ratio >= LEAST_LOG10 or shared >= LEAST_SHARED_WORDS:
            pairs.append(OneHand(texts[i].name, texts[j].name, ratio, shared))
    return sorted(pairs, key=lambda pair: (-pair.shared_words, -pair.log10_likelihood_ratio))


def _neighbours(vectors: np.ndarray, writers: np.ndarray) -> list[tuple[int, int]]:
    """Pairs each text with the few by other writers that are most like it."""
    centred = vectors - vectors.mean(0)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)
    distances = np.where(writers[:, None] == writers, np.inf, -centred @ centred.T)
    nearest = np.argsort(distances, kind="stable")[:, :NEIGHBOURS].tolist()
    pairs = {(min(i, j), max(i, j)) for i, row in enumerate(nearest) for j in row}
    return sorted((i, j) for i, j in pairs if writers[i] != writers[j])


def _shared_words(text: OwnWords, other: OwnWords) -> int:
    """Counts the own words of `text` that are in passages which `other` has too."""
    is_shared = Fingerprints.of([other.words]).shared_words(text.words)
    return int(is_shared[text.counted].sum())


def _ratio_of_the_rest(
    first: OwnWords, second: OwnWords, verifier: StyleVerifier, others: Population | None
) -> float:
    """Returns the log10 ratio of two texts, once the passages that they share are set aside."""
    sides = Sides.of(*own_words.between([first], [second]))
    if not all(sides.words):
        return 0.0
    (first_prose,), (second_prose,) = sides.texts
    return verifier.ratio(verifier.profile(first_prose), verifier.profile(second_prose), others)
