"""A writer's habits, as they are counted and shown."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Habit:
    """How often each side uses a word or mark, per 1,000 tokens, and how often the training writers do."""

    name: str
    first: float
    second: float
    usual: float


def cosine(a: np.ndarray, b: np.ndarray) -> float:
    return float(a @ b / max(1e-12, np.sqrt(float(a @ a) * float(b @ b))))


def tempered_cosine(a: np.ndarray, b: np.ndarray, chance: float) -> float:
    """A cosine in which what two centred vectors share counts only up to twice `chance`, strangers' squared distance.

    In a genre that is far from the centre, all texts lie in one direction, and a plain cosine would find all alike.
    """
    shared, apart = min(float((a + b) @ (a + b)), 2 * chance), float((a - b) @ (a - b))
    return (shared - apart) / max(1e-12, shared + apart)
