"""The style part of the model, which every job on ordinary text stands on."""

from dataclasses import dataclass

from styleseam.model.weights import Weights
from styleseam.style.encoder import StyleEncoder
from styleseam.style.scorer import Scorer
from styleseam.stylometry.delta import Delta


@dataclass(frozen=True)
class StyleModel:
    """The encoder, the scorer of its embeddings, and Delta on the words that it keeps."""

    encoder: StyleEncoder
    scorer: Scorer
    delta: Delta

    @classmethod
    def read(cls, style: Weights) -> "StyleModel":
        scorer = Scorer.read(style.under("scorer."))
        return cls(read_encoder(style), scorer, Delta(**style.under("delta.")))

    def weights(self) -> Weights:
        weights = Weights().with_section("encoder", Weights(*self.encoder.stored()))
        weights = weights.with_arrays("scorer", self.scorer.stored())
        return weights.with_arrays("delta", vars(self.delta))


def read_encoder(style: Weights) -> StyleEncoder:
    """Reads the encoder alone."""
    return StyleEncoder.read(style.config["encoder"], style.under("encoder."))
