"""The first questions, answered from the trunk alone: is this Reddit and, if it is not, do its sentences follow on?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from styleseam.changes.everyday import EVERYDAY, SHUFFLED
from styleseam.changes.lines import Lines
from styleseam.changes.pairs import attention_ahead
from styleseam.trunk.encoder import Encoded

LEAST_SHUFFLED = 12  # sentences, without which order cannot be judged
UNHINTED_SHUFFLED = 1.5  # a logit: outside a level's folder, shuffled text is rare
UNUSUAL = (
    0.1,
    0.3,
)  # shares of PAN's problems: for telling that a folder is not Reddit, and for routing in one
VOTES = np.log(
    [0.3 / 0.8, 0.7 / 0.2]
)  # a problem is unusual 2 times in 10 at PAN's oddest level, and 7 in new genres
REDDIT, NOT_REDDIT = np.log([1 / 20, 1000])  # the odds at which a folder is settled


def mean_state(units: Sequence[str], states: np.ndarray) -> tuple[np.ndarray, float]:
    """The trunk's two layers averaged over a document, (2 * width,), and the log of its length."""
    sizes = np.array([min(len(unit), 1000) for unit in units], dtype=np.float32)
    return sizes @ states[:, :2].reshape(len(units), -1).astype(np.float32) / sizes.sum(), float(
        np.log(sizes.sum())
    )


def order_signs(encoded: Encoded) -> np.ndarray:
    """(2 * heads + 1,): each head's attention between neighbours, beyond that between sentences further off."""
    paid = np.ma.masked_invalid(attention_ahead(encoded))
    return np.append((paid[:, 1].mean(0) - paid[:, 3:].mean((0, 1))).filled(0), 1)


@dataclass(frozen=True)
class Router:
    """Weighs two signs. A discriminant knows the genres of training; the distance from PAN's texts catches others.

    centre, spread, discriminant: (2 * width,). components: (2 * width, rank), along which PAN's texts vary most.
    weights: (4,), on `signs`. margins: (2,), how much surer it must be under a level's folder, of sentences and of
    paragraphs. `order` weighs `order_signs`, and `story` the scaled mean state, to the logit of shuffled text.
    unusual: (2,), the scores, 0 at most, that UNUSUAL of PAN's problems exceed. Format 1 has neither it nor `order`.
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

    def signs(self, mean: np.ndarray, log_length: float) -> np.ndarray:
        """Short texts lie further out whatever their kind, so the length is one of the signs."""
        x = (mean - self.centre) / self.spread
        unexplained = x - self.components @ (x @ self.components)
        return np.array(
            [
                x @ self.discriminant,
                np.log(unexplained @ unexplained + 1e-6),
                min(log_length, 8.5),
                1,
            ]
        )

    def score(self, mean: np.ndarray, log_length: float) -> float:
        """Above 0, the text is taken for another kind than PAN's."""
        return float(self.signs(mean, log_length) @ self.weights)

    def among(self, sample: Iterable[tuple[Sequence[str], np.ndarray]]) -> "Router":
        """The router for a folder, from the sentences and states of as many of its problems as Wald's test needs.

        One article on politics often passes for Reddit, which quotes them. A folder of them does not.
        """
        if self.unusual is None:
            return self
        odds = 0.0
        for units, states in sample:
            odds += VOTES[int(self.score(*mean_state(units, states)) > self.unusual[0])]
            if odds >= NOT_REDDIT:
                return replace(self, weights=self.weights - [0, 0, 0, self.unusual[1]])
            if odds <= REDDIT:
                break
        return self

    def route(self, lines: Lines, encoded: Encoded, *, hinted: bool) -> str | None:
        """The expert that should answer in place of PAN's. Reddit is never shuffled, so disorder settles a doubt."""
        mean, log_length = mean_state(lines.sentences, encoded.units)
        score = self.score(mean, log_length)
        if self.unusual is not None and score <= self.unusual[0]:
            return None
        if self._disorder(lines, encoded, mean) > (0 if hinted else UNHINTED_SHUFFLED):
            return SHUFFLED
        return EVERYDAY if score > hinted * self.margins[int(lines.paragraphs)] else None

    def _disorder(self, lines: Lines, encoded: Encoded, mean: np.ndarray) -> float:
        if self.order is None or self.story is None or len(lines.units) < LEAST_SHUFFLED:
            return -np.inf
        return float(
            order_signs(encoded) @ self.order + (mean - self.centre) / self.spread @ self.story
        )
