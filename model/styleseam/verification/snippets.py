"""What is added for texts that are too short to show many habits: the trunk's view of them, and their rare words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from styleseam.model.weights import Weights
from styleseam.style.calibration import KNOTS, SHORT_TOKENS, Calibration, size
from styleseam.style.masks import BANDS, Masks
from styleseam.style.tokens import tokens
from styleseam.stylometry.habits import cosine
from styleseam.stylometry.tokens import neutral
from styleseam.trunk.backbone import Backbone
from styleseam.trunk.lazy import LazyEncoder
from styleseam.verification.evidence import Texts

if TYPE_CHECKING:
    from styleseam.trunk.encoder import Encoder
    from styleseam.trunk.windows import Window

SHORT_KNOTS = 2  # from the next one up, the calibration changes nothing
MEASURES = 4
READ_CHARACTERS = 4000  # of a long text that is set against a short one
RARITY = np.array(
    [0, 0.002, 0.02, 0.1, 0.4, 1]
)  # for each band; a shared word says little unless it is very rare
CAPITAL_BANDS = 2  # how much rarer a name counts than its spelling


@dataclass(frozen=True)
class Snippets:
    """centre: (2 * width,) and projection: (2 * width, rank) take the trunk's states to where writers differ most.

    Both measures can see the subject, and against a stranger on the same topic they add next to nothing. So they
    count in so far as a pair resembles the labelled pairs that the model was fitted to. genres: (genres,), how much
    each of the background's does.
    """

    centre: np.ndarray
    projection: np.ndarray
    genres: np.ndarray
    calibration: Calibration
    backbone: Backbone
    trunk: LazyEncoder

    @classmethod
    def read(cls, weights: Weights, backbone: Backbone, trunk: LazyEncoder) -> "Snippets":
        return cls(
            centre=weights.arrays["centre"],
            projection=weights.arrays["projection"].astype(np.float32),
            genres=weights.arrays["genres"],
            calibration=Calibration(weights.arrays["weights"]),
            backbone=backbone,
            trunk=trunk,
        )

    def stored(self) -> dict[str, np.ndarray]:
        projection, weights = self.projection.astype(np.float16), self.calibration.weights
        return {
            "centre": self.centre,
            "projection": projection,
            "genres": self.genres,
            "weights": weights,
        }

    def measures(self, pair: Texts, masks: Masks, shares: np.ndarray) -> np.ndarray:
        """(MEASURES,). `shares` are the pair's, of the background's genres."""
        texts = [
            "\n\n".join(text[: READ_CHARACTERS // len(side)] for text in side) for side in pair
        ]
        trunk = cosine(
            *(
                (states - self.centre) @ self.projection
                for states in mean_states(self.trunk(), texts)
            )
        )
        a, b = (_rare_words(text, masks) for text in texts)
        shared = math.fsum(min(a[word], b[word]) for word in a.keys() & b.keys())
        rare, like = (
            (shared / math.sqrt((sum(a.values()) + 1) * (sum(b.values()) + 1))) ** 0.5,
            shares @ self.genres,
        )
        return np.array([trunk, like * trunk, like * rare, -like])


def is_short(lengths: np.ndarray) -> np.ndarray:
    """(pairs, 2) to (pairs,). With a side of a few words the answer is inconclusive anyway."""
    return (size(lengths) < KNOTS[SHORT_KNOTS]) & (lengths.min(1) > SHORT_TOKENS[1] / 3)


def windows(encoder: "Encoder", text: str) -> "list[Window]":
    return encoder.windower.even(neutral(text[:READ_CHARACTERS]) or ".")


def mean_states(encoder: "Encoder", texts: Sequence[str]) -> np.ndarray:
    """(texts, 2 * width): the trunk's middle and last layers, averaged over each text."""
    laid_out = [windows(encoder, text) for text in texts]
    encoded = iter(encoder.encode([[window] for each in laid_out for window in each]))
    return np.array(
        [
            np.mean([next(encoded).units[0, :2].ravel() for _ in each], 0, np.float32)
            for each in laid_out
        ]
    )


def _rare_words(text: str, masks: Masks) -> dict[str, float]:
    words = sorted(
        {token.removesuffix("'s") for token in tokens(text) if token[0].isalpha()}, reverse=True
    )
    bands = masks.rarity([word.lower() for word in words])
    bands = np.minimum(
        bands + CAPITAL_BANDS * (bands > 1) * np.array([w[0].isupper() for w in words], int),
        BANDS - 1,
    )
    return dict(zip(map(str.lower, words), RARITY[bands].tolist(), strict=True))
