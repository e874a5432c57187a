"""What the style verifier keeps of a text."""

import functools
import operator
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from styleseam.style.encoder import Embedding, StyleEncoder
from styleseam.style.tokens import tokens
from styleseam.stylometry.tags import count_tags

DELTA_ITEMS = 250


@dataclass(frozen=True)
class Profile:
    """Sums over one or more texts.

    `counts`, of the commonest kept tokens, and `tags` are as `Delta` takes them.
    """

    embedding: Embedding
    counts: np.ndarray
    tags: np.ndarray

    @classmethod
    def of(cls, encoder: StyleEncoder, text: str, tag_codes: np.ndarray | None = None) -> "Profile":
        """Measures one text. Its part-of-speech n-grams are counted only with `tag_codes`."""
        split = tokens(text)
        masks = encoder.masks
        masked = masks.apply(split)
        return cls(
            embedding=encoder.embed_masked(masked),
            counts=masks.counts(masked, min(DELTA_ITEMS, len(masks.kept))),
            tags=np.zeros(0) if tag_codes is None else count_tags(split, tag_codes),
        )

    def __add__(self, other: "Profile") -> "Profile":
        return Profile(
            self.embedding + other.embedding, self.counts + other.counts, self.tags + other.tags
        )

    @property
    def rates(self) -> np.ndarray:
        """Returns each counted item's share of all tokens."""
        return self.counts[:-1] / max(1, self.counts.sum())


def total(profiles: Iterable[Profile]) -> Profile:
    """Returns the profile of several texts taken together."""
    return functools.reduce(operator.add, profiles)
