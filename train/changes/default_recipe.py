"""The shipped recipe, stage by stage: trunk, generalists, experts' heads, adaptations, calibration, gate."""

import hashlib
import math
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch

from styleseam import model_folder
from styleseam.changes.ensemble import Ensemble, Generalist, Shape
from styleseam.changes.head import Head
from styleseam.formats.layout import LEVELS
from styleseam.trunk.backbone import DEFAULT_NAME, pin
from train.adaptation import AdaptedTop
from train.changes import experts
from train.changes.calibration import calibrate
from train.changes.data import Splits
from train.changes.examples import Example, fit_reader, labels, learn_vocabulary, moments, read_examples
from train.changes.gating import GateExample, fit_gate
from train.loop import Schedule
from train.workspace import Workspace

GATE_STEPS = 600
ADAPT_SHARE = {"easy": 0.5, "medium": 0.75, "hard": 1.0}  # of `adapt_epochs`: easy has the least to gain


@dataclass(frozen=True)
class Settings:
    backbone: str = DEFAULT_NAME
    depth: int = 8
    heads: int = 3
    shared_epochs: float = 2
    epochs: float = 2
    adapt_epochs: float = 2
    rank: int = 16
    batch_size: int = 24
    learning_rate: float = 1.5e-3
    weight_decay: float = 0.2
    level_weight: float = 0.1


