"""Dropout that is cheap on a CPU."""

import math

import torch


def dropout(x: torch.Tensor, share: float) -> torch.Tensor:
    """Zeroes a random `share` of the values, and scales up the rest.

    Each random number gives eight draws, one a byte. Torch's own dropout takes half of a training
    step on a CPU.
    """
    numbers = torch.empty(math.ceil(x.numel() / 8), dtype=torch.int64, device=x.device)
    numbers.random_(-(2**63), None)
    draws = numbers.view(torch.uint8)[: x.numel()].view(x.shape)
    kept = draws >= round(256 * share)
    return x * kept.view(torch.uint8).to(x.dtype).mul_(1 / (1 - share))
