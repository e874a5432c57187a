"""Sums each author's style, and compares a text with it. None of this can see the subject."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from styleseam.model.weights import Weights
from styleseam.style.background import Background
from styleseam.style.encoder import StyleEncoder
from styleseam.style.model import read_encoder
from styleseam.style.scorer import PRIOR_CHUNKS, PRIOR_TEXTS
from styleseam.stylometry.delta import Delta, expected_root

# A writer's texts differ however long they are, so none weighs more than this many tokens.
FULL_TEXT = 1400
FULL_AUTHOR = 1000  # the same for an author's share in the centre
BACKGROUND = 400  # what the training genres weigh in the centre, beside the authors


@dataclass(frozen=True)
class Profiles:
    """A row for each text or author. An author's row is the sum of their texts' rows.

    The columns are the number of texts, the weight, the weighted squares, the two of `chunks`, the
    embedding times the weight, and `Delta`'s counts. `size` is the embedding's.
    """

    rows: np.ndarray
    size: int

    @property
    def texts(self) -> np.ndarray:
        return self.rows[:, 0]

    @property
    def weights(self) -> np.ndarray:
        """The inverse of how much `vectors` vary by chance, in tokens."""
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

    @property
    def tokens(self) -> np.ndarray:
        """(rows, 1): the total of `counts`, and at least 1."""
        return np.maximum(self.counts.sum(1, keepdims=True), 1)


@dataclass(frozen=True)
class Profiler:
    """Makes and compares profiles. `variance` is that of a token's vector in a training text."""

    encoder: StyleEncoder
    background: Background
    delta: Delta
    variance: float

    @classmethod
    def read(cls, config: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> "Profiler":
        background = Background(arrays["centres"], arrays["weights"], arrays["biases"])
        delta = Delta(arrays["rates"], arrays["spread"], arrays["chance"])
        return cls(
            StyleEncoder.read(config, arrays), background, delta, float(arrays["variance"].item())
        )

    @classmethod
    def of_style(cls, style: Weights) -> "Profiler":
        """Takes what it needs from a model's style part."""
        scorer = style.under("scorer.")
        background = Background(scorer["centres"], scorer["weights"], scorer["biases"])
        delta = Delta(**style.under("delta."))
        return cls(read_encoder(style), background, delta, float(scorer["variance"].item()))

    def stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        config, arrays = self.encoder.stored()
        variance = {"variance": np.array([self.variance])}
        return config, arrays | vars(self.background) | vars(self.delta) | variance

    def row(self, text: str) -> np.ndarray:
        """Returns a text's row of `Profiles`."""
        masked = self.encoder.mask(text)
        embedding = self.encoder.embed_masked(masked)
        counts = self.encoder.masks.counts(masked, len(self.delta.spread))
        vector = embedding.vector
        weight = _capped(max(1, embedding.tokens), FULL_TEXT)
        sums = [
            1,
            weight,
            weight * vector @ vector,
            embedding.scatter,
            max(0, embedding.chunks - 1),
        ]
        return np.concatenate([sums, weight * vector, counts])

    def profiles(self, rows: np.ndarray) -> Profiles:
        return Profiles(rows, self.encoder.size)

    def variances(self, known: Profiles) -> tuple[float, np.ndarray]:
        """Returns the variance of an author's texts in this index, and each author's as a multiple.

        Where texts are few, an author's is drawn towards the index's, that towards the variance
        within the texts, and that towards the training texts'.
        """
        scatter, freedom = known.chunks.sum(0)
        within = (scatter + PRIOR_CHUNKS * self.variance) / (freedom + PRIOR_CHUNKS)
        pooled = (known.scatter.sum() + PRIOR_TEXTS * within) / (
            (known.texts - 1).sum() + PRIOR_TEXTS
        )
        return pooled, (known.scatter / pooled + PRIOR_TEXTS) / (known.texts - 1 + PRIOR_TEXTS)

    def measures(self, asked: Profiles, known: Profiles) -> np.ndarray:
        """Returns (texts, authors, 4): a cosine and a nearness by the embeddings, and by Delta.

        The cosines say who is likeliest. They are taken about the authors' own centre, because in
        a far genre all texts lie in one direction from any other. The nearnesses compare distances
        with what chance gives, and so also say whether anyone fits.
        """
        shares = _capped(known.weights, FULL_AUTHOR)
        genres = self.background.shares(shares @ known.vectors / shares.sum())

        def centre(rows: np.ndarray, usual: np.ndarray) -> np.ndarray:
            return (shares @ rows + BACKGROUND * genres @ usual) / (shares.sum() + BACKGROUND)

        middle = centre(known.vectors, self.background.centres)
        variance, _ = self.variances(known)
        chance = variance * (1 / asked.weights[:, None] + 1 / known.weights)
        by_embedding = _likeness(asked.vectors - middle, known.vectors - middle, chance)

        rates = centre(known.counts[:, :-1] / known.tokens, self.delta.rates)
        chance = (
            self.delta.chance[0] * (1 / asked.tokens + 1 / known.tokens.T) + self.delta.chance[1]
        )
        by_delta = _likeness(self._z_scores(asked, rates), self._z_scores(known, rates), chance)
        return np.stack([*by_embedding, *by_delta], axis=2)

    def _z_scores(self, profiles: Profiles, rates: np.ndarray) -> np.ndarray:
        """Returns how far the roots of the common words' counts lie from what `rates` predict."""
        excess = np.sqrt(profiles.counts[:, :-1]) - expected_root(rates * profiles.tokens)
        return excess / np.sqrt(profiles.tokens) / self.delta.spread


def _likeness(
    first: np.ndarray, second: np.ndarray, chance: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Returns each pair's cosine, and minus the log of their squared distance over chance."""
    products = first @ second.T
    first_squares = (first**2).sum(1)[:, None]
    second_squares = (second**2).sum(1)
    cosines = products / np.sqrt(np.maximum(first_squares * second_squares, 1e-12))
    distances = first_squares + second_squares - 2 * products
    return cosines, -np.log(np.maximum(distances / chance, 0.05))


def _capped(weight: Any, most: float) -> Any:
    """Returns about `weight` while that is small, and never more than `most`."""
    return 1 / (1 / weight + 1 / most)
