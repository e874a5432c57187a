"""One of the style encoder's networks, in torch, and its loss."""

import itertools
from typing import Any

import numpy as np
import torch
from torch import nn

from styleseam.style.encoder import WIDTH
from styleseam.style.masks import PLACES, Masks, place_attributes
from styleseam.style.scorer import OWN_VARIANCE
from train.style.crops import Batch

INNER, CHANNELS, OUTER = 64, 384, 96
GENRE_PENALTY = 1.0
EPSILON = 1e-5


class Network(nn.Module):
    def __init__(self, masks: Masks) -> None:
        super().__init__()
        self._masks, self._places = masks, torch.from_numpy(place_attributes())
        self.attributes = nn.Parameter(torch.randn(masks.attributes, INNER) / 2)
        self.convolution = nn.Parameter(
            torch.randn(WIDTH, INNER, CHANNELS) / (WIDTH * INNER) ** 0.5
        )
        self.places = nn.Parameter(torch.zeros(sum(PLACES), CHANNELS))
        self.projection = nn.Parameter(torch.randn(CHANNELS, OUTER) / CHANNELS**0.5)
        self.log_sharpness = nn.Parameter(torch.tensor([2.3, 2.0]))

    def pooled(self, batch: Batch) -> torch.Tensor:
        """(crops, channels). As in the encoder, the convolution is worked out once for each shape."""
        present = np.zeros(batch.shapes.max() + 1, dtype=bool)
        present[batch.shapes] = True
        shapes = np.flatnonzero(present)
        numbers = np.zeros(len(present), dtype=np.int64)
        numbers[shapes] = np.arange(len(shapes))
        inner = nn.functional.embedding(
            torch.from_numpy(self._masks.unpack(shapes)), self.attributes
        ).sum(1)
        table = torch.cat(
            [(inner @ self.convolution).flatten(0, 1), self.places[self._places].sum(1)]
        )
        rows = np.column_stack([numbers[batch.shapes], batch.places]) + len(shapes) * np.arange(
            WIDTH + 1
        )
        return _MeanOfRectified.apply(table, rows, batch.sizes)

    def loss(self, batch: Batch) -> torch.Tensor:
        """Each crop should pick out its writer's other one, both by angle and by distance.

        A penalty on the genres' means keeps them from being what the embeddings mostly show.
        """
        vectors = (
            nn.functional.batch_norm(self.pooled(batch), None, None, training=True, eps=EPSILON)
            @ self.projection
        )
        count, noise = len(vectors), torch.from_numpy(1 / batch.sizes).float() + OWN_VARIANCE / 2
        products = vectors @ vectors.T
        squares = products.diagonal()
        cosines = products / (squares[:, None] * squares).clamp(min=EPSILON).sqrt()
        distances = (squares[:, None] + squares - 2 * products).clamp(min=1e-3) / (
            noise[:, None] + noise
        )
        logits = torch.stack([cosines, -distances.log()]) * self.log_sharpness.exp()[:, None, None]
        partners = torch.arange(count).roll(count // 2).repeat(2)
        picking = nn.functional.cross_entropy(
            (logits - 1e4 * torch.eye(count)).flatten(0, 1), partners
        )
        alike = torch.from_numpy(batch.genres[:, None] == batch.genres).float()
        return picking + GENRE_PENALTY * (alike / alike.sum(1) * products).sum() / squares.sum()


class _MeanOfRectified(torch.autograd.Function):
    """Sums each token's rows of a table, rectifies, and takes each crop's mean.

    Autograd's own way back through `embedding_bag` is several times as slow on a CPU.
    """

    @staticmethod
    def forward(
        context: Any, table: torch.Tensor, rows: np.ndarray, sizes: np.ndarray
    ) -> torch.Tensor:
        channels = nn.functional.embedding_bag(torch.from_numpy(rows), table, mode="sum").relu_()
        context.kept = channels, rows, sizes, len(table)
        return _bags(np.arange(len(rows)), channels, sizes, "mean")

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        channels, rows, sizes, count = context.kept
        for (start, end), gradient in zip(
            itertools.pairwise([0, *sizes.cumsum()]), gradients[0], strict=True
        ):
            channels[start:end].sign_().mul_(gradient / (end - start))
        flat = rows.ravel().astype(np.min_scalar_type(count))  # numpy sorts small integers by radix
        users = np.argsort(flat, kind="stable") // rows.shape[1]
        return _bags(users, channels, np.bincount(flat, minlength=count), "sum"), None, None


def _bags(rows: np.ndarray, table: torch.Tensor, sizes: np.ndarray, mode: str) -> torch.Tensor:
    starts = torch.from_numpy(sizes.cumsum() - sizes)
    return nn.functional.embedding_bag(torch.from_numpy(rows), table, starts, mode=mode)
