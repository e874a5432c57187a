"""The shipped recipe, stage by stage: trunk, generalists, experts' heads, adaptations, calibration, gate."""

import functools
import hashlib
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch

from styleseam.changes.ensemble import Ensemble, Generalist, Shape
from styleseam.changes.features import PairReader
from styleseam.changes.gate import Gate
from styleseam.changes.head import Head
from styleseam.changes.predictors import read_ensemble
from styleseam.formats.layout import LEVELS
from styleseam.model import folder
from styleseam.model.loader import Model, backbone_settings
from styleseam.model.weights import CHANGES, Part, Weights
from styleseam.trunk.backbone import DEFAULT_NAME, Backbone, pin
from train.adaptation import AdaptedTop
from train.changes import experts, scoring
from train.changes.calibration import calibrate
from train.changes.examples import (
    Example,
    fit_reader,
    labels,
    learn_vocabulary,
    new_head,
    read_examples,
)
from train.changes.gating import GateExample, fit_gate
from train.corpus.problems import Document, Splits
from train.loop import Schedule, halved
from train.workspace import Workspace

GATE_STEPS = 600
ADAPT_EPOCHS = 2


@dataclass(frozen=True)
class Settings:
    backbone: str = DEFAULT_NAME
    depth: int = 6
    heads: int = 3
    shared_epochs: float = 2
    epochs: float = 3
    adapt: tuple[str, ...] = ()
    adapt_epochs: float | None = None
    adapt_limit: int | None = None
    rank: int = 16
    batch_size: int = 32
    learning_rate: float = 1.5e-3
    weight_decay: float = 0.2
    level_weight: float = 0.1
    start: Path | None = None

    @property
    def adapted(self) -> tuple[str, ...]:
        """No level is, unless an option asks for it: the top layers cost users a third more time."""
        if self.adapt_epochs == 0:
            return ()
        return self.adapt or (
            LEVELS[::-1] if self.adapt_epochs or self.adapt_limit or self.start else ()
        )


def trained(splits: Splits, settings: Settings, start: Part | None, space: Workspace) -> Weights:
    """Trains PAN's experts and their gate.

    They are kept in the work folder, so that a run which was killed in a later stage need not read
    the problems again.
    """
    if start:
        backbone = Model.load(start.folder).backbone(start)
    else:
        backbone = pin(settings.backbone, depth=settings.depth)
    run = Run(splits, settings, space, backbone, start)
    kept = run.checkpoint("experts", settings).parent
    if not (kept / folder.CONFIG).exists():
        run.train()
        folder.save(kept, {CHANGES: run.weights()})
    return Model.load(kept).part(CHANGES)


