"""What holds a learner near its last session: distillation (LWF), or its weights' importance (EWC and MAS)."""

from collections.abc import Iterable, Mapping

import torch
from torch import nn

WEIGHT_PENALTY = 5000.0
OLD_SHARE = 0.5
DISTILLATION = 1.0
TEMPERATURE = 0.5
Tensors = Mapping[str, torch.Tensor]


def distillation(logits: torch.Tensor, teacher: torch.Tensor) -> torch.Tensor:
    """The cross-entropy from the teacher's answers to the learner's, over the authors that the teacher knows."""
    own = logits[:, : teacher.shape[1]] / TEMPERATURE
    return DISTILLATION * nn.functional.cross_entropy(own, (teacher / TEMPERATURE).softmax(1))


def drift(weights: Tensors, anchors: Tensors, importance: Tensors) -> torch.Tensor:
    terms = [(importance[name] * (weights[name] - anchors[name]).square()).sum() for name in importance]
    return WEIGHT_PENALTY / 2 * torch.stack(terms).sum()


def update_importance(kind: str, weights: Tensors, batches: Iterable[torch.Tensor], old: Tensors) -> Tensors:
    """From each batch's logits. EWC: the squared gradient of the likeliest author's loss. MAS: that of their norm."""
    sums, count = {name: torch.zeros_like(weight) for name, weight in weights.items()}, 0
    for logits in batches:
        value = nn.functional.cross_entropy(logits, logits.argmax(1)) if kind == "ewc" else logits.norm(dim=1).mean()
        gradients = torch.autograd.grad(value, list(weights.values()), materialize_grads=True)
        for name, gradient in zip(weights, gradients, strict=True):
            sums[name] += len(logits) * (gradient.square() if kind == "ewc" else gradient.abs())
        count += len(logits)
    return {name: OLD_SHARE * old.get(name, 0) + (1 - OLD_SHARE) * total / count for name, total in sums.items()}
