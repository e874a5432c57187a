"""A document's units in overlapping windows, and the pooling of token states into units."""

import itertools
import math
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
# The tokenizer takes some hundred bytes for each character, so it gets a piece at a time. No token
# spans such a cut, unless a run without a space is longer than a piece.
PIECE = re.compile(r".{1,100000}\Z|.{1,100000}(?<=\S)(?= )|.{100000}", re.DOTALL)
VIEWS = ("mean", "first", "last", "separator")


@dataclass(frozen=True)
class TokenWindow:
    """A run of units as the trunk reads it: `<s> unit </s> unit </s> ...`.

    ids: (tokens,).
    first: the number of its first unit in the document.
    lengths: (units,), the tokens in each unit, without its separator.
    shares: (units, views), how much of each view of each unit this window supplies. Over all
        windows they sum to 1.
    """

    ids: np.ndarray
    first: int
    lengths: np.ndarray
    shares: np.ndarray

    @property
    def units(self) -> slice:
        """Returns which of the document's units it holds."""
        return slice(self.first, self.first + len(self.lengths))

    def pooling(self) -> np.ndarray:
        """Returns the weights that pool token states into views, (units, views, tokens).

        Pooling is a matrix product so that numpy and autograd can share it.
        """
        return (self._views() * self.shares[:, :, None]).astype(np.float32)

    def means(self) -> np.ndarray:
        """Returns the weights that average each unit's tokens, (units, tokens)."""
        return self._views()[:, 0].astype(np.float32)

    def _views(self) -> np.ndarray:
        separators = np.cumsum(self.lengths + 1)[:, None]
        lengths = np.maximum(self.lengths, 1)[:, None]
        starts = separators - lengths
        positions = np.arange(len(self.ids))
        mean = ((positions >= starts) & (positions < separators)) / lengths
        first = positions == starts
        last = positions == separators - 1
        separator = positions == separators
        return np.stack([mean, first, last, separator], axis=1)


class Windower:
    """A backbone's tokenizer, and the ways in which it lays text out in windows."""

    def __init__(self, folder: Path) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises plain Exception
            raise StyleseamError(
                f"{folder / 'tokenizer.json'}: damaged ({error}); download it again"
            ) from error
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # A literal <s> or <mask> in a user's text is only text.
        self._tokenizer.encode_special_tokens = True
        is_bert = self._tokenizer.token_to_id("<s>") is None
        self._start = self._tokenizer.token_to_id("[CLS]" if is_bert else "<s>")
        self._separator = self._tokenizer.token_to_id("[SEP]" if is_bert else "</s>")
        if self._start is None or self._separator is None:
            raise StyleseamError(
                f"{folder}: the trunk needs a RoBERTa or BERT model, and this is not one"
            )

    def tokens(self, text: str) -> list[int]:
        """Returns a text's token ids, without <s> and </s>."""
        ids = []
        for piece in PIECE.finditer(without_surrogates(text)):
            ids += self._tokenizer.encode(piece[0], add_special_tokens=False).ids
        return ids

    def windows(self, units: Sequence[str]) -> list[TokenWindow]:
        """Returns windows of whole units, such that every boundary lies inside at least one."""
        return self.pack([_head_and_tail(self.tokens(unit)) for unit in units])

    def apart(self, units: Sequence[str]) -> list[TokenWindow]:
        """Returns a window for each unit, so that no unit has any context."""
        return [replace(self.windows([unit])[0], first=number) for number, unit in enumerate(units)]

    def even(self, text: str) -> list[TokenWindow]:
        """Cuts all of a text into short windows of equal length, each of one unit."""
        tokens = self.tokens(text)
        count = math.ceil(len(tokens) / EVEN_TOKENS)
        edges = [len(tokens) * number // max(1, count) for number in range(count + 1)]
        return [self.pack([tokens[start:end]])[0] for start, end in itertools.pairwise(edges)]

    def pack(self, units: Sequence[list[int]]) -> list[TokenWindow]:
        """Lays units of token ids out in overlapping windows."""
        spans = _spans([len(unit) + 1 for unit in units])
        windows = []
        for (start, end), shares in zip(spans, _shares(spans, len(units)), strict=True):
            ids = [self._start]
            for unit in units[start:end]:
                ids += [*unit, self._separator]
            lengths = np.array([len(unit) for unit in units[start:end]])
            windows.append(TokenWindow(np.array(ids, dtype=np.int64), start, lengths, shares))
        return windows


def without_surrogates(text: str) -> str:
    """Replaces lone surrogates, which tokenizers refuse, with question marks."""
    return text.encode("utf-8", "replace").decode("utf-8")


def pool(windows: Sequence[TokenWindow], states: Sequence[np.ndarray]) -> np.ndarray:
    """Pools a document's states, (tokens, width) for each window, into (units, views, width)."""
    units = windows[-1].units.stop
    width = states[0].shape[1]
    pooled = np.zeros((units, len(VIEWS), width), dtype=np.float32)
    for window, tokens in zip(windows, states, strict=True):
        matrix = window.pooling().reshape(-1, len(tokens))
        pooled[window.units] += (matrix @ tokens).reshape(-1, len(VIEWS), width)
    return pooled


def _head_and_tail(tokens: list[int]) -> list[int]:
    """Cuts the middle out of a unit that is longer than UNIT_TOKENS."""
    if len(tokens) <= UNIT_TOKENS:
        return tokens
    half = UNIT_TOKENS // 2
    return tokens[:half] + tokens[-half:]


def _spans(sizes: list[int]) -> list[tuple[int, int]]:
    """Returns the units at which each window starts and ends, given each unit's tokens."""
    spans: list[tuple[int, int]] = []
    start = 0
    end = 0
    while end < len(sizes):
        used = 1 + sum(sizes[start:end])  # <s>, and the overlap with the last window
        while end < len(sizes) and used + sizes[end] <= WINDOW_TOKENS:
            used += sizes[end]
            end += 1
        spans.append((start, end))
        # The next window repeats the last unit, and as many before it as fit in the overlap.
        previous_start = start
        start = end - 1
        while start - 1 > previous_start and sum(sizes[start - 1 : end]) <= OVERLAP_TOKENS:
            start -= 1
    return spans


def _shares(spans: list[tuple[int, int]], unit_count: int) -> list[np.ndarray]:
    """Returns `TokenWindow.shares` for each window.

    A unit's mean is shared by all the windows that hold it. Its opening is read in the earliest,
    where the unit before is in view, and its close in the latest, where the unit after is.
    """
    coverage = np.zeros(unit_count)
    for start, end in spans:
        coverage[start:end] += 1
    shares = []
    for number, (start, end) in enumerate(spans):
        previous_end = spans[number - 1][1] if number else 0
        next_start = spans[number + 1][0] if number + 1 < len(spans) else end
        units = np.arange(start, end)
        is_earliest = units >= previous_end
        is_latest = units < next_start
        shares.append(np.stack([1 / coverage[units], is_earliest, is_latest, is_latest], axis=1))
    return shares
