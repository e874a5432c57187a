"""The shuffled expert's recipe.

Each encoder reads each sentence once, and the networks learn from problems that are drawn anew.
"""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from styleseam.batching import map_batches
from styleseam.changes.shuffled.expert import SECTION_LINES, ShuffledExpert
from styleseam.changes.shuffled.gate import ChainGate
from styleseam.changes.shuffled.likeness import Describer, learn_vocabulary, lone_states
from styleseam.changes.shuffled.network import HINTS, Grouping
from styleseam.changes.shuffled.subject import subjects
from styleseam.console import progress
from styleseam.errors import StyleseamError
from styleseam.trunk.encoder import Encoder
from train.corpus.writers import Writer
from train.loop import Schedule
from train.shuffled import gating, learning
from train.shuffled.batches import Fold
from train.shuffled.pool import Pool, Storyteller
from train.shuffled.problems import Shuffler, given_batches
from train.shuffled.projections import fit_describer
from train.workspace import Workspace, digest_of

FOLDS = 3
LEARNING_RATE = 4e-3
TUNING_RATE = 1e-3
TUNING_EPOCHS = 8  # More would learn a small download by heart.
OWN_PROJECTIONS = 100_000  # sentences, from which a download gives better ones than the start has

Encode = Callable[[Encoder, Sequence[Sequence[str]]], list[np.ndarray]]


@dataclass(frozen=True)
class Settings:
    """The defaults are the shipped expert's."""

    words: int = 700_000
    networks: int = 1
    steps: int = 5500


@dataclass(frozen=True)
class Encoders:
    """The two that the expert reads sentences with, and others that only chain drawn problems."""

    trunk: Encoder
    sentence_encoder: Encoder
    chaining: Sequence[Encoder] = ()


def train(
    pool: Pool, writers: Sequence[Writer], settings: Settings, encoders: Encoders, space: Workspace
) -> ShuffledExpert:
    """Trains an expert from nothing. The gate learns from `writers` what ordinary prose is like."""
    states = encode_pool(pool, lone_states, encoders.trunk)
    describer = fit_describer(learn_vocabulary(pool.sentences), states, _authors(pool))
    folds = _folds(pool, describer, states, encoders, new_projections=True)
    networks = []
    for seed in range(100 * space.seed, 100 * space.seed + settings.networks):
        torch.manual_seed(seed)
        schedule = Schedule(epochs=1, batch_size=1, learning_rate=LEARNING_RATE, seed=seed)
        source = _source(pool, encoders)
        networks.append(
            learning.fit_network(Grouping(), folds, schedule, settings.steps, source, space)
        )
    gate = _gate(pool, writers, folds[0].subjects, encoders)
    return _expert(describer, networks, gate, folds, encoders)


def tune(
    start: ShuffledExpert, pool: Pool, settings: Settings, encoders: Encoders, space: Workspace
) -> ShuffledExpert:
    """Goes on from a trained expert, on a download alone. The gate stays as it is."""
    states = encode_pool(pool, lone_states, encoders.trunk)
    is_large = len(pool.sentences) >= OWN_PROJECTIONS
    describer = start.describer
    if is_large:
        describer = fit_describer(describer.vocabulary, states, _authors(pool))
    folds = _folds(pool, describer, states, encoders, new_projections=is_large)
    steps = min(settings.steps, TUNING_EPOCHS * sum(len(fold.given) for fold in folds))
    arrays = sorted(start.weights().arrays.items())
    source = (_source(pool, encoders), digest_of([array.tobytes() for _, array in arrays]))
    networks = []
    for seed, network in enumerate(start.networks, 100 * space.seed):
        schedule = Schedule(epochs=1, batch_size=1, learning_rate=TUNING_RATE, seed=seed)
        networks.append(
            learning.fit_network(copy.deepcopy(network), folds, schedule, steps, source, space)
        )
    return _expert(describer, networks, start.gate, folds, encoders)


def encode_pool(pool: Pool, encode: Encode, encoder: Encoder) -> np.ndarray:
    """Returns a row for each of the pool's sentences."""
    scenes = [scene for author in _authors(pool) for scene in author.scenes]
    scenes.sort(key=lambda rows: rows.start)
    texts = [pool.sentences[rows.start : rows.stop] for rows in scenes]
    found = map_batches(lambda batch: encode(encoder, batch), texts, size=len, limit=200)
    name = encoder.backbone.name
    return np.concatenate(list(progress(found, desc=name, total=len(texts), unit="passage")))


def _expert(
    describer: Describer,
    networks: Sequence[Grouping],
    gate: ChainGate | None,
    folds: Sequence[Fold],
    encoders: Encoders,
) -> ShuffledExpert:
    """Puts an expert together, and picks its thresholds."""
    expert = ShuffledExpert(
        describer=describer,
        networks=networks,
        thresholds=np.zeros(len(HINTS)),
        gate=gate,
        trunk=lambda: encoders.trunk,
        sentence_encoder=lambda: encoders.sentence_encoder,
    )
    return replace(expert, thresholds=learning.thresholds(expert, folds))


def _gate(
    pool: Pool, writers: Sequence[Writer], vectors: np.ndarray, encoders: Encoders
) -> ChainGate | None:
    ordinary = {
        genre: subjects(encoders.sentence_encoder, passages)
        for genre, passages in gating.ordinary_passages(writers).items()
    }
    return gating.fit_gate(Shuffler(pool.authors, [vectors]), vectors, ordinary)


def _source(pool: Pool, encoders: Encoders) -> object:
    """Returns what a checkpoint depends on, beyond its schedule."""
    used = (encoders.trunk, encoders.sentence_encoder, *encoders.chaining)
    return digest_of(pool), [encoder.backbone.fingerprint() for encoder in used]


def _authors(pool: Pool) -> list[Storyteller]:
    """Returns the known writers, and then the runs of the downloaded problems."""
    return [*pool.authors, *(run for given in pool.given for run in given.runs)]


def _folds(
    pool: Pool,
    describer: Describer,
    states: np.ndarray,
    encoders: Encoders,
    *,
    new_projections: bool,
) -> list[Fold]:
    """Splits the pool by fandom and by problem, and projects each fold as the others would."""
    sentences = describer.describe(pool.sentences, states)
    vectors = encode_pool(pool, subjects, encoders.sentence_encoder)
    encodings = [vectors]
    if pool.authors:
        encodings += [encode_pool(pool, subjects, encoder) for encoder in encoders.chaining]
    fandoms = list(dict.fromkeys(author.fandom for author in pool.authors))
    folds = []
    for number in range(FOLDS):
        own_fandoms = set(fandoms[number::FOLDS])
        authors = [author for author in pool.authors if author.fandom in own_fandoms]
        own = Pool(pool.sentences, authors, pool.given[number::FOLDS])
        own_authors = set(_authors(own))
        others = [author for author in _authors(pool) if author not in own_authors]
        drawer = Shuffler(authors, encodings)
        given = list(given_batches(own.given, SECTION_LINES))
        if not others or not (drawer.genres or given):
            continue
        described = sentences
        if new_projections:
            writer, scene, *_ = fit_describer((), states, others).vectors(states)
            described = replace(sentences, vectors=[writer, scene, *sentences.vectors[2:]])
        folds.append(Fold(described, vectors, drawer, given))
    if not folds:
        raise StyleseamError(
            "training takes two problems, or a genre with ten writers who each have "
            "thirty sentences of 100 characters"
        )
    return folds
