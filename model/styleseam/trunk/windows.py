"""Lays a document's units out in overlapping windows, and pools token states back into unit states."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from styleseam.errors import StyleseamError

WINDOW_TOKENS = 512
UNIT_TOKENS = 254  # two units, their separators and <s> always fit one window
OVERLAP_TOKENS = 48
EVEN_TOKENS = 126
# The tokenizer takes some hundred bytes for each character, so it gets a piece at a time. No token spans such a cut,
# unless a run without a space is longer than a piece.
PIECE = re.compile(r".{1,100000}\Z|.{1,100000}(?<=\S)(?= )|.{100000}", re.DOTALL)
VIEWS = ("mean", "first", "last", "separator")


@dataclass(frozen=True)
class Window:
    """`<s> unit </s> unit </s> ...`, starting at the document's unit number `first`.

    ids: (tokens,). lengths: (units,) tokens in each unit, without its separator.
    shares: (units, views), how much of each view of each unit this window supplies; over all windows they sum to 1.
    """

    ids: np.ndarray
    first: int
    lengths: np.ndarray
    shares: np.ndarray

    @property
    def units(self) -> slice:
        return slice(self.first, self.first + len(self.lengths))

    def pooling(self) -> np.ndarray:
        """(units, views, tokens). Pooling is a matrix product so that numpy and autograd can share it."""
        return (self._views() * self.shares[:, :, None]).astype(np.float32)

    def means(self) -> np.ndarray:
        """(units, tokens): averages each unit's tokens."""
        return self._views()[:, 0].astype(np.float32)

    def _views(self) -> np.ndarray:
        separators = np.cumsum(self.lengths + 1)[:, None]
        lengths = np.maximum(self.lengths, 1)[:, None]
        starts, at = separators - lengths, np.arange(len(self.ids))
        views = [
            ((at >= starts) & (at < separators)) / lengths,
            at == starts,
            at == separators - 1,
            at == separators,
        ]
        return np.stack(views, axis=1)


class Windower:
    def __init__(self, folder: Path) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises plain Exception
            raise StyleseamError(
                f"{folder / 'tokenizer.json'}: damaged ({error}); download it again"
            ) from error
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = (
            True  # a literal <s> or <mask> in a user's text is text
        )
        self._start, self._separator = (
            self._tokenizer.token_to_id(token) for token in ("<s>", "</s>")
        )
        if self._start is None or self._separator is None:
            raise StyleseamError(f"{folder}: the trunk needs a RoBERTa model, and this is not one")

    def tokens(self, text: str) -> list[int]:
        text = text.encode("utf-8", "replace").decode(
            "utf-8"
        )  # the tokenizer refuses lone surrogates
        pieces = (
            self._tokenizer.encode(piece[0], add_special_tokens=False)
            for piece in PIECE.finditer(text)
        )
        return [token for piece in pieces for token in piece.ids]

    def windows(self, units: Sequence[str]) -> list[Window]:
        """Windows of whole units, in which every boundary lies inside at least one window."""
        return self.pack([_head_and_tail(self.tokens(unit)) for unit in units])

    def apart(self, units: Sequence[str]) -> list[Window]:
        """A window for each unit, which so has no context."""
        return [replace(self.windows([unit])[0], first=number) for number, unit in enumerate(units)]

    def even(self, text: str) -> list[Window]:
        """Short windows of equal length, each of one unit, which together hold all of a text."""
        tokens = self.tokens(text)
        count = -(-len(tokens) // EVEN_TOKENS)
        edges = [len(tokens) * number // max(1, count) for number in range(count + 1)]
        return [self.pack([tokens[start:end]])[0] for start, end in itertools.pairwise(edges)]

    def pack(self, units: Sequence[list[int]]) -> list[Window]:
        spans = _spans([len(unit) + 1 for unit in units])
        covers = np.zeros(len(units))
        for start, end in spans:
            covers[start:end] += 1
        windows = []
        for number, (start, end) in enumerate(spans):
            at = np.arange(start, end)
            # A unit's opening is read where its predecessor is in view, and its close where its successor is.
            earliest = at >= (spans[number - 1][1] if number else 0)
            latest = at < (spans[number + 1][0] if number + 1 < len(spans) else end)
            ids = [
                self._start,
                *(token for unit in units[start:end] for token in (*unit, self._separator)),
            ]
            lengths = np.array([len(unit) for unit in units[start:end]])
            shares = np.stack([1 / covers[at], earliest, latest, latest], axis=1)
            windows.append(Window(np.array(ids, dtype=np.int64), start, lengths, shares))
        return windows


def pool(windows: Sequence[Window], states: Sequence[np.ndarray]) -> np.ndarray:
    """One document's token states, (tokens, width) for each window, as (units, views, width)."""
    pooled = np.zeros((windows[-1].units.stop, len(VIEWS), states[0].shape[1]), dtype=np.float32)
    for window, tokens in zip(windows, states, strict=True):
        matrix = window.pooling().reshape(-1, len(tokens))
        pooled[window.units] += (matrix @ tokens).reshape(-1, *pooled.shape[1:])
    return pooled


def _head_and_tail(tokens: list[int]) -> list[int]:
    return (
        tokens
        if len(tokens) <= UNIT_TOKENS
        else tokens[: UNIT_TOKENS // 2] + tokens[-UNIT_TOKENS // 2 :]
    )


def _spans(sizes: list[int]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    start = end = 0
    while end < len(sizes):
        used = 1 + sum(sizes[start:end])
        while end < len(sizes) and used + sizes[end] <= WINDOW_TOKENS:
            used += sizes[end]
            end += 1
        spans.append((start, end))
        floor, start = start, end - 1
        while start - 1 > floor and sum(sizes[start - 1 : end]) <= OVERLAP_TOKENS:
            start -= 1
    return spans
