"""Turns shuffled problems into the network's inputs and targets."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from styleseam.changes.shuffled import chain
from styleseam.changes.shuffled.likeness import Sentences
from styleseam.changes.shuffled.network import HINTS
from train.shuffled.problems import ShuffledProblem, Shuffler

NO_HINT = 0.3  # the share of problems that come with no level
WRONG_HINT = 0.06  # It keeps the network open to levels of another shape.
# The shares of drawn problems whose typography is all one, and in which each author has their own.
# The rest keep their corpus's.
ONE_KEYBOARD = 0.3
OWN_KEYBOARDS = 0.4
STRAY_KEYS = 0.03  # the share of sentences in which an author types as they seldom do
# A whole story has nearer sentences to offer than our few passages do, so its cosines are higher.
COSINE_SCALE = (0.9, 1.2)
HIGHEST_COSINE = 0.95


@dataclass(frozen=True)
class Fold:
    """Some authors, as described by projections that were fitted without them.

    A user's authors are new to the projections too. `subjects` is (pool's sentences, width).
    """

    sentences: Sentences
    subjects: np.ndarray
    drawer: Shuffler
    given: Sequence[list[ShuffledProblem]]


@dataclass(frozen=True)
class Batch:
    """The network's input, which is `likeness`, `links` and `hints`, and its targets.

    `known` is (problems, sentences, sentences), and marks where `same` is sure.
    """

    likeness: torch.Tensor
    links: torch.Tensor
    hints: torch.Tensor
    changes: torch.Tensor
    same: torch.Tensor
    known: torch.Tensor

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device) for tensor in vars(self).values()))


def draw(folds: Sequence[Fold], rng: random.Random) -> Batch:
    """Draws a batch. With a download and writers, each gives half of the batches."""
    fold = rng.choice(folds)
    is_real = bool(fold.given) and (not fold.drawer.genres or rng.random() < 0.5)
    problems = rng.choice(fold.given) if is_real else fold.drawer.batch(rng)
    likeness = []
    links = []
    for problem in problems:
        sentences = fold.sentences[problem.rows]
        subjects = fold.subjects[problem.rows]
        cosines = subjects @ subjects.T
        if not is_real:
            sentences = _retyped(sentences, problem.authors, rng)
            cosines = _scaled(cosines, rng)
        likeness.append(sentences.likeness(cosines))
        links.append(chain.links(cosines))

    authors = torch.from_numpy(np.stack([problem.authors for problem in problems]))
    apart = (authors[:, None] - authors[:, :, None]).abs()
    is_itself = torch.eye(apart.shape[1], dtype=torch.bool)
    return Batch(
        likeness=torch.from_numpy(np.stack(likeness)),
        links=torch.from_numpy(np.stack(links)),
        hints=torch.tensor([_hint(problem.level, is_real, rng) for problem in problems]),
        changes=(authors.diff() != 0).float(),
        same=(apart == 0).float(),
        known=((apart <= 1) | problems[0].returns) & ~is_itself,
    )


def _hint(level: str, is_real: bool, rng: random.Random) -> int:
    """Draws the hint that a problem comes with, as its place in HINTS."""
    chance = rng.random()
    if chance < NO_HINT:
        return 0
    if level not in HINTS or (not is_real and chance > 1 - WRONG_HINT):
        return rng.randrange(len(HINTS))
    return HINTS.index(level)


def _retyped(sentences: Sentences, authors: np.ndarray, rng: random.Random) -> Sentences:
    """Gives a problem the typography of one keyboard, or of one for each author, or leaves it."""
    chance = rng.random()
    if chance >= ONE_KEYBOARD + OWN_KEYBOARDS:
        return sentences
    shows = np.abs(sentences.typing)
    if chance < ONE_KEYBOARD:
        return replace(sentences, typing=-shows)
    generator = np.random.default_rng(rng.getrandbits(32))
    keyboards = generator.choice([-1, 1], (authors.max() + 1, shows.shape[1]))
    strays = np.where(generator.random(shows.shape) < STRAY_KEYS, -1, 1)
    return replace(sentences, typing=(shows * keyboards[authors] * strays).astype(np.float32))


def _scaled(cosines: np.ndarray, rng: random.Random) -> np.ndarray:
    scaled = np.minimum(cosines * rng.uniform(*COSINE_SCALE), np.maximum(cosines, HIGHEST_COSINE))
    return scaled.astype(np.float32)
