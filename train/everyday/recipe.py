"""Adds the everyday expert to PAN's experts, with the router that chooses between them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import nn

from styleseam.changes.ensemble import Ensemble, Generalist
from styleseam.changes.everyday import HEADS, as_read, new_heads, opinion, read_heads
from styleseam.changes.names import EVERYDAY, SHUFFLED
from styleseam.changes.predictors import read_ensemble
from styleseam.errors import StyleseamError
from styleseam.model.weights import Weights
from styleseam.style.model import StyleModel
from styleseam.trunk.backbone import Backbone
from train import card
from train.changes.examples import read_examples
from train.corpus.problems import Problem, Splits
from train.corpus.writers import Writers, by_genre
from train.everyday import routing
from train.everyday.heads import calibrate, fit_head
from train.loop import Schedule, stored_arrays
from train.segmentation import recipe as segmenting
from train.splicing.problems import problems
from train.states import StateCache
from train.workspace import Workspace, digest_of

ABOUT = (
    "A fourth expert for text that is not Reddit, and a router that chooses it or the expert for "
    "shuffled problems. The documents were spliced and labelled by a script. It is fitted on the "
    "style part, whose data and terms apply too."
)


@dataclass(frozen=True)
class Settings:
    """The defaults are the shipped expert's.

    `fiction` multiplies that genre's problems, whose changes of speaker and scene are the hardest.
    """

    problems: int = 3000
    held_out_problems: int = 1000
    heads: int = 3
    epochs: float = 8
    fiction: int = 20

    @classmethod
    def like(
        cls,
        sizes: segmenting.Settings,
        writers: Writers,
        *,
        problems: int | None,
        epochs: float | None,
    ) -> "Settings":
        """Returns settings no larger than a segmenter's, whose sizes are for each genre."""
        genres = len(by_genre(writers.fit))
        return cls(
            problems=problems or min(cls.problems, genres * sizes.documents),
            held_out_problems=min(cls.held_out_problems, genres * sizes.held_out),
            heads=sizes.heads,
            epochs=epochs or cls.epochs,
        )


def about(settings: Settings, writers: Writers) -> str:
    """Returns the card's section on the everyday expert."""
    return f"{ABOUT}\n\n{card.settings(settings)}\n\n{card.writers_table(writers)}"


def train(
    base: Weights,
    pan: Splits | None,
    writers: Writers,
    style: StyleModel,
    settings: Settings,
    space: Workspace,
    refit: bool = False,
) -> Weights:
    """Returns the changes part `base` with a new everyday expert.

    With `refit`, the expert keeps its heads. Without `pan`, the router stays as it is.
    """
    ensemble, _ = read_ensemble(base)
    cache = space.states(Backbone(**base.config["backbone"]))
    fitted = problems(writers.fit, settings.problems, f"problems {space.seed}")
    fitted = with_neutral_typography(fitted)
    held_out = problems(writers.held_out, settings.held_out_problems, f"held out {space.seed}")
    held_out = with_neutral_typography(held_out)
    if not fitted or not held_out:
        raise StyleseamError(segmenting.TOO_FEW_WRITERS)
    if refit:
        heads = read_heads(base.section(EVERYDAY), ensemble)
    else:
        heads = _train_heads(base, ensemble, writers, settings, cache, space)

    arrays = stored_arrays(nn.ModuleList(heads))  # What is calibrated is then what will be stored.
    opinions = [
        opinion(heads, style, example.problem.units, example.reading)
        for example in read_examples(ensemble.reader, held_out, cache)
    ]
    arrays |= vars(calibrate(opinions, [problem.changes for problem in held_out]))

    if pan:
        others = [*held_out, *fitted[::3], *routing.typeset(fitted)]
        others += routing.shuffled_problems(writers.fit, len(others) // 12)
        router = _train_router(pan, others, ensemble, cache)
    else:
        router = base.under(f"{EVERYDAY}.router.")
    everyday = Weights().with_arrays(HEADS, arrays).with_arrays("router", router)
    return base.with_section(EVERYDAY, everyday.with_config(heads=len(heads)))


def _train_heads(
    base: Weights,
    ensemble: Ensemble,
    writers: Writers,
    settings: Settings,
    cache: StateCache,
    space: Workspace,
) -> list[Generalist]:
    """Trains each head, starting from one of the medium expert's."""
    spliced = problems(writers.fit, settings.problems, f"problems {space.seed}", settings.fiction)
    spliced = with_neutral_typography(spliced)
    examples = read_examples(ensemble.reader, spliced, cache)
    source = (digest_of(spliced), _ensemble_digest(base), cache.backbone.fingerprint())
    starts = ensemble.expert("medium").heads
    heads = []
    for number in range(settings.heads):
        seed = 100 * space.seed + number
        torch.manual_seed(seed)
        (head,) = new_heads(ensemble, 1)
        head.head.load_state_dict(starts[number % len(starts)].state_dict())
        schedule = Schedule(
            settings.epochs, batch_size=24, learning_rate=1e-3, weight_decay=0.2, seed=seed
        )
        checkpoint = space.file(f"everyday-head-{seed}", source, space.device.type, schedule)
        fit_head(head.to(space.device), examples, schedule, checkpoint)
        heads.append(head)
    return heads


def _train_router(
    pan: Splits, others: list[Problem], ensemble: Ensemble, cache: StateCache
) -> dict[str, np.ndarray]:
    reddit = routing.Summaries.of(routing.pan_problems(pan), ensemble.reader, cache)
    not_reddit = routing.Summaries.of(others, ensemble.reader, cache)
    is_shuffled = np.array([problem.level == SHUFFLED for problem in others])
    router = routing.fit_router(reddit, not_reddit, is_shuffled)
    return {name: array for name, array in vars(router).items() if array is not None}


def _ensemble_digest(base: Weights) -> str:
    """Digests what new heads start from, so that their checkpoints outlive other changes."""
    arrays = b"".join(array.tobytes() for _, array in sorted(base.under("ensemble.").items()))
    return hashlib.sha256(arrays).hexdigest()


def with_neutral_typography(documents: Sequence[Problem]) -> list[Problem]:
    """Returns problems as the everyday expert reads them."""
    return [replace(problem, units=tuple(as_read(problem.units))) for problem in documents]
