"""The network of the frozen expert for shuffled problems."""

import torch
from torch import nn

from styleseam.changes.shuffled import pooling
from styleseam.changes.shuffled.likeness import STYLE_MEASURES
from styleseam.changes.shuffled.network import HINTS
from styleseam.changes.shuffled.sweep import SIZE, Sweep

CHANNELS = 4  # of a pair; the first is the logit of one author
REGROUPINGS = 2


class FrozenGrouping(nn.Module):
    """The network, which makes a first sweep and then one more for each regrouping."""

    def __init__(self) -> None:
        super().__init__()
        self.pair = nn.Sequential(nn.Linear(STYLE_MEASURES, 24), nn.ReLU(), nn.Linear(24, CHANNELS))
        self.first = Sweep(3 * len(pooling.BLOCKS) * (CHANNELS + 1) + 3 + len(HINTS))
        self.join = nn.Sequential(nn.Linear(5, 12), nn.ReLU(), nn.Linear(12, 1))
        self.again = Sweep(SIZE + 2 + 2 * (len(pooling.AROUND) * (CHANNELS + 1) + 3))

    def forward(self, likeness: torch.Tensor, hints: torch.Tensor) -> torch.Tensor:
        """Returns the logits of a change, (problems, boundaries)."""
        off_diagonal = 1 - torch.eye(likeness.shape[1], device=likeness.device)
        uncentred = self.pair(likeness).permute(0, 3, 1, 2)
        pairs = pooling.centred(uncentred, off_diagonal)
        states, logits = self._first_round(pairs, hints, off_diagonal)
        for _ in range(REGROUPINGS):
            same_run = pooling.same_run(logits.detach())
            joined = self._join_runs(pairs[:, 0], same_run)
            same_author = same_run + (1 - same_run) * joined.sigmoid()
            fits = pooling.fits(pairs, same_author, off_diagonal)
            previous = torch.stack([logits / 4, logits.sigmoid()], dim=2).detach()
            states, logits = self.again(states, previous, fits[:, :-1], fits[:, 1:])
        return logits

    def _first_round(
        self, pairs: torch.Tensor, hints: torch.Tensor, off_diagonal: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Returns the boundaries' states and logits, from the blocks on their two sides."""
        size = len(off_diagonal)
        # Two sentences are also alike if they are like the same other sentences.
        profiles = nn.functional.normalize(pairs[:, 0], dim=2)
        profile_likeness = profiles @ profiles.mT * off_diagonal
        blocks = pooling.blocks(torch.cat([pairs, profile_likeness[:, None]], dim=1))
        before = torch.arange(1, size, device=pairs.device).expand(len(hints), -1)
        place = torch.stack([before, size - before, torch.full_like(before, size)], dim=2).log() / 2
        hint = nn.functional.one_hot(hints, len(HINTS))[:, None].expand(-1, size - 1, -1)
        return self.first(blocks, place, hint)

    def _join_runs(self, pairs: torch.Tensor, same_run: torch.Tensor) -> torch.Tensor:
        """Returns, for every two sentences, the logit that their runs have one author."""
        sizes = same_run.sum(2, keepdim=True)
        between = (same_run / sizes) @ pairs @ (same_run / sizes).mT
        within = between.diagonal(dim1=1, dim2=2)[..., None]
        log_area = (sizes * sizes.mT).log() / 4
        log_smaller = torch.minimum(sizes, sizes.mT).log() / 2
        features = [between, between * log_area, within + within.mT, log_area, log_smaller]
        return self.join(torch.stack(features, dim=3))[..., 0] + 3 * between * log_area
