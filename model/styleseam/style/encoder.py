"""The style encoder, which turns masked tokens into embeddings.

It is a few networks side by side, each of one convolution, a mean and a projection. The mean and
the projection are linear, so a span's embedding is the mean of its tokens' vectors. Sums over
spans can be added and subtracted, and a score splits exactly into a share for each token.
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
BLOCK = 256  # tokens whose channels are held at once
STEP = 32  # tokens that are summed within a processor's cache
ARRAYS = ("attributes", "convolution", "places", "projection", "offset")


@dataclass(frozen=True)
class Embedding:
    """The style of one text or, added up, of several. The order of adding does not matter.

    total: (size,), the sum of the tokens' vectors.
    squares: each chunk's squared total divided by its number of tokens, summed over the chunks.
    text_squares: the same for each text.
    token_squares: each text's number of tokens, squared and summed.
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
        """Returns one text's embedding, from each chunk's number of tokens and summed vectors."""
        tokens = int(sizes.sum())
        total = totals.sum(0, dtype=float)
        chunk_squares = (totals**2).sum(1, dtype=float) / np.maximum(sizes, 1)
        return cls(
            tokens=tokens,
            total=total,
            chunks=int((sizes > 0).sum()),
            squares=float(chunk_squares.sum()),
            texts=int(tokens > 0),
            text_squares=float(total @ total) / max(1, tokens),
            token_squares=float(tokens) ** 2,
        )

    def __add__(self, other: "Embedding") -> "Embedding":
        return Embedding(
            tokens=self.tokens + other.tokens,
            total=self.total + other.total,
            chunks=self.chunks + other.chunks,
            squares=self.squares + other.squares,
            texts=self.texts + other.texts,
            text_squares=self.text_squares + other.text_squares,
            token_squares=self.token_squares + other.token_squares,
        )

    @property
    def vector(self) -> np.ndarray:
        """Returns the mean of the tokens' vectors."""
        return self.total / max(1, self.tokens)

    @property
    def scatter(self) -> float:
        """Returns the chunks' weighted sum of squares about `vector`.

        It has `chunks - 1` degrees of freedom.
        """
        return max(0.0, self.squares - float(self.total @ self.vector))

    @property
    def between(self) -> float:
        """Returns the part of `scatter` that lies between the texts.

        It has `texts - 1` degrees of freedom.
        """
        return max(0.0, self.text_squares - float(self.total @ self.vector))

    @property
    def concentration(self) -> float:
        """Returns how much of it is one text: 1 for one, and 1 / n for n texts of equal length."""
        return self.token_squares / self.tokens**2 if self.tokens else 1.0


