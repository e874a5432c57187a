"""The paper's baselines: random, majority, AdaBoost, and one model for all levels."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import AdaBoostClassifier

from styleseam.formats.layout import LEVELS
from train.changes.paper_recipe import (
    SentencePair,
    Settings,
    f1_of,
    fit_cross_encoder,
    original_pairs,
)
from train.corpus.problems import Splits, of_level
from train.workspace import Workspace

WORD = re.compile(r"[a-z]+")


def linguistic_features(text: str, word_counts: Counter[str]) -> list[float]:
    """Measures Flesch's reading ease and its parts, and the shares of capitals and misspelt words.

    A word that is rare in `word_counts` is taken to be misspelt.
    """
    words = WORD.findall(text.lower()) or [""]
    word_syllables = float(np.mean([max(1, len(re.findall("[aeiouy]+", word))) for word in words]))
    sentence_words = len(words) / max(1, len(re.findall(r"[.!?]+", text)))
    reading_ease = 206.835 - 1.015 * sentence_words - 84.6 * word_syllables
    capitals = sum(map(str.isupper, text)) / len(text)
    misspelt = sum(word_counts[word] < 3 for word in words) / len(words)
    return [reading_ease, sentence_words, word_syllables, capitals, misspelt]


def scores(splits: Splits, settings: Settings, space: Workspace) -> dict[str, list[float]]:
    """Returns each baseline's F1-macro on each level of the validation split."""
    word_counts: Counter[str] = Counter()
    for problem in splits.fit:
        word_counts.update(WORD.findall(" ".join(problem.units).lower()))
    cross_encoder, _ = fit_cross_encoder(settings.source("medium"), splits, LEVELS, settings, space)
    results: dict[str, list[float]] = {}
    for level in LEVELS:
        fit = original_pairs(of_level(splits.fit, level))
        test = original_pairs(of_level(splits.validation, level))
        truth = [pair.change for pair in fit]
        boosted = AdaBoostClassifier(n_estimators=100, random_state=space.seed)
        boosted.fit(_pair_features(fit, word_counts), truth)
        logits = cross_encoder.read([pair.texts for pair in test])[0]
        baselines = {
            "Random": np.random.default_rng(space.seed).integers(2, size=len(test)),
            "Majority": np.full(len(test), np.mean(truth) > 0.5),
            "AdaBoost on linguistic features": boosted.predict(_pair_features(test, word_counts)),
            "One cross-encoder for all levels": logits > 0,
        }
        for name, decisions in baselines.items():
            results.setdefault(name, []).append(f1_of(decisions, test))
    return results


def _pair_features(pairs: Sequence[SentencePair], word_counts: Counter[str]) -> np.ndarray:
    left = np.array([linguistic_features(pair.texts[0], word_counts) for pair in pairs])
    right = np.array([linguistic_features(pair.texts[1], word_counts) for pair in pairs])
    return np.concatenate([left, right, np.abs(left - right)], axis=1)
