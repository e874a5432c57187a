"""Reads each text alone and in full, into a profile of transformer states and counted habits."""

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
class FrozenProfile:
    """Sums over one or more texts.

    states: (3, width), the trunk's middle and last layers and the adapted top layer.
    rare: the weight of each word that occurs, by its code.
    """

    words: int
    tokens: int
    states: np.ndarray
    counts: Mapping[str, np.ndarray]
    rare: Mapping[int, float]

    def __add__(self, other: "FrozenProfile") -> "FrozenProfile":
        counts = {family: self.counts[family] + other.counts[family] for family in self.counts}
        return FrozenProfile(
            words=self.words + other.words,
            tokens=self.tokens + other.tokens,
            states=self.states + other.states,
            counts=counts,
            rare={**self.rare, **other.rare},
        )


def total(profiles: Iterable[FrozenProfile]) -> FrozenProfile:
    """Returns the profile of several texts taken together."""
    return functools.reduce(operator.add, profiles)


def summed_states(encoder: Encoder, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Returns each plain text's token count, and its token states summed, (texts, 3, width)."""
    windows = [
        (number, window)
        for number, text in enumerate(texts)
        for window in encoder.windower.even(text)
    ]
    tokens = np.zeros(len(texts), dtype=int)
    sums = np.zeros((len(texts), 3, encoder.backbone.width()))
    for start in range(0, len(windows), WINDOWS_AT_ONCE):
        batch = windows[start : start + WINDOWS_AT_ONCE]
        encoded = encoder.encode([[window] for _, window in batch])
        adapted = encoder.adapt(ADAPTATION, encoded)
        for (number, window), trunk, top in zip(batch, encoded, adapted, strict=True):
            tokens[number] += window.lengths[0]
            sums[number] += window.lengths[0] * np.stack([*trunk.units[0, :2], top[0, 1]])
    return tokens, sums.astype(np.float32)


@dataclass(frozen=True)
class FrozenProfiler:
    """What was learned from the training writers, before any fusion.

    centre, spread: (3, width), of the mean states.
    projection: (3 * width, size), from standardised states to style.
    whitening: (width, width), which evens out the ways in which one writer's middle states vary.
    lexicon: sorted word codes.
    rarity: their weights, and a last one for any other word.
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

    def read(self, encoder: Encoder, texts: Sequence[str]) -> list[FrozenProfile]:
        """Returns each text's profile."""
        texts = [plain(text) for text in texts]
        token_counts, states = summed_states(encoder, texts)
        return [self.profile(*row) for row in zip(texts, token_counts, states, strict=True)]

    def profile(self, text: str, tokens: int, states: np.ndarray) -> FrozenProfile:
        """Adds a plain text's counted habits to its summed states."""
        found = habits.items(text, frozenset(self.vocabulary), self.families)
        counts = {
            name: family.count(found[name]).astype(np.int32)
            for name, family in self.families.items()
        }
        words = found["words"]
        rarities = self.rarity[lookup(self.lexicon, words)]
        rare = dict(zip(words.tolist(), rarities.tolist(), strict=True))
        return FrozenProfile(count_words(text), int(tokens), states, counts, rare)

    def style(self, profile: FrozenProfile) -> np.ndarray:
        """Returns a profile's style vector."""
        return self.standardised(profile).ravel() @ self.projection

    def describe(self, profile: FrozenProfile) -> dict[str, np.ndarray]:
        """Returns the vectors whose cosines are compared."""
        counted = {
            name: family.standardise(profile.counts[name]) for name, family in self.families.items()
        }
        trunk = self.standardised(profile)[0] @ self.whitening
        return {"style vector": self.style(profile), "trunk vector": trunk, **counted}

    def likeness(self, first: FrozenProfile, second: FrozenProfile) -> np.ndarray:
        """Returns one number for each of `measures`.

        Each is higher for texts that are more alike, and the same either way round.
        """
        first_vectors = self.describe(first)
        second_vectors = self.describe(second)
        values = {name: cosine(first_vectors[name], second_vectors[name]) for name in first_vectors}
        shared = math.fsum(first.rare[code] for code in first.rare.keys() & second.rare.keys())
        scale = math.sqrt((sum(first.rare.values()) + 1) * (sum(second.rare.values()) + 1))
        values[RARE_WORDS] = (shared / scale) ** 0.5
        return np.array([values[name] for name in self.measures])

    def notable_habits(
        self, first: FrozenProfile, second: FrozenProfile
    ) -> tuple[tuple[Habit, ...], tuple[Habit, ...]]:
        """Returns the function words that both sides favour, and those where they differ."""
        name = "function words"
        return habits.notable_habits(
            self.families[name], self.vocabulary, first.counts[name], second.counts[name]
        )

    def standardised(self, profile: FrozenProfile) -> np.ndarray:
        """Returns a profile's mean states as z-scores, (3, width)."""
        return (profile.states / max(1, profile.tokens) - self.centre) / self.spread
