"""The CUDA path: windows batched by length, in half precision where the card is good at it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from styleseam.trunk.backbone import Backbone
from styleseam.trunk.layers import adapted_top, load_model, padding_mask
from styleseam.trunk.windows import TokenWindow

BATCH_TOKENS = 16384


def precision(device: torch.device) -> torch.dtype:
    """Returns the float type that is fastest on a device.

    Tensor cores came with capability 7.0. Most Pascal cards run fp16 far more slowly than fp32.
    """
    if device.type == "cuda" and torch.cuda.get_device_capability(device)[0] >= 7:
        return torch.float16
    return torch.float32


def batches_by_length(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Yields indices, longest first, in batches of at most `tokens` tokens with padding."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    while order:
        size = max(1, tokens // lengths[order[0]])
        yield order[:size]
        order = order[size:]


class TorchBackend:
    """The back end for a CUDA card. On a CPU, it gives the unquantised states."""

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
        """Returns each window's middle and last states."""
        return [(middle, last) for middle, last in self._run(self._trunk, windows, self._kept)]

    def attend(
        self, windows: Sequence[TokenWindow]
    ) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Returns each window's middle and last states, and the attention between its units."""
        ids = [window.ids for window in windows]
        means = [window.means() for window in windows]
        outputs = self._run(self._trunk, ids, self._kept, means)
        return [(middle, last, attention) for middle, last, attention in outputs]

    def upper(self, adaptation: str, states: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Returns each window's states after the adapted top layers."""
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
        """Returns each input's states at the `kept` layers and then, with `means`, attention."""
        results: list[list[np.ndarray]] = [[] for _ in inputs]
        lengths = [len(window) for window in inputs]
        for batch in batches_by_length(lengths, BATCH_TOKENS):
            x = self._first_states([inputs[index] for index in batch])
            mask = padding_mask([lengths[index] for index in batch], self._device)
            batch_means = None
            if means:
                batch_means = _padded([means[index] for index in batch]).to(self._device)

            layer_attention = []
            for number, layer in enumerate(layers, 1):
                if batch_means is not None:
                    layer_attention.append(
                        _unit_attention(layer.attention.self, x, mask, batch_means)
                    )
                x = layer(x, mask)
                for _ in range(kept.count(number)):  # a trunk of one layer is its own middle
                    for index, states in zip(batch, x.cpu().float().numpy(), strict=True):
                        results[index].append(states[: lengths[index]])

            if layer_attention:
                batch_attention = torch.cat(layer_attention, dim=1).cpu().numpy()
                for index, attention in zip(batch, batch_attention, strict=True):
                    units = len(means[index])
                    results[index].append(attention[:, :units, :units])
        return results

    def _first_states(self, inputs: Sequence[np.ndarray]) -> torch.Tensor:
        """Pads token ids or states into one batch on the device, and embeds the ids."""
        rows = [torch.tensor(window) for window in inputs]
        padding = self._embeddings.word_embeddings.padding_idx
        padded = pad_sequence(rows, batch_first=True, padding_value=padding)
        padded = padded.to(self._device)
        if padded.is_floating_point():
            return padded.to(self._dtype)
        return self._embeddings(padded)


def _padded(matrices: Sequence[np.ndarray]) -> torch.Tensor:
    """Pads matrices with zeros, and stacks them as (matrices, 1, rows, columns)."""
    rows, columns = np.max([matrix.shape for matrix in matrices], axis=0)
    stacked = np.zeros((len(matrices), rows, columns), dtype=matrices[0].dtype)
    for target, matrix in zip(stacked, matrices, strict=True):
        target[: matrix.shape[0], : matrix.shape[1]] = matrix
    return torch.tensor(stacked)[:, None]


def _unit_attention(
    heads: Any, x: torch.Tensor, mask: torch.Tensor | None, means: torch.Tensor
) -> torch.Tensor:
    """Returns a layer's mean attention between units, (windows, heads, units, units).

    The weights are worked out again, because the layer's fused attention does not return them.
    """

    def by_head(states: torch.Tensor) -> torch.Tensor:
        return states.unflatten(2, (heads.num_attention_heads, -1)).transpose(1, 2).float()

    queries = by_head(heads.query(x))
    keys = by_head(heads.key(x))
    scores = queries @ keys.mT / keys.shape[-1] ** 0.5
    if mask is not None:
        scores = scores.masked_fill(~mask, -torch.inf)
    return means @ scores.softmax(-1) @ means.mT
