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
# The endings of the adaptation's names in peft, and in a model folder.
STORED_ENDINGS = {"lora_A.default.weight": "down", "lora_B.default.weight": "up"}


class AdaptedTop(nn.Module):
    """The backbone's layers above the trunk, with an adaptation to train.

    The frozen weights are held in the fastest precision and run without dropout. The adaptation is
    float32.
    """

    def __init__(self, backbone: Backbone, rank: int, device: torch.device) -> None:
        super().__init__()
        self._device = device
        self._dtype = fast_dtype(device)
        self.layers = load_model(backbone).encoder.layer[backbone.depth :].to(self._dtype)
        linear = [
            name for name, module in self.layers.named_modules() if isinstance(module, nn.Linear)
        ]
        config = LoraConfig(r=rank, lora_alpha=rank, target_modules=linear)
        inject_adapter_in_model(config, self.layers)
        for name, matrix in self._adaptation().items():
            if name.endswith(".down"):
                matrix.data = torch.randn(matrix.shape) / matrix.shape[1] ** 0.5
            else:
                matrix.data = matrix.float()
        self.to(device)

    @classmethod
    def starting_from(
        cls, backbone: Backbone, arrays: Mapping[str, np.ndarray], device: torch.device
    ) -> "AdaptedTop":
        """Builds the layers with a stored adaptation."""
        rank = next(len(matrix) for name, matrix in arrays.items() if name.endswith(".down"))
        top = cls(backbone, rank, device)
        for name, matrix in top._adaptation().items():
            matrix.data.copy_(torch.tensor(arrays[name]))
        return top

    def train(self, mode: bool = True) -> "AdaptedTop":
        """Stays in evaluation mode, which has no dropout."""
        return super().train(False)

    def forward(self, documents: Sequence[Encoded]) -> list[torch.Tensor]:
        """Returns what `Encoder.adapt` does, with gradients: (units, 5, width) a document."""
        windows = [tokens for document in documents for tokens in document.tokens]
        window_states = iter(self._token_states(windows))
        results = []
        for document in documents:
            pooled = torch.zeros(document.units.shape, device=self._device)
            pooled[:, 0] = torch.from_numpy(document.units[:, 0])
            for window in document.windows:
                pooling = torch.from_numpy(window.pooling()).to(self._device)
                pooled[window.units, 1:] += pooling @ next(window_states)
            results.append(pooled)
        return results

    def arrays(self) -> dict[str, np.ndarray]:
        """Returns the adaptation as it is stored, and as `Encoder` takes it."""
        matrices = self._adaptation()
        return {name: matrix.detach().cpu().half().numpy() for name, matrix in matrices.items()}

    def _adaptation(self) -> dict[str, nn.Parameter]:
        """Returns the trainable matrices by their stored names."""
        matrices = {}
        for name, parameter in self.layers.named_parameters():
            for peft_ending, stored_ending in STORED_ENDINGS.items():
                if name.endswith(peft_ending):
                    matrices[name.removesuffix(peft_ending) + stored_ending] = parameter
        return matrices

    def _token_states(self, windows: list[np.ndarray]) -> Sequence[torch.Tensor]:
        """Runs the layers on the windows, which lie end to end and unpadded."""
        pieces = [torch.from_numpy(window).to(self._dtype) for window in windows]
        filler = ROUND_TOKENS - sum(map(len, windows)) % ROUND_TOKENS
        pieces.append(torch.zeros(filler, windows[0].shape[1], dtype=self._dtype))
        sizes = [len(piece) for piece in pieces]
        states = torch.cat(pieces).to(self._device)
        layer: Any
        for layer in self.layers:
            attended = _attend_within_windows(layer.attention.self, states, sizes)
            states = layer.feed_forward_chunk(layer.attention.output(attended, states))
        return states.float().split(sizes)[:-1]


def _attend_within_windows(attention: Any, states: torch.Tensor, sizes: list[int]) -> torch.Tensor:
    """Applies self-attention to each window alone. `states` and the result are (tokens, width)."""

    def by_window(projection: nn.Module) -> list[torch.Tensor]:
        heads = projection(states).unflatten(1, (attention.num_attention_heads, -1))
        return [window.transpose(0, 1)[None] for window in heads.split(sizes)]

    queries = by_window(attention.query)
    keys = by_window(attention.key)
    values = by_window(attention.value)
    attended = [
        nn.functional.scaled_dot_product_attention(query, key, value)[0].transpose(0, 1)
        for query, key, value in zip(queries, keys, values, strict=True)
    ]
    return torch.cat(attended).flatten(1)
