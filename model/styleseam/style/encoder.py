"""Masked tokens to embeddings: one convolution, a mean and a projection, in each of a few networks side by side.

The mean and the projection are linear, so a span's embedding is the mean of its tokens' vectors. Sums over spans can
be added and subtracted, and a score splits exactly into a share for each token.
"""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from styleseam.style.masks import Masked, Masks, place_attributes
from styleseam.style.tokens import tokens

WIDTH = 3  # of the convolution, in tokens
CHUNK = 85  # tokens, or about 75 words
BLOCK, STEP = (
    256,
    32,
)  # tokens whose channels are held at once, and that are summed within a processor's cache
ARRAYS = ("attributes", "convolution", "places", "projection", "offset")


@dataclass(frozen=True)
class Embedding:
    """Of one text or, added up, of several. It holds only sums, so the order of adding does not matter.

    total: (size,), the sum of the tokens' vectors. squares: each chunk's squared total over its tokens, summed.
    text_squares: the same for each text. token_squares: each text's number of tokens, squared and summed.
    """

    tokens: int
    total: np.ndarray
    chunks: int
    squares: float
    texts: int
    text_squares: float
    token_squares: float

    @classmethod
    def of_chunks(cls, sizes: np.ndarray, totals: np.ndarray) -> "Embedding":
        """Of one text."""
        count, total = int(sizes.sum()), totals.sum(0, dtype=float)
        squares = float(((totals**2).sum(1, dtype=float) / np.maximum(sizes, 1)).sum())
        whole = int(count > 0), float(total @ total) / max(1, count), float(count) ** 2
        return cls(count, total, int((sizes > 0).sum()), squares, *whole)

    def __add__(self, other: "Embedding") -> "Embedding":
        return Embedding(
            *(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True))
        )

    @property
    def vector(self) -> np.ndarray:
        return self.total / max(1, self.tokens)

    @property
    def scatter(self) -> float:
        """The chunks' weighted sum of squares about `vector`. It has `chunks - 1` degrees of freedom."""
        return max(0.0, self.squares - float(self.total @ self.vector))

    @property
    def between(self) -> float:
        """The part of `scatter` that lies between the texts. It has `texts - 1` degrees of freedom."""
        return max(0.0, self.text_squares - float(self.total @ self.vector))

    @property
    def concentration(self) -> float:
        """1 for one text, and 1 / n for n texts of equal length."""
        return self.token_squares / self.tokens**2 if self.tokens else 1.0


@dataclass(frozen=True, eq=False)
class StyleEncoder:
    """attributes: (networks, attributes, inner). convolution: (networks, WIDTH, inner, channels).

    places: (networks, place attributes, channels), which includes the bias. projection: (networks, channels, outer).
    offset: (size,), the training texts' mean. The size is networks * outer.
    """

    masks: Masks
    attributes: np.ndarray
    convolution: np.ndarray
    places: np.ndarray
    projection: np.ndarray
    offset: np.ndarray

    @classmethod
    def read(cls, config: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> "StyleEncoder":
        masks = Masks(config["kept"], config["endings"], arrays["lexicon"], arrays["bands"])
        return cls(masks, *(arrays[name].astype(np.float32) for name in ARRAYS))

    def stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """The config and the arrays that `read` takes."""
        masks, arrays = (
            self.masks,
            {name: getattr(self, name).astype(np.float16) for name in ARRAYS},
        )
        config = {"kept": list(masks.kept), "endings": list(masks.endings)}
        return config, arrays | {"lexicon": masks.lexicon, "bands": masks.bands}

    @property
    def size(self) -> int:
        return len(self.offset)

    def mask(self, text: str) -> Masked:
        return self.masks.apply(tokens(text))

    def embed(self, texts: Iterable[str]) -> Embedding:
        """Several texts as one."""
        nothing = Embedding(0, np.zeros(self.size), 0, 0.0, 0, 0.0, 0.0)
        return sum((self.embed_masked(self.mask(text)) for text in texts), nothing)

    def embed_masked(self, masked: Masked) -> Embedding:
        edges = (
            np.linspace(0, len(masked), max(1, round(len(masked) / CHUNK)) + 1).round().astype(int)
        )
        return Embedding.of_chunks(np.diff(edges), self.totals(masked, edges))

    def totals(self, masked: Masked, edges: Sequence[int] | np.ndarray) -> np.ndarray:
        """(spans, size): the sum of the tokens' vectors between each edge and the next. Edges never fall."""
        starts, ends = np.asarray(edges[:-1]), np.asarray(edges[1:])
        totals = np.zeros((len(starts), self.size), dtype=np.float32)
        for first, channels in self._channels(masked):
            spans = slice(
                np.searchsorted(ends, first, "right"),
                np.searchsorted(starts, first + len(channels)),
            )
            at = np.arange(first, first + len(channels))
            inside = (starts[spans, None] <= at) & (at < ends[spans, None])
            summed = (inside.astype(np.float32) @ channels).reshape(
                len(inside), *self.projection.shape[:2]
            )
            totals[spans] += np.concatenate(summed.transpose(1, 0, 2) @ self.projection, axis=1)
        return totals - np.outer(ends - starts, self.offset).astype(np.float32)

    def along(self, masked: Masked, directions: np.ndarray) -> np.ndarray:
        """(tokens, directions): each token's vector times each of the directions, (directions, size)."""
        split = directions.T.astype(np.float32).reshape(len(self.projection), -1, len(directions))
        weights = np.concatenate(self.projection @ split)
        return (
            np.concatenate([channels @ weights for _, channels in self._channels(masked)])
            - directions @ self.offset
        )

    def _channels(self, masked: Masked) -> Iterator[tuple[int, np.ndarray]]:
        """A block at a time: its first token, and (tokens, networks * channels).

        A text has few distinct shapes, so the convolution is worked out for each once, and then looked up.
        """
        shapes, rows = np.unique(masked.shapes, return_inverse=True)
        tables = _tables(self, shapes.astype(np.int64).tobytes())
        for first in range(0, len(masked), BLOCK):
            channels = np.empty((min(BLOCK, len(masked) - first), tables.shape[2]), np.float32)
            for start in range(0, len(channels), STEP):
                part, at = channels[start : start + STEP], first + start
                np.take(
                    self._by_place, masked.places[at : at + len(part)], 0, part, "clip"
                )  # "raise" would buffer
                for shift, table in enumerate(tables):
                    part += table[rows[at + shift : at + shift + len(part)]]
                np.maximum(part, 0, out=part)
            yield first, channels

    @functools.cached_property
    def _by_place(self) -> np.ndarray:
        return np.concatenate(self.places[:, place_attributes()].sum(2), axis=1, dtype=np.float32)


@functools.lru_cache(2)  # a document is read again for its reasons, and two threads read at once
def _tables(encoder: StyleEncoder, shapes: bytes) -> np.ndarray:
    """(WIDTH, shapes, networks * channels): what each shape adds to a token's channels, from each place beside it."""
    inner = encoder.attributes[:, encoder.masks.unpack(np.frombuffer(shapes, np.int64))].sum(2)
    networks, _, _, channels = encoder.convolution.shape
    tables = np.empty((WIDTH, inner.shape[1], networks, channels), np.float32)
    np.matmul(inner[:, None], encoder.convolution, out=tables.transpose(2, 0, 1, 3))
    return tables.reshape(WIDTH, inner.shape[1], -1)
