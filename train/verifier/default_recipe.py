"""The shipped verifier's recipe.

It learns the style encoder, what is usual in each genre, the calibrations, and the discriminant on
the trunk.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from styleseam import assembly
from styleseam.console import progress
from styleseam.model.loader import Model
from styleseam.style.calibration import KNOTS, Calibration
from styleseam.style.encoder import StyleEncoder
from styleseam.style.scorer import Scorer
from styleseam.style.tokens import tokens
from styleseam.stylometry.tags import Tags, tag_ngrams
from styleseam.stylometry.tokens import commonest_codes
from styleseam.trunk.backbone import DEFAULT_NAME, pin
from styleseam.verification.profiles import Profile, total
from styleseam.verification.snippets import MEASURES, Snippets
from styleseam.verification.style_verifier import StyleVerifier
from train.corpus.writers import Writer, Writers, by_genre
from train.style.background import learn_background, learn_delta, learn_variance
from train.style.encoding import train_encoder
from train.verifier import trials
from train.verifier.base import Base
from train.verifier.discriminant import draw_samples, fit_discriminant, read_states
from train.workspace import Workspace

BACKGROUND_WRITERS = 300  # of each genre
BACKGROUND_PASSAGES = 4  # of each of those writers
PASSAGES_A_STEP = 128
EPOCH_STEPS = (10, 500)  # the least and the most
TAG_NGRAMS = 500


@dataclass(frozen=True)
class Settings:
    """The defaults are the shipped verifier's."""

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
) -> tuple[StyleVerifier, list[trials.TrialPair]]:
    """Returns a verifier without the trunk's discriminant, and the pairs that calibrated it."""
    passages = sum(len(writer.passages) for writer in writers.fit)
    epoch_steps = np.clip(passages // PASSAGES_A_STEP, *EPOCH_STEPS)
    steps = math.ceil(settings.epochs * epoch_steps)
    encoder = train_encoder(writers.fit, settings.networks, steps, space)

    genres = {name: genre[:BACKGROUND_WRITERS] for name, genre in by_genre(writers.fit).items()}
    tag_codes = _commonest_tags(genres) if settings.tags else None
    profiles = {
        name: [_profile(writer, encoder, tag_codes) for writer in genre]
        for name, genre in progress(genres.items(), desc="background", unit="genre")
    }
    verifier = _uncalibrated(encoder, list(profiles.values()), tag_codes)
    pairs = trials.draw_pairs(verifier, writers.held_out, profiles)
    return trials.calibrate(verifier, list(profiles), pairs), pairs


def _commonest_tags(genres: Mapping[str, Sequence[Writer]]) -> np.ndarray:
    """Returns the codes of the commonest part-of-speech n-grams in the writers' first passages."""
    firsts = (writer.passages[0] for genre in genres.values() for writer in genre)
    codes, _ = commonest_codes((tag_ngrams(tokens(passage)) for passage in firsts), TAG_NGRAMS)
    return codes


def _profile(writer: Writer, encoder: StyleEncoder, tag_codes: np.ndarray | None) -> Profile:
    passages = writer.passages[:BACKGROUND_PASSAGES]
    return total(Profile.of(encoder, passage, tag_codes) for passage in passages)


def _uncalibrated(
    encoder: StyleEncoder, genres: Sequence[Sequence[Profile]], tag_codes: np.ndarray | None
) -> StyleVerifier:
    """Returns a verifier that knows what is usual in each genre, from its writers' profiles."""
    unfitted = Calibration(np.zeros(0))
    embeddings = [[profile.embedding for profile in genre] for genre in genres]
    scorer = Scorer(learn_background(embeddings), learn_variance(embeddings), unfitted, unfitted)
    delta = learn_delta([[profile.counts for profile in genre] for genre in genres])
    tags = None
    if tag_codes is not None:
        tag_delta = learn_delta([[profile.tags for profile in genre] for genre in genres])
        tags = Tags(tag_codes, tag_delta)
    return StyleVerifier(encoder, scorer, delta, unfitted, unfitted, tags)


def learn(writers: Writers, settings: Settings, space: Workspace) -> Base:
    """Trains a verifier on known writers, up to its last fit."""
    backbone = pin(settings.backbone, depth=settings.depth)
    cache = space.states(backbone)
    verifier, pairs = learn_style(writers, settings, space)
    owners, texts = zip(*draw_samples(writers.fit, settings.groups, space.seed), strict=True)
    centre, projection = fit_discriminant(read_states(cache, texts), owners, settings.rank)
    unchanged = np.zeros((len(KNOTS), MEASURES + 3))  # It passes the fusion's logit on as it is.
    unchanged[:, 0] = 1
    genre_shares = np.zeros(len(verifier.delta.rates))
    snippets = Snippets(
        centre, projection, genre_shares, Calibration(unchanged), backbone, lambda: cache
    )
    return Base(verifier, snippets, pairs, list(by_genre(writers.fit)))


def reopen(model: Model) -> Base:
    """Opens a verifier of the default recipe, to fit it to other pairs."""
    verifier = assembly.comparator(model)
    assert isinstance(verifier, StyleVerifier)
    assert verifier.snippets
    return Base(verifier, verifier.snippets)
