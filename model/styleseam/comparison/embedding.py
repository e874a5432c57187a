"""The style vectors of texts, for a user's own analysis."""

import numpy as np

from styleseam import own_words
from styleseam.comparison.features import check_number
from styleseam.comparison.sources import several
from styleseam.errors import StyleseamError
from styleseam.formats.arguments import Texts, as_document
from styleseam.model.loader import Model
from styleseam.model.weights import STYLE, PathLike
from styleseam.style.model import read_encoder
from styleseam.threads import single_blas


def embed(texts: Texts, *, model: PathLike | None = None, threads: int | None = None) -> np.ndarray:
    """Returns the style vector of each English text, as the rows of an array.

    texts: one or several, each a `str` or a file's `Path`.
    model: a folder from `python -m train`, in place of the shipped model.

    Quotations and other languages are set aside. A text with nothing left is an error, so that the
    rows always match the texts.
    """
    if threads is not None:
        check_number("threads", threads, 1)
    encoder = read_encoder(Model.load(model).part(STYLE))
    vectors = []
    with single_blas(threads):
        for number, text in enumerate(several(texts), 1):
            own = own_words.choose(as_document(text))
            if not own.counted.any():
                raise StyleseamError(f"text {number}, {own.name}: {own.why_empty}")
            vectors.append(encoder.embed([own.prose]).vector)
    return np.array(vectors).reshape(len(vectors), encoder.size)
