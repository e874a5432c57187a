"""The scorer, which turns two embeddings into a likelihood ratio for one author."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from styleseam.style.background import Background
from styleseam.style.calibration import Calibration
from styleseam.style.encoder import Embedding
from styleseam.style.reference import Reference, pooled
from styleseam.stylometry.habits import tempered_cosine

# How much one writer's texts differ however long they are, in units of a token's variance.
OWN_VARIANCE = 0.004
PRIOR_CHUNKS = 4  # what the training texts' variance counts for, beside two texts' own
# The variance between a typical training writer's texts, beyond that of their tokens.
BETWEEN_TEXTS = 0.00065
PRIOR_TEXTS = 3  # what BETWEEN_TEXTS counts for, beside a writer's own texts
# These two were chosen on held-out training writers, with each genre left out of the centres.
REMOTE = (3.0, 3.5)  # times chance: where a pair begins to count as remote, and where it fully does
DOUBT_WEIGHT = 2  # how much further a pair counts when it resembles no one training genre


@dataclass(frozen=True)
class Scorer:
    """What the training texts taught about comparing two embeddings.

    variance: of a token's vector within a training text, summed over its dimensions.
    alone, referenced: the calibrations for use without a reference and with one.
    """

    background: Background
    variance: float
    alone: Calibration
    referenced: Calibration

    @classmethod
    def read(cls, arrays: Mapping[str, np.ndarray]) -> "Scorer":
        """Rebuilds a scorer from what `stored` returned."""
        return cls(
            background=Background(arrays["centres"], arrays["weights"], arrays["biases"]),
            alone=Calibration(arrays["alone"]),
            referenced=Calibration(arrays["referenced"]),
            variance=float(arrays["variance"]),
        )

    def stored(self) -> dict[str, np.ndarray]:
        """Returns the arrays that `read` takes."""
        return {
            "centres": self.background.centres,
            "weights": self.background.weights,
            "biases": self.background.biases,
            "variance": np.array(self.variance),
            "alone": self.alone.weights,
            "referenced": self.referenced.weights,
        }

    def genres(self, first: Embedding, second: Embedding) -> np.ndarray:
        """Returns the mix of training genres that two texts resemble. The longer counts more."""
        weights = np.sqrt([first.tokens, second.tokens]) + 1e-9
        mean = (weights[0] * first.vector + weights[1] * second.vector) / weights.sum()
        return self.background.shares(mean)

    def measures(
        self, first: Embedding, second: Embedding, reference: Reference | None = None
    ) -> np.ndarray:
        """Returns the three measures that a calibration weighs.

        The cosine says how far the two texts depart from the usual in one direction. Nearness
        comes from an F statistic, their distance over the variance between their own chunks. It
        needs no centre, so it holds in a genre that is far from every known one. The last measure
        allows for a side of several texts.
        """
        x, y = self._centred(first, second, reference)
        chance = _chance_distance(first, second)
        cosine = tempered_cosine(x, y, self.variance * chance)
        if reference:
            cosine = reference.standardised(cosine, x, y)

        variance = self._chunk_variance(first, second)
        f_statistic = (x - y) @ (x - y) / (variance * chance)
        nearness = -np.log(max(0.05, f_statistic))

        unsteadiness = _unsteadiness(first, second, variance)
        concentration = (first.concentration + second.concentration) / 2
        extra_variance = OWN_VARIANCE * (unsteadiness * concentration - 1)
        return np.array([cosine, nearness, np.log1p(extra_variance / chance)])

    def logit(
        self, first: Embedding, second: Embedding, reference: Reference | None = None
    ) -> float:
        """Returns the natural log of the likelihood ratio for one author."""
        calibration = self.referenced if reference else self.alone
        measures = self.measures(first, second, reference)
        lengths = np.array([first.tokens, second.tokens])
        return float(calibration.logits(measures[None], lengths[None])[0])

    def remoteness(
        self, first: Embedding, second: Embedding, reference: Reference | None = None
    ) -> float:
        """Says, from 0 to 1, how surely two texts are of a genre that the model does not know.

        Such texts depart from the usual in one direction, and fall between the training genres.
        """
        x, y = self._centred(first, second, reference)
        departure = (x + y) @ (x + y) / (self.variance * _chance_distance(first, second))
        doubt = 0 if reference else 1 - self.genres(first, second).max()
        return float(np.interp(departure * (1 + DOUBT_WEIGHT * doubt), REMOTE, (0, 1)))

    def _centred(
        self, first: Embedding, second: Embedding, reference: Reference | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns both vectors, less what is usual for their genres and for the reference."""
        centre = self.genres(first, second) @ self.background.centres
        if reference:
            centre = pooled(reference.vectors, centre)
        return first.vector - centre, second.vector - centre

    def _chunk_variance(self, first: Embedding, second: Embedding) -> float:
        """Estimates a token's variance from the texts' chunks, with the training's as a prior."""
        freedom = max(0, first.chunks + second.chunks - 2)
        scatter = first.scatter + second.scatter + PRIOR_CHUNKS * self.variance
        return scatter / (freedom + PRIOR_CHUNKS)


def _chance_distance(first: Embedding, second: Embedding) -> float:
    """Returns the squared distance that is expected by chance, in units of a token's variance."""
    return 1 / max(1, first.tokens) + 1 / max(1, second.tokens) + OWN_VARIANCE


def _unsteadiness(first: Embedding, second: Embedding, variance: float) -> float:
    """Returns how much each side's texts differ among themselves. A typical writer has 1.

    A text may lie nearer to a steady writer than most strangers do, and still be further off than
    any of the writer's own.
    """
    sides = (first, second)
    freedom = sum(max(0, side.texts - 1) for side in sides)
    excess = (first.between + second.between) / variance - freedom
    tokens = sum(side.tokens * (1 - side.concentration) for side in sides)
    observed = max(0.0, excess) / max(1.0, tokens) / BETWEEN_TEXTS
    return (freedom * observed + PRIOR_TEXTS) / (freedom + PRIOR_TEXTS)
