"""The top layers with a trainable low-rank adaptation (LoRA), run on the trunk's cached states."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

from styleseam.trunk.backbone import Backbone
from styleseam.trunk.encoder import Encoded
from styleseam.trunk.layers import load_model
from train.loop import fast_dtype

ROUND_TOKENS = 128  # few distinct matrix shapes, because the CPU compiles a kernel for each


class LowRank(nn.Module):
    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(rank, base.in_features) / base.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.base(x).addmm_(x @ self.down.T.to(x.dtype), self.up.T.to(x.dtype))


class AdaptedTop(nn.Module):
    """The frozen weights are held in the fastest precision and run without dropout; the adaptation is float32."""

    def __init__(self, backbone: Backbone, rank: int, device: torch.device) -> None:
        super().__init__()
        self._device, self._dtype = device, fast_dtype(device)
        self.layers = load_model(backbone).encoder.layer[backbone.depth :].to(self._dtype)
        for name, module in list(self.layers.named_modules()):
            if isinstance(module, nn.Linear):
                self.layers.set_submodule(name, LowRank(module, rank))
        self.to(device)

    @classmethod
    def starting_from(cls, backbone: Backbone, arrays: Mapping[str, np.ndarray], device: torch.device) -> "AdaptedTop":
        top = cls(backbone, next(len(value) for name, value in arrays.items() if name.endswith(".down")), device)
        top.layers.load_state_dict({name: torch.tensor(value) for name, value in arrays.items()}, strict=False)
        return top

    def train(self, mode: bool = True) -> "AdaptedTop":
        return super().train(False)

    def forward(self, documents: Sequence[Encoded]) -> list[torch.Tensor]:
        """What `Encoder.adapt` gives, with gradients: (units, 5, width) for each document."""
        states = iter(self._tokens([tokens for document in documents for tokens in document.tokens]))
        results = []
        for document in documents:
            pooled = torch.zeros(document.units.shape, device=self._device)
            pooled[:, 0] = torch.from_numpy(document.units[:, 0])
            for window in document.windows:
                pooled[window.units, 1:] += torch.from_numpy(window.pooling()).to(self._device) @ next(states)
            results.append(pooled)
        return results

    def arrays(self) -> dict[str, np.ndarray]:
        """The adaptation as it is stored, and as `Encoder` takes it."""
        return {
            name: value.detach().cpu().half().numpy()
            for name, value in self.layers.named_parameters()
            if value.requires_grad
        }

    def _tokens(self, windows: list[np.ndarray]) -> Sequence[torch.Tensor]:
        """The windows lie end to end through the matrices, unpadded, and are told apart only by attention."""
        sizes = [len(window) for window in windows]
        filler = torch.zeros(-sum(sizes) % ROUND_TOKENS or ROUND_TOKENS, windows[0].shape[1], dtype=self._dtype)
        x = torch.cat([*(torch.from_numpy(window).to(self._dtype) for window in windows), filler]).to(self._device)
        sizes.append(len(filler))
        layer: Any
        for layer in self.layers:
            heads = layer.attention.self
            parts = [
                project(x).unflatten(1, (heads.num_attention_heads, -1)).split(sizes)
                for project in (heads.query, heads.key, heads.value)
            ]
            mixed = [
                nn.functional.scaled_dot_product_attention(*(part.transpose(0, 1)[None] for part in window))[
                    0
                ].transpose(0, 1)
                for window in zip(*parts, strict=True)
            ]
            x = layer.feed_forward_chunk(layer.attention.output(torch.cat(mixed).flatten(1), x))
        return x.float().split(sizes)[:-1]
