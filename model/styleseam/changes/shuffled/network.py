"""The network that finds boundaries from the likeness of every two sentences, by grouping them.

A first round compares blocks of sentences on the two sides of each boundary. Each later round
joins the runs that the last one found into authors, and asks of every sentence how well it fits
the authors around it.
"""

import torch
from torch import nn

from styleseam.changes.shuffled.likeness import MEASURES
from styleseam.formats.layout import LEVELS

HINTS = (None, *LEVELS)
CHANNELS = 4  # of a pair; the first is the logit of one author
SIZE = 64
# How many sentences are compared, before a boundary and after it.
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
)
AROUND = (-9, -4, -2, -1, 0, 1, 2, 4, 9)  # offsets, in sentences
ROUNDS = 3


class Sweep(nn.Module):
    """One recurrent pass along the boundaries of each problem."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.mix = nn.Sequential(nn.Linear(features, SIZE), nn.GELU())
        self.context = nn.GRU(SIZE, SIZE // 2, bidirectional=True, batch_first=True)
        self.out = nn.Sequential(nn.Linear(3 * SIZE, SIZE), nn.GELU(), nn.Linear(SIZE, 1))

    def forward(self, *features: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Turns features, each (problems, boundaries, n), into their states and logits."""
        own = self.mix(torch.cat(features, dim=2))
        states = own + self.context(own)[0]
        whole_problem = states.amax(1, keepdim=True).expand_as(own)
        logits = self.out(torch.cat([own, states, whole_problem], dim=2))[..., 0]
        return states, logits - 2  # most boundaries are no change


class Grouping(nn.Module):
    """The network, which makes a first sweep and then one more for each regrouping."""

    def __init__(self) -> None:
        super().__init__()
        self.pair = nn.Sequential(nn.Linear(MEASURES, 24), nn.ReLU(), nn.Linear(24, CHANNELS))
        self.first = Sweep(3 * len(BLOCKS) * (CHANNELS + 1) + 3 + len(HINTS))
        self.join = nn.Sequential(nn.Linear(5, 12), nn.ReLU(), nn.Linear(12, 1))
        self.again = Sweep(SIZE + 2 + 2 * (len(AROUND) * (CHANNELS + 1) + 3))

    def forward(
        self, likeness: torch.Tensor, hints: torch.Tensor
    ) -> tuple[list[torch.Tensor], list[torch.Tensor]]:
        """Returns each round's logits of a change, and of one author for each pair of sentences.

        likeness: (problems, sentences, sentences, MEASURES).
        hints: (problems,), each problem's place in HINTS.

        A round's logits of a change are (problems, boundaries).
        """
        off_diagonal = 1 - torch.eye(likeness.shape[1], device=likeness.device)
        uncentred = self.pair(likeness).permute(0, 3, 1, 2)
        pairs = _centred(uncentred, off_diagonal)
        states, logits = self._first_round(pairs, hints, off_diagonal)
        change_logits = [logits]
        author_logits = [uncentred[:, 0]]
        for _ in range(ROUNDS - 1):
            same_run = _same_run(logits.detach())
            joined = self._join_runs(pairs[:, 0], same_run)
            same_author = same_run + (1 - same_run) * joined.sigmoid()
            fits = _fits(pairs, same_author, off_diagonal)
            previous = torch.stack([logits / 4, logits.sigmoid()], dim=2).detach()
            states, logits = self.again(states, previous, fits[:, :-1], fits[:, 1:])
            change_logits.append(logits)
            author_logits.append(joined)
        return change_logits, author_logits

    def _first_round(
        self, pairs: torch.Tensor, hints: torch.Tensor, off_diagonal: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Returns the boundaries' states and logits, from the blocks on their two sides."""
        size = len(off_diagonal)
        # Two sentences are also alike if they are like the same other sentences.
        profiles = nn.functional.normalize(pairs[:, 0], dim=2)
        profile_likeness = profiles @ profiles.mT * off_diagonal
        blocks = _blocks(torch.cat([pairs, profile_likeness[:, None]], dim=1))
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


def _centred(pairs: torch.Tensor, off_diagonal: torch.Tensor) -> torch.Tensor:
    """Subtracts each sentence's mean with all the others, and zeroes the diagonal."""
    means = (pairs * off_diagonal).sum(3, keepdim=True) / (len(off_diagonal) - 1)
    return (pairs - means - means.mT + means.mean(2, keepdim=True)) * off_diagonal


def _blocks(pairs: torch.Tensor) -> torch.Tensor:
    """Pools, for each of BLOCKS, the pairs before, after and across each boundary.

    The result is (problems, boundaries, features). Each block is a rectangle of pairs, whose sum
    is read off the running sums at its four corners.
    """
    size = pairs.shape[2]
    running = nn.functional.pad(pairs.cumsum(2).cumsum(3), (1, 0, 1, 0)).flatten(2)
    reach = torch.tensor(BLOCKS)
    boundary = torch.arange(1, size)[:, None].expand(-1, len(BLOCKS))
    start = (boundary - reach[:, 0]).clamp(min=0)
    end = (boundary + reach[:, 1]).clamp(max=size)
    # The edges of the three rectangles: before, after and across.
    top = torch.cat([start, boundary, start], dim=1)
    bottom = torch.cat([boundary, end, boundary], dim=1)
    left = torch.cat([start, boundary, boundary], dim=1)
    right = torch.cat([boundary, end, end], dim=1)

    corners = ((bottom, right), (top, left), (top, right), (bottom, left))
    indices = torch.stack([row * (size + 1) + column for row, column in corners])
    values = running.index_select(2, indices.flatten().to(pairs.device)).unflatten(2, indices.shape)
    bottom_right, top_left, top_right, bottom_left = values.unbind(2)
    sums = bottom_right + top_left - top_right - bottom_left
    areas = ((bottom - top) * (right - left)).to(pairs.device)
    return (sums / areas**0.8).permute(0, 2, 1, 3).flatten(2)


def _same_run(logits: torch.Tensor) -> torch.Tensor:
    """Returns the chance of no change between two sentences, (problems, sentences, sentences)."""
    # Softplus gives minus the log of the chance of no change, which adds up over boundaries.
    cumulative = nn.functional.pad(nn.functional.softplus(logits).cumsum(1), (1, 0))
    between = (cumulative[:, None] - cumulative[:, :, None]).abs()
    return (-between.clamp(max=20)).exp()


def _fits(
    pairs: torch.Tensor, same_author: torch.Tensor, off_diagonal: torch.Tensor
) -> torch.Tensor:
    """Returns how well each sentence fits the authors AROUND it, and the best other author.

    The result is (problems, sentences, features).
    """
    size = len(off_diagonal)
    support = off_diagonal @ same_author.mT
    fits = pairs @ same_author.mT[:, None] / (support[:, None] + 2)

    neighbours = (torch.arange(size)[:, None] + torch.tensor(AROUND)).clamp(0, size - 1)
    neighbours = neighbours.to(pairs.device).expand(len(pairs), CHANNELS + 1, -1, -1)
    around = torch.cat([2 * fits, same_author[:, None]], dim=1).gather(3, neighbours)

    rival = 2 * (fits[:, 0] - 2 * same_author).amax(2)
    best = fits[:, 0].amax(2)
    log_author_size = same_author.sum(2).log() / 2
    overall = torch.stack([rival, best, log_author_size], dim=2)
    return torch.cat([around.permute(0, 2, 1, 3).flatten(2), overall], dim=2)
