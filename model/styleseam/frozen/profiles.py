"""Reads each text on its own, in full, into a profile: a style vector from the transformer, and counted habits."""

import functools
import math
import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.frozen import habits
from styleseam.stylometry.habits import Habit, cosine
from styleseam.stylometry.tokens import count_words, lookup, plain
from styleseam.trunk.encoder import Encoder

ADAPTATION = "style"
WINDOWS_AT_ONCE = 64  # bounds the memory that a long text takes
VECTORS = ("style vector", "trunk vector")
RARE_WORDS = "rare words"


@dataclass(frozen=True)
class Profile:
    """Sums over one or more texts. states: (3, width), the trunk's middle and last layers and the adapted top layer.

    `rare` has the weight of each word that occurs, by its code.
    """

    words: int
    tokens: int
    states: np.ndarray
    counts: Mapping[str, np.ndarray]
    rare: Mapping[int, float]

    def __add__(self, other: "Profile") -> "Profile":
        counts = {family: self.counts[family] + other.counts[family] for family in self.counts}
        sizes = (self.words + other.words, self.tokens + other.tokens)
        return Profile(*sizes, self.states + other.states, counts, {**self.rare, **other.rare})


def total(profiles: Iterable[Profile]) -> Profile:
    return functools.reduce(operator.add, profiles)


def summed_states(encoder: Encoder, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each plain text's token count, and its token states summed, (texts, 3, width)."""
    windows = [
        (i, window) for i, text in enumerate(texts) for window in encoder.windower.even(text)
    ]
    tokens, sums = (
        np.zeros(len(texts), dtype=int),
        np.zeros((len(texts), 3, encoder.backbone.width())),
    )
    for start in range(0, len(windows), WINDOWS_AT_ONCE):
        batch = windows[start : start + WINDOWS_AT_ONCE]
        encoded = encoder.encode([[window] for _, window in batch])
        for (i, window), each, adapted in zip(
            batch, encoded, encoder.adapt(ADAPTATION, encoded), strict=True
        ):
            tokens[i] += window.lengths[0]
            sums[i] += window.lengths[0] * np.stack([*each.units[0, :2], adapted[0, 1]])
    return tokens, sums.astype(np.float32)


@dataclass(frozen=True)
class Profiler:
    """What was learned from the training writers, before any fusion.

    centre, spread: (3, width), of the mean states. projection: (3 * width, size), from standardised states to style.
    whitening: (width, width), which evens out the ways in which one writer's middle states vary.
    lexicon: sorted word codes. rarity: their weights, and a last one for any other word.
    """

    vocabulary: Sequence[str]
    families: Mapping[str, habits.Family]
    centre: np.ndarray
    spread: np.ndarray
    projection: np.ndarray
    whitening: np.ndarray
    lexicon: np.ndarray
    rarity: np.ndarray

    @property
    def measures(self) -> tuple[str, ...]:
        return (*VECTORS, RARE_WORDS, *self.families)

    def read(self, encoder: Encoder, texts: Sequence[str]) -> list[Profile]:
        texts = [plain(text) for text in texts]
        return [
            self.profile(*row) for row in zip(texts, *summed_states(encoder, texts), strict=True)
        ]

    def profile(self, text: str, tokens: int, states: np.ndarray) -> Profile:
        found = habits.items(text, frozenset(self.vocabulary), self.families)
        counts = {
            name: family.count(found[name]).astype(np.int32)
            for name, family in self.families.items()
        }
        rare = dict(
            zip(
                found["words"].tolist(),
                self.rarity[lookup(self.lexicon, found["words"])].tolist(),
                strict=True,
            )
        )
        return Profile(count_words(text), int(tokens), states, counts, rare)

    def style(self, profile: Profile) -> np.ndarray:
        return self.standardised(profile).ravel() @ self.projection

    def describe(self, profile: Profile) -> dict[str, np.ndarray]:
        """The vectors whose cosines are compared."""
        counted = {
            name: family.standardise(profile.counts[name]) for name, family in self.families.items()
        }
        trunk = self.standardised(profile)[0] @ self.whitening
        return {"style vector": self.style(profile), "trunk vector": trunk, **counted}

    def likeness(
        self, a: Profile, b: Profile, described: Sequence[Mapping[str, np.ndarray]] = ()
    ) -> np.ndarray:
        """One number for each of `measures`, higher for texts that are more alike, and the same either way round."""
        x, y = described or (self.describe(a), self.describe(b))
        values = {name: cosine(x[name], y[name]) for name in x}
        shared = math.fsum(a.rare[code] for code in a.rare.keys() & b.rare.keys())
        values[RARE_WORDS] = (
            shared / math.sqrt((sum(a.rare.values()) + 1) * (sum(b.rare.values()) + 1))
        ) ** 0.5
        return np.array([values[name] for name in self.measures])

    def notable_habits(self, a: Profile, b: Profile) -> tuple[tuple[Habit, ...], tuple[Habit, ...]]:
        name = "function words"
        return habits.notable_habits(
            self.families[name], self.vocabulary, a.counts[name], b.counts[name]
        )

    def standardised(self, profile: Profile) -> np.ndarray:
        return (profile.states / max(1, profile.tokens) - self.centre) / self.spread
