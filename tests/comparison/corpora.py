"""Small generated corpora."""

import random

from tests.synthetic import passage


def by_writers(writers=3, texts=3, sentences=60):
    rng = random.Random(0)
    return [
        (f"w{writer}", passage(writer, rng, sentences))
        for writer in range(writers)
        for _ in range(texts)
    ]


def from_one_urn(texts, words, vocabulary, seed=0):
    """Texts that differ by chance alone."""
    rng = random.Random(seed)
    return [
        " ".join(rng.choices(vocabulary, [1 / (n + 1) for n in range(len(vocabulary))], k=words))
        for _ in range(texts)
    ]


def write(folder, names):
    """A different text under each name."""
    for name, (_, text) in zip(names, by_writers(len(names), 1), strict=True):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder
