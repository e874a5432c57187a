"""Learns the style vector: the top layers adapted by contrasting writers, and then a discriminant projection."""

import itertools
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.linalg
import torch
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.preprocessing import normalize
from torch import nn

from styleseam.trunk.windows import Window
from styleseam.verification.profiles import ADAPTATION, style_windows
from train.adaptation import AdaptedTop
from train.loop import Schedule, fit
from train.states import StateCache
from train.verifier.samples import cut, subjects
from train.workspace import Workspace
from train.writers import NameMask, Writer

SIZE = 192
GROUP = 4  # samples by one writer in a batch
WRITERS_A_BATCH = 12
SAMPLE_WORDS = (40, 60, 80, 90)
TEMPERATURE = 0.1
SHRINKAGE = 0.3
WHITENING_SHRINKAGE = 1.0


@dataclass(frozen=True)
class Group:
    """One writer's samples, from different passages."""

    writer: Writer
    texts: list[str]
    windows: list[list[Window]]


def draw_groups(writers: Sequence[Writer], count: int, mask: NameMask, cache: StateCache, seed: int) -> list[Group]:
    """About `count` groups for each genre, going round its writers as often as that takes."""
    rng, groups = random.Random(seed), []
    for _, members in itertools.groupby(writers, lambda writer: writer.genre):
        for writer in itertools.islice(itertools.cycle(members), count):
            texts = [sample.text for sample in cut(writer, rng.choice(SAMPLE_WORDS), GROUP, mask, rng)]
            if texts:
                groups.append(Group(writer, texts, [style_windows(cache.windower, text)[:1] for text in texts]))
    return groups


