"""Finds submissions under different names that seem to be by one hand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.classroom.submissions import Submission
from styleseam.formats.cautions import is_english
from styleseam.style.overlap import Runs
from styleseam.style.reference import Reference
from styleseam.style.tokens import tokens
from styleseam.verification.hybrid import Hybrid
from styleseam.verification.population import LEAST_WRITERS, Population

LEAST_LOG10 = 1.0
NEIGHBOURS = 3  # of each text, by their embeddings' cosines; only these are verified


@dataclass(frozen=True)
class OneHand:
    """`shared_words` is about how many words are in passages that the two share, which look like one style."""

    first: str
    second: str
    log10_likelihood_ratio: float
    shared_words: int


def one_hand(submissions: Sequence[Submission], verifier: Hybrid) -> list[OneHand]:
    """Likeliest first. The other submissions are the reference, if they are enough."""
    read = [(each, each.document.prose) for each in submissions if each.document and is_english(each.document.prose)]
    if len(read) < 2:
        return []
    profiles, writers = [verifier.profile(text) for _, text in read], np.array([each.writer for each, _ in read])
    everyone = Population.of(profiles)
    centred = everyone.reference.vectors - everyone.reference.vectors.mean(0)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)
    nearest = np.argsort(np.where(writers[:, None] == writers, np.inf, -centred @ centred.T), kind="stable")
    candidates = {(min(i, j), max(i, j)) for i, row in enumerate(nearest[:, :NEIGHBOURS].tolist()) for j in row}
    pairs = []
    for i, j in sorted(pair for pair in candidates if writers[pair[0]] != writers[pair[1]]):
        rest = ~np.isin(writers, writers[[i, j]])
        others = Population(Reference(everyone.reference.vectors[rest]), everyone.rates[rest])
        enough = len(set(writers[rest])) >= LEAST_WRITERS - 2
        if (ratio := verifier.ratio(profiles[i], profiles[j], others if enough else None)) >= LEAST_LOG10:
            shared = Runs.of(tokens(read[i][1])).shared(Runs.of(tokens(read[j][1])))
            pairs.append(OneHand(read[i][0].name, read[j][0].name, ratio, shared))
    return sorted(pairs, key=lambda pair: -pair.log10_likelihood_ratio)
