"""Measures for texts too short to show many habits: the trunk's states, and rare words."""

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
    from styleseam.trunk.windows import TokenWindow

SHORT_KNOTS = 2  # from the next one up, the calibration changes nothing
MEASURES = 4
READ_CHARACTERS = 4000  # of a long text that is set against a short one
# Each band's weight. A shared word says little unless it is very rare.
RARITY = np.array([0, 0.002, 0.02, 0.1, 0.4, 1])
CAPITAL_BANDS = 2  # how much rarer a name counts than its spelling


@dataclass(frozen=True)
class Snippets:
    """The two measures for short texts, and their calibration.

    Both can see the subject, and against a stranger on the same topic they add next to nothing. So
    they count in so far as a pair resembles the labelled pairs that the model was fitted to.

    centre: (2 * width,) and projection: (2 * width, rank) take the trunk's states to where writers
    differ most. genres: (genres,), how much each of the background's genres resembles those pairs.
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
        """Returns the arrays that `read` takes."""
        return {
            "centre": self.centre,
            "projection": self.projection.astype(np.float16),
            "genres": self.genres,
            "weights": self.calibration.weights,
        }

    def measures(self, pair: Texts, masks: Masks, shares: np.ndarray) -> np.ndarray:
        """Returns (MEASURES,). `shares` are the pair's shares of the background's genres."""
        first, second = map(_excerpt, pair)
        first_vector, second_vector = (
            (states - self.centre) @ self.projection
            for states in mean_states(self.trunk(), [first, second])
        )
        trunk = cosine(first_vector, second_vector)
        rare = _overlap(_rare_words(first, masks), _rare_words(second, masks))
        resemblance = shares @ self.genres
        return np.array([trunk, resemblance * trunk, resemblance * rare, -resemblance])


def is_short(lengths: np.ndarray) -> np.ndarray:
    """Marks the pairs that these measures are for. lengths: (pairs, 2), in tokens.

    A pair with a side of only a few words is not marked: its answer is inconclusive anyway.
    """
    return (size(lengths) < KNOTS[SHORT_KNOTS]) & (lengths.min(1) > SHORT_TOKENS[1] / 3)


def windows(encoder: "Encoder", text: str) -> "list[TokenWindow]":
    """Returns the windows in which the trunk reads the start of a text."""
    return encoder.windower.even(neutral(text[:READ_CHARACTERS]) or ".")


def mean_states(encoder: "Encoder", texts: Sequence[str]) -> np.ndarray:
    """Returns (texts, 2 * width): the trunk's middle and last layers, averaged over each text."""
    windows_by_text = [windows(encoder, text) for text in texts]
    encoded = iter(encoder.encode([[window] for own in windows_by_text for window in own]))
    means = []
    for own in windows_by_text:
        states = [next(encoded).units[0, :2].ravel() for _ in own]
        means.append(np.mean(states, axis=0, dtype=np.float32))
    return np.array(means)


def _excerpt(side: Sequence[str]) -> str:
    """Joins the starts of a side's texts, which share READ_CHARACTERS equally."""
    return "\n\n".join(text[: READ_CHARACTERS // len(side)] for text in side)


def _rare_words(text: str, masks: Masks) -> dict[str, float]:
    """Returns the weight of each of a text's words, in lower case."""
    distinct = {token.removesuffix("'s") for token in tokens(text) if token[0].isalpha()}
    # Capitals come last, so a word that is written both ways gets the weight of a name.
    words = sorted(distinct, reverse=True)
    lowered = [word.lower() for word in words]
    bands = masks.rarity(lowered)
    is_name = (bands > 1) & np.array([word[0].isupper() for word in words], bool)
    bands = np.minimum(bands + np.where(is_name, CAPITAL_BANDS, 0), BANDS - 1)
    return dict(zip(lowered, RARITY[bands].tolist(), strict=True))


def _overlap(first: dict[str, float], second: dict[str, float]) -> float:
    """Returns the root of the shared words' weight, as a share of the two texts' weights."""
    shared = math.fsum(min(first[word], second[word]) for word in first.keys() & second.keys())
    scale = math.sqrt((sum(first.values()) + 1) * (sum(second.values()) + 1))
    return (shared / scale) ** 0.5