class Run:
    """`train` and then `weights`. A document goes through the trunk only once a stage needs it."""

    def __init__(
        self,
        splits: Splits,
        settings: Settings,
        space: Workspace,
        backbone: Backbone,
        start: Part | None,
    ) -> None:
        self.splits, self.settings, self.space, self.backbone = splits, settings, space, backbone
        self.adaptations: dict[str, dict[str, np.ndarray]] = {}
        torch.manual_seed(space.seed)
        if start:
            self.ensemble, self.adaptations = read_ensemble(start)
        else:
            vocabulary, attention = learn_vocabulary(splits.fit), backbone.attention_heads()
            self.ensemble = Ensemble(
                Shape(LEVELS, backbone.width(), settings.heads, (), vocabulary, attention)
            )
        self.cache = space.states(backbone, tokens=bool(self.adaptations or settings.adapted))
        texts = hashlib.sha256(
            repr((splits.fit, splits.held_out)).encode("utf-8", "replace")
        ).hexdigest()
        self._source = (
            texts,
            backbone.fingerprint(),
            space.device.type,
            start and start.digest,
        )

    @functools.cached_property
    def held_out(self) -> list[Example]:
        return self.examples(self.splits.held_out)

    def examples(self, documents: list[Document]) -> list[Example]:
        return read_examples(self.ensemble.reader, documents, self.cache)

    def train(self) -> None:
        if not self.settings.start:
            assert isinstance(self.ensemble.reader, PairReader)
            fit_reader(self.ensemble.reader, self.splits.fit, self.cache)
            examples = self.examples(self.splits.fit)
            for number in range(self.settings.heads):
                self._fit_heads(examples, number)
        if self.settings.adapted:
            self._adapt()
        halved(self.ensemble)  # calibrate what will be stored
        self.ensemble.gate = self.ensemble.new_gate()
        self.fit_gate(self.ensemble.gate, self.calibrate())

    def weights(self) -> Weights:
        weights = Weights().with_arrays("ensemble", halved(self.ensemble))
        tops = Weights()
        for level, arrays in self.adaptations.items():
            tops = tops.with_arrays(level, arrays)
        shape = asdict(self.ensemble.shape)
        weights = weights.with_section("top", tops)
        return weights.with_config(shape=shape, **backbone_settings(self.backbone))

    def schedule(self, epochs: float, number: int = 0) -> Schedule:
        s = self.settings
        return Schedule(
            epochs,
            s.batch_size,
            s.learning_rate,
            s.weight_decay,
            seed=100 * self.space.seed + number,
        )

    def checkpoint(self, name: str, *depends_on: object) -> Path:
        return self.space.file(
            name, self._source, self.schedule(self.settings.shared_epochs), *depends_on
        )

    def _fit_heads(self, examples: list[Example], number: int) -> None:
        schedule = self.schedule(self.settings.shared_epochs, number)
        generalist = Generalist(
            new_head(self.ensemble.reader, examples, schedule.seed), len(LEVELS)
        )
        generalist.to(self.space.device)
        experts.fit_generalist(
            generalist, examples, LEVELS, schedule, self.checkpoint(f"generalist-{number}")
        )
        if number == 0:
            self.ensemble.generalist = generalist
        schedule = replace(
            schedule, epochs=self.settings.epochs, learning_rate=schedule.learning_rate / 2
        )
        for level in LEVELS:
            checkpoint = self.checkpoint(f"{level}-head-{number}", schedule)
            head = experts.fit_head(
                generalist.head, of(level, examples), of(level, self.held_out), schedule, checkpoint
            )
            self.ensemble.expert(level).heads[number] = head

    def _adapt(self) -> None:
        """A level goes on from its own adaptation, or else from the last one made: much of what they learn is alike."""
        s, device = self.settings, self.space.device
        epochs = s.adapt_epochs or ADAPT_EPOCHS
        schedule = Schedule(
            epochs, batch_size=8, learning_rate=1e-3, weight_decay=0.05, seed=self.space.seed
        )
        for number, level in enumerate(s.adapted, 1):
            torch.manual_seed(self.space.seed)
            if start := self.adaptations.get(level) or next(
                reversed(self.adaptations.values()), None
            ):
                top = AdaptedTop.starting_from(self.backbone, start, device)
            else:
                top = AdaptedTop(self.backbone, s.rank, device)
            expert, groups = self.ensemble.expert(level), scoring.groups(self.splits.fit).items()
            examples = self.examples(
                [d for (_, name), group in groups if name == level for d in group[: s.adapt_limit]]
            )
            checkpoint = self.checkpoint(
                f"{level}-lora", schedule, s.rank, s.adapted[:number], s.adapt_limit
            )
            head = expert.adapted or (expert.heads[0] if start else self.ensemble.generalist.head)
            assert isinstance(head, Head)
            expert.adapted = experts.fit_adaptation(
                top, head.to(device), examples, self.cache, schedule, checkpoint
            )
            self.adaptations[level] = top.arrays()
        self.ensemble.shape = replace(self.ensemble.shape, adapted=tuple(self.adaptations))

    def held_out_opinions(self, level: str) -> tuple[list[torch.Tensor], list[torch.Tensor]]:
        """One expert's `opinions` and pooled state for every held-out document, of any level."""
        expert = self.ensemble.expert(level)
        states: Sequence[np.ndarray | None] = [None] * len(self.held_out)
        if expert.adapted:
            states = self.space.states(self.backbone, self.adaptations).adapted(
                level,
                [e.windows for e in self.held_out],
                attention=bool(self.ensemble.shape.attention),
            )
        with torch.no_grad():
            glances = [expert.glance(example.reading) for example in self.held_out]
            rows = zip(self.held_out, glances, states, strict=True)
            return [expert.opinions(e.reading, g[0], s) for e, g, s in rows], [
                g[1] for g in glances
            ]

    def calibrate(self) -> list[GateExample]:
        """Fit each expert's blend and thresholds, and return what the gate learns from."""
        logits, summaries = [], []
        for level in LEVELS:
            expert, (opinions, pooled) = self.ensemble.expert(level), self.held_out_opinions(level)
            own = of(level, self.held_out)
            paragraphs = torch.tensor(
                [e.reading.paragraphs for e in own for _ in e.document.changes]
            )
            rows = list(zip(self.held_out, opinions, strict=True))
            calibrate(
                expert,
                torch.cat([o for e, o in rows if e.document.level == level]),
                labels(own),
                paragraphs,
            )
            logits.append([o @ expert.blend[int(e.reading.paragraphs)] for e, o in rows])
            summaries.append(pooled)
        with torch.no_grad():
            return [
                GateExample(
                    self.ensemble.gate_input(example.reading, [each[i] for each in summaries]),
                    torch.stack([each[i] for each in logits], dim=1),
                    labels([example]),
                    LEVELS.index(example.document.level),
                )
                for i, example in enumerate(self.held_out)
            ]

    def fit_gate(self, gate: Gate, examples: list[GateExample], name: str = "gate") -> None:
        epochs = GATE_STEPS / math.ceil(len(examples) / 32)
        schedule = Schedule(
            epochs, batch_size=32, learning_rate=1e-3, weight_decay=0.3, seed=self.space.seed
        )
        fit_gate(
            gate,
            examples,
            self.settings.level_weight,
            schedule,
            self.checkpoint(name, self.settings, schedule),
        )


def of(level: str, examples: list[Example]) -> list[Example]:
    return [example for example in examples if example.document.level == level]
