"""Runs the trunk over prose, once for everything that reads its states."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from styleseam.segmentation.prose import Prose
from styleseam.stylometry.tokens import neutral
from styleseam.trunk.sections import by_section

if TYPE_CHECKING:
    from styleseam.trunk.encoder import Encoder

T = TypeVar("T")
SENTENCE_CHARACTERS = 2000  # a longer one keeps its head and tail


def as_read(prose: Prose) -> Prose:
    """Returns prose as the trunk reads it: with neutral typography, and long sentences clipped."""
    half = SENTENCE_CHARACTERS // 2
    sentences = []
    for sentence in prose.sentences:
        if len(sentence) > SENTENCE_CHARACTERS:
            sentence = f"{sentence[:half]} {sentence[-half:]}"
        sentences.append(neutral(sentence) or ".")
    return Prose(tuple(sentences), prose.opens)


def read_sections(
    encoder: "Encoder", documents: Sequence[Prose], read: Callable[[Prose, np.ndarray], T]
) -> list[list[tuple[T, slice]]]:
    """Calls `read` with each section and its sentences' states, and returns as `by_section` does.

    Each document has two sentences or more.
    """

    def work(sections: list[Sequence[tuple[str, bool]]]) -> list[T]:
        texts = []
        for section in sections:
            sentences, opens = zip(*section, strict=True)
            texts.append(as_read(Prose(sentences, opens)))
        windows = [encoder.windower.windows(prose.sentences) for prose in texts]
        encoded = encoder.encode(windows)
        return [read(prose, states.units) for prose, states in zip(texts, encoded, strict=True)]

    rows = [list(zip(prose.sentences, prose.opens, strict=True)) for prose in documents]
    return by_section(work, rows, size=lambda row: len(row[0]))


def by_boundary(sections: Sequence[tuple[np.ndarray, slice]]) -> np.ndarray:
    """Joins the sections' rows for boundaries into the document's."""
    return np.concatenate([rows[own] for rows, own in sections])


def by_sentence(sections: Sequence[tuple[np.ndarray, slice]]) -> np.ndarray:
    """Joins the sections' rows for sentences into the document's."""
    last_rows, _ = sections[-1]
    return np.concatenate([by_boundary(sections), last_rows[-1:]])
