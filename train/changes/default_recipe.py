"""The shipped recipe for PAN's experts.

Its stages are the trunk, the generalists, the experts' heads, any adaptations, the calibration
and the gate.
"""

import functools
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch

from styleseam.changes.ensemble import Ensemble, Generalist, Shape
from styleseam.changes.features import PairReader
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
from train.corpus.problems import Problem, Splits
from train.loop import Schedule, stored_arrays
from train.workspace import Workspace, digest_of

GATE_STEPS = 600
GATE_BATCH = 32
ADAPT_EPOCHS = 2


@dataclass(frozen=True)
class Settings:
    """The defaults are the shipped detector's."""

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
        """The levels to adapt, in order.

        There are none unless an option asks, because the top layers cost users a third more time.
        """
        if self.adapt_epochs == 0:
            return ()
        if self.adapt:
            return self.adapt
        if self.adapt_epochs or self.adapt_limit or self.start:
            return LEVELS[::-1]
        return ()


def trained(splits: Splits, settings: Settings, start: Part | None, space: Workspace) -> Weights:
    """Trains PAN's experts and their gate.

    They are kept in the work folder, so that a run which was killed in a later stage need not read
    the problems again.
    """
    if start:
        backbone = Model.load(start.folder).backbone(start)
    else:
        backbone = pin(settings.backbone, depth=settings.depth)
    run = Training(splits, settings, space, backbone, start)
    kept = run.checkpoint("experts", settings).parent
    if not (kept / folder.CONFIG).exists():
        run.train()
        folder.save(kept, {CHANGES: run.weights()})
    return Model.load(kept).part(CHANGES)


