"""Takes one of the paper's learners through its sessions."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import nn

from train.attribution import penalties
from train.attribution.methods import Method
from train.attribution.network import Network, WordUsage
from train.attribution.sessions import Session, Texts
from train.loop import Schedule, autocast, fit
from train.workspace import Workspace, source_of


@dataclass(frozen=True)
class Settings:
    """The paper's values."""

    backbone: str = "google-bert/bert-base-uncased"
    max_tokens: int = 512
    learning_rate: float = 2e-5
    batch_size: int = 32
    epochs: float = 5


class Learner:
    def __init__(self, method: Method, first: Session, settings: Settings, space: Workspace) -> None:
        self._method, self._settings, self._space = method, settings, space
        usage = WordUsage([text for _, text in first.train]) if method.style else None
        torch.manual_seed(space.seed)
        self.network = Network(source_of(settings.backbone), settings.max_tokens, usage).to(space.device)
        self.memory: Texts = []
        self._labels: dict[str, int] = {}
        self._importance: penalties.Tensors = {}

    def learn(self, session: Session, checkpoint: Path) -> None:
        method, network, known = self._method, self.network, len(self._labels)
        examples, weights = session.train + self.memory, dict(network.backbone.named_parameters())
        teacher = self._logits(examples) if known and method.penalty == "lwf" else None
        anchors = {name: weights[name].detach().clone() for name in self._importance}
        network.backbone.requires_grad_(not (known and method.frozen_backbone))
        network.heads.requires_grad_(method.all_heads)
        torch.manual_seed(self._space.seed + known)
        network.add_head(len(session.authors))
        self._labels |= {author: known + number for number, author in enumerate(session.authors)}
        first = 0 if method.all_heads else known  # the first author whose logit is in the loss

        def loss(rows: list[int]) -> torch.Tensor:
            batch = [examples[row] for row in rows]
            with autocast(self._space.device):
                logits = network([text for _, text in batch])
            value = nn.functional.cross_entropy(logits[:, first:], self._truth(batch) - first)
            if teacher is not None:
                value = value + penalties.distillation(logits, teacher[rows])
            return value + penalties.drift(weights, anchors, self._importance) if anchors else value

        s = self._settings
        schedule = Schedule(s.epochs, s.batch_size, s.learning_rate, seed=self._space.seed, anneal=False)
        rows = range(len(examples))
        fit(
            network, rows, loss, schedule, checkpoint=checkpoint, score=lambda: self.accuracy(session.validation, first)
        )
        self._remember(session)

    def accuracy(self, texts: Texts, first: int = 0) -> float:
        return float((self._logits(texts)[:, first:].argmax(1) + first == self._truth(texts)).float().mean())

    def _remember(self, session: Session) -> None:
        rng = random.Random(f"{self._space.seed} {len(self._labels)}")
        shuffled = rng.sample(session.train, len(session.train))
        for author in session.authors:
            self.memory += [pair for pair in shuffled if pair[0] == author][: self._method.exemplars]
        if self._method.penalty in ("ewc", "mas"):
            weights = dict(self.network.backbone.named_parameters())
            self._importance = penalties.update_importance(
                self._method.penalty, weights, self._batches(shuffled), self._importance
            )

    def _batches(self, texts: Sequence[tuple[str, str]]) -> Iterator[torch.Tensor]:
        self.network.eval()
        for start in range(0, len(texts), self._settings.batch_size):
            yield self.network([text for _, text in texts[start : start + self._settings.batch_size]])

    def _logits(self, texts: Texts) -> torch.Tensor:
        with torch.no_grad():
            return torch.cat(list(self._batches(texts)))

    def _truth(self, texts: Texts) -> torch.Tensor:
        return torch.tensor([self._labels[author] for author, _ in texts], device=self._space.device)
