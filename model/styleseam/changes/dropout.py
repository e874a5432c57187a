"""Dropout that is cheap on a CPU."""

import torch


def dropout(x: torch.Tensor, share: float) -> torch.Tensor:
    """With eight draws from each random number: torch's own takes half of a training step on a CPU."""
    draws = torch.empty(-(-x.numel() // 8), dtype=torch.int64, device=x.device).random_(
        -(2**63), None
    )
    kept = draws.view(torch.uint8)[: x.numel()].view(x.shape) >= round(256 * share)
    return x * kept.view(torch.uint8).to(x.dtype).mul_(1 / (1 - share))
