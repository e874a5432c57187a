"""Sets held-out writers against strangers on their topics, and calibrates the verifier on them."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from styleseam.console import progress
from styleseam.verification.population import LEAST_WRITERS, Population
from styleseam.verification.profiles import Profile, total
from styleseam.verification.style_verifier import StyleVerifier, lengths
from train.corpus.genre import Genre
from train.corpus.samples import draw_trials
from train.corpus.writers import Writer, by_genre
from train.style.background import without_genre
from train.style.calibrating import Measured, fit_calibration

# The attempts in each genre, by the words known and questioned. Short texts get fewer, because the
# trunk must read them.
LENGTHS = {
    (25, 25): 80,
    (60, 60): 80,
    (130, 130): 80,
    (300, 60): 40,
    (300, 300): 200,
    (500, 500): 200,
    (900, 300): 160,
    (1500, 500): 160,
    (1000, 1000): 100,
    (3000, 1500): 60,
}
REFERENCES = 50  # drawn for each genre
REFERENCE_WRITERS = 40  # at most
REMOTE_ERRORS = 0.02  # the share of remote strangers who may pass for one author


@dataclass(frozen=True)
class TrialPair:
    """A known and a questioned text, whether they share an author, and perhaps a reference."""

    genre: str
    texts: tuple[str, str]
    profiles: tuple[Profile, Profile]
    same: bool
    population: Population | None = None


def draw_pairs(
    verifier: StyleVerifier, writers: Sequence[Writer], others: Mapping[str, Sequence[Profile]]
) -> list[TrialPair]:
    """Draws two pairs from each trial, with a reference from the `others` of their genre."""
    pairs = []
    for name, members in progress(by_genre(writers).items(), desc="trials", unit="genre"):
        genre = Genre(members)
        rng = random.Random(name)
        populations = _draw_populations(others.get(name, []), rng)
        for words, attempts in LENGTHS.items():
            trials = draw_trials(genre, words, attempts, random.Random(f"{name} {words}"))
            for number, trial in enumerate(trials):
                # Users give known texts apart, or in one file.
                known_texts = trial.texts if number % 2 else [trial.known]
                known = total(map(verifier.profile, known_texts))
                population = rng.choice(populations)
                for questioned, same in ((trial.own, True), (trial.stranger, False)):
                    pair = TrialPair(
                        genre=name,
                        texts=(trial.known, questioned),
                        profiles=(known, verifier.profile(questioned)),
                        same=same,
                        population=population,
                    )
                    pairs.append(pair)
    return pairs


def _draw_populations(profiles: Sequence[Profile], rng: random.Random) -> list[Population | None]:
    """Draws references of various sizes. Without profiles, each is None."""
    sizes = [
        min(len(profiles), rng.randint(LEAST_WRITERS, REFERENCE_WRITERS)) for _ in range(REFERENCES)
    ]
    return [Population.of(rng.sample(profiles, size)) if size else None for size in sizes]


def measured(pairs: Sequence[TrialPair], measures: Sequence[np.ndarray]) -> Measured:
    """Puts the pairs' measures beside their answers. Every genre weighs the same."""
    counts = Counter(pair.genre for pair in pairs)
    return Measured(
        measures=np.array(measures),
        tokens=np.concatenate([lengths(*pair.profiles) for pair in pairs]),
        same=np.array([pair.same for pair in pairs]),
        weights=np.array([len(pairs) / len(counts) / counts[pair.genre] for pair in pairs]),
    )


def seen_and_new(
    verifier: StyleVerifier,
    genres: Sequence[str],
    pairs: Sequence[TrialPair],
    measure: Callable[..., np.ndarray],
) -> Measured:
    """Takes `measure(verifier, pair)` twice: as it is, and with the pair's genre taken out.

    A user's genre is often new to the model.
    """
    unaware = {}
    for number, name in enumerate(genres):
        scorer = replace(
            verifier.scorer, background=without_genre(verifier.scorer.background, number)
        )
        unaware[name] = replace(verifier, scorer=scorer)
    seen = [measure(verifier, pair) for pair in pairs]
    new = [measure(unaware.get(pair.genre, verifier), pair) for pair in pairs]
    both = measured([*pairs, *pairs], seen + new)
    return replace(both, weights=both.weights / 2)


def calibrate(
    verifier: StyleVerifier, genres: Sequence[str], pairs: Sequence[TrialPair]
) -> StyleVerifier:
    """Calibrates the scorer and then the fusion, each without a reference and with one."""
    alone = [replace(pair, population=None) for pair in pairs]
    referenced = [pair for pair in pairs if pair.population] or pairs
    scorer = replace(
        verifier.scorer,
        alone=fit_calibration(seen_and_new(verifier, genres, alone, _style_measures)),
        referenced=fit_calibration(seen_and_new(verifier, genres, referenced, _style_measures)),
    )
    verifier = replace(verifier, scorer=scorer)
    verifier = replace(
        verifier,
        alone=fit_calibration(seen_and_new(verifier, genres, alone, _fusion_measures)),
        referenced=fit_calibration(seen_and_new(verifier, genres, referenced, _fusion_measures)),
        allowance=1.0,  # Any allowance lets the verifier measure remoteness.
    )
    return replace(verifier, allowance=_allowance(verifier, genres, pairs))


def _style_measures(verifier: StyleVerifier, pair: TrialPair) -> np.ndarray:
    known, questioned = pair.profiles
    reference = pair.population.reference if pair.population else None
    return verifier.scorer.measures(known.embedding, questioned.embedding, reference)


def _fusion_measures(verifier: StyleVerifier, pair: TrialPair) -> np.ndarray:
    return verifier.measures(*pair.profiles, pair.population)


def _allowance(verifier: StyleVerifier, genres: Sequence[str], pairs: Sequence[TrialPair]) -> float:
    """Returns the logit that few strangers pass, where they are far from every training genre."""

    def measure(model: StyleVerifier, pair: TrialPair) -> np.ndarray:
        return np.array([model.fused(*pair.profiles), model.remoteness(*pair.profiles)])

    strangers = [pair for pair in pairs if not pair.same]
    logits, remoteness = seen_and_new(verifier, genres, strangers, measure).measures.T
    remote_logits = logits[remoteness > 0]
    if not len(remote_logits):
        return 0.0
    return max(0.0, float(np.quantile(remote_logits, 1 - REMOTE_ERRORS)))
