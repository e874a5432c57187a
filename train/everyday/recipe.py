"""The everyday expert, stage by stage: heads, adapted top layers, calibration, rules, router."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
import torch

from styleseam.batching import map_batches
from styleseam.changes.ensemble import Expert, Shape
from styleseam.changes.everyday import EVERYDAY, Everyday, Network, Rules
from styleseam.changes.head import Head
from styleseam.changes.router import Router
from styleseam.changes.seams import Comparer, Pieces
from styleseam.console import progress
from styleseam.model_folder import ModelFolder
from styleseam.verification.hybrid import Hybrid
from styleseam.verification.profiles import ADAPTATION
from train.adaptation import AdaptedTop
from train.changes import experts, scoring
from train.changes.calibration import calibrate
from train.changes.data import Document, Splits
from train.changes.examples import Example, fit_reader, labels, learn_vocabulary, new_head, read_examples
from train.everyday.deciding import fit_comparer, fit_rules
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
    return list(progress(done, desc="pieces", total=len(documents), unit="doc"))


class Run:
    def __init__(self, writers: Writers, mask: NameMask, verifier: ModelFolder, s: Settings, space: Workspace) -> None:
        self.verifier, self.settings, self.space = verifier, s, space
        self.backbone = verifier.backbone(None)
        self.cache = space.states(self.backbone)
        self.genres = splicers(writers.fit, mask)
        self.within = [d.neutral() for d in held_out_documents(splicers(writers.fusion, mask), s.held_out)]
        self.across = [d.neutral() for d in Splicer(writers.fusion, mask).documents(s.held_out // 3, "across genres")]
        self.short = [document for document in self.within if len(document.units) < 100]

    def train(self, pan: Splits, kept: ModelFolder | None) -> tuple[dict, dict[str, np.ndarray]]:
        """The config and the arrays that `Panel.read` finds under `everyday`. `kept` lends its heads and top layers."""
        network, adaptation = (Network.read(kept), kept.under("top.")) if kept else self._fit_network()
        halved(network)  # calibrate what will be stored
        encoder = self.space.states(self.backbone, {EVERYDAY: adaptation, ADAPTATION: self.verifier.under("top.")})
        held_out = self._examples(network, self.short)
        _calibrate(network.expert, held_out, encoder.adapted(EVERYDAY, [example.windows for example in held_out]))
        arrays = {f"network.{name}": value for name, value in halved(network).items()}
        verifier, documents = Hybrid.read(self.verifier, encoder), self.within + self.across
        cutter = Everyday(network, Comparer(verifier, np.zeros(0)), Rules([], [], [], 0, 0, 0))
        cases = list(zip(documents, cut_all(cutter, documents), strict=True))
        comparer = fit_comparer(cases[: len(self.within)], verifier)
        rules, arrays["registers"] = fit_rules(cases, comparer), comparer.registers
        for prefix, part in (
            ("top", adaptation),
            ("router", asdict(self._router(pan))),
            ("verifier", self.verifier.arrays),
        ):
            arrays |= {f"{prefix}.{name}": value for name, value in part.items()}
        return {"shape": asdict(network.shape), "rules": asdict(rules), "verifier": self.verifier.config}, arrays

    def _examples(self, network: Network, documents: Sequence[Document]) -> list[Example]:
        reader = [value.tolist() for value in network.reader.state_dict().values()]
        saved = self.space.file("counted", network.shape, reader, documents)
        return read_examples(network.reader, documents, self.cache, saved)

    def _fit_network(self) -> tuple[Network, dict[str, np.ndarray]]:
        """The top layers start from the verifier's, which already know one writer from another."""
        s, space = self.settings, self.space
        documents = [d.neutral() for genre in self.genres for d in genre.documents(s.documents, f"fit {space.seed}")]
        texts = hashlib.sha256(repr(documents).encode("utf-8", "replace")).hexdigest()
        source = (texts, self.backbone.fingerprint(), space.device.type)
        network = Network(Shape((EVERYDAY,), self.backbone.width(), s.heads, (EVERYDAY,), learn_vocabulary(documents)))
        fit_reader(network.reader, documents, self.cache)
        examples, held_out = (self._examples(network, each) for each in (documents, self.short))
        expert = network.expert
        for number in range(s.heads):
            schedule = Schedule(s.epochs, 24, 1.5e-3, weight_decay=0.2, seed=100 * space.seed + number)
            start = new_head(network.reader, examples, schedule.seed).to(space.device)
            checkpoint = space.file(f"{EVERYDAY}-head-{number}", source, schedule)
            expert.heads[number] = experts.fit_head(start, examples, held_out, schedule, checkpoint)
        style, first = self.verifier.under("top."), expert.heads[0]
        assert isinstance(first, Head)
        top = AdaptedTop.starting_from(self.backbone, style, space.device)
        schedule = Schedule(s.adapt_epochs, batch_size=8, learning_rate=1e-3, weight_decay=0.05, seed=space.seed)
        checkpoint = space.file(f"{EVERYDAY}-adaptation", source, self.verifier.config["sha256"], s.epochs, schedule)
        expert.adapted = experts.fit_adaptation(top, first, examples, self.cache, schedule, checkpoint)
        return network, top.arrays()

    def _router(self, pan: Splits) -> Router:
        others = [d for genre in self.genres for d in router_documents(genre, self.settings.held_out)]
        return fit_router(pan_means(pan, self.cache), Means.of([*others, *self.short], self.cache))


@torch.no_grad()
def _calibrate(expert: Expert, examples: list[Example], adapted: list[np.ndarray]) -> None:
    opinions = [
        expert.opinions(e.reading, expert.glance(e.reading)[0], a) for e, a in zip(examples, adapted, strict=True)
    ]
    paragraphs = torch.tensor([e.reading.paragraphs for e in examples for _ in e.document.changes])
    calibrate(expert, torch.cat(opinions), labels(examples), paragraphs)
