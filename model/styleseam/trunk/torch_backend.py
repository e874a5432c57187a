"""The CUDA path: windows batched by length, in half precision where the card is good at it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from styleseam.trunk.backbone import Backbone
from styleseam.trunk.layers import adapted_top, load_model, padding_mask
from styleseam.trunk.windows import Window

BATCH_TOKENS = 16384


def precision(device: torch.device) -> torch.dtype:
    """Tensor cores came with capability 7.0. Most Pascal cards run fp16 far more slowly than fp32."""
    return (
        torch.float16
        if device.type == "cuda" and torch.cuda.get_device_capability(device)[0] >= 7
        else torch.float32
    )


def batches_by_length(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Indices, longest first, in groups of at most `tokens` tokens with padding."""
    order = sorted(range(len(lengths)), key=lambda i: -lengths[i])
    while order:
        size = max(1, tokens // lengths[order[0]])
        yield order[:size]
        order = order[size:]


class TorchBackend:
    def __init__(
        self, backbone: Backbone, adaptations: Mapping[str, Mapping[str, np.ndarray]], device: str
    ) -> None:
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

    def attend(self, windows: Sequence[Window]) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        found = self._run(
            self._trunk, [w.ids for w in windows], self._kept, [w.means() for w in windows]
        )
        return [(middle, last, paid) for middle, last, paid in found]

    def upper(self, adaptation: str, states: Sequence[np.ndarray]) -> list[np.ndarray]:
        layers = self._tops[adaptation]
        return [last for (last,) in self._run(layers, states, (len(layers),))]

    @torch.inference_mode()
    def _run(
        self,
        layers: Any,
        inputs: Sequence[np.ndarray],
        kept: tuple[int, ...],
        means: Sequence[np.ndarray] = (),
    ) -> list[list[np.ndarray]]:
        """Each input's states at the `kept` layers and then, with `means`, the attention between its units."""
        results: list[list[np.ndarray]] = [[] for _ in inputs]
        for batch in batches_by_length([len(x) for x in inputs], BATCH_TOKENS):
            rows = [torch.tensor(inputs[i]) for i in batch]
            x = pad_sequence(rows, batch_first=True, padding_value=self._embeddings.padding_idx).to(
                self._device
            )
            x = x.to(self._dtype) if x.is_floating_point() else self._embeddings(x)
            mask = padding_mask([len(row) for row in rows], self._device)
            averages, paid = (
                _padded([means[i] for i in batch]).to(self._device) if means else None,
                [],
            )
            for number, layer in enumerate(layers, 1):
                if averages is not None:
                    paid.append(averages @ _weights(layer.attention.self, x, mask) @ averages.mT)
                x = layer(x, mask)
                for _ in range(kept.count(number)):
                    for i, states in zip(batch, x.cpu().float().numpy(), strict=True):
                        results[i].append(states[: len(inputs[i])])
            if paid:
                for i, each in zip(batch, torch.cat(paid, dim=1).cpu().numpy(), strict=True):
                    results[i].append(each[:, : len(means[i]), : len(means[i])])
        return results


def _padded(matrices: Sequence[np.ndarray]) -> torch.Tensor:
    """(matrices, 1, rows, columns)."""
    shape = np.max([matrix.shape for matrix in matrices], axis=0)
    return torch.tensor(np.stack([np.pad(m, np.c_[[0, 0], shape - m.shape]) for m in matrices]))[
        :, None
    ]


def _weights(heads: Any, x: torch.Tensor, mask: torch.Tensor | None) -> torch.Tensor:
    """(windows, heads, tokens, tokens), which the layer's own fused attention does not return."""
    queries, keys = (
        project(x).unflatten(2, (heads.num_attention_heads, -1)).transpose(1, 2).float()
        for project in (heads.query, heads.key)
    )
    scores = queries @ keys.mT / keys.shape[-1] ** 0.5
    return (scores if mask is None else scores.masked_fill(~mask, -torch.inf)).softmax(-1)
