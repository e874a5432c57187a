"""What an index knows of each author's style, and how a text compares with it. None of it can see the subject."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from styleseam.style.background import Background
from styleseam.style.encoder import StyleEncoder
from styleseam.style.scorer import PRIOR_CHUNKS, PRIOR_TEXTS
from styleseam.stylometry.delta import Delta, expected_root

FULL_TEXT = 1400  # tokens; a writer's texts differ however long they are, so none weighs more than this
FULL_AUTHOR = 1000  # the same for an author's share in the centre
BACKGROUND = 400  # what the training genres weigh in the centre, beside the authors


@dataclass(frozen=True)
class Profiles:
    """A row for each text or author. Rows hold only sums, so an author's is the sum of their texts' in any order.

    The columns: the five below, the embedding times the weight, and `Delta`'s counts. `size` is the embedding's.
    """

    rows: np.ndarray
    size: int

    @property
    def texts(self) -> np.ndarray:
        return self.rows[:, 0]

    @property
    def weights(self) -> np.ndarray:
        """In tokens: the inverse of how much `vectors` vary by chance."""
        return self.rows[:, 1]

    @property
    def scatter(self) -> np.ndarray:
        """The texts' weighted sum of squares about `vectors`."""
        return np.maximum(0, self.rows[:, 2] - self.weights * (self.vectors**2).sum(1))

    @property
    def chunks(self) -> np.ndarray:
        """(rows, 2): the sum of squares within the texts, and its degrees of freedom."""
        return self.rows[:, 3:5]

    @property
    def vectors(self) -> np.ndarray:
        return self.rows[:, 5 : 5 + self.size] / self.weights[:, None]

    @property
    def counts(self) -> np.ndarray:
        return self.rows[:, 5 + self.size :]


@dataclass(frozen=True)
class Profiler:
    """`variance` is that of a token's vector within a training text."""

    encoder: StyleEncoder
    background: Background
    delta: Delta
    variance: float

    @classmethod
    def read(cls, config: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> "Profiler":
        background = Background(arrays["centres"], arrays["weights"], arrays["biases"])
        delta = Delta(arrays["rates"], arrays["spread"], arrays["chance"])
        return cls(StyleEncoder.read(config, arrays), background, delta, float(arrays["variance"].item()))

    def stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        config, arrays = self.encoder.stored()
        return config, arrays | vars(self.background) | vars(self.delta) | {"variance": np.array([self.variance])}

    def row(self, text: str) -> np.ndarray:
        """A text's row of `Profiles`."""
        masked = self.encoder.mask(text)
        embedding, counts = self.encoder.embed_masked(masked), self.encoder.masks.counts(masked, len(self.delta.spread))
        vector, weight = embedding.vector, _capped(max(1, embedding.tokens), FULL_TEXT)
        sums = [1, weight, weight * vector @ vector, embedding.scatter, max(0, embedding.chunks - 1)]
        return np.concatenate([sums, weight * vector, counts])

    def profiles(self, rows: np.ndarray) -> Profiles:
        return Profiles(rows, self.encoder.size)

    def variances(self, known: Profiles) -> tuple[float, np.ndarray]:
        """How much one author's texts differ in this index, and each author's own as a multiple of that.

        Where texts are few, an author's is drawn towards the index's, that towards the variance within the texts, and
        that towards the training texts'.
        """
        scatter, freedom = known.chunks.sum(0)
        within = (scatter + PRIOR_CHUNKS * self.variance) / (freedom + PRIOR_CHUNKS)
        pooled = (known.scatter.sum() + PRIOR_TEXTS * within) / ((known.texts - 1).sum() + PRIOR_TEXTS)
        return pooled, (known.scatter / pooled + PRIOR_TEXTS) / (known.texts - 1 + PRIOR_TEXTS)

    def measures(self, asked: Profiles, known: Profiles) -> np.ndarray:
        """(texts, authors, 4): a cosine and a nearness by the embeddings, and the same by Delta.

        The cosines are about the authors' own centre, for in a far genre all texts lie one way from any other. They
        say who is likeliest. The nearnesses, distances over what chance gives, also say whether anyone fits.
        """
        shares = _capped(known.weights, FULL_AUTHOR)
        genres = self.background.shares(shares @ known.vectors / shares.sum())

        def centre(rows: np.ndarray, usual: np.ndarray) -> np.ndarray:
            return (shares @ rows + BACKGROUND * genres @ usual) / (shares.sum() + BACKGROUND)

        middle = centre(known.vectors, self.background.centres)
        chance = self.variances(known)[0] * (1 / asked.weights[:, None] + 1 / known.weights)
        style = _likeness(asked.vectors - middle, known.vectors - middle, chance)

        tokens = [np.maximum(side.counts.sum(1, keepdims=True), 1) for side in (asked, known)]
        usual = centre(known.counts[:, :-1] / tokens[1], self.delta.rates)
        first, second = (
            (np.sqrt(side.counts[:, :-1]) - expected_root(usual * total)) / np.sqrt(total) / self.delta.spread
            for side, total in zip((asked, known), tokens, strict=True)
        )
        chance = self.delta.chance[0] * (1 / tokens[0] + 1 / tokens[1].T) + self.delta.chance[1]
        return np.stack([*style, *_likeness(first, second, chance)], axis=2)


def _likeness(first: np.ndarray, second: np.ndarray, chance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    products, a, b = first @ second.T, (first**2).sum(1)[:, None], (second**2).sum(1)
    return products / np.sqrt(np.maximum(a * b, 1e-12)), -np.log(np.maximum((a + b - 2 * products) / chance, 0.05))


def _capped(weight: Any, most: float) -> Any:
    return 1 / (1 / weight + 1 / most)
