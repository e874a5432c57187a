"""A writer's habits, as they are counted and shown."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Habit:
    """The uses of a word or mark per 1,000 tokens: by each side, and by the training writers."""

    name: str
    first: float
    second: float
    usual: float


def cosine(a: np.ndarray, b: np.ndarray) -> float:
    """Returns the cosine between two vectors, or 0 if either is zero."""
    return float(a @ b / max(1e-12, np.sqrt(float(a @ a) * float(b @ b))))


def tempered_cosine(a: np.ndarray, b: np.ndarray, chance: float) -> float:
    """Returns a cosine of centred vectors, in which what they share counts up to twice `chance`.

    `chance` is two strangers' squared distance. In a genre that is far from the centre, all texts
    lie in one direction, and a plain cosine would find them all alike.
    """
    shared = min(float((a + b) @ (a + b)), 2 * chance)
    apart = float((a - b) @ (a - b))
    return (shared - apart) / max(1e-12, shared + apart)
