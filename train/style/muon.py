"""AdamW, with Muon (Jordan and others, 2024) for chosen matrices, which about halves the steps that they need.

torch's own Muon works in bfloat16, which most processors only emulate, and takes no stacks of matrices.
"""

from collections.abc import Sequence
from typing import Any

import torch

MOMENTUM, RATE = 0.9, 0.08  # the rate is a factor on AdamW's
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)


class Muon(torch.optim.AdamW):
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
            direction = matrix.grad.lerp(momentum.lerp_(matrix.grad, 1 - MOMENTUM), MOMENTUM)
            matrix.sub_(orthogonalised(direction), alpha=rate * max(matrix.shape) ** 0.5)
            matrix.grad = None  # so that AdamW passes over it
        return super().step(closure)


def orthogonalised(matrices: torch.Tensor) -> torch.Tensor:
    """With every singular value brought near 1."""
    if matrices.shape[-2] > matrices.shape[-1]:
        return orthogonalised(matrices.mT).mT
    x = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-12)
    a, b, c = NEWTON_SCHULZ
    for _ in range(5):
        gram = x @ x.mT
        x = a * x + (b * gram + c * gram @ gram) @ x
    return x
