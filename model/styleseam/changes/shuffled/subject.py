"""What a sentence is about, by a sentence encoder."""

from collections.abc import Sequence

import numpy as np

from styleseam.changes.shuffled.likeness import as_read
from styleseam.trunk.encoder import Encoder


def subjects(encoder: Encoder, documents: Sequence[Sequence[str]]) -> list[np.ndarray]:
    """Returns unit vectors for each document's sentences, (sentences, width).

    Each is the mean of all of a sentence's token states, as such encoders were trained to give.
    """
    windows = [encoder.windower.apart([*map(as_read, sentences)]) for sentences in documents]
    vectors = []
    for encoded in encoder.encode(windows):
        means = np.stack([states.mean(0, dtype=np.float32) for states in encoded.tokens])
        vectors.append(means / np.linalg.norm(means, axis=1, keepdims=True))
    return vectors
