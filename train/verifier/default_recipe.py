"""The shipped verifier's recipe: style vector, counted habits, then the fusion."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.model_selection import StratifiedKFold

from styleseam import model_folder
from styleseam.formats.pairs import Pair
from styleseam.stylometry import habits
from styleseam.trunk.backbone import DEFAULT_NAME, pin
from styleseam.trunk.encoder import Encoder
from styleseam.verification.fusion import Fusion, knot_shares
from styleseam.verification.hybrid import Hybrid
from styleseam.verification.profiles import ADAPTATION, Profiler
from train.verifier import style_vector
from train.verifier.fusing import Measured, best_threshold, fit_fusion, measure, read_profiles
from train.verifier.reference import learn_families, learn_rarity
from train.verifier.samples import cut_all, pair_up
from train.workspace import Workspace
from train.writers import NameMask, Writer, Writers

FUSION_SAMPLES = {20: 3, 50: 2, 100: 2, 300: 2, 1000: 2}  # words: samples from each writer who has that many
# At each knot, against 1 for a user's pair. The writers' pairs reuse a few samples many times over, most of them short.
WRITERS_PAIR_WEIGHTS = (0.03, 0.01, 0.03, 0.4)
FOLDS = 5


@dataclass(frozen=True)
class Settings:
    backbone: str = DEFAULT_NAME
    depth: int = 8
    groups: int = 2000
    epochs: float = 1
    rank: int = 16
    tags: bool = False


@dataclass(frozen=True)
class Base:
    """A verifier before it has met the user's pairs: with the writers' pairs to fit on, or a fusion to start from."""

    encoder: Encoder
    profiler: Profiler
    pairs: Measured | None = None
    fusion: Fusion | None = None

    def fuse(self, labelled: Measured | None, *, without: Collection[str] = ()) -> tuple[Fusion, float]:
        """The fusion and its threshold."""
        sets = [(self.pairs, knot_shares(self.pairs.words) @ WRITERS_PAIR_WEIGHTS)] if self.pairs else []
        sets += [(labelled, np.ones(len(labelled.same)))] if labelled else []
        fusion = fit_fusion(sets, self.profiler.measures, start=self.fusion, without=without)
        return fusion, 0.0 if labelled is None else best_threshold(labelled.ratios(fusion), labelled.same)

    def cross_validate(self, labelled: Measured, *, without: Collection[str] = ()) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's log10 ratio and decision, from a fusion and a threshold fitted on the other folds."""
        ratios, decisions = np.zeros(len(labelled.same)), np.zeros(len(labelled.same), dtype=bool)
        for fit, test in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(ratios, labelled.same):
            fusion, threshold = self.fuse(labelled[fit], without=without)
            ratios[test] = labelled[test].ratios(fusion)
            decisions[test] = ratios[test] > threshold
        return ratios, decisions

    def measure_labelled(self, pairs: Sequence[tuple[Pair, bool]], space: Workspace) -> Measured:
        profiles = read_profiles(self.profiler, self.encoder, [text for pair, _ in pairs for text in pair.texts], space)
        return measure(self.profiler, profiles, [(2 * i, 2 * i + 1, same) for i, (_, same) in enumerate(pairs)])

    def save(self, labelled: Measured | None, folder: Path) -> None:
        fusion, threshold = self.fuse(labelled)
        config, arrays = Hybrid(self.encoder, self.profiler, fusion).stored()
        model_folder.save(folder, "verifier", {"threshold": threshold, **config}, arrays)


def fusion_pairs(
    profiler: Profiler, encoder: Encoder, writers: Sequence[Writer], mask: NameMask, space: Workspace
) -> Measured:
    samples = cut_all(writers, FUSION_SAMPLES, mask)
    profiles = read_profiles(profiler, encoder, [sample.text for sample in samples], space)
    return measure(profiler, profiles, pair_up(samples, like_subject=True))


def learn(writers: Writers, mask: NameMask, settings: Settings, space: Workspace) -> Base:
    backbone = pin(settings.backbone, depth=settings.depth)
    cache = space.states(backbone)
    vocabulary, families = learn_families(writers.fit, [*habits.FAMILIES, *([habits.TAGS] * settings.tags)], mask)
    groups = style_vector.draw_groups(writers.fit, settings.groups, mask, cache, space.seed)
    adaptation = style_vector.fit_adaptation(groups, cache, settings.rank, settings.epochs, space)
    projections = style_vector.fit_projections(groups, cache, adaptation, space)
    profiler = Profiler(vocabulary, families, **projections, **learn_rarity(writers.fit))
    encoder = space.encoder(backbone, {ADAPTATION: adaptation})
    return Base(encoder, profiler, pairs=fusion_pairs(profiler, encoder, writers.fusion, mask, space))


def reopen(model: Path | None, space: Workspace) -> Base:
    with model_folder.opened(model, "verifier") as folder:
        hybrid = Hybrid.load(folder, device=space.device.type, threads=space.threads, backbone=None)
    return Base(hybrid.encoder, hybrid.profiler, fusion=hybrid.fusion)
