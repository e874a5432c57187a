"""The penalties that hold a learner near its last session: LWF, EWC and MAS."""

from collections.abc import Iterable, Mapping

import torch
from torch import nn

WEIGHT_PENALTY = 5000.0
OLD_SHARE = 0.5
DISTILLATION = 1.0
TEMPERATURE = 0.5
Tensors = Mapping[str, torch.Tensor]


def distillation(logits: torch.Tensor, teacher: torch.Tensor) -> torch.Tensor:
    """Returns LWF's cross-entropy from the teacher's answers, over the authors that it knows."""
    own = logits[:, : teacher.shape[1]] / TEMPERATURE
    return DISTILLATION * nn.functional.cross_entropy(own, (teacher / TEMPERATURE).softmax(1))


def drift(weights: Tensors, anchors: Tensors, importance: Tensors) -> torch.Tensor:
    """Returns the squared distance of the weights from their anchors, weighed by importance."""
    terms = [
        (importance[name] * (weights[name] - anchors[name]).square()).sum() for name in importance
    ]
    return WEIGHT_PENALTY / 2 * torch.stack(terms).sum()


def update_importance(
    kind: str, weights: Tensors, batches: Iterable[torch.Tensor], old: Tensors
) -> Tensors:
    """Measures each weight's importance from batches of logits, and mixes in the `old` one.

    For EWC, it is the squared gradient of the likeliest author's loss. For MAS, it is the absolute
    gradient of the logits' norm.
    """
    sums = {name: torch.zeros_like(weight) for name, weight in weights.items()}
    count = 0
    for logits in batches:
        if kind == "ewc":
            value = nn.functional.cross_entropy(logits, logits.argmax(1))
        else:
            value = logits.norm(dim=1).mean()
        gradients = torch.autograd.grad(value, list(weights.values()), materialize_grads=True)
        for name, gradient in zip(weights, gradients, strict=True):
            size = gradient.square() if kind == "ewc" else gradient.abs()
            sums[name] += len(logits) * size
        count += len(logits)
    return {
        name: OLD_SHARE * old.get(name, 0) + (1 - OLD_SHARE) * total / count
        for name, total in sums.items()
    }
