"""Trains the head that scores a sentence by the trunk's states."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from styleseam.machine.model import StateHead
from train.loop import Schedule, fit
from train.machine.examples import Example

SIZE = 64
DROPOUT = 0.2  # of the states' channels, alike for a whole batch


def fit_head(
    examples: Sequence[Example], states: Sequence[np.ndarray], schedule: Schedule, checkpoint: Path
) -> StateHead:
    """Trains on the mean score of each writer's part of a text, for one sentence tells little.

    `states` has each example's, (sentences, 2, width).
    """
    sample = np.concatenate(states[::10]).astype(np.float32)
    centre = sample.mean(0).ravel()
    spread = sample.std(0).ravel() + 1e-3
    parts = []
    for example, units in zip(examples, states, strict=True):
        sizes = np.array([len(sentence) for sentence in example.sentences], dtype=np.float32)
        for is_machine in np.unique(example.by_machine):
            own = example.by_machine == is_machine
            rows = units.reshape(len(units), -1)
            parts.append((rows if own.all() else rows[own], sizes[own], float(is_machine)))

    torch.manual_seed(schedule.seed)
    hidden = nn.Linear(len(centre), SIZE)
    output = nn.Linear(SIZE, 1, bias=False)
    network = nn.Sequential(hidden, nn.ReLU(), output)

    def loss(batch: list[tuple[np.ndarray, np.ndarray, float]]) -> torch.Tensor:
        rows, sizes, labels = zip(*batch, strict=True)
        halved = torch.from_numpy(np.concatenate(rows))
        kept = nn.functional.dropout(torch.from_numpy(1 / spread), DROPOUT)
        scores = network((halved.float() - torch.from_numpy(centre)) * kept)[:, 0]
        shares = torch.block_diag(*(torch.from_numpy(each / each.sum()) for each in sizes))
        return nn.functional.binary_cross_entropy_with_logits(shares @ scores, torch.tensor(labels))

    fit(network, parts, loss, schedule, checkpoint=checkpoint)
    return StateHead(
        centre=centre,
        spread=spread,
        hidden=hidden.weight.detach().numpy().T,
        bias=hidden.bias.detach().numpy(),
        output=output.weight.detach().numpy()[0],
    )
