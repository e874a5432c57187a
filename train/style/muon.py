"""The Muon optimizer (Jordan and others, 2024), which about halves the steps that matrices need.

torch's own Muon works in bfloat16, which most processors only emulate, and takes no stacks of
matrices.
"""

from collections.abc import Sequence
from typing import Any

import torch

MOMENTUM = 0.9
RATE = 0.08  # a factor on AdamW's
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)


class Muon(torch.optim.AdamW):
    """AdamW, with Muon for the chosen `matrices`."""

    def __init__(
        self, groups: Any, *, weight_decay: float, matrices: Sequence[torch.Tensor]
    ) -> None:
        super().__init__(groups, betas=(0.9, 0.98), weight_decay=weight_decay, fused=True)
        self._matrices = matrices

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        rate = self.param_groups[0]["lr"] * RATE
        for matrix in self._matrices:
            assert matrix.grad is not None
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            momentum.lerp_(matrix.grad, 1 - MOMENTUM)
            direction = matrix.grad.lerp(momentum, MOMENTUM)
            matrix.sub_(orthogonalised(direction), alpha=rate * max(matrix.shape) ** 0.5)
            matrix.grad = None  # so that AdamW passes over it
        return super().step(closure)


def orthogonalised(matrices: torch.Tensor) -> torch.Tensor:
    """Brings every singular value near 1, by Newton-Schulz iteration."""
    if matrices.shape[-2] > matrices.shape[-1]:
        return orthogonalised(matrices.mT).mT
    x = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-12)
    a, b, c = NEWTON_SCHULZ
    for _ in range(5):
        gram = x @ x.mT
        x = a * x + (b * gram + c * gram @ gram) @ x
    return x
