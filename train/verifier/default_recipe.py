"""The shipped verifier's recipe: the style encoder, what is usual in each genre, the calibrations, and the trunk."""

import math
from dataclasses import dataclass

import numpy as np

from styleseam import assembly
from styleseam.console import progress
from styleseam.model.loader import Model
from styleseam.style.calibration import KNOTS, Calibration
from styleseam.style.scorer import Scorer
from styleseam.style.tokens import tokens
from styleseam.stylometry.tags import Tags, tag_ngrams
from styleseam.stylometry.tokens import commonest_codes
from styleseam.trunk.backbone import DEFAULT_NAME, pin
from styleseam.verification.hybrid import Hybrid
from styleseam.verification.profiles import Profile, total
from styleseam.verification.snippets import MEASURES, Snippets
from train.corpus.writers import Writers, by_genre
from train.style.background import learn_background, learn_delta, learn_variance
from train.style.encoding import train_encoder
from train.verifier import trials
from train.verifier.base import Base
from train.verifier.discriminant import draw_samples, fit_discriminant, read_states
from train.workspace import Workspace

BACKGROUND_WRITERS, BACKGROUND_PASSAGES = 300, 4  # of each genre, and of each of those writers
PASSAGES_A_STEP, EPOCH_STEPS = 128, (10, 500)
TAG_NGRAMS = 500


@dataclass(frozen=True)
class Settings:
    networks: int = 4
    epochs: float = 4
    without: tuple[str, ...] = ()
    tags: bool = False
    backbone: str = DEFAULT_NAME
    depth: int = 4
    groups: int = 1200
    rank: int = 192


def learn_style(
    writers: Writers, settings: Settings, space: Workspace
) -> tuple[Hybrid, list[trials.Pair]]:
    """All but the trunk's part, and the pairs that it was calibrated on."""
    epoch = np.clip(
        sum(len(writer.passages) for writer in writers.fit) // PASSAGES_A_STEP, *EPOCH_STEPS
    )
    encoder = train_encoder(
        writers.fit, settings.networks, math.ceil(settings.epochs * epoch), space
    )
    texts = {
        genre: [writer.passages[:BACKGROUND_PASSAGES] for writer in members[:BACKGROUND_WRITERS]]
        for genre, members in by_genre(writers.fit).items()
    }
    firsts = (tag_ngrams(tokens(passages[0])) for genre in texts.values() for passages in genre)
    codes = commonest_codes(firsts, TAG_NGRAMS)[0] if settings.tags else None
    usual = {
        genre: [
            total(Profile.of(encoder, passage, codes) for passage in passages) for passages in each
        ]
        for genre, each in progress(texts.items(), desc="background", unit="genre")
    }
    embeddings, unfitted = (
        [[p.embedding for p in genre] for genre in usual.values()],
        Calibration(np.zeros(0)),
    )
    scorer = Scorer(learn_background(embeddings), learn_variance(embeddings), unfitted, unfitted)
    delta = learn_delta([[profile.counts for profile in genre] for genre in usual.values()])
    tags = (
        None
        if codes is None
        else Tags(codes, learn_delta([[p.tags for p in genre] for genre in usual.values()]))
    )
    hybrid = Hybrid(encoder, scorer, delta, unfitted, unfitted, tags)
    pairs = trials.draw_pairs(hybrid, writers.held_out, usual)
    return trials.calibrate(hybrid, list(usual), pairs), pairs


def learn(writers: Writers, settings: Settings, space: Workspace) -> Base:
    backbone = pin(settings.backbone, depth=settings.depth)
    cache, (hybrid, pairs) = space.states(backbone), learn_style(writers, settings, space)
    owners, texts = zip(*draw_samples(writers.fit, settings.groups, space.seed), strict=True)
    centre, projection = fit_discriminant(read_states(cache, texts), owners, settings.rank)
    unchanged = np.zeros((len(KNOTS), MEASURES + 3))
    unchanged[:, 0] = 1
    snippets = Snippets(
        centre,
        projection,
        np.zeros(len(hybrid.delta.rates)),
        Calibration(unchanged),
        backbone,
        lambda: cache,
    )
    return Base(hybrid, snippets, pairs, list(by_genre(writers.fit)))


def reopen(model: Model) -> Base:
    """Opens a verifier of the default recipe, to fit it to other pairs."""
    verifier = assembly.comparator(model)
    assert isinstance(verifier, Hybrid)
    assert verifier.snippets
    return Base(verifier, verifier.snippets)
