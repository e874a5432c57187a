"""From the likeness of every two sentences to the boundaries, by grouping the sentences and looking again.

A first round compares blocks of sentences on the two sides of each boundary. Each later round joins the runs that the
last one found into authors, and asks of every sentence how well it fits the authors around it.
"""

import torch
from torch import nn

from styleseam.changes.shuffled.likeness import MEASURES
from styleseam.formats.layout import LEVELS

HINTS = (None, *LEVELS)
CHANNELS = 4  # of a pair; the first is the logit of one author
SIZE = 64
BLOCKS = (
    (1, 1),
    (2, 2),
    (4, 4),
    (8, 8),
    (20, 20),
    (999, 999),
    (1, 6),
    (6, 1),
    (1, 999),
    (999, 1),
)  # before, after
AROUND = (-9, -4, -2, -1, 0, 1, 2, 4, 9)
ROUNDS = 3


class Sweep(nn.Module):
    """Features of each boundary to its state and its logit."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.mix = nn.Sequential(nn.Linear(features, SIZE), nn.GELU())
        self.context = nn.GRU(SIZE, SIZE // 2, bidirectional=True, batch_first=True)
        self.out = nn.Sequential(nn.Linear(3 * SIZE, SIZE), nn.GELU(), nn.Linear(SIZE, 1))

    def forward(self, *features: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        own = self.mix(torch.cat(features, dim=2))
        states = own + self.context(own)[0]
        return states, self.out(
            torch.cat([own, states, states.amax(1, keepdim=True).expand_as(own)], dim=2)
        )[..., 0] - 2


class Grouping(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pair = nn.Sequential(nn.Linear(MEASURES, 24), nn.ReLU(), nn.Linear(24, CHANNELS))
        self.first = Sweep(3 * len(BLOCKS) * (CHANNELS + 1) + 3 + len(HINTS))
        self.join = nn.Sequential(nn.Linear(5, 12), nn.ReLU(), nn.Linear(12, 1))
        self.again = Sweep(SIZE + 2 + 2 * (len(AROUND) * (CHANNELS + 1) + 3))

    def forward(
        self, likeness: torch.Tensor, hints: torch.Tensor
    ) -> tuple[list[torch.Tensor], list[torch.Tensor]]:
        """From (problems, sentences, sentences, MEASURES), and each problem's place in HINTS.

        Gives each round's logits of a change, (problems, boundaries), and of one author for each pair.
        """
        size = likeness.shape[1]
        others = 1 - torch.eye(size, device=likeness.device)
        raw = self.pair(likeness).permute(0, 3, 1, 2)
        pairs = _centred(raw, others)
        profiles = nn.functional.normalize(
            pairs[:, 0], dim=2
        )  # two sentences are alike if they are like the same ones
        blocks = _blocks(torch.cat([pairs, (profiles @ profiles.mT * others)[:, None]], dim=1))
        at = torch.arange(1, size, device=likeness.device).expand(len(hints), -1)
        place = torch.stack([at, size - at, torch.full_like(at, size)], dim=2).log() / 2
        hint = nn.functional.one_hot(hints, len(HINTS))[:, None].expand(-1, size - 1, -1)
        states, logits = self.first(blocks, place, hint)
        changes, same = [logits], [raw[:, 0]]
        for _ in range(ROUNDS - 1):
            runs = _same_run(logits.detach())
            same.append(self._joined(pairs[:, 0], runs))
            fits = _fits(pairs, runs + (1 - runs) * same[-1].sigmoid(), others)
            last = torch.stack([logits / 4, logits.sigmoid()], dim=2).detach()
            states, logits = self.again(states, last, fits[:, :-1], fits[:, 1:])
            changes.append(logits)
        return changes, same

    def _joined(self, pairs: torch.Tensor, runs: torch.Tensor) -> torch.Tensor:
        sizes = runs.sum(2, keepdim=True)
        between = (runs / sizes) @ pairs @ (runs / sizes).mT
        within = between.diagonal(dim1=1, dim2=2)[..., None]
        both = (sizes * sizes.mT).log() / 4
        signs = [
            between,
            between * both,
            within + within.mT,
            both,
            torch.minimum(sizes, sizes.mT).log() / 2,
        ]
        return self.join(torch.stack(signs, dim=3))[..., 0] + 3 * between * both


def _centred(pairs: torch.Tensor, others: torch.Tensor) -> torch.Tensor:
    """Less what each sentence has with all the others, and zero on the diagonal."""
    rows = (pairs * others).sum(3, keepdim=True) / (len(others) - 1)
    return (pairs - rows - rows.mT + rows.mean(2, keepdim=True)) * others


def _blocks(pairs: torch.Tensor) -> torch.Tensor:
    """(problems, boundaries, features): for each of BLOCKS, the mean pair before, after and across the boundary."""
    size = pairs.shape[2]
    sums = nn.functional.pad(pairs.cumsum(2).cumsum(3), (1, 0, 1, 0)).flatten(2)
    at, reach = torch.arange(1, size)[:, None].expand(-1, len(BLOCKS)), torch.tensor(BLOCKS)
    start, end = (at - reach[:, 0]).clamp(min=0), (at + reach[:, 1]).clamp(max=size)
    a, b, c, d = (
        torch.cat(x, dim=1)
        for x in ((start, at, start), (at, end, at), (start, at, at), (at, end, end))
    )
    corners = torch.stack(
        [row * (size + 1) + column for row, column in ((b, d), (a, c), (a, d), (b, c))]
    )
    found = (
        sums.index_select(2, corners.flatten().to(pairs.device))
        .unflatten(2, corners.shape)
        .unbind(2)
    )
    areas = ((b - a) * (d - c)).to(pairs.device)
    return ((found[0] + found[1] - found[2] - found[3]) / areas**0.8).permute(0, 2, 1, 3).flatten(2)


def _same_run(logits: torch.Tensor) -> torch.Tensor:
    """(problems, sentences, sentences): the chance that no change lies between two sentences."""
    passed = nn.functional.pad(nn.functional.softplus(logits).cumsum(1), (1, 0))
    return (-(passed[:, None] - passed[:, :, None]).abs().clamp(max=20)).exp()


def _fits(pairs: torch.Tensor, authors: torch.Tensor, others: torch.Tensor) -> torch.Tensor:
    """(problems, sentences, features): how well each fits the authors of those AROUND it, and the best other author."""
    size = len(others)
    support = others @ authors.mT
    fits = pairs @ authors.mT[:, None] / (support[:, None] + 2)
    near = (torch.arange(size)[:, None] + torch.tensor(AROUND)).clamp(0, size - 1).to(pairs.device)
    around = torch.cat([2 * fits, authors[:, None]], dim=1).gather(
        3, near.expand(len(pairs), CHANNELS + 1, -1, -1)
    )
    rival = (fits[:, 0] - 2 * authors).amax(2)
    rest = torch.stack([2 * rival, fits[:, 0].amax(2), authors.sum(2).log() / 2], dim=2)
    return torch.cat([around.permute(0, 2, 1, 3).flatten(2), rest], dim=2)
