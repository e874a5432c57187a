"""Adds to PAN's experts what answers for all other text: the everyday expert, and the router that chooses it."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import nn

from styleseam import model_folder
from styleseam.changes.ensemble import Generalist
from styleseam.changes.everyday import EVERYDAY, SHUFFLED
from styleseam.changes.experts import ROUTER
from styleseam.changes.ordinary import HEADS, VERIFIER, OrdinaryExpert, as_read, new_heads, opinion
from styleseam.changes.predictors import read_ensemble
from styleseam.errors import StyleseamError
from styleseam.model_folder import ModelFolder, Stored
from styleseam.verification.hybrid import Hybrid
from train import card
from train.changes.examples import read_examples
from train.corpus.problems import Document, Splits
from train.corpus.writers import Writers, by_genre
from train.everyday import routing
from train.everyday.heads import calibrate, fit_head
from train.loop import Schedule, halved
from train.segmentation import recipe as segmenting
from train.splicing.problems import problems
from train.workspace import Workspace


@dataclass(frozen=True)
class Settings:
    """`fiction` multiplies that genre's problems. Its changes of speaker and scene make it the hardest."""

    problems: int = 3000
    held_out_problems: int = 1000
    heads: int = 3
    epochs: float = 8
    fiction: int = 20

    @classmethod
    def like(cls, sizes: segmenting.Settings, writers: Writers, problems: int | None) -> "Settings":
        """A segmenter's sizes are for each genre."""
        genres = len(by_genre(writers.fit))
        problems = problems or min(cls.problems, genres * sizes.documents)
        return cls(
            problems, min(cls.held_out_problems, genres * sizes.held_out), sizes.heads, sizes.epochs
        )


def about(settings: Settings, writers: Writers) -> str:
    model = "A fourth expert for text that is not Reddit, and a router that chooses it or the expert for shuffled "
    model += "problems. The documents were spliced and labelled by a script. It keeps a copy of the verifier's style "
    model += "model, whose data and terms apply too."
    return f"{model}\n\n{card.settings(settings)}\n\n{card.writers_table(writers)}"


def train(
    base: ModelFolder,
    pan: Splits,
    writers: Writers,
    verifier: Hybrid,
    s: Settings,
    space: Workspace,
    refit: bool = False,
) -> Stored:
    """`base` with the two added. With `refit`, its everyday expert keeps its heads."""
    (ensemble, _), cache = read_ensemble(base), space.states(base.backbone(None))
    fitted = _neutral(problems(writers.fit, s.problems, f"problems {space.seed}"))
    held_out = _neutral(problems(writers.held_out, s.held_out_problems, f"held out {space.seed}"))
    if not fitted or not held_out:
        raise StyleseamError(
            "splicing takes a genre with two fitted writers, and one with two held-out writers"
        )
    heads: list[Generalist] = []
    if refit:
        heads += OrdinaryExpert.read(base.part(EVERYDAY), ensemble, cache).heads
    else:
        lessons = _neutral(problems(writers.fit, s.problems, f"problems {space.seed}", s.fiction))
        examples = read_examples(ensemble.reader, lessons, cache)
        source = hashlib.sha256(repr(lessons).encode("utf-8", "replace")).hexdigest(), _digest(base)
        for number, seed in enumerate(range(100 * space.seed, 100 * space.seed + s.heads)):
            torch.manual_seed(seed)
            heads += new_heads(ensemble, 1)
            starts = ensemble.expert("medium").heads
            heads[-1].head.load_state_dict(starts[number % len(starts)].state_dict())
            schedule = Schedule(s.epochs, 24, 1e-3, weight_decay=0.2, seed=seed)
            checkpoint = space.file(f"everyday-head-{seed}", source, space.device.type, schedule)
            fit_head(heads[-1].to(space.device), examples, schedule, checkpoint)
    arrays = halved(nn.ModuleList(heads))  # calibrate what will be stored
    examples = read_examples(ensemble.reader, held_out, cache)
    opinions = [opinion(heads, verifier, each.document.units, each.reading) for each in examples]
    arrays |= vars(calibrate(opinions, [document.changes for document in held_out]))
    others = [*held_out, *fitted[::3], *routing.typeset(fitted)]
    others += routing.shuffled_problems(writers.fit, len(others) // 12)
    reddit, other = (
        routing.Summaries.of(each, ensemble.reader, cache)
        for each in (routing.pan_problems(pan), others)
    )
    router = routing.fit_router(
        reddit, other, np.array([each.level == SHUFFLED for each in others])
    )
    stored = {f"{HEADS}.{name}": value for name, value in arrays.items()}
    stored |= {
        f"{ROUTER}.{name}": value for name, value in vars(router).items() if value is not None
    }
    rest = {
        name: value for name, value in base.arrays.items() if not name.startswith(f"{EVERYDAY}.")
    }
    part = model_folder.merged(
        ({HEADS: len(heads)}, stored), model_folder.nested(VERIFIER, *verifier.stored())
    )
    return model_folder.merged((base.config, rest), model_folder.nested(EVERYDAY, *part))


def _digest(base: ModelFolder) -> tuple[str, str]:
    """Of what new heads start from, so that their checkpoints outlive a change to the rest of the folder."""
    arrays = b"".join(value.tobytes() for _, value in sorted(base.under("ensemble.").items()))
    return hashlib.sha256(arrays).hexdigest(), base.backbone(None).fingerprint()


def _neutral(documents: list[Document]) -> list[Document]:
    return [replace(document, units=tuple(as_read(document.units))) for document in documents]
