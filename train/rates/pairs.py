"""Measures a verifier on the pairs that users bring: a few earlier texts, and one whole text."""

import functools
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from styleseam.console import progress
from styleseam.reliability import WEAKEST, discounted
from styleseam.style.calibration import size
from styleseam.verification.population import LEAST_WRITERS, Population
from styleseam.verification.profiles import total
from styleseam.verification.record import TrialRecord
from styleseam.verification.snippets import is_short
from styleseam.verification.style_verifier import ALONE, REFERENCED, StyleVerifier, lengths
from train.corpus.genre import Genre
from train.corpus.samples import cut
from train.corpus.writers import Writer, Writers, by_genre, passages_of, prolific
from train.rates.counting import Outcomes, error_rates

SIZES = (50, 120, 250, 500, 900, 1500)  # in tokens
BARS = np.linspace(WEAKEST, 1.5, 61)  # the log10 ratios against a writer that may count as 2 to 1
MOST_WRITERS = 150  # of each genre
KNOWN_TEXTS = (1, 2, 3)
CROPS = (40, 80, 160)  # words
CROPPED = 0.2  # the share of trials whose texts are cut short
TRUNK_STEP = 4  # Of the short trials, which the trunk must read, one in so many is weighed.
REFERENCES = 2  # drawn for each genre
REFERENCE_WRITERS = 25


@dataclass(frozen=True)
class Pair:
    """Known texts, a questioned one, and whether they share a writer."""

    genre: str
    known: tuple[str, ...]
    questioned: str
    same: bool


def draw(held_out: Sequence[Writer], trials: int, seed: int) -> list[Pair]:
    """Draws two pairs from each of `trials` trials, in each genre that has writers enough."""
    pairs: list[Pair] = []
    for name, writers in by_genre(prolific(held_out)).items():
        if len(writers) > 1:
            genre = Genre(writers[:MOST_WRITERS])
            rng = random.Random(f"{name} {seed}")
            for _ in range(trials):
                pairs += _trial(genre, rng)
    return pairs


def _trial(genre: Genre, rng: random.Random) -> Iterator[Pair]:
    """Sets a writer's texts against their own on another topic, and against a stranger's.

    The stranger writes on the questioned topic, as a ghost-writer does, or on the known one.
    """
    passages = passages_of([rng.choice(genre.writers)])
    own, *others = rng.sample(passages, len(passages))
    off_topic = [passage for passage in others if passage.topic != own.topic]
    known = (off_topic or others)[: rng.choice(KNOWN_TEXTS)]
    stranger = genre.stranger(rng.choice([own, known[0]]), rng)
    texts = [own.text, stranger.text, *(passage.text for passage in known)]
    if rng.random() < CROPPED:
        words = rng.choice(CROPS)
        texts = [cut([text], words, rng) for text in texts[:3]]
    own_text, strangers_text, *known_texts = texts
    yield Pair(genre.name, tuple(known_texts), own_text, same=True)
    yield Pair(genre.name, tuple(known_texts), strangers_text, same=False)


def with_records(
    verifier: StyleVerifier, pairs: Sequence[Pair], writers: Writers, seed: int
) -> StyleVerifier:
    """Returns the verifier with its records on these pairs, without a reference and with one."""
    verifier = replace(verifier, records={})
    profile = functools.cache(verifier.profile)
    rng = random.Random(seed)
    fitted = by_genre(writers.fit)

    @functools.cache
    def reference(genre: str, _number: int) -> Population | None:
        others = fitted.get(genre, [])
        if len(others) < LEAST_WRITERS:
            return None
        chosen = rng.sample(others, min(REFERENCE_WRITERS, len(others)))
        return Population.of([total(map(profile, writer.passages[:2])) for writer in chosen])

    in_genre = Counter(pair.genre for pair in pairs)
    measured = []
    ratios: dict[str, list[float]] = {ALONE: [], REFERENCED: []}
    for number, pair in enumerate(progress(pairs, unit="pair")):
        first = total(map(profile, pair.known))
        second = profile(pair.questioned)
        tokens = lengths(first, second)
        stands_for = TRUNK_STEP if verifier.snippets and is_short(tokens)[0] else 1
        if number // 2 % stands_for:
            continue
        measured.append((pair.same, size(tokens)[0], stands_for / in_genre[pair.genre]))
        texts = (pair.known, [pair.questioned])
        populations = {ALONE: None, REFERENCED: reference(pair.genre, rng.randrange(REFERENCES))}
        for name, population in populations.items():
            ratios[name].append(verifier.weigh(texts, first, second, population).log10_ratio)

    same, sizes, weights = map(np.array, zip(*measured, strict=True))
    records = {
        name: fit_record(Outcomes(np.array(own), same, sizes, weights))
        for name, own in ratios.items()
    }
    return replace(verifier, records=records)


def fit_record(outcomes: Outcomes) -> TrialRecord:
    """Sets the bar for evidence against a writer at each size, and measures the rates after it."""
    bars = [_best_bar(outcomes, tokens) for tokens in SIZES]
    record = TrialRecord(bars, error_rates(outcomes, SIZES))
    lowered = [*map(record.discounted, outcomes.ratios, outcomes.sizes)]
    return replace(record, rates=error_rates(replace(outcomes, ratios=np.array(lowered)), SIZES))


def _best_bar(outcomes: Outcomes, tokens: int) -> float:
    """Returns the bar after whose discount the ratios at one size mislead least, by Cllr."""
    own, own_weights = outcomes.near(tokens, is_yes=True)
    others, other_weights = outcomes.near(tokens, is_yes=False)

    def cost(bar: float) -> float:
        against_own = np.log1p(10 ** discounted(-own, bar, WEAKEST))
        for_others = np.log1p(10 ** -discounted(-others, bar, WEAKEST))
        own_cost = np.average(against_own, weights=own_weights)
        return float(own_cost + np.average(for_others, weights=other_weights))

    return round(float(min(BARS, key=cost)), 3)