def batches_on_like_subjects(groups: Sequence[Group], seed: int) -> list[list[Group]]:
    """Writers meet others of their genre and subject, so that neither tells them apart."""
    batches = []
    for _, members in itertools.groupby(groups, lambda group: group.writer.genre):
        genre = list(members)
        vectors = subjects([" ".join(group.texts) for group in genre])
        topics = normalize(TruncatedSVD(min(64, *vectors.shape), random_state=seed).fit_transform(vectors))
        clusters = KMeans(max(1, len(genre) // 60), n_init=1, random_state=seed).fit_predict(topics)
        ordered = [genre[i] for i in np.argsort(clusters, kind="stable")]
        batches += [ordered[i : i + WRITERS_A_BATCH] for i in range(0, len(ordered), WRITERS_A_BATCH)]
    return batches


def scatters(states: np.ndarray, owners: Sequence[Writer], *, trust: float = 0) -> tuple[np.ndarray, np.ndarray]:
    """From standardised states, (samples, features), the scatter between writers and within them.

    The mean of a few samples is mostly noise, so the first weighs each by its writer's count to the power `trust`.
    """
    writers = np.unique([f"{writer.genre} {writer.name}" for writer in owners], return_inverse=True)[1]
    genres = np.unique([writer.genre for writer in owners], return_inverse=True)[1]
    own, genre = (_means(states, labels)[labels] for labels in (writers, genres))
    weights = np.bincount(writers).astype(np.float32)[writers, None] ** trust
    within, between = (x.T @ x / len(x) for x in (states - own, (own - genre) * np.sqrt(weights / weights.mean())))
    # Counting genre as noise keeps two strangers from looking alike just because both write fiction.
    return between, within + 10 * genre.T @ genre / len(genre)


def discriminant(between: np.ndarray, within: np.ndarray) -> np.ndarray:
    """The directions in which writers differ most and vary least."""
    within = within + SHRINKAGE * np.eye(len(within), dtype=np.float32)
    size = min(SIZE, len(within))
    ratios, directions = scipy.linalg.eigh(between, within, subset_by_index=(len(within) - size, len(within) - 1))
    return (directions * np.sqrt(np.maximum(ratios, 0) / (1 + ratios))).astype(np.float32)


def _means(states: np.ndarray, labels: np.ndarray) -> np.ndarray:
    sums = np.zeros((labels.max() + 1, states.shape[1]), dtype=np.float32)
    np.add.at(sums, labels, states)
    return sums / np.bincount(labels).astype(np.float32)[:, None]


def contrastive_loss(vectors: torch.Tensor, writers: torch.Tensor) -> torch.Tensor:
    """Each sample should pick out its writer's other samples from the whole batch."""
    unit = nn.functional.normalize(vectors)
    itself = torch.eye(len(unit), dtype=torch.bool, device=unit.device)
    chances = (unit @ unit.T / TEMPERATURE).masked_fill(itself, -1e4).log_softmax(1)
    return -chances[(writers[:, None] == writers) & ~itself].mean()


def fit_adaptation(
    groups: Sequence[Group], cache: StateCache, rank: int, epochs: float, space: Workspace
) -> dict[str, np.ndarray]:
    """The projection starts from the discriminant of the trunk's own states, which the top layers' resemble."""
    windows = [each for group in groups for each in group.windows]
    cache.fill(windows)
    torch.manual_seed(space.seed)
    top = AdaptedTop(cache.backbone, rank, space.device)
    frozen = np.stack([cache.units(each)[0, :2].ravel() for each in windows]).astype(np.float32)
    scaled = (frozen - frozen.mean(0)) / (frozen.std(0) + 1e-3)
    start = discriminant(*scatters(scaled, [g.writer for g in groups for _ in g.texts]))
    projection = nn.Linear(len(start), start.shape[1], bias=False, device=space.device)
    projection.weight.data = torch.from_numpy(start.T.copy()).to(space.device)

    def means(batch: Sequence[list[Window]]) -> torch.Tensor:
        return torch.stack([units[0, :2].flatten() for units in top([cache.read(each) for each in batch])])

    with torch.no_grad():
        spread, centre = torch.std_mean(means(windows[:: -(-len(windows) // 300)]), dim=0)

    def loss(batches: list[list[Group]]) -> torch.Tensor:
        (batch,) = batches
        owners = [group.writer for group in batch]
        writers = torch.tensor(
            [owners.index(group.writer) for group in batch for _ in group.windows], device=space.device
        )
        states = (means([each for group in batch for each in group.windows]) - centre) / (spread + 1e-3)
        return contrastive_loss(projection(states), writers)

    schedule = Schedule(epochs, batch_size=1, learning_rate=1.5e-3, seed=space.seed)
    checkpoint = space.file(ADAPTATION, [g.texts for g in groups], cache.backbone.fingerprint(), rank, schedule)
    model, batches = nn.ModuleDict({"top": top, "projection": projection}), batches_on_like_subjects(groups, space.seed)
    fit(model, batches, loss, schedule, checkpoint=checkpoint, rates=lambda name: 1 if name.startswith("top") else 0.05)
    return top.arrays()


def fit_projections(
    groups: Sequence[Group], cache: StateCache, adaptation: dict[str, np.ndarray], space: Workspace
) -> dict[str, np.ndarray]:
    """The profiler's `centre`, `spread`, `projection` and `whitening`, from the serving back end's states."""
    windows = [each for group in groups for each in group.windows]
    adapted = space.states(cache.backbone, {ADAPTATION: adaptation}).adapted(ADAPTATION, windows)
    states = np.stack([[*cache.units(w)[0, :2], top[0, 1]] for w, top in zip(windows, adapted, strict=True)]).astype(
        np.float32
    )
    centre, spread = states.mean(0), states.std(0) + 1e-3
    scaled = ((states - centre) / spread).reshape(len(states), -1)
    between, within = scatters(scaled, [g.writer for g in groups for _ in g.texts], trust=0.5)
    width = states.shape[2]
    variances, axes = np.linalg.eigh(within[:width, :width])
    whitening = axes / np.sqrt(variances + WHITENING_SHRINKAGE)
    return {"centre": centre, "spread": spread, "projection": discriminant(between, within), "whitening": whitening}