@dataclass(frozen=True, eq=False)
class StyleEncoder:
    """The networks' weights, and the masks that they read through.

    attributes: (networks, attributes, inner).
    convolution: (networks, WIDTH, inner, channels).
    places: (networks, place attributes, channels), which includes the bias.
    projection: (networks, channels, outer).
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
        """Rebuilds an encoder from what `stored` returned."""
        masks = Masks(config["kept"], config["endings"], arrays["lexicon"], arrays["bands"])
        weights = {name: arrays[name].astype(np.float32) for name in ARRAYS}
        return cls(masks, **weights)

    def stored(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """Returns the config and the arrays that `read` takes."""
        config = {"kept": list(self.masks.kept), "endings": list(self.masks.endings)}
        arrays = {name: getattr(self, name).astype(np.float16) for name in ARRAYS}
        arrays["lexicon"] = self.masks.lexicon
        arrays["bands"] = self.masks.bands
        return config, arrays

    @property
    def size(self) -> int:
        """Returns the number of dimensions of an embedding."""
        return len(self.offset)

    def mask(self, text: str) -> Masked:
        """Splits a text into tokens, and hides its subject."""
        return self.masks.apply(tokens(text))

    def embed(self, texts: Iterable[str]) -> Embedding:
        """Returns one embedding for all the texts together."""
        empty = Embedding(
            tokens=0,
            total=np.zeros(self.size),
            chunks=0,
            squares=0.0,
            texts=0,
            text_squares=0.0,
            token_squares=0.0,
        )
        return sum((self.embed_masked(self.mask(text)) for text in texts), empty)

    def embed_masked(self, masked: Masked) -> Embedding:
        """Returns one text's embedding, from equal chunks of about CHUNK tokens."""
        chunks = max(1, round(len(masked) / CHUNK))
        edges = np.linspace(0, len(masked), chunks + 1).round().astype(int)
        return Embedding.of_chunks(np.diff(edges), self.totals(masked, edges))

    def totals(self, masked: Masked, edges: Sequence[int] | np.ndarray) -> np.ndarray:
        """Sums the tokens' vectors between each edge and the next, as (spans, size).

        The edges must be in ascending order, and may repeat.
        """
        starts = np.asarray(edges[:-1])
        ends = np.asarray(edges[1:])
        totals = np.zeros((len(starts), self.size), dtype=np.float32)
        for block_start, channels in self._channels(masked):
            block_end = block_start + len(channels)
            first_span = np.searchsorted(ends, block_start, "right")
            spans = slice(first_span, np.searchsorted(starts, block_end))
            positions = np.arange(block_start, block_end)
            inside = (starts[spans, None] <= positions) & (positions < ends[spans, None])
            totals[spans] += self._project(inside.astype(np.float32) @ channels)
        return totals - np.outer(ends - starts, self.offset).astype(np.float32)

    def along(self, masked: Masked, directions: np.ndarray) -> np.ndarray:
        """Returns each token's vector times each direction, as (tokens, directions).

        directions: (directions, size).
        """
        networks = len(self.projection)
        by_network = directions.T.astype(np.float32).reshape(networks, -1, len(directions))
        weights = np.concatenate(self.projection @ by_network)
        products = [channels @ weights for _, channels in self._channels(masked)]
        return np.concatenate(products) - directions @ self.offset

    def _project(self, channels: np.ndarray) -> np.ndarray:
        """Projects (rows, networks * channels) to (rows, size)."""
        by_network = channels.reshape(len(channels), *self.projection.shape[:2]).transpose(1, 0, 2)
        return np.concatenate(by_network @ self.projection, axis=1)

    def _channels(self, masked: Masked) -> Iterator[tuple[int, np.ndarray]]:
        """Yields each block's first position and its activations, (tokens, networks * channels).

        A text has few distinct shapes, so each is convolved once and then looked up.
        """
        shapes, rows = np.unique(masked.shapes, return_inverse=True)
        tables = _shape_tables(self, shapes.astype(np.int64).tobytes())
        for block_start in range(0, len(masked), BLOCK):
            block_size = min(BLOCK, len(masked) - block_start)
            channels = np.empty((block_size, tables.shape[2]), np.float32)
            for offset in range(0, block_size, STEP):
                part = channels[offset : offset + STEP]
                start = block_start + offset
                end = start + len(part)
                # The default mode, "raise", would write through a buffer.
                np.take(self._place_table, masked.places[start:end], axis=0, out=part, mode="clip")
                for shift, table in enumerate(tables):
                    part += table[rows[start + shift : end + shift]]
                np.maximum(part, 0, out=part)
            yield block_start, channels

    @functools.cached_property
    def _place_table(self) -> np.ndarray:
        """Returns what each place adds to a token's channels, (places, networks * channels)."""
        return np.concatenate(self.places[:, place_attributes()].sum(2), axis=1, dtype=np.float32)


@functools.lru_cache(2)  # a document is read again for its reasons, and two threads read at once
def _shape_tables(encoder: StyleEncoder, shapes: bytes) -> np.ndarray:
    """Returns what each shape adds to a token's channels, from each position of the convolution.

    The result is (WIDTH, shapes, networks * channels). The shapes are bytes so that they hash.
    """
    attributes = encoder.masks.unpack(np.frombuffer(shapes, np.int64))
    vectors = encoder.attributes[:, attributes].sum(2)
    networks, _, _, channels = encoder.convolution.shape
    tables = np.empty((WIDTH, len(attributes), networks, channels), np.float32)
    np.matmul(vectors[:, None], encoder.convolution, out=tables.transpose(2, 0, 1, 3))
    return tables.reshape(WIDTH, len(attributes), -1)
