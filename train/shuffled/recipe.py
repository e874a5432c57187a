"""The shuffled expert's recipe.

The trunk reads each sentence once, and the networks learn from problems that are drawn anew.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from styleseam.batching import map_batches
from styleseam.changes.shuffled.expert import ShuffledExpert, lone_states
from styleseam.changes.shuffled.likeness import Sentences, learn_vocabulary
from styleseam.changes.shuffled.network import HINTS, Grouping
from styleseam.console import progress
from styleseam.errors import StyleseamError
from train.changes.calibration import best_threshold
from train.loop import Schedule, fit
from train.shuffled.pool import Pool, Storyteller
from train.shuffled.problems import ShuffledProblem, Shuffler, given_batches
from train.shuffled.projections import fit_describer
from train.states import StateCache
from train.workspace import Workspace, digest_of

FOLDS = 3
BATCH = 12
NO_HINT = 0.25  # the share of problems that come with no level
WRONG_HINT = 0.12  # It keeps the network open to levels of another shape.
ONE_KEYBOARD = 0.4  # the share of drawn problems with uniform typography, as a corpus may have
SAME_AUTHOR_LOSS = 0.2
THRESHOLD_BATCHES = 150


@dataclass(frozen=True)
class Settings:
    """The defaults are the shipped expert's."""

    words: int = 1_100_000
    networks: int = 1
    steps: int = 2500


@dataclass(frozen=True)
class Fold:
    """Some authors, as described by projections that were fitted without them.

    A user's authors are new to the projections too.
    """

    sentences: Sentences
    drawer: Shuffler
    given: Sequence[list[ShuffledProblem]]


@dataclass(frozen=True)
class Batch:
    """The network's input, which is `likeness` and `hints`, and its targets.

    `known` is (problems, sentences, sentences), and marks where `same` is sure.
    """

    likeness: torch.Tensor
    hints: torch.Tensor
    changes: torch.Tensor
    same: torch.Tensor
    known: torch.Tensor


def train(pool: Pool, settings: Settings, cache: StateCache, space: Workspace) -> ShuffledExpert:
    """Fits the projections, trains the networks, and picks a threshold for each hint."""
    states = _states(pool, cache)
    describer = fit_describer(learn_vocabulary(pool.sentences), states, _authors(pool))
    folds = _folds(pool, describer.describe(pool.sentences, states), states)
    source = (digest_of(pool), cache.backbone.fingerprint())
    seeds = range(100 * space.seed, 100 * space.seed + settings.networks)
    networks = [_fit(folds, settings.steps, seed, source, space) for seed in seeds]
    expert = ShuffledExpert(describer, networks, np.zeros(len(HINTS)), lambda: cache)
    return replace(expert, thresholds=_thresholds(expert, folds))


def _states(pool: Pool, cache: StateCache) -> np.ndarray:
    """Returns the trunk's state of each of the pool's sentences."""
    scenes = [scene.rows for author in _authors(pool) for scene in author.scenes]
    scenes.sort(key=lambda rows: rows.start)
    texts = [pool.sentences[rows.start : rows.stop] for rows in scenes]
    found = map_batches(lambda batch: lone_states(cache, batch), texts, size=len, limit=200)
    return np.concatenate(list(progress(found, desc="trunk", total=len(texts), unit="passage")))


def _authors(pool: Pool, without_fold: int | None = None) -> list[Storyteller]:
    """Returns the known writers, and then the runs of the downloaded problems."""
    authors = [
        author for number, author in enumerate(pool.authors) if number % FOLDS != without_fold
    ]
    for number, given in enumerate(pool.given):
        if number % FOLDS != without_fold:
            authors += given.runs
    return authors


