"""The network that finds boundaries from the likeness of every two sentences, by grouping them.

A first round compares blocks of sentences on the two sides of each boundary. Each later round
groups the runs that the last one found into authors, and asks of every sentence how well it fits
the authors around it. A problem that seems to have just one change gets the best cut instead.
"""

from dataclasses import dataclass

import torch
from torch import nn

from styleseam.changes.shuffled import pooling
from styleseam.changes.shuffled.chain import LINK_FEATURES
from styleseam.changes.shuffled.clustering import Clustering
from styleseam.changes.shuffled.likeness import MEASURES
from styleseam.changes.shuffled.sweep import SIZE, Sweep
from styleseam.formats.layout import LEVELS

HINTS = (None, *LEVELS)
CHANNELS = 5  # of a pair; the first is the logit of one author
PAIR_SIZE = 32
NEARNESS = (1.5, 8)  # in sentences; neighbours in a chain are alike whoever wrote them
REGROUPINGS = 2
CUT_ROUNDS = 2


@dataclass(frozen=True)
class FirstRound:
    """What is known of some problems before their sentences are grouped.

    pairs: (problems, CHANNELS, sentences, sentences), centred.
    same_author: (problems, sentences, sentences), the logits from each pair alone.
    states: (problems, boundaries, SIZE).
    changes: (problems, boundaries), logits.
    one_change: (problems,), the logit that a problem has only one.
    """

    pairs: torch.Tensor
    same_author: torch.Tensor
    states: torch.Tensor
    changes: torch.Tensor
    one_change: torch.Tensor


