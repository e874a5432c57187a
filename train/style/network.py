"""One of the style encoder's networks, in torch, and its loss."""

import itertools
from typing import Any

import numpy as np
import torch
from torch import nn

from styleseam.style.encoder import WIDTH
from styleseam.style.masks import PLACES, Masks, place_attributes
from styleseam.style.scorer import OWN_VARIANCE
from train.style.crops import CropBatch

INNER = 64  # the width of a token's embedding
CHANNELS = 384  # of the convolution
OUTER = 96  # the width of a crop's embedding
GENRE_PENALTY = 1.0
EPSILON = 1e-5


class StyleNetwork(nn.Module):
    """A convolution over masked tokens, averaged over a crop and projected to an embedding."""

    def __init__(self, masks: Masks) -> None:
        super().__init__()
        self._masks = masks
        self._places = torch.from_numpy(place_attributes())
        self.attributes = nn.Parameter(torch.randn(masks.attributes, INNER) / 2)
        self.convolution = nn.Parameter(
            torch.randn(WIDTH, INNER, CHANNELS) / (WIDTH * INNER) ** 0.5
        )
        self.places = nn.Parameter(torch.zeros(sum(PLACES), CHANNELS))
        self.projection = nn.Parameter(torch.randn(CHANNELS, OUTER) / CHANNELS**0.5)
        self.log_sharpness = nn.Parameter(torch.tensor([2.3, 2.0]))

    def pooled(self, batch: CropBatch) -> torch.Tensor:
        """Returns each crop's mean activations, (crops, channels).

        As in the encoder, the convolution is worked out once for each shape.
        """
        present = np.zeros(batch.shapes.max() + 1, dtype=bool)
        present[batch.shapes] = True
        shapes = np.flatnonzero(present)
        numbers = np.zeros(len(present), dtype=np.int64)
        numbers[shapes] = np.arange(len(shapes))
        attributes = torch.from_numpy(self._masks.unpack(shapes))
        inner = nn.functional.embedding(attributes, self.attributes).sum(1)
        # The table has a block of rows for each position in the convolution, and then the places'.
        shape_rows = (inner @ self.convolution).flatten(0, 1)
        place_rows = self.places[self._places].sum(1)
        table = torch.cat([shape_rows, place_rows])
        block_starts = len(shapes) * np.arange(WIDTH + 1)
        rows = np.column_stack([numbers[batch.shapes], batch.places]) + block_starts
        return _MeanOfRectified.apply(table, rows, batch.sizes)

    def loss(self, batch: CropBatch) -> torch.Tensor:
        """Asks each crop to pick out its writer's other one, both by angle and by distance.

        A penalty on the genres' means keeps them from being what the embeddings mostly show.
        """
        pooled = self.pooled(batch)
        normalised = nn.functional.batch_norm(pooled, None, None, training=True, eps=EPSILON)
        vectors = normalised @ self.projection
        products = vectors @ vectors.T
        squares = products.diagonal()
        cosines = products / (squares[:, None] * squares).clamp(min=EPSILON).sqrt()
        noise = torch.from_numpy(1 / batch.sizes).float() + OWN_VARIANCE / 2
        squared_distances = (squares[:, None] + squares - 2 * products).clamp(min=1e-3)
        distances = squared_distances / (noise[:, None] + noise)
        logits = torch.stack([cosines, -distances.log()]) * self.log_sharpness.exp()[:, None, None]

        count = len(vectors)
        logits = logits - 1e4 * torch.eye(count)  # a crop may not pick itself
        partners = torch.arange(count).roll(count // 2).repeat(2)
        contrastive = nn.functional.cross_entropy(logits.flatten(0, 1), partners)

        same_genre = torch.from_numpy(batch.genres[:, None] == batch.genres).float()
        genre_squares = (same_genre / same_genre.sum(1) * products).sum()
        return contrastive + GENRE_PENALTY * genre_squares / squares.sum()


class _MeanOfRectified(torch.autograd.Function):
    """Each crop's mean, over its tokens, of the rectified sum of a token's rows in a table.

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
        channels, rows, sizes, table_size = context.kept
        crops = itertools.pairwise([0, *sizes.cumsum()])
        # Each token's activations are overwritten with its gradient.
        for (start, end), gradient in zip(crops, gradients[0], strict=True):
            channels[start:end].sign_().mul_(gradient / (end - start))
        # numpy sorts small integers by radix, which is faster.
        flat_rows = rows.ravel().astype(np.min_scalar_type(table_size))
        tokens_by_row = np.argsort(flat_rows, kind="stable") // rows.shape[1]
        uses = np.bincount(flat_rows, minlength=table_size)
        return _bags(tokens_by_row, channels, uses, "sum"), None, None


def _bags(rows: np.ndarray, table: torch.Tensor, sizes: np.ndarray, mode: str) -> torch.Tensor:
    """Sums or averages a table's `rows`, in consecutive groups of `sizes`."""
    starts = torch.from_numpy(sizes.cumsum() - sizes)
    return nn.functional.embedding_bag(torch.from_numpy(rows), table, starts, mode=mode)
