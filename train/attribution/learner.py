"""Takes one of the paper's learners through its sessions."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import nn

from train.attribution import penalties
from train.attribution.methods import Method
from train.attribution.network import LearnerNetwork, WordUsage
from train.attribution.sessions import Session, Texts
from train.loop import Schedule, autocast, fit
from train.workspace import Workspace, source_of


@dataclass(frozen=True)
class Settings:
    """How a learner is trained. The defaults are the paper's."""

    backbone: str = "google-bert/bert-base-uncased"
    max_tokens: int = 512
    learning_rate: float = 2e-5
    batch_size: int = 32
    epochs: float = 5


class Learner:
    """A network, and what its method keeps between sessions. `memory` has the texts to replay."""

    def __init__(
        self, method: Method, first: Session, settings: Settings, space: Workspace
    ) -> None:
        self._method = method
        self._settings = settings
        self._space = space
        usage = WordUsage([text for _, text in first.train]) if method.style else None
        torch.manual_seed(space.seed)
        self.network = LearnerNetwork(source_of(settings.backbone), settings.max_tokens, usage)
        self.network.to(space.device)
        self.memory: Texts = []
        self._labels: dict[str, int] = {}
        self._importance: penalties.Tensors = {}

    def learn(self, session: Session, checkpoint: Path) -> None:
        """Adds a head for the session's authors, and trains as the method says."""
        known = len(self._labels)
        examples = session.train + self.memory
        teacher = self._logits(examples) if known and self._method.penalty == "lwf" else None
        weights = dict(self.network.backbone.named_parameters())
        anchors = {name: weights[name].detach().clone() for name in self._importance}
        self._add_authors(session.authors)
        first = 0 if self._method.all_heads else known  # the first author who is in the loss

        def loss(rows: list[int]) -> torch.Tensor:
            batch = [examples[row] for row in rows]
            with autocast(self._space.device):
                logits = self.network([text for _, text in batch])
            value = nn.functional.cross_entropy(logits[:, first:], self._truth(batch) - first)
            if teacher is not None:
                value = value + penalties.distillation(logits, teacher[rows])
            if anchors:
                value = value + penalties.drift(weights, anchors, self._importance)
            return value

        def score() -> float:
            return self.accuracy(session.validation, first)

        schedule = Schedule(
            epochs=self._settings.epochs,
            batch_size=self._settings.batch_size,
            learning_rate=self._settings.learning_rate,
            seed=self._space.seed,
            anneal=False,
        )
        fit(self.network, range(len(examples)), loss, schedule, checkpoint=checkpoint, score=score)
        self._remember(session)

    def accuracy(self, texts: Texts, first: int = 0) -> float:
        """Returns the share that is right, choosing among the authors from number `first` on."""
        predicted = self._logits(texts)[:, first:].argmax(1) + first
        return float((predicted == self._truth(texts)).float().mean())

    def _add_authors(self, authors: Sequence[str]) -> None:
        """Freezes what the method freezes, and adds a head for these authors."""
        known = len(self._labels)
        self.network.backbone.requires_grad_(not (known and self._method.frozen_backbone))
        self.network.heads.requires_grad_(self._method.all_heads)
        torch.manual_seed(self._space.seed + known)
        self.network.add_head(len(authors))
        self._labels |= {author: number for number, author in enumerate(authors, known)}

    def _remember(self, session: Session) -> None:
        """Keeps texts to replay, and the weights' importance, if the method uses them."""
        rng = random.Random(f"{self._space.seed} {len(self._labels)}")
        shuffled = rng.sample(session.train, len(session.train))
        for author in session.authors:
            own = [(writer, text) for writer, text in shuffled if writer == author]
            self.memory += own[: self._method.exemplars]
        if self._method.penalty in ("ewc", "mas"):
            weights = dict(self.network.backbone.named_parameters())
            self._importance = penalties.update_importance(
                self._method.penalty, weights, self._batch_logits(shuffled), self._importance
            )

    def _batch_logits(self, texts: Texts) -> Iterator[torch.Tensor]:
        self.network.eval()
        size = self._settings.batch_size
        for start in range(0, len(texts), size):
            yield self.network([text for _, text in texts[start : start + size]])

    def _logits(self, texts: Texts) -> torch.Tensor:
        with torch.no_grad():
            return torch.cat(list(self._batch_logits(texts)))

    def _truth(self, texts: Texts) -> torch.Tensor:
        labels = [self._labels[author] for author, _ in texts]
        return torch.tensor(labels, device=self._space.device)
