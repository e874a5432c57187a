"""From two embeddings to a likelihood ratio for one author."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from styleseam.style.background import Background
from styleseam.style.calibration import Calibration
from styleseam.style.encoder import Embedding
from styleseam.style.reference import Reference, pooled
from styleseam.stylometry.habits import tempered_cosine

OWN_VARIANCE = (
    0.004  # how much one writer's texts differ however long they are, against 1 for a token
)
PRIOR_CHUNKS = 4  # what the training texts' variance counts for, beside two texts' own
BETWEEN_TEXTS = (
    0.00065  # the variance between a typical training writer's texts, beyond that of their tokens
)
PRIOR_TEXTS = 3  # what that counts for, beside a writer's own texts
# These were chosen on held-out training writers, with each genre taken out of the centres in turn.
REMOTE = (3.0, 3.5)  # times chance: where a pair begins to count as remote, and where it fully does
DOUBT_WEIGHT = 2  # how much further a pair counts when it resembles no one training genre


@dataclass(frozen=True)
class Scorer:
    """`variance` is that of a token's vector within a training text, summed over its dimensions."""

    background: Background
    variance: float
    alone: Calibration
    referenced: Calibration

    @classmethod
    def read(cls, arrays: Mapping[str, np.ndarray]) -> "Scorer":
        background = Background(arrays["centres"], arrays["weights"], arrays["biases"])
        calibrations = Calibration(arrays["alone"]), Calibration(arrays["referenced"])
        return cls(background, float(arrays["variance"]), *calibrations)

    def stored(self) -> dict[str, np.ndarray]:
        calibrations = {"alone": self.alone.weights, "referenced": self.referenced.weights}
        return {**vars(self.background), "variance": np.array(self.variance), **calibrations}

    def genres(self, a: Embedding, b: Embedding) -> np.ndarray:
        """The mix of training genres that the two resemble. The longer one says more about it."""
        weights = np.sqrt([a.tokens, b.tokens]) + 1e-9
        return self.background.shares(
            (weights[0] * a.vector + weights[1] * b.vector) / weights.sum()
        )

    def measures(
        self, a: Embedding, b: Embedding, reference: Reference | None = None
    ) -> np.ndarray:
        """How far the two depart from the usual in one direction, and how near they are.

        Nearness is an F statistic, their distance over the variance between their own chunks. It needs no centre, so
        it holds in a genre that is far from every known one. The last measure allows for a side of several texts.
        """
        x, y, chance = self._centred(a, b, reference)
        cosine = tempered_cosine(x, y, self.variance * chance)
        freedom = max(0, a.chunks + b.chunks - 2)
        variance = (a.scatter + b.scatter + PRIOR_CHUNKS * self.variance) / (freedom + PRIOR_CHUNKS)
        nearness = -np.log(max(0.05, (x - y) @ (x - y) / (variance * chance)))
        own = OWN_VARIANCE * (
            _unsteadiness(a, b, variance) * (a.concentration + b.concentration) / 2 - 1
        )
        cosine = reference.standardised(cosine, x, y) if reference else cosine
        return np.array([cosine, nearness, np.log1p(own / chance)])

    def logit(self, a: Embedding, b: Embedding, reference: Reference | None = None) -> float:
        """The natural log of the ratio."""
        calibration = self.referenced if reference else self.alone
        return float(
            calibration.logits(
                self.measures(a, b, reference)[None], np.array([[a.tokens, b.tokens]])
            )[0]
        )

    def remoteness(self, a: Embedding, b: Embedding, reference: Reference | None = None) -> float:
        """Says, from 0 to 1, how surely two texts are of a genre that the model does not know.

        Such texts depart from the usual in one direction, and fall between the training genres.
        """
        x, y, chance = self._centred(a, b, reference)
        departure = (x + y) @ (x + y) / (self.variance * chance)
        doubt = 0 if reference else 1 - self.genres(a, b).max()
        return float(np.interp(departure * (1 + DOUBT_WEIGHT * doubt), REMOTE, (0, 1)))

    def _centred(
        self, a: Embedding, b: Embedding, reference: Reference | None
    ) -> tuple[np.ndarray, np.ndarray, float]:
        """With their squared distance by chance, against 1 for a token."""
        centre = self.genres(a, b) @ self.background.centres
        centre = pooled(reference.vectors, centre) if reference else centre
        return (
            a.vector - centre,
            b.vector - centre,
            1 / max(1, a.tokens) + 1 / max(1, b.tokens) + OWN_VARIANCE,
        )


def _unsteadiness(a: Embedding, b: Embedding, variance: float) -> float:
    """How much each side's texts differ among themselves, against 1 for a typical writer's.

    A text may lie as near to a steady writer as strangers seldom do, and still be further than any of their own.
    """
    freedom = sum(max(0, side.texts - 1) for side in (a, b))
    excess, tokens = (
        (a.between + b.between) / variance - freedom,
        sum(s.tokens * (1 - s.concentration) for s in (a, b)),
    )
    seen = max(0.0, excess) / max(1.0, tokens) / BETWEEN_TEXTS
    return (freedom * seen + PRIOR_TEXTS) / (freedom + PRIOR_TEXTS)
