"""The everyday expert of `predict`: heads like those of PAN's experts, for documents that may well have one author."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import expit, logit, logsumexp, softmax
from torch import nn

from styleseam.changes.ensemble import Ensemble, Generalist
from styleseam.changes.features import Reader, Reading
from styleseam.changes.head import Head
from styleseam.model.weights import Weights
from styleseam.style.boundaries import side_logits
from styleseam.style.model import StyleModel
from styleseam.stylometry.tokens import neutral
from styleseam.trunk.encoder import Encoder
from styleseam.trunk.sections import by_section

HEADS = "heads"
SHORT = 20  # boundaries between sentences, up to which documents share one threshold


@dataclass(frozen=True)
class Opinion:
    """Each boundary's logit of a change by the heads, and of one author by style; and the logit of several authors."""

    logits: np.ndarray
    style: np.ndarray
    several: float
    paragraphs: bool

    def document_signs(self) -> np.ndarray:
        """The last two are those of `length_signs`."""
        second, style = np.sort(self.logits)[-2:][0], softmax(self.logits) @ self.style
        return np.array(
            [
                self.several,
                logsumexp(self.logits),
                second,
                style,
                self.paragraphs,
                *self.length_signs(),
            ]
        )

    def length_signs(self) -> np.ndarray:
        return np.array([np.log(max(SHORT, len(self.logits) * (3 if self.paragraphs else 1))), 1])

    def boundary_signs(self) -> np.ndarray:
        """Where there is known to be a change, a boundary's standing among the others counts too."""
        rest = np.logaddexp(0, -logsumexp(self.logits))
        return np.stack(
            np.broadcast_arrays(self.logits, self.style, rest, self.paragraphs, 1), axis=1
        )


@dataclass(frozen=True)
class Calibration:
    """Weights on the signs of an `Opinion`. `boundary` supposes several authors, and has the logit `threshold`.

    `alarm` gives the document's logit from which few enough of one author's documents, of that length, get a change.
    Where writers are easily told apart that lies under even odds, which then take its place.
    """

    document: np.ndarray
    alarm: np.ndarray
    boundary: np.ndarray
    threshold: np.ndarray

    def decide(
        self, opinion: Opinion, sensitivity: float, several: bool
    ) -> tuple[list[float], list[bool]]:
        mixed = np.inf if several else opinion.document_signs() @ self.document
        logits, shift = opinion.boundary_signs() @ self.boundary, logit(sensitivity)
        changes = (logits > self.threshold - shift / 2) | (
            np.arange(len(logits)) == logits.argmax()
        )
        found = mixed > max(0, opinion.length_signs() @ self.alarm) - shift
        return (expit(mixed) * expit(logits)).tolist(), (changes & found).tolist()


def as_read(units: Sequence[str]) -> list[str]:
    """Outside Reddit, typography tells of a word processor more than of a writer."""
    return [neutral(unit) or "." for unit in units]


def new_heads(ensemble: Ensemble, count: int) -> list[Generalist]:
    """Each one's guess is whether there are several authors."""
    shape = ensemble.shape
    return [
        Generalist(Head(shape.width, ensemble.reader.features, shape.attention), 1)
        for _ in range(count)
    ]


def read_heads(weights: Weights, ensemble: Ensemble) -> list[Generalist]:
    heads = new_heads(ensemble, weights.config[HEADS])
    arrays = weights.under(f"{HEADS}.")
    state = {name: torch.tensor(array) for name, array in arrays.items() if "." in name}
    nn.ModuleList(heads).eval().load_state_dict(state)
    return heads


@torch.inference_mode()
def opinion(
    heads: Sequence[Generalist], style: StyleModel, units: Sequence[str], reading: Reading
) -> Opinion:
    logits, several, _ = (
        torch.stack(each).mean(0).cpu() for each in zip(*(h([reading]) for h in heads), strict=True)
    )
    one_author = side_logits(style.encoder, style.scorer, units)
    return Opinion(logits.numpy(), one_author, float(several), reading.paragraphs)


@dataclass(frozen=True)
class OrdinaryExpert:
    reader: Reader
    heads: Sequence[Generalist]
    style: StyleModel
    calibration: Calibration
    encoder: Encoder

    @classmethod
    def read(
        cls, weights: Weights, style: StyleModel, ensemble: Ensemble, encoder: Encoder
    ) -> "OrdinaryExpert":
        arrays = weights.under(f"{HEADS}.")
        rule = Calibration(**{name: array for name, array in arrays.items() if "." not in name})
        return cls(ensemble.reader, read_heads(weights, ensemble), style, rule, encoder)

    def predict(
        self, documents: Sequence[Sequence[str]], sensitivity: float, *, several: bool
    ) -> list[tuple[list[float], list[bool]]]:
        answers = []
        for parts in by_section(self._opinions, documents):
            logits = np.concatenate([each.logits[own] for each, own in parts])
            style = np.concatenate([each.style[own] for each, own in parts])
            whole = Opinion(
                logits, style, max(each.several for each, _ in parts), parts[0][0].paragraphs
            )
            answers.append(self.calibration.decide(whole, sensitivity, several))
        return answers

    def _opinions(self, sections: list[Sequence[str]]) -> list[Opinion]:
        lines, encoded = self.reader.encode([*map(as_read, sections)], self.encoder)
        return [
            opinion(self.heads, self.style, each.units, self.reader.read(each, states))
            for each, states in zip(lines, encoded, strict=True)
        ]
