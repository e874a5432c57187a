"""Chooses the words that count: those of a text that are its writer's own, and that can be judged.

`choose` looks at one text. `between` then compares two sides, and `among` a whole corpus.
"""

from styleseam.own_words.choice import OwnWords, choose
from styleseam.own_words.sides import against, among, between, without_copies, without_runs

__all__ = ["OwnWords", "against", "among", "between", "choose", "without_copies", "without_runs"]
