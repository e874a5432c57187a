"""The router, which asks whether a text is Reddit's or is shuffled."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from styleseam.changes.lines import Lines
from styleseam.changes.names import EVERYDAY, SHUFFLED
from styleseam.changes.pairs import attention_ahead
from styleseam.changes.wording import ProseClassifier
from styleseam.trunk.encoder import Encoded

LEAST_SHUFFLED = 12  # sentences, without which order cannot be judged
UNHINTED_SHUFFLED = 1.5  # a logit: outside a level's folder, shuffled text is rare
UNUSUAL = 0.1  # the share of PAN's problems that are asked whether they are shuffled


def mean_state(units: Sequence[str], states: np.ndarray) -> tuple[np.ndarray, float]:
    """Returns a document's mean state in the trunk's two layers, and the log of its length.

    The mean is (2 * width,), and weighs each unit by its characters.
    """
    sizes = np.array([min(len(unit), 1000) for unit in units], dtype=np.float32)
    unit_means = states[:, :2].reshape(len(units), -1).astype(np.float32)
    length = sizes.sum()
    return sizes @ unit_means / length, float(np.log(length))


def order_features(encoded: Encoded) -> np.ndarray:
    """Returns the features that show whether sentences follow on, (2 * heads + 1,).

    They are each head's attention between neighbours, less that between sentences further apart,
    and then a constant.
    """
    attention = np.ma.masked_invalid(attention_ahead(encoded))
    neighbours = attention[:, 1].mean(0)
    distant = attention[:, 3:].mean((0, 1))
    return np.append((neighbours - distant).filled(0), 1)


@dataclass(frozen=True)
class Router:
    """A linear classifier of whether a text is of another kind than PAN's.

    A discriminant knows the genres of training, and the distance from PAN's texts catches others.

    centre, spread, discriminant: (2 * width,).
    components: (2 * width, rank), the directions in which PAN's texts vary most.
    weights: (4,), of the features that `features` returns.
    margins: (2,), how much surer it must be in a level's folder, for sentences and for paragraphs.
    order, story: the weights of `order_features` and of the scaled mean state, in the logit of
        shuffled text. A router without them never finds a text shuffled.
    unusual: its first item is the score, 0 at most, that the UNUSUAL share of PAN's problems
        exceed. A lower score settles that a problem is not shuffled.
    wording: a second opinion, outside a level's folder.
    """

    centre: np.ndarray
    spread: np.ndarray
    discriminant: np.ndarray
    components: np.ndarray
    weights: np.ndarray
    margins: np.ndarray = field(default_factory=lambda: np.zeros(2))
    order: np.ndarray | None = None
    story: np.ndarray | None = None
    unusual: np.ndarray | None = None
    wording: ProseClassifier | None = None

    def features(self, mean: np.ndarray, log_length: float) -> np.ndarray:
        """Returns the features: the discriminant, the distance, the length and a constant.

        The length is among them because short texts lie further out, whatever their kind.
        """
        scaled = self._scaled(mean)
        residual = scaled - self.components @ (scaled @ self.components)
        log_distance = np.log(residual @ residual + 1e-6)
        return np.array([scaled @ self.discriminant, log_distance, min(log_length, 8.5), 1])

    def score(self, mean: np.ndarray, log_length: float) -> float:
        """Returns a score, which is above 0 for a text of another kind than PAN's."""
        return float(self.features(mean, log_length) @ self.weights)

    def route(self, lines: Lines, encoded: Encoded, *, hinted: bool) -> str | None:
        """Names the expert that should answer in place of PAN's, if any.

        `hinted` says that the problem lies in a level's folder. Reddit is never shuffled, so
        disorder settles a doubt.
        """
        mean, log_length = mean_state(lines.sentences, encoded.units)
        score = self.score(mean, log_length)
        is_unusual = self.unusual is None or score > self.unusual[0]
        shuffled_threshold = 0 if hinted else UNHINTED_SHUFFLED
        if is_unusual and self._shuffled_logit(lines, encoded, mean) > shuffled_threshold:
            return SHUFFLED
        if hinted:
            return EVERYDAY if score > self.margins[int(lines.paragraphs)] else None
        is_ordinary = score > 0 or (self.wording and self.wording.is_ordinary(lines.units))
        return EVERYDAY if is_ordinary else None

    def _shuffled_logit(self, lines: Lines, encoded: Encoded, mean: np.ndarray) -> float:
        if self.order is None or self.story is None or len(lines.units) < LEAST_SHUFFLED:
            return -np.inf
        return float(order_features(encoded) @ self.order + self._scaled(mean) @ self.story)

    def _scaled(self, mean: np.ndarray) -> np.ndarray:
        return (mean - self.centre) / self.spread
