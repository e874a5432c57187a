"""The segmenter's recipe: the boundary expert on the fitted writers, and then the span models on the held-out ones."""

import logging
from dataclasses import asdict, dataclass

from styleseam import model_folder
from styleseam.batching import map_batches
from styleseam.console import progress
from styleseam.errors import StyleseamError
from styleseam.model_folder import ModelFolder
from styleseam.segmentation.expert import BoundaryExpert
from styleseam.segmentation.segmenter import Segmenter
from styleseam.trunk.backbone import Backbone
from styleseam.verification.hybrid import Hybrid
from train.corpus.writers import Writers
from train.segmentation.boundaries import train_expert
from train.segmentation.calibrating import Example, fit_mode
from train.splicing.documents import documents
from train.splicing.splicer import Splicer
from train.splicing.strips import draw_strips
from train.verifier import default_recipe
from train.workspace import Workspace

log = logging.getLogger(__name__)
DEPTH = 6


@dataclass(frozen=True)
class Settings:
    documents: int = 1000
    held_out: int = 160
    heads: int = 3
    epochs: float = 4


def style_model(verifier: ModelFolder, writers: Writers, space: Workspace) -> Hybrid:
    if verifier.config["recipe"] != "default":
        raise StyleseamError(f"{verifier.path}: --verifier needs a model of the default recipe")
    if verifier.version > 1:
        return Hybrid.read(verifier)
    log.warning(
        "%s: a format-1 verifier has no style encoder, so one is trained on --writers",
        verifier.path,
    )
    return default_recipe.learn_style(writers, default_recipe.Settings(), space)[0]


def train(
    writers: Writers,
    verifier: Hybrid,
    backbone: Backbone,
    s: Settings,
    space: Workspace,
    kept: BoundaryExpert | None = None,
) -> model_folder.Stored:
    """`kept` stands in for a new expert."""
    cache, fitted, held_out = (
        space.states(backbone),
        Splicer(writers.fit),
        Splicer(writers.held_out),
    )
    if not fitted.genres or not held_out.genres:
        raise StyleseamError(
            "splicing takes a genre with two fitted writers, and one with two held-out writers"
        )
    if kept is None:
        strips = [
            each
            for genre in fitted.genres
            for each in draw_strips(fitted, genre, s.documents, f"strips {space.seed}")
        ]
        kept = train_expert(strips, s.heads, s.epochs, cache, space)
    expert, seed = kept, f"documents {space.seed}"
    spliced = [
        each for genre in held_out.genres for each in documents(held_out, genre, s.held_out, seed)
    ]
    logits = map_batches(
        lambda batch: expert.logits(cache, batch),
        (each.prose for each in spliced),
        size=len,
        limit=200,
    )
    heard = list(progress(logits, desc="held-out documents", total=len(spliced), unit="doc"))
    full = fit_mode(
        [Example.of(*each, verifier) for each in zip(spliced, heard, strict=True)], edges=True
    )
    fast = fit_mode([Example.of(each, None, verifier) for each in spliced], edges=False)
    source = {
        "recipe": "default",
        "backbone": asdict(backbone),
        model_folder.BACKBONE_DIGEST: backbone.digest(),
    }
    return model_folder.merged(
        (source, {}), Segmenter(verifier, expert, full, fast, lambda: cache).stored()
    )
