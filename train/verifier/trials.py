"""Sets held-out writers against strangers on their topics, and fits the scorer and the fusions to the result."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from styleseam.console import progress
from styleseam.verification.hybrid import Hybrid, lengths
from styleseam.verification.population import LEAST_WRITERS, Population
from styleseam.verification.profiles import Profile, total
from train.corpus.genre import Genre
from train.corpus.samples import draw_trials
from train.corpus.writers import Writer, by_genre
from train.style.background import without
from train.style.calibrating import Measured, fit_calibration

# Words known and questioned: attempts in each genre. Short texts get fewer, because the trunk must read them.
LENGTHS = {
    (25, 25): 80,
    (60, 60): 80,
    (130, 130): 80,
    (300, 60): 40,
    (300, 300): 200,
    (500, 500): 200,
}
LENGTHS |= {(900, 300): 160, (1500, 500): 160, (1000, 1000): 100, (3000, 1500): 60}
REFERENCE_WRITERS = 40  # at most
REMOTE_ERRORS = 0.02  # the share of remote strangers who may pass for one author


@dataclass(frozen=True)
class Pair:
    genre: str
    texts: tuple[str, str]
    profiles: tuple[Profile, Profile]
    same: bool
    population: Population | None = None


def draw_pairs(
    hybrid: Hybrid, writers: Sequence[Writer], others: Mapping[str, Sequence[Profile]]
) -> list[Pair]:
    """Each has a reference from `others`, which are other writers of its genre."""
    pairs = []
    for name, members in progress(by_genre(writers).items(), desc="trials", unit="genre"):
        genre, rng, pool = Genre(members), random.Random(name), others.get(name, [])
        sizes = [min(len(pool), rng.randint(LEAST_WRITERS, REFERENCE_WRITERS)) for _ in range(50)]
        populations = [Population.of(rng.sample(pool, size)) if size else None for size in sizes]
        for words, attempts in LENGTHS.items():
            for number, trial in enumerate(
                draw_trials(genre, words, attempts, random.Random(f"{name} {words}"))
            ):
                given = (
                    trial.texts if number % 2 else [trial.known]
                )  # users give known texts apart, or in one file
                known, population = total(map(hybrid.profile, given)), rng.choice(populations)
                for text, same in ((trial.own, True), (trial.stranger, False)):
                    pairs.append(
                        Pair(
                            name,
                            (trial.known, text),
                            (known, hybrid.profile(text)),
                            same,
                            population,
                        )
                    )
    return pairs


def measured(pairs: Sequence[Pair], measures: Sequence[np.ndarray]) -> Measured:
    """Every genre weighs the same."""
    counts = Counter(pair.genre for pair in pairs)
    weights = np.array([len(pairs) / len(counts) / counts[pair.genre] for pair in pairs])
    tokens = np.concatenate([lengths(*pair.profiles) for pair in pairs])
    return Measured(np.array(measures), tokens, np.array([pair.same for pair in pairs]), weights)


def seen_and_new(
    hybrid: Hybrid, genres: Sequence[str], pairs: Sequence[Pair], measure: Callable[..., np.ndarray]
) -> Measured:
    """`measure(hybrid, pair)` twice: as it is, and with the pair's genre taken out, because a user's is often new."""
    scorers = (
        replace(hybrid.scorer, background=without(hybrid.scorer.background, i))
        for i in range(len(genres))
    )
    blind = {
        name: replace(hybrid, scorer=scorer) for name, scorer in zip(genres, scorers, strict=True)
    }
    rows = [
        measure(models.get(pair.genre, hybrid), pair) for models in ({}, blind) for pair in pairs
    ]
    both = measured([*pairs, *pairs], rows)
    return replace(both, weights=both.weights / 2)


def calibrate(hybrid: Hybrid, genres: Sequence[str], pairs: Sequence[Pair]) -> Hybrid:
    """The scorer and then the fusion, each without a reference and with one."""

    def style(model: Hybrid, pair: Pair) -> np.ndarray:
        a, b = (profile.embedding for profile in pair.profiles)
        return model.scorer.measures(a, b, pair.population.reference if pair.population else None)

    def fused(model: Hybrid, pair: Pair) -> np.ndarray:
        return model.measures(*pair.profiles, pair.population)

    sets = (
        [replace(pair, population=None) for pair in pairs],
        [pair for pair in pairs if pair.population] or pairs,
    )
    alone, referenced = (
        fit_calibration(seen_and_new(hybrid, genres, each, style)) for each in sets
    )
    hybrid = replace(hybrid, scorer=replace(hybrid.scorer, alone=alone, referenced=referenced))
    alone, referenced = (
        fit_calibration(seen_and_new(hybrid, genres, each, fused)) for each in sets
    )
    hybrid = replace(hybrid, alone=alone, referenced=referenced, cautious=True)

    def placed(model: Hybrid, pair: Pair) -> np.ndarray:
        return np.array([model.fused(*pair.profiles), model.remoteness(*pair.profiles)])

    # Caution costs true matches, so it is only for a model that does mistake remote strangers.
    logits, remoteness = seen_and_new(
        hybrid, genres, [pair for pair in pairs if not pair.same], placed
    ).measures.T
    remote = logits[remoteness > 0]
    return replace(hybrid, cautious=bool((remote > 0).sum() > REMOTE_ERRORS * len(remote)))
