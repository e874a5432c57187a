"""The everyday expert, stage by stage: heads, adapted top layers, calibration, rules, router."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
import torch
from tqdm import tqdm

from styleseam.batching import map_batches
from styleseam.changes.ensemble import Shape
from styleseam.changes.everyday import EVERYDAY, Everyday, Network, Rules
from styleseam.changes.head import Head
from styleseam.changes.router import Router
from styleseam.changes.seams import Pieces
from styleseam.model_folder import ModelFolder
from styleseam.verification.hybrid import Hybrid
from styleseam.verification.profiles import ADAPTATION
from train.adaptation import AdaptedTop
from train.changes import experts, scoring
from train.changes.calibration import calibrate
from train.changes.data import Document, Splits
from train.changes.examples import Example, fit_reader, labels, learn_vocabulary, new_head, read_examples
from train.everyday.deciding import fit_rules
from train.everyday.routing import Means, fit_router, typeset
from train.everyday.splicing import Spliced, Splicer, splicers
from train.loop import Schedule, halved
from train.states import StateCache
from train.workspace import Workspace
from train.writers import NameMask, Writers

ROUTER_PROBLEMS = 250  # of each of PAN's editions and levels


@dataclass(frozen=True)
class Settings:
    documents: int = 4000
    held_out: int = 300
    heads: int = 2
    epochs: float = 3
    adapt_epochs: float = 1


def held_out_documents(genres: Sequence[Splicer], count: int) -> list[Spliced]:
    """Of every length, so that the rules learn what a long document's many chances of a false alarm are worth."""
    return [
        document
        for genre in genres
        for document in (
            *genre.documents(count, "held out"),
            *genre.documents(count // 8, "whole", whole=True),
            *genre.long_documents(count // 16, "long", mixed=False),
            *genre.long_documents(count // 16, "long and mixed", mixed=True),
        )
    ]


def router_documents(genre: Splicer, count: int) -> list[Document]:
    """As users' files come, and not made neutral."""
    return typeset(genre.documents(count, "router"))


def pan_means(splits: Splits, cache: StateCache) -> Means:
    groups = scoring.groups(splits.held_out + splits.fit).values()
    return Means.of([document for group in groups for document in group[:ROUTER_PROBLEMS]], cache)


def cut_all(expert: Everyday, documents: Sequence[Document]) -> list[Pieces]:
    done = map_batches(expert.cut, (document.units for document in documents), size=len, limit=150)
    return list(tqdm(done, desc="pieces", total=len(documents), unit="doc", mininterval=5))


class Run:
    def __init__(self, writers: Writers, mask: NameMask, verifier: ModelFolder, s: Settings, space: Workspace) -> None:
        self.verifier, self.settings, self.space = verifier, s, space
        self.backbone = verifier.backbone(None)
        self.cache = space.states(self.backbone)
        self.genres = splicers(writers.fit, mask)
        self.fit = [d.neutral() for genre in self.genres for d in genre.documents(s.documents, f"fit {space.seed}")]
        self.held_out = [d.neutral() for d in held_out_documents(splicers(writers.fusion, mask), s.held_out)]
        texts = hashlib.sha256(repr(self.fit).encode("utf-8", "replace")).hexdigest()
        self._source = (texts, self.backbone.fingerprint(), space.device.type)
        shape = Shape((EVERYDAY,), self.backbone.width(), s.heads, (EVERYDAY,), learn_vocabulary(self.fit))
        self.network = Network(shape)

    def train(self, pan: Splits) -> tuple[dict, dict[str, np.ndarray]]:
        """The config and the arrays that `Panel.read` finds under `everyday`."""
        fit_reader(self.network.reader, self.fit, self.cache)
        held_out = self._examples([document for document in self.held_out if len(document.units) < 100])
        adaptation = self._fit_expert(self._examples(self.fit), held_out)
        halved(self.network)  # calibrate what will be stored
        encoder = self.space.states(self.backbone, {EVERYDAY: adaptation, ADAPTATION: self.verifier.under("top.")})
        self._calibrate(held_out, encoder.adapted(EVERYDAY, [example.windows for example in held_out]))
        arrays = {f"network.{name}": value for name, value in halved(self.network).items()}
        expert = Everyday(self.network, Hybrid.read(self.verifier, encoder), Rules([], [], 0, 0, 0))
        rules = fit_rules(list(zip(self.held_out, cut_all(expert, self.held_out), strict=True)), expert.verifier)
        for prefix, part in (
            ("top", adaptation),
            ("router", asdict(self._router(pan))),
            ("verifier", self.verifier.arrays),
        ):
            arrays |= {f"{prefix}.{name}": value for name, value in part.items()}
        return {"shape": asdict(self.network.shape), "rules": asdict(rules), "verifier": self.verifier.config}, arrays

    def _examples(self, documents: Sequence[Document]) -> list[Example]:
        saved = self.space.file("counted", self._source, documents)
        return read_examples(self.network.reader, documents, self.cache, saved)

    def _fit_expert(self, examples: list[Example], held_out: list[Example]) -> dict[str, np.ndarray]:
        """The top layers start from the verifier's, which already know one writer from another."""
        s, space, expert = self.settings, self.space, self.network.expert
        for number in range(s.heads):
            schedule = Schedule(s.epochs, 24, 1.5e-3, weight_decay=0.2, seed=100 * space.seed + number)
            start = new_head(self.network.reader, examples, schedule.seed).to(space.device)
            checkpoint = space.file(f"{EVERYDAY}-head-{number}", self._source, schedule)
            expert.heads[number] = experts.fit_head(start, examples, held_out, schedule, checkpoint)
        style, first = self.verifier.under("top."), expert.heads[0]
        assert isinstance(first, Head)
        top = AdaptedTop.starting_from(self.backbone, style, space.device)
        schedule = Schedule(s.adapt_epochs, batch_size=8, learning_rate=1e-3, weight_decay=0.05, seed=space.seed)
        checkpoint = space.file(
            f"{EVERYDAY}-adaptation", self._source, self.verifier.config["sha256"], s.epochs, schedule
        )
        expert.adapted = experts.fit_adaptation(top, first, examples, self.cache, schedule, checkpoint)
        return top.arrays()

    @torch.no_grad()
    def _calibrate(self, examples: list[Example], adapted: list[np.ndarray]) -> None:
        expert = self.network.expert
        opinions = [
            expert.opinions(e.reading, expert.glance(e.reading)[0], a) for e, a in zip(examples, adapted, strict=True)
        ]
        paragraphs = torch.tensor([e.reading.paragraphs for e in examples for _ in e.document.changes])
        calibrate(expert, torch.cat(opinions), labels(examples), paragraphs)

    def _router(self, pan: Splits) -> Router:
        others = [d for genre in self.genres for d in router_documents(genre, self.settings.held_out)]
        return fit_router(pan_means(pan, self.cache), Means.of(others, self.cache))