class Run:
    """Making one reads the documents through the trunk; `train` does the rest."""

    def __init__(self, splits: Splits, settings: Settings, space: Workspace) -> None:
        self.settings, self.space = settings, space
        self.backbone = pin(settings.backbone, depth=settings.depth)
        self.cache = space.states(self.backbone)
        vocabulary = learn_vocabulary(splits.fit)
        torch.manual_seed(space.seed)
        self.ensemble = Ensemble(
            Shape(LEVELS, self.backbone.width(), settings.heads, settings.adapt_epochs > 0, vocabulary)
        )
        self.adaptations: dict[str, dict[str, np.ndarray]] = {}
        texts = hashlib.sha256(repr((splits.fit, splits.held_out)).encode("utf-8", "replace")).hexdigest()
        self._source = (texts, self.backbone.fingerprint(), space.device.type)
        fit_reader(self.ensemble.reader, splits.fit, self.cache)
        documents = splits.fit + splits.held_out
        examples = read_examples(self.ensemble.reader, documents, self.cache, space.file("counted", self._source))
        self.fit, self.held_out = examples[: len(splits.fit)], examples[len(splits.fit) :]
        self._moments = moments([example.reading.units.numpy() for example in self.fit[:: -(-len(self.fit) // 1000)]])

    def train(self) -> None:
        for number in range(self.settings.heads):
            self._fit_heads(number)
        if self.ensemble.shape.adapted:
            self._adapt()
        self.ensemble.cpu().eval()
        for parameter in self.ensemble.parameters():  # calibrate what will be stored
            parameter.data = parameter.data.half().float()
        self._calibrate_and_gate()

    def save(self) -> None:
        halved = {name for name, _ in self.ensemble.named_parameters()}
        state = self.ensemble.state_dict()
        arrays = {
            f"ensemble.{name}": (value.half() if name in halved else value).numpy() for name, value in state.items()
        }
        arrays |= {f"top.{level}.{name}": a for level, each in self.adaptations.items() for name, a in each.items()}
        config = {"recipe": "default", "backbone": asdict(self.backbone), "shape": asdict(self.ensemble.shape)}
        model_folder.save(self.space.output, "changes", config, arrays)

    def new_head(self, seed: int, *, recurrent: bool = True) -> Head:
        torch.manual_seed(seed)
        head = Head(self.ensemble.shape.width, self.ensemble.reader.features, recurrent=recurrent)
        head.centre, head.spread = self._moments
        return head.to(self.space.device)

    def schedule(self, epochs: float, number: int = 0) -> Schedule:
        s = self.settings
        return Schedule(epochs, s.batch_size, s.learning_rate, s.weight_decay, seed=100 * self.space.seed + number)

    def checkpoint(self, name: str, *depends_on: object) -> Path:
        return self.space.file(name, self._source, self.schedule(self.settings.shared_epochs), *depends_on)

    def _fit_heads(self, number: int) -> None:
        schedule = self.schedule(self.settings.shared_epochs, number)
        generalist = Generalist(self.new_head(schedule.seed), len(LEVELS)).to(self.space.device)
        experts.fit_generalist(generalist, self.fit, LEVELS, schedule, self.checkpoint(f"generalist-{number}"))
        if number == 0:
            self.ensemble.generalist = generalist
        schedule = replace(schedule, epochs=self.settings.epochs, learning_rate=schedule.learning_rate / 2)
        for level in LEVELS:
            checkpoint = self.checkpoint(f"{level}-head-{number}", schedule)
            head = experts.fit_head(
                generalist.head, of(level, self.fit), of(level, self.held_out), schedule, checkpoint
            )
            self.ensemble.expert(level).heads[number] = head

    def _adapt(self) -> None:
        """Each level goes on from the last one's adaptation, because much of what they learn is the same."""
        torch.manual_seed(self.space.seed)
        top = AdaptedTop(self.backbone, self.settings.rank, self.space.device)
        head = self.ensemble.generalist.head
        for level in LEVELS:
            epochs = self.settings.adapt_epochs * ADAPT_SHARE[level]
            schedule = Schedule(epochs, batch_size=8, learning_rate=1e-3, weight_decay=0.05, seed=self.space.seed)
            checkpoint = self.checkpoint(f"{level}-adaptation", schedule, self.settings.rank)
            adapted = experts.fit_adaptation(top, head, of(level, self.fit), self.cache, schedule, checkpoint)
            self.ensemble.expert(level).adapted, self.adaptations[level] = adapted, top.arrays()

    def held_out_opinions(self, level: str) -> tuple[list[torch.Tensor], list[torch.Tensor]]:
        """One expert's `opinions` and pooled state for every held-out document, of any level."""
        expert, states = self.ensemble.expert(level), [None] * len(self.held_out)
        if expert.adapted:
            encoder = self.space.encoder(self.backbone, self.adaptations)
            states = self.cache.adapted(encoder, level, [e.windows for e in self.held_out])  # type: ignore[assignment]
        with torch.no_grad():
            glances = [expert.glance(example.reading) for example in self.held_out]
            rows = zip(self.held_out, glances, states, strict=True)
            return [expert.opinions(e.reading, g[0], s) for e, g, s in rows], [g[1] for g in glances]

    def _calibrate_and_gate(self) -> None:
        logits, summaries = [], []
        for level in LEVELS:
            expert, (opinions, pooled) = self.ensemble.expert(level), self.held_out_opinions(level)
            own = of(level, self.held_out)
            paragraphs = torch.tensor([e.reading.paragraphs for e in own for _ in e.document.changes])
            rows = list(zip(self.held_out, opinions, strict=True))
            calibrate(expert, torch.cat([o for e, o in rows if e.document.level == level]), labels(own), paragraphs)
            logits.append([o @ expert.blend[int(e.reading.paragraphs)] for e, o in rows])
            summaries.append(pooled)
        with torch.no_grad():
            examples = [
                GateExample(
                    self.ensemble.gate_input(example.reading, [each[i] for each in summaries]),
                    torch.stack([each[i] for each in logits], dim=1),
                    labels([example]),
                    LEVELS.index(example.document.level),
                )
                for i, example in enumerate(self.held_out)
            ]
        epochs = GATE_STEPS / math.ceil(len(examples) / 32)
        schedule = Schedule(epochs, batch_size=32, learning_rate=1e-3, weight_decay=0.3, seed=self.space.seed)
        fit_gate(
            self.ensemble.gate,
            examples,
            self.settings.level_weight,
            schedule,
            self.checkpoint("gate", self.settings, schedule),
        )


def of(level: str, examples: list[Example]) -> list[Example]:
    return [example for example in examples if example.document.level == level]
