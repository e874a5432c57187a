"""The CUDA path: windows batched by length, in half precision where the card is good at it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from styleseam.trunk.backbone import Backbone
from styleseam.trunk.layers import adapted_top, load_model, padding_mask

BATCH_TOKENS = 16384


def precision(device: torch.device) -> torch.dtype:
    """Tensor cores came with capability 7.0. Most Pascal cards run fp16 far more slowly than fp32."""
    return (
        torch.float16 if device.type == "cuda" and torch.cuda.get_device_capability(device)[0] >= 7 else torch.float32
    )


def batches_by_length(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Indices, longest first, in groups of at most `tokens` tokens with padding."""
    order = sorted(range(len(lengths)), key=lambda i: -lengths[i])
    while order:
        size = max(1, tokens // lengths[order[0]])
        yield order[:size]
        order = order[size:]


class TorchBackend:
    def __init__(self, backbone: Backbone, adaptations: Mapping[str, Mapping[str, np.ndarray]], device: str) -> None:
        self._device = torch.device(device)
        self._dtype = precision(self._device)
        model = load_model(backbone)
        self._tops = {
            name: adapted_top(model, backbone.depth, adaptation).to(self._device, self._dtype)
            for name, adaptation in adaptations.items()
        }
        self._embeddings = model.embeddings.to(self._device, self._dtype)
        self._trunk = model.encoder.layer[: backbone.depth].to(self._device, self._dtype)
        self._kept = (backbone.middle, backbone.depth)

    def lower(self, windows: Sequence[np.ndarray]) -> list[tuple[np.ndarray, np.ndarray]]:
        return [(middle, last) for middle, last in self._run(self._trunk, windows, self._kept)]

    def upper(self, adaptation: str, states: Sequence[np.ndarray]) -> list[np.ndarray]:
        layers = self._tops[adaptation]
        return [last for (last,) in self._run(layers, states, (len(layers),))]

    @torch.inference_mode()
    def _run(self, layers: Any, inputs: Sequence[np.ndarray], kept: tuple[int, ...]) -> list[list[np.ndarray]]:
        results: list[list[np.ndarray]] = [[] for _ in inputs]
        for batch in batches_by_length([len(x) for x in inputs], BATCH_TOKENS):
            rows = [torch.tensor(inputs[i]) for i in batch]
            x = pad_sequence(rows, batch_first=True, padding_value=self._embeddings.padding_idx).to(self._device)
            x = x.to(self._dtype) if x.is_floating_point() else self._embeddings(x)
            mask = padding_mask([len(row) for row in rows], self._device)
            for number, layer in enumerate(layers, 1):
                x = layer(x, mask)
                for _ in range(kept.count(number)):
                    for i, states in zip(batch, x.cpu().float().numpy(), strict=True):
                        results[i].append(states[: len(inputs[i])])
        return results