class Training:
    """One run of the recipe: call `train`, and then `weights`.

    A problem goes through the trunk only once a stage needs it.
    """

    def __init__(
        self,
        splits: Splits,
        settings: Settings,
        space: Workspace,
        backbone: Backbone,
        start: Part | None,
    ) -> None:
        self.splits = splits
        self.settings = settings
        self.space = space
        self.backbone = backbone
        self.adaptations: dict[str, dict[str, np.ndarray]] = {}
        torch.manual_seed(space.seed)
        if start:
            self.ensemble, self.adaptations = read_ensemble(start)
        else:
            shape = Shape(
                levels=LEVELS,
                width=backbone.width(),
                heads=settings.heads,
                adapted=(),
                vocabulary=learn_vocabulary(splits.fit),
                attention=backbone.attention_heads(),
            )
            self.ensemble = Ensemble(shape)
        self.cache = space.states(backbone, tokens=bool(self.adaptations or settings.adapted))
        self._source = (
            digest_of((splits.fit, splits.held_out)),
            backbone.fingerprint(),
            space.device.type,
            start.digest if start else None,
        )

    @functools.cached_property
    def held_out(self) -> list[Example]:
        """The held-out problems, as the heads read them."""
        return self.examples(self.splits.held_out)

    def examples(self, problems: list[Problem]) -> list[Example]:
        """Returns problems as the heads read them."""
        return read_examples(self.ensemble.reader, problems, self.cache)

    def train(self) -> None:
        """Runs every stage. A run with a start keeps that model's heads."""
        if not self.settings.start:
            assert isinstance(self.ensemble.reader, PairReader)
            fit_reader(self.ensemble.reader, self.splits.fit, self.cache)
            examples = self.examples(self.splits.fit)
            for number in range(self.settings.heads):
                self._fit_heads(examples, number)
        if self.settings.adapted:
            self._adapt()
        stored_arrays(self.ensemble)  # What is calibrated is then what will be stored.
        self.ensemble.gate = self.ensemble.new_gate()
        self._fit_gate(self._calibrate())

    def weights(self) -> Weights:
        """Returns the changes part."""
        weights = Weights().with_arrays("ensemble", stored_arrays(self.ensemble))
        tops = Weights()
        for level, arrays in self.adaptations.items():
            tops = tops.with_arrays(level, arrays)
        shape = asdict(self.ensemble.shape)
        weights = weights.with_section("top", tops)
        return weights.with_config(shape=shape, **backbone_settings(self.backbone))

    def schedule(self, epochs: float, number: int = 0) -> Schedule:
        """Returns the schedule for the heads of one number, each of which has its own seed."""
        return Schedule(
            epochs=epochs,
            batch_size=self.settings.batch_size,
            learning_rate=self.settings.learning_rate,
            weight_decay=self.settings.weight_decay,
            seed=100 * self.space.seed + number,
        )

    def checkpoint(self, name: str, *depends_on: object) -> Path:
        """Returns the path of a checkpoint, which also depends on the data and the first stage."""
        first_stage = self.schedule(self.settings.shared_epochs)
        return self.space.file(name, self._source, first_stage, *depends_on)

    def _fit_heads(self, examples: list[Example], number: int) -> None:
        """Trains a generalist on all levels, and from it one head for each expert."""
        schedule = self.schedule(self.settings.shared_epochs, number)
        head = new_head(self.ensemble.reader, examples, schedule.seed)
        generalist = Generalist(head, len(LEVELS)).to(self.space.device)
        checkpoint = self.checkpoint(f"generalist-{number}")
        experts.fit_generalist(generalist, examples, LEVELS, schedule, checkpoint)
        if number == 0:
            self.ensemble.generalist = generalist

        rate = schedule.learning_rate / 2
        schedule = replace(schedule, epochs=self.settings.epochs, learning_rate=rate)
        for level in LEVELS:
            own = _of_level(examples, level)
            held_out = _of_level(self.held_out, level)
            checkpoint = self.checkpoint(f"{level}-head-{number}", schedule)
            head = experts.fit_head(generalist.head, own, held_out, schedule, checkpoint)
            self.ensemble.expert(level).heads[number] = head

    def _adapt(self) -> None:
        """Gives each level that is to be adapted its own top layers, and a head on them."""
        settings = self.settings
        schedule = Schedule(
            epochs=settings.adapt_epochs or ADAPT_EPOCHS,
            batch_size=8,
            learning_rate=1e-3,
            weight_decay=0.05,
            seed=self.space.seed,
        )
        for number, level in enumerate(settings.adapted, 1):
            torch.manual_seed(self.space.seed)
            top, head = self._adaptation_start(level)
            examples = self.examples(self._adaptation_problems(level))
            so_far = settings.adapted[:number]
            checkpoint = self.checkpoint(
                f"{level}-lora", schedule, settings.rank, so_far, settings.adapt_limit
            )
            self.ensemble.expert(level).adapted = experts.fit_adaptation(
                top, head.to(self.space.device), examples, self.cache, schedule, checkpoint
            )
            self.adaptations[level] = top.arrays()
        self.ensemble.shape = replace(self.ensemble.shape, adapted=tuple(self.adaptations))

    def _adaptation_start(self, level: str) -> tuple[AdaptedTop, Head]:
        """Returns the top layers and the head that a level's adaptation starts from.

        It goes on from its own, or else from the last one made, for they learn much alike.
        """
        expert = self.ensemble.expert(level)
        last_made = next(reversed(self.adaptations.values()), None)
        earlier = self.adaptations.get(level) or last_made
        if earlier:
            top = AdaptedTop.starting_from(self.backbone, earlier, self.space.device)
            head = expert.adapted or expert.heads[0]
        else:
            top = AdaptedTop(self.backbone, self.settings.rank, self.space.device)
            head = expert.adapted or self.ensemble.generalist.head
        assert isinstance(head, Head)
        return top, head

    def _adaptation_problems(self, level: str) -> list[Problem]:
        problems = []
        for (_, group_level), group in scoring.groups(self.splits.fit).items():
            if group_level == level:
                problems += group[: self.settings.adapt_limit]
        return problems

    @torch.no_grad()
    def _held_out_opinions(self, level: str) -> tuple[list[torch.Tensor], list[torch.Tensor]]:
        """Returns one expert's opinions and summary of every held-out problem, of any level."""
        expert = self.ensemble.expert(level)
        adapted: Sequence[np.ndarray | None] = [None] * len(self.held_out)
        if expert.adapted:
            cache = self.space.states(self.backbone, self.adaptations)
            windows = [example.windows for example in self.held_out]
            adapted = cache.adapted(level, windows, attention=bool(self.ensemble.shape.attention))
        opinions = []
        summaries = []
        for example, states in zip(self.held_out, adapted, strict=True):
            logits, summary = expert.shared_logits(example.reading)
            opinions.append(expert.opinions(example.reading, logits, states))
            summaries.append(summary)
        return opinions, summaries

    def _calibrate(self) -> list[GateExample]:
        """Fits each expert's blend and thresholds, and returns what the gate learns from."""
        logits = {}
        summaries = {}
        for level in LEVELS:
            opinions, summaries[level] = self._held_out_opinions(level)
            logits[level] = self._calibrate_expert(level, opinions)

        examples = []
        for number, example in enumerate(self.held_out):
            own_summaries = [summaries[level][number] for level in LEVELS]
            with torch.no_grad():
                states = self.ensemble.gate_input(example.reading, own_summaries)
            gate_example = GateExample(
                states=states,
                logits=torch.stack([logits[level][number] for level in LEVELS], dim=1),
                changes=labels([example]),
                level=LEVELS.index(example.problem.level),
            )
            examples.append(gate_example)
        return examples

    def _calibrate_expert(self, level: str, opinions: list[torch.Tensor]) -> list[torch.Tensor]:
        """Calibrates an expert on its own level. Returns its logits for every held-out problem."""
        expert = self.ensemble.expert(level)
        judged = list(zip(self.held_out, opinions, strict=True))
        own = _of_level(self.held_out, level)
        own_opinions = [opinion for example, opinion in judged if example.problem.level == level]
        paragraphs = []
        for example in own:
            paragraphs += [example.reading.paragraphs] * len(example.problem.changes)
        calibrate(expert, torch.cat(own_opinions), labels(own), torch.tensor(paragraphs))
        return [
            opinion @ expert.blend[int(example.reading.paragraphs)] for example, opinion in judged
        ]

    def _fit_gate(self, examples: list[GateExample]) -> None:
        schedule = Schedule(
            epochs=GATE_STEPS / math.ceil(len(examples) / GATE_BATCH),
            batch_size=GATE_BATCH,
            learning_rate=1e-3,
            weight_decay=0.3,
            seed=self.space.seed,
        )
        checkpoint = self.checkpoint("gate", self.settings, schedule)
        fit_gate(self.ensemble.gate, examples, self.settings.level_weight, schedule, checkpoint)


def _of_level(examples: list[Example], level: str) -> list[Example]:
    return [example for example in examples if example.problem.level == level]
