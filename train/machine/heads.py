"""Trains the head that scores a sentence by the trunk's states."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from styleseam.machine.model import StateHead
from train.loop import Schedule, fit
from train.machine.examples import Example
from train.wording import balancing_weights

SIZE = 64
DROPOUT = 0.1  # of the states' channels, alike for a whole batch


@dataclass(frozen=True)
class Share:
    """One writer's share of a text: its sentences' states, (sentences, 2 * width), and sizes."""

    source: str
    by_machine: bool
    states: np.ndarray
    sizes: np.ndarray


def shares_of(example: Example, states: np.ndarray) -> list[Share]:
    """Parts an example's states, (sentences, 2, width), into the person's and the machine's."""
    sizes = np.array([len(sentence) for sentence in example.sentences], dtype=np.float32)
    rows = states.reshape(len(states), -1)
    shares = []
    for by_machine in np.unique(example.by_machine).tolist():
        own = example.by_machine == by_machine
        own_rows = rows if own.all() else rows[own]
        shares.append(Share(example.text.source, by_machine, own_rows, sizes[own]))
    return shares


def fit_head(shares: Sequence[Share], schedule: Schedule, checkpoint: Path) -> StateHead:
    """Trains on the mean score of each share, for one sentence tells little."""
    sample = np.concatenate([share.states for share in shares[::10]]).astype(np.float32)
    centre = sample.mean(0)
    spread = sample.std(0) + 1e-3
    labels = np.array([share.by_machine for share in shares])
    weights = balancing_weights(np.array([share.source for share in shares]), labels)

    torch.manual_seed(schedule.seed)
    hidden = nn.Linear(len(centre), SIZE)
    output = nn.Linear(SIZE, 1, bias=False)
    network = nn.Sequential(hidden, nn.ReLU(), output)

    def loss(rows: list[int]) -> torch.Tensor:
        batch = [shares[row] for row in rows]
        halved = torch.from_numpy(np.concatenate([share.states for share in batch]))
        kept = nn.functional.dropout(torch.from_numpy(1 / spread), DROPOUT)
        scores = network(halved.float().sub_(torch.from_numpy(centre)).mul_(kept))[:, 0]
        means = torch.block_diag(
            *(torch.from_numpy(each.sizes / each.sizes.sum()) for each in batch)
        )
        return nn.functional.binary_cross_entropy_with_logits(
            means @ scores, torch.tensor(labels[rows]).float(), torch.tensor(weights[rows]).float()
        )

    fit(network, range(len(shares)), loss, schedule, checkpoint=checkpoint)
    return StateHead(
        centre=centre,
        spread=spread,
        hidden=hidden.weight.detach().numpy().T,
        bias=hidden.bias.detach().numpy(),
        output=output.weight.detach().numpy()[0],
    )