class Grouping(nn.Module):
    """The network. Training calls its three stages one by one."""

    def __init__(self) -> None:
        super().__init__()
        self.pair = nn.Linear(MEASURES, PAIR_SIZE)
        self.nearness = nn.Linear(len(NEARNESS), PAIR_SIZE, bias=False)
        self.channels = nn.Linear(PAIR_SIZE, CHANNELS)
        block_features = 3 * len(pooling.BLOCKS) * (CHANNELS + 1)
        self.first = Sweep(block_features + MEASURES + 3 * LINK_FEATURES + 3 + len(HINTS))
        self.one_change = _perceptron(2 * SIZE, 32)
        self.clustering = Clustering(CHANNELS)
        self.join = _perceptron(8, 12)
        fit_features = len(pooling.AROUND) * (CHANNELS + 1) + 3
        self.again = Sweep(SIZE + 2 + 4 * fit_features)
        self.first_cut = _perceptron(SIZE, 32)
        self.side = _perceptron(2 * CHANNELS, 32)
        self.cut = _perceptron(SIZE, 32)

    def forward(
        self, likeness: torch.Tensor, links: torch.Tensor, hints: torch.Tensor
    ) -> torch.Tensor:
        """Returns the probability of a change at each boundary, (problems, boundaries)."""
        first = self.first_round(likeness, links, hints)
        changes, _ = self.regroup(first)
        one_change = first.one_change.sigmoid()[:, None]
        best_cut = self.cuts(first)[-1].softmax(1)
        return one_change * best_cut + (1 - one_change) * changes[-1].sigmoid()

    def first_round(
        self, likeness: torch.Tensor, links: torch.Tensor, hints: torch.Tensor
    ) -> FirstRound:
        """Scores each pair, and judges each boundary by the blocks on its two sides.

        likeness: (problems, sentences, sentences, MEASURES).
        links: (problems, boundaries, LINK_FEATURES).
        hints: (problems,), each problem's place in HINTS.
        """
        size = likeness.shape[1]
        places = torch.arange(size, device=likeness.device)
        lags = (places - places[:, None]).abs()
        off_diagonal = (lags > 0).float()
        nearness = torch.stack([(-lags / reach).exp() for reach in NEARNESS], dim=2)
        hidden = (self.pair(likeness) + self.nearness(nearness)).relu_()
        uncentred = self.channels(hidden).permute(0, 3, 1, 2)
        pairs = pooling.centred(uncentred, off_diagonal)

        # Two sentences are also alike if they are like the same other sentences.
        profiles = nn.functional.normalize(pairs[:, 0], dim=2)
        profile_likeness = profiles @ profiles.mT * off_diagonal
        blocks = pooling.blocks(torch.cat([pairs, profile_likeness[:, None]], dim=1))
        before = places[1:].expand(len(hints), -1)
        place = torch.stack([before, size - before, torch.full_like(before, size)], dim=2).log() / 2
        hint = nn.functional.one_hot(hints, len(HINTS))[:, None].expand(-1, size - 1, -1)
        neighbours = likeness.diagonal(1, 1, 2).mT
        usual_link = links.mean(1, keepdim=True).expand_as(links)
        link_spread = links.std(1, correction=0, keepdim=True).expand_as(links)
        states, changes = self.first(
            blocks, neighbours, links, usual_link, link_spread, place, hint
        )
        one_change = self.one_change(torch.cat([states.mean(1), states.amax(1)], dim=1))[:, 0]
        return FirstRound(pairs, uncentred[:, 0], states, changes, one_change)

    def regroup(self, first: FirstRound) -> tuple[list[torch.Tensor], list[torch.Tensor]]:
        """Returns each round's logits of a change, and of one author for each pair of sentences."""
        pairs = first.pairs
        off_diagonal = 1 - torch.eye(pairs.shape[2], device=pairs.device)
        states = first.states
        changes = [first.changes]
        authors = []
        for _ in range(REGROUPINGS):
            logits = changes[-1].detach()
            same_run = pooling.same_run(logits)
            clustered = self.clustering(pairs, same_run)
            joined = self._join_runs(pairs, same_run, clustered)
            same_author = same_run + (1 - same_run) * joined.sigmoid()
            features = [states, torch.stack([logits / 4, logits.sigmoid()], dim=2)]
            for grouping in (same_author, clustered):
                fits = pooling.fits(pairs, grouping, off_diagonal)
                features += [fits[:, :-1], fits[:, 1:]]
            states, logits = self.again(*features)
            changes.append(logits)
            authors.append(joined)
        return changes, authors

    def cuts(self, first: FirstRound) -> list[torch.Tensor]:
        """Returns each round's logits of where a problem's only change lies.

        Each sentence is compared with the two likely authors, and a cut adds up what the sentences
        before it have for the first author.
        """
        logits = [self.first_cut(first.states)[..., 0]]
        at_boundary = self.cut(first.states)[..., 0]
        for _ in range(CUT_ROUNDS):
            is_late = nn.functional.pad(logits[-1].detach().softmax(1).cumsum(1), (1, 0))
            sides = torch.stack([1 - is_late, is_late], dim=2)
            sums = first.pairs @ sides[:, None]
            early, late = (4 * sums / (sides.sum(1)[:, None, None] + 2)).mT.permute(2, 0, 3, 1)
            for_early = self.side(torch.cat([early, late], dim=2))
            for_late = self.side(torch.cat([late, early], dim=2))
            evidence = (for_early - for_late)[..., 0] + (early - late)[..., 0] / 4
            logits.append(evidence.cumsum(1)[:, :-1] + at_boundary)
        return logits

    def _join_runs(
        self, pairs: torch.Tensor, same_run: torch.Tensor, clustered: torch.Tensor
    ) -> torch.Tensor:
        """Returns, for every two sentences, the logit that their runs have one author."""
        sizes = same_run.sum(2, keepdim=True)
        in_run = same_run / sizes
        between, other_between = (in_run[:, None] @ pairs[:, :2] @ in_run.mT[:, None]).unbind(1)
        within = between.diagonal(dim1=1, dim2=2)[..., None]
        log_area = (sizes * sizes.mT).log() / 4
        log_smaller = torch.minimum(sizes, sizes.mT).log() / 2
        features = [
            between,
            other_between,
            between * log_area,
            within + within.mT,
            log_area,
            log_smaller,
            4 * clustered - 1,
            same_run,
        ]
        return self.join(torch.stack(features, dim=3))[..., 0] + 4 * clustered - 2


def _perceptron(inputs: int, hidden: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, 1))