def _folds(pool: Pool, sentences: Sentences, states: np.ndarray) -> list[Fold]:
    folds = []
    for number in range(FOLDS):
        drawer = Shuffler(pool.authors[number::FOLDS], sentences.words)
        given = list(given_batches(pool.given[number::FOLDS], BATCH, random.Random(number)))
        others = _authors(pool, without_fold=number)
        if others and (drawer.genres or given):
            writer, scene, *_ = fit_describer((), states, others).vectors(states)
            described = replace(sentences, vectors=[writer, scene, *sentences.vectors[2:]])
            folds.append(Fold(described, drawer, given))
    if not folds:
        raise StyleseamError(f"training takes two problems, or a genre with {2 * FOLDS} writers")
    return folds


def draw(folds: Sequence[Fold], rng: random.Random) -> Batch:
    """Draws a batch. With a download and writers, each gives half of the batches."""
    fold = rng.choice(folds)
    is_real = bool(fold.given) and (not fold.drawer.genres or rng.random() < 0.5)
    problems = rng.choice(fold.given) if is_real else fold.drawer.batch(BATCH, rng)
    likeness = []
    hints = []
    for problem in problems:
        sentences = fold.sentences[problem.rows]
        hint_draw = rng.random()
        if not is_real and rng.random() < ONE_KEYBOARD:
            sentences = replace(sentences, typing=-np.abs(sentences.typing))
        likeness.append(sentences.likeness())
        if hint_draw < NO_HINT:
            hints.append(0)
        elif not is_real and hint_draw > 1 - WRONG_HINT:
            hints.append(rng.randrange(1, len(HINTS)))
        else:
            hints.append(HINTS.index(problem.level))

    authors = torch.from_numpy(np.stack([problem.authors for problem in problems]))
    apart = (authors[:, None] - authors[:, :, None]).abs()
    is_itself = torch.eye(apart.shape[1], dtype=torch.bool)
    return Batch(
        likeness=torch.from_numpy(np.stack(likeness)),
        hints=torch.tensor(hints),
        changes=(authors.diff() != 0).float(),
        same=(apart == 0).float(),
        known=((apart <= 1) | problems[0].returns) & ~is_itself,
    )


def _fit(
    folds: Sequence[Fold], steps: int, seed: int, source: object, space: Workspace
) -> Grouping:
    """Trains one network. The loop's examples are the numbers that seed each step's batch."""
    torch.manual_seed(seed)
    network = Grouping().to(space.device)
    schedule = Schedule(epochs=1, batch_size=1, learning_rate=4e-3, weight_decay=0.01, seed=seed)

    def loss(numbers: list[int]) -> torch.Tensor:
        drawn = draw(folds, random.Random(f"{seed} {numbers[0]}"))
        batch = Batch(*(tensor.to(space.device) for tensor in vars(drawn).values()))
        changes, same = network(batch.likeness, batch.hints)
        weights = batch.known.float()
        losses = [
            SAME_AUTHOR_LOSS * binary_cross_entropy_with_logits(logits, batch.same, weights)
            for logits in same
        ]
        losses += [binary_cross_entropy_with_logits(logits, batch.changes) for logits in changes]
        return torch.stack(losses).sum()

    checkpoint = space.file(f"grouping-{seed}", source, space.device.type, schedule, steps)
    fit(network, range(steps), loss, schedule, checkpoint=checkpoint)
    return network.cpu()


def _thresholds(expert: ShuffledExpert, folds: Sequence[Fold]) -> np.ndarray:
    """Returns the best threshold for each hint, or 0 for one that was never drawn."""
    by_hint: list[list[np.ndarray]] = [[] for _ in HINTS]
    for number in range(THRESHOLD_BATCHES):
        batch = draw(folds, random.Random(f"thresholds {number}"))
        batch_logits = expert.logits(batch.likeness, batch.hints)
        for hint, logits in zip(batch.hints.tolist(), batch_logits, strict=True):
            by_hint[hint].append(logits.sigmoid().numpy())
    return np.array([best_threshold(np.concatenate(found)) if found else 0 for found in by_hint])
