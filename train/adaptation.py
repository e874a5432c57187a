"""The top layers with a trainable low-rank adaptation (LoRA), run on the trunk's cached states."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import nn

from styleseam.trunk.backbone import Backbone
from styleseam.trunk.encoder import Encoded
from styleseam.trunk.layers import load_model
from train.loop import fast_dtype

ROUND_TOKENS = 128  # few distinct matrix shapes, because the CPU compiles a kernel for each
STORED = {
    "lora_A.default.weight": "down",
    "lora_B.default.weight": "up",
}  # the names in peft, and in a model folder


class AdaptedTop(nn.Module):
    """The frozen weights are held in the fastest precision and run without dropout; the adaptation is float32."""

    def __init__(self, backbone: Backbone, rank: int, device: torch.device) -> None:
        super().__init__()
        self._device, self._dtype = device, fast_dtype(device)
        self.layers = load_model(backbone).encoder.layer[backbone.depth :].to(self._dtype)
        linear = [
            name for name, module in self.layers.named_modules() if isinstance(module, nn.Linear)
        ]
        inject_adapter_in_model(
            LoraConfig(r=rank, lora_alpha=rank, target_modules=linear), self.layers
        )
        for name, value in self._adaptation().items():
            value.data = (
                torch.randn(value.shape) / value.shape[1] ** 0.5
                if name.endswith(".down")
                else value.float()
            )
        self.to(device)

    @classmethod
    def starting_from(
        cls, backbone: Backbone, arrays: Mapping[str, np.ndarray], device: torch.device
    ) -> "AdaptedTop":
        top = cls(
            backbone,
            next(len(value) for name, value in arrays.items() if name.endswith(".down")),
            device,
        )
        for name, value in top._adaptation().items():
            value.data.copy_(torch.tensor(arrays[name]))
        return top

    def train(self, mode: bool = True) -> "AdaptedTop":
        return super().train(False)

    def forward(self, documents: Sequence[Encoded]) -> list[torch.Tensor]:
        """What `Encoder.adapt` gives, with gradients: (units, 5, width) for each document."""
        states = iter(
            self._tokens([tokens for document in documents for tokens in document.tokens])
        )
        results = []
        for document in documents:
            pooled = torch.zeros(document.units.shape, device=self._device)
            pooled[:, 0] = torch.from_numpy(document.units[:, 0])
            for window in document.windows:
                pooled[window.units, 1:] += torch.from_numpy(window.pooling()).to(
                    self._device
                ) @ next(states)
            results.append(pooled)
        return results

    def arrays(self) -> dict[str, np.ndarray]:
        """The adaptation as it is stored, and as `Encoder` takes it."""
        return {
            name: value.detach().cpu().half().numpy() for name, value in self._adaptation().items()
        }

    def _adaptation(self) -> dict[str, nn.Parameter]:
        return {
            name.removesuffix(theirs) + ours: value
            for name, value in self.layers.named_parameters()
            for theirs, ours in STORED.items()
            if name.endswith(theirs)
        }

    def _tokens(self, windows: list[np.ndarray]) -> Sequence[torch.Tensor]:
        """The windows lie end to end through the matrices, unpadded, and are told apart only by attention."""
        sizes = [len(window) for window in windows]
        filler = torch.zeros(
            -sum(sizes) % ROUND_TOKENS or ROUND_TOKENS, windows[0].shape[1], dtype=self._dtype
        )
        x = torch.cat(
            [*(torch.from_numpy(window).to(self._dtype) for window in windows), filler]
        ).to(self._device)
        sizes.append(len(filler))
        layer: Any
        for layer in self.layers:
            heads = layer.attention.self
            parts = [
                project(x).unflatten(1, (heads.num_attention_heads, -1)).split(sizes)
                for project in (heads.query, heads.key, heads.value)
            ]
            mixed = [
                nn.functional.scaled_dot_product_attention(
                    *(part.transpose(0, 1)[None] for part in window)
                )[0].transpose(0, 1)
                for window in zip(*parts, strict=True)
            ]
            x = layer.feed_forward_chunk(layer.attention.output(torch.cat(mixed).flatten(1), x))
        return x.float().split(sizes)[:-1]
