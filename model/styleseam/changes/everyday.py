"""The everyday expert of `predict`, for documents that may well have one author.

Its heads are like those of PAN's experts.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import expit, logit, logsumexp, softmax
from torch import nn

from styleseam.changes.ensemble import Ensemble, Generalist
from styleseam.changes.features import HeadInput, Reader
from styleseam.changes.head import Head
from styleseam.model.weights import Weights
from styleseam.style.boundaries import side_logits
from styleseam.style.model import StyleModel
from styleseam.stylometry.tokens import neutral
from styleseam.trunk.encoder import Encoder
from styleseam.trunk.sections import by_section

HEADS = "heads"
SHORT = 20  # boundaries between sentences, up to which documents share one threshold
SENTENCES_PER_PARAGRAPH = 3


@dataclass(frozen=True)
class Opinion:
    """What the heads and the style model make of one document.

    `logits` has each boundary's logit of a change, by the heads, and `style` its logit of one
    author, by style. `several` is the heads' logit that the document has several authors.
    """

    logits: np.ndarray
    style: np.ndarray
    several: float
    paragraphs: bool

    def document_features(self) -> np.ndarray:
        """Returns the features that say whether there is a change. The length's come last."""
        second_highest = np.sort(self.logits)[-2:][0]
        style_at_likely_changes = softmax(self.logits) @ self.style
        return np.array(
            [
                self.several,
                logsumexp(self.logits),
                second_highest,
                style_at_likely_changes,
                self.paragraphs,
                *self.length_features(),
            ]
        )

    def length_features(self) -> np.ndarray:
        """Returns the log of the length in sentences, and a constant."""
        sentences_per_unit = SENTENCES_PER_PARAGRAPH if self.paragraphs else 1
        return np.array([np.log(max(SHORT, len(self.logits) * sentences_per_unit)), 1])

    def boundary_features(self) -> np.ndarray:
        """Returns (boundaries, 5): the features that say where a change is, if there is one.

        Then a boundary's standing among the others counts too.
        """
        standing = np.logaddexp(0, -logsumexp(self.logits))
        columns = np.broadcast_arrays(self.logits, self.style, standing, self.paragraphs, 1)
        return np.stack(columns, axis=1)


@dataclass(frozen=True)
class DecisionRule:
    """Weights on the features of an `Opinion`.

    `boundary` supposes several authors, and its logits are changes above `threshold`.

    `alarm` gives, for a length, the document's logit above which few enough of one author's
    documents get a change. Where writers are easily told apart, that lies under even odds, which
    then take its place.
    """

    document: np.ndarray
    alarm: np.ndarray
    boundary: np.ndarray
    threshold: np.ndarray

    def decide(
        self, opinion: Opinion, sensitivity: float, several: bool
    ) -> tuple[list[float], list[bool]]:
        """Returns a probability and a decision for each boundary.

        With `several`, the document is known to have a change.
        """
        mixed = np.inf if several else opinion.document_features() @ self.document
        logits = opinion.boundary_features() @ self.boundary
        shift = logit(sensitivity)
        changes = logits > self.threshold - shift / 2
        changes[logits.argmax()] = True  # If there are several authors, there is a change.
        found = mixed > max(0, opinion.length_features() @ self.alarm) - shift
        return (expit(mixed) * expit(logits)).tolist(), (changes & found).tolist()


def as_read(units: Sequence[str]) -> list[str]:
    """Returns the units with neutral typography.

    Outside Reddit, typography tells of a word processor more than of a writer.
    """
    return [neutral(unit) or "." for unit in units]


def new_heads(ensemble: Ensemble, count: int) -> list[Generalist]:
    """Returns untrained heads. Each one's guess is whether there are several authors."""
    shape = ensemble.shape
    return [
        Generalist(Head(shape.width, ensemble.reader.features, shape.attention), 1)
        for _ in range(count)
    ]


def read_heads(weights: Weights, ensemble: Ensemble) -> list[Generalist]:
    """Returns the trained heads that `weights` holds."""
    heads = new_heads(ensemble, weights.config[HEADS])
    arrays = weights.under(f"{HEADS}.")
    state = {name: torch.tensor(array) for name, array in arrays.items() if "." in name}
    nn.ModuleList(heads).eval().load_state_dict(state)
    return heads


@torch.inference_mode()
def opinion(
    heads: Sequence[Generalist], style: StyleModel, units: Sequence[str], reading: HeadInput
) -> Opinion:
    """Returns the heads' mean opinion of one document, with the style model's."""
    outputs = [head([reading]) for head in heads]
    logits = torch.stack([head_logits for head_logits, _, _ in outputs]).mean(0).cpu()
    several = torch.stack([guess for _, guess, _ in outputs]).mean(0).cpu()
    one_author = side_logits(style.encoder, style.scorer, units)
    return Opinion(logits.numpy(), one_author, float(several), reading.paragraphs)


@dataclass(frozen=True)
class EverydayExpert:
    """The heads, the style model, and the calibration that joins them."""

    reader: Reader
    heads: Sequence[Generalist]
    style: StyleModel
    calibration: DecisionRule
    encoder: Encoder

    @classmethod
    def read(
        cls, weights: Weights, style: StyleModel, ensemble: Ensemble, encoder: Encoder
    ) -> "EverydayExpert":
        arrays = weights.under(f"{HEADS}.")
        rule = DecisionRule(**{name: array for name, array in arrays.items() if "." not in name})
        return cls(ensemble.reader, read_heads(weights, ensemble), style, rule, encoder)

    def predict(
        self, documents: Sequence[Sequence[str]], sensitivity: float, *, several: bool
    ) -> list[tuple[list[float], list[bool]]]:
        """Returns a probability and a decision for each boundary of each document."""
        return [
            self.calibration.decide(_joined(parts), sensitivity, several)
            for parts in by_section(self._opinions, documents)
        ]

    def _opinions(self, sections: list[Sequence[str]]) -> list[Opinion]:
        all_lines, encoded = self.reader.encode([*map(as_read, sections)], self.encoder)
        return [
            opinion(self.heads, self.style, lines.units, self.reader.read(lines, states))
            for lines, states in zip(all_lines, encoded, strict=True)
        ]


def _joined(parts: Sequence[tuple[Opinion, slice]]) -> Opinion:
    """Joins the opinions of a document's sections, each with the boundaries that are its own."""
    first_section, _ = parts[0]
    return Opinion(
        logits=np.concatenate([section.logits[own] for section, own in parts]),
        style=np.concatenate([section.style[own] for section, own in parts]),
        several=max(section.several for section, _ in parts),
        paragraphs=first_section.paragraphs,
    )
