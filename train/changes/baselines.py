"""The paper's baselines: random, majority, AdaBoost on linguistic features, and one model for all levels."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import AdaBoostClassifier

from styleseam.formats.layout import LEVELS
from train.changes.paper_recipe import Pair, Settings, f1_of, fit_cross_encoder, original_pairs
from train.corpus.problems import Splits
from train.workspace import Workspace

WORD = re.compile(r"[a-z]+")


def linguistic_features(text: str, known: Counter[str]) -> list[float]:
    """Flesch's reading ease and its parts, the share of capitals, and the share of misspelt (here, rare) words."""
    words = WORD.findall(text.lower()) or [""]
    syllables = float(np.mean([max(1, len(re.findall("[aeiouy]+", word))) for word in words]))
    length = len(words) / max(1, len(re.findall(r"[.!?]+", text)))
    misspelt = sum(known[word] < 3 for word in words) / len(words)
    return [
        206.835 - 1.015 * length - 84.6 * syllables,
        length,
        syllables,
        sum(map(str.isupper, text)) / len(text),
        misspelt,
    ]


def scores(splits: Splits, settings: Settings, space: Workspace) -> dict[str, list[float]]:
    """Each baseline's F1-macro on each level of the validation split."""
    known = Counter(
        word
        for document in splits.fit
        for unit in document.units
        for word in WORD.findall(unit.lower())
    )

    def features(pairs: Sequence[Pair]) -> np.ndarray:
        left, right = (
            np.array([linguistic_features(pair.texts[side], known) for pair in pairs])
            for side in (0, 1)
        )
        return np.concatenate([left, right, np.abs(left - right)], axis=1)

    single, _ = fit_cross_encoder(settings.source("medium"), splits, LEVELS, settings, space)
    results: dict[str, list[float]] = {}
    for level in LEVELS:
        fit, test = (
            original_pairs([d for d in part if d.level == level])
            for part in (splits.fit, splits.validation)
        )
        truth = [pair.change for pair in fit]
        boosted = AdaBoostClassifier(n_estimators=100, random_state=space.seed).fit(
            features(fit), truth
        )
        for name, decisions in {
            "Random": np.random.default_rng(space.seed).integers(2, size=len(test)),
            "Majority": np.full(len(test), np.mean(truth) > 0.5),
            "AdaBoost on linguistic features": boosted.predict(features(test)),
            "One cross-encoder for all levels": single.read([pair.texts for pair in test])[0] > 0,
        }.items():
            results.setdefault(name, []).append(f1_of(decisions, test))
    return results
