"""Measures labelled pairs, and fits the fusion and its threshold on them."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from safetensors.numpy import load_file, save
from scipy import optimize, special

from pan_eval.measures import f1_macro
from styleseam import atomic
from styleseam.batching import map_batches
from styleseam.console import progress
from styleseam.stylometry.tokens import plain
from styleseam.trunk.encoder import Encoder
from styleseam.verification.fusion import KNOTS, Fusion, design
from styleseam.verification.profiles import ADAPTATION, RARE_WORDS, Profile, Profiler, summed_states
from train.workspace import Workspace

SEES_SUBJECT = ("trunk vector", RARE_WORDS, "character n-grams", "words")
SHORT_WORDS = 80  # measures that see the subject have no weight at longer knots
PENALTY = 3.0
LONG_PENALTY = 30.0  # on all but Delta at the last knot, where one writer's samples often come from one book
TEXTS_A_FILE = 200


@dataclass(frozen=True)
class Measured:
    """likeness: (pairs, measures). words: (pairs, 2). same: (pairs,)."""

    likeness: np.ndarray
    words: np.ndarray
    same: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Measured":
        return Measured(self.likeness[rows], self.words[rows], self.same[rows])

    def ratios(self, fusion: Fusion) -> np.ndarray:
        return fusion.log10_ratios(self.likeness, self.words)


def read_profiles(profiler: Profiler, encoder: Encoder, texts: Sequence[str], space: Workspace) -> list[Profile]:
    """`Profiler.read`, with the transformer's part kept on disk."""
    weights = b"".join(value.tobytes() for _, value in sorted(encoder.adaptations[ADAPTATION].items()))
    source = (hashlib.sha256(weights).hexdigest(), encoder.backbone.fingerprint(), space.device.type)

    def read(batch: list[str]) -> list[Profile]:
        saved = space.file("profiles", source, batch)
        if not saved.exists():
            atomic.write_bytes(saved, save(dict(zip(("tokens", "states"), summed_states(encoder, batch), strict=True))))
        stored = load_file(saved)
        return [profiler.profile(*row) for row in zip(batch, stored["tokens"], stored["states"], strict=True)]

    profiles = map_batches(read, map(plain, texts), size=lambda _: 1, limit=TEXTS_A_FILE)
    return list(progress(profiles, desc="profiles", total=len(texts), unit="text"))


def measure(profiler: Profiler, profiles: Sequence[Profile], pairs: Sequence[tuple[int, int, bool]]) -> Measured:
    described = [{k: v.astype(np.float32) for k, v in profiler.describe(profile).items()} for profile in profiles]
    return Measured(
        np.array([profiler.likeness(profiles[i], profiles[j], (described[i], described[j])) for i, j, _ in pairs]),
        np.array([(profiles[i].words, profiles[j].words) for i, j, _ in pairs]),
        np.array([same for _, _, same in pairs]),
    )


def fit_fusion(
    sets: Sequence[tuple[Measured, np.ndarray]],
    measures: Sequence[str],
    *,
    start: Fusion | None = None,
    without: Collection[str] = (),
) -> Fusion:
    """Logistic regression on sets of pairs, each with its pairs' weights.

    Each set's two classes weigh the same, so the logit is a log likelihood ratio whatever the imbalance. No measure
    may count against likeness. With `start`, the weights are pulled towards it, and lengths without pairs keep it.
    """
    x = np.concatenate([design(each.likeness, each.words) for each, _ in sets])
    sign = np.concatenate([np.where(each.same, 1.0, -1.0) for each, _ in sets])
    share = np.concatenate([weight / 2 / np.where(s.same, s.same.mean(), 1 - s.same.mean()) for s, weight in sets])
    scale = np.append(np.concatenate([each.likeness for each, _ in sets]).std(0) + 1e-3, [1, 1])
    penalty = np.full(x.shape[1:], PENALTY)
    penalty[-1, :-2] = [PENALTY if name == "function words" else PENALTY * LONG_PENALTY for name in measures]
    penalty[:, -1] = 0.01
    bounds: list[tuple[float | None, float | None]] = []
    for knot in KNOTS:
        bounds += [(0, 0 if m in without or (m in SEES_SUBJECT and knot > SHORT_WORDS) else None) for m in measures]
        bounds += [(None, None)] * 2
    flat, pull = (x / scale).reshape(len(x), -1), penalty.ravel()
    origin = (start.weights * scale).ravel() if start else np.zeros(flat.shape[1])

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margin, moved = sign * (flat @ weights), weights - origin
        value = share @ np.logaddexp(0, -margin) + pull @ moved**2 / 2
        return value, pull * moved - flat.T @ (share * sign * special.expit(-margin))

    best = optimize.minimize(cost, origin, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 2000})
    return Fusion(best.x.reshape(x.shape[1:]) / scale)


def best_threshold(ratios: np.ndarray, same: np.ndarray) -> float:
    """The log10 ratio with the best F1-macro. Each pair is blurred a little, so that no single one decides it."""
    candidates = np.linspace(-1.5, 1.5, 121)
    said = special.expit((ratios - candidates[:, None]) / 0.05)
    counts = np.stack([(1 - said) @ ~same, said @ ~same, (1 - said) @ same, said @ same], axis=1)
    return float(candidates[f1_macro(counts).argmax()].round(3))
