"""Shares a problem's sentences out among a few authors, in a way that can be trained."""

import torch
from torch import nn

AUTHORS = 4
STARTS = 6
STEPS = 6
GOLDEN_RATIO = (5**0.5 - 1) / 2  # Its multiples spread evenly over a problem.


class Clustering(nn.Module):
    """Soft k-means on the scores of pairs, in which the sentences of a run vote together.

    One start often settles on a poor grouping, so the results of several are averaged.
    """

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.coupling = nn.Parameter(torch.eye(channels)[0])
        self.sharpness = nn.Parameter(torch.ones(STEPS))
        self.size_weight = nn.Parameter(torch.tensor(0.2))

    def forward(self, pairs: torch.Tensor, same_run: torch.Tensor) -> torch.Tensor:
        """Returns the chance that two sentences share an author, for every two."""
        # A run may not vote for itself, or it would stay wherever it started.
        couplings = torch.einsum("pcij,c->pij", pairs, self.coupling) * (1 - same_run)
        shares = same_run[:, :, _seeds(same_run.shape[1])]
        for sharpness in self.sharpness:
            sizes = shares.sum(1, keepdim=True)
            evidence = same_run @ (couplings @ shares) / (sizes + 3)
            logits = sharpness.exp() * evidence + self.size_weight * (sizes + 1).log()
            shares = logits.unflatten(2, (STARTS, AUTHORS)).softmax(3).flatten(2)
        return shares @ shares.mT / STARTS


def _seeds(sentences: int) -> torch.Tensor:
    """Returns the sentence around which each author of each start begins."""
    places = torch.arange(1, STARTS * AUTHORS + 1, dtype=torch.float64) * GOLDEN_RATIO % 1
    return (places * sentences).long()
