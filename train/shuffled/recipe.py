"""The shuffled expert's recipe: the trunk reads each sentence once, and the networks learn from ever new problems."""

import hashlib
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
from train.shuffled.pool import Author, Pool
from train.shuffled.problems import Drawer, Problem, given_batches
from train.shuffled.projections import fit_describer
from train.states import StateCache
from train.workspace import Workspace

FOLDS = 3
BATCH = 12
NO_HINT, WRONG_HINT = 0.25, 0.12  # the second keeps the network open to levels of another shape
ONE_KEYBOARD = (
    0.4  # the share of drawn problems whose typography is made uniform, as a corpus's may be
)
THRESHOLD_BATCHES = 150


@dataclass(frozen=True)
class Settings:
    words: int = 1_100_000
    networks: int = 1
    steps: int = 2500


@dataclass(frozen=True)
class Fold:
    """Authors, as described by projections that were fitted without them: a user's authors are new too."""

    sentences: Sentences
    drawer: Drawer
    given: Sequence[list[Problem]]


@dataclass(frozen=True)
class Batch:
    """likeness and hints are the network's input. known: (problems, sentences, sentences), where `same` is sure."""

    likeness: torch.Tensor
    hints: torch.Tensor
    changes: torch.Tensor
    same: torch.Tensor
    known: torch.Tensor


def train(pool: Pool, settings: Settings, cache: StateCache, space: Workspace) -> ShuffledExpert:
    states, vocabulary = _states(pool, cache), learn_vocabulary(pool.sentences)
    describer = fit_describer(vocabulary, states, _authors(pool, None))
    folds = _folds(pool, describer.describe(pool.sentences, states), states)
    source = (
        hashlib.sha256(repr(pool).encode("utf-8", "replace")).hexdigest(),
        cache.backbone.fingerprint(),
    )
    seeds = range(100 * space.seed, 100 * space.seed + settings.networks)
    networks = [_fit(folds, settings.steps, seed, source, space) for seed in seeds]
    expert = ShuffledExpert(describer, networks, np.zeros(len(HINTS)), lambda: cache)
    return replace(expert, thresholds=_thresholds(expert, folds))


def _states(pool: Pool, cache: StateCache) -> np.ndarray:
    scenes = sorted(
        (scene.rows for author in _authors(pool, None) for scene in author.scenes),
        key=lambda x: x.start,
    )
    texts = [pool.sentences[rows.start : rows.stop] for rows in scenes]
    found = map_batches(lambda batch: lone_states(cache, batch), texts, size=len, limit=200)
    return np.concatenate(list(progress(found, desc="trunk", total=len(texts), unit="passage")))


def _authors(pool: Pool, without: int | None) -> list[Author]:
    """Less one fold."""
    runs = [run for i, given in enumerate(pool.given) if i % FOLDS != without for run in given.runs]
    return [author for i, author in enumerate(pool.authors) if i % FOLDS != without] + runs


def _folds(pool: Pool, sentences: Sentences, states: np.ndarray) -> list[Fold]:
    folds = []
    for number in range(FOLDS):
        drawer = Drawer(pool.authors[number::FOLDS], sentences.words)
        given = list(given_batches(pool.given[number::FOLDS], BATCH, random.Random(number)))
        if (drawer.genres or given) and (others := _authors(pool, number)):
            writer, scene, *_ = fit_describer((), states, others).vectors(states)
            folds.append(
                Fold(
                    replace(sentences, vectors=[writer, scene, *sentences.vectors[2:]]),
                    drawer,
                    given,
                )
            )
    if not folds:
        raise StyleseamError(f"training takes two problems, or a genre with {2 * FOLDS} writers")
    return folds


def draw(folds: Sequence[Fold], rng: random.Random) -> Batch:
    """With both, half of the batches are downloaded problems, and half are drawn."""
    fold = rng.choice(folds)
    real = bool(fold.given) and (not fold.drawer.genres or rng.random() < 0.5)
    problems = rng.choice(fold.given) if real else fold.drawer.batch(BATCH, rng)
    likeness, hints = [], []
    for problem in problems:
        sentences, lot = fold.sentences[problem.rows], rng.random()
        if not real and rng.random() < ONE_KEYBOARD:
            sentences = replace(sentences, typing=-np.abs(sentences.typing))
        likeness.append(sentences.likeness())
        wrong = not real and lot > 1 - WRONG_HINT
        hints.append(
            0
            if lot < NO_HINT
            else rng.randrange(1, len(HINTS))
            if wrong
            else HINTS.index(problem.level)
        )
    authors = torch.from_numpy(np.stack([problem.authors for problem in problems]))
    apart = (authors[:, None] - authors[:, :, None]).abs()
    known = ((apart <= 1) | problems[0].returns) & ~torch.eye(apart.shape[1], dtype=torch.bool)
    changes, same = (authors.diff() != 0).float(), (apart == 0).float()
    return Batch(torch.from_numpy(np.stack(likeness)), torch.tensor(hints), changes, same, known)


def _fit(
    folds: Sequence[Fold], steps: int, seed: int, source: object, space: Workspace
) -> Grouping:
    torch.manual_seed(seed)
    network, schedule = (
        Grouping().to(space.device),
        Schedule(1, 1, 4e-3, weight_decay=0.01, seed=seed),
    )

    def loss(numbers: list[int]) -> torch.Tensor:
        drawn = draw(folds, random.Random(f"{seed} {numbers[0]}"))
        batch = Batch(*(each.to(space.device) for each in vars(drawn).values()))
        changes, same = network(batch.likeness, batch.hints)
        weights = batch.known.float()
        losses = [
            0.2 * binary_cross_entropy_with_logits(each, batch.same, weights) for each in same
        ]
        losses += [binary_cross_entropy_with_logits(each, batch.changes) for each in changes]
        return torch.stack(losses).sum()

    checkpoint = space.file(f"grouping-{seed}", source, space.device.type, schedule, steps)
    fit(network, range(steps), loss, schedule, checkpoint=checkpoint)
    return network.cpu()


def _thresholds(expert: ShuffledExpert, folds: Sequence[Fold]) -> np.ndarray:
    batches = (
        draw(folds, random.Random(f"thresholds {number}")) for number in range(THRESHOLD_BATCHES)
    )
    found: list[list[np.ndarray]] = [[] for _ in HINTS]
    for batch in batches:
        for hint, logits in zip(
            batch.hints.tolist(), expert.logits(batch.likeness, batch.hints), strict=True
        ):
            found[hint].append(logits.sigmoid().numpy())
    return np.array([best_threshold(np.concatenate(each)) if each else 0 for each in found])
