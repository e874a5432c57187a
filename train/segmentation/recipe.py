"""The segmenter's recipe.

The boundary expert learns from the fitted writers, and the span models from the held-out ones.
"""

from dataclasses import dataclass

from styleseam.batching import map_batches
from styleseam.console import progress
from styleseam.errors import StyleseamError
from styleseam.model.loader import backbone_settings
from styleseam.model.weights import Weights
from styleseam.segmentation.expert import BoundaryExpert
from styleseam.segmentation.segmenter import Segmenter
from styleseam.trunk.backbone import Backbone
from styleseam.verification.style_verifier import StyleVerifier
from train.corpus.writers import Writers
from train.segmentation.boundaries import train_expert
from train.segmentation.calibrating import DocumentExample, fit_mode
from train.splicing.documents import documents
from train.splicing.splicer import Splicer
from train.splicing.strips import draw_strips
from train.workspace import Workspace

DEPTH = 6
BATCH_SENTENCES = 200
TOO_FEW_WRITERS = (
    "splicing takes a genre with two fitted writers, and one with two held-out writers"
)


@dataclass(frozen=True)
class Settings:
    """The defaults are the shipped segmenter's. The numbers of documents are for each genre."""

    documents: int = 1000
    held_out: int = 160
    heads: int = 3
    epochs: float = 4


def train(
    writers: Writers,
    verifier: StyleVerifier,
    backbone: Backbone,
    settings: Settings,
    space: Workspace,
    kept: BoundaryExpert | None = None,
) -> Weights:
    """Returns the segmentation part. `kept` stands in for a new boundary expert."""
    cache = space.states(backbone)
    fitted = Splicer(writers.fit)
    held_out = Splicer(writers.held_out)
    if not fitted.genres or not held_out.genres:
        raise StyleseamError(TOO_FEW_WRITERS)
    if kept:
        expert = kept
    else:
        strips = []
        for genre in fitted.genres:
            strips += draw_strips(fitted, genre, settings.documents, f"strips {space.seed}")
        expert = train_expert(strips, settings.heads, settings.epochs, cache, space)

    splices = []
    for genre in held_out.genres:
        splices += documents(held_out, genre, settings.held_out, f"documents {space.seed}")
    stream = map_batches(
        lambda batch: expert.logits(cache, batch),
        (splice.prose for splice in splices),
        size=len,
        limit=BATCH_SENTENCES,
    )
    logits = list(progress(stream, desc="held-out documents", total=len(splices), unit="doc"))
    with_logits = zip(splices, logits, strict=True)
    full = fit_mode(
        [DocumentExample.of(splice, own, verifier) for splice, own in with_logits], edges=True
    )
    fast = fit_mode([DocumentExample.of(splice, None, verifier) for splice in splices], edges=False)
    segmenter = Segmenter(verifier, expert, full, fast, lambda: cache)
    return segmenter.weights().with_config(**backbone_settings(backbone))
