"""Ways to pool the scores of pairs of sentences, over blocks, runs and authors.

`pairs` is always (problems, channels, sentences, sentences), with zeros on its diagonal.
"""

import torch
from torch import nn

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


def centred(pairs: torch.Tensor, off_diagonal: torch.Tensor) -> torch.Tensor:
    """Subtracts each sentence's mean with all the others, and zeroes the diagonal."""
    means = (pairs * off_diagonal).sum(3, keepdim=True) / (len(off_diagonal) - 1)
    return (pairs - means - means.mT + means.mean(2, keepdim=True)) * off_diagonal


def blocks(pairs: torch.Tensor) -> torch.Tensor:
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


def same_run(logits: torch.Tensor) -> torch.Tensor:
    """Returns the chance of no change between two sentences, (problems, sentences, sentences)."""
    # Softplus gives minus the log of the chance of no change, which adds up over boundaries.
    cumulative = nn.functional.pad(nn.functional.softplus(logits).cumsum(1), (1, 0))
    between = (cumulative[:, None] - cumulative[:, :, None]).abs()
    return (-between.clamp(max=20)).exp()


def fits(
    pairs: torch.Tensor, same_author: torch.Tensor, off_diagonal: torch.Tensor
) -> torch.Tensor:
    """Returns how well each sentence fits the authors AROUND it, and the best other author.

    The result is (problems, sentences, features).
    """
    size = len(off_diagonal)
    support = off_diagonal @ same_author.mT
    means = pairs @ same_author.mT[:, None] / (support[:, None] + 2)

    neighbours = (torch.arange(size)[:, None] + torch.tensor(AROUND)).clamp(0, size - 1)
    neighbours = neighbours.to(pairs.device).expand(len(pairs), pairs.shape[1] + 1, -1, -1)
    around = torch.cat([2 * means, same_author[:, None]], dim=1).gather(3, neighbours)

    rival = 2 * (means[:, 0] - 2 * same_author).amax(2)
    best = means[:, 0].amax(2)
    log_author_size = same_author.sum(2).log() / 2
    overall = torch.stack([rival, best, log_author_size], dim=2)
    return torch.cat([around.permute(0, 2, 1, 3).flatten(2), overall], dim=2)
