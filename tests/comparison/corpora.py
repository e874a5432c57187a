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


def prose(writer, words, seed=0, own=0.15, letters="bdgklmnprs"):
    """Common words, with a share `own` of the writer's favourites among them."""
    vocabulary = [a + vowel + b for a in letters for vowel in "aeiou" for b in "lnt"]
    favourites = random.Random(f"writer {writer}").sample(vocabulary, 12)
    rng = random.Random(f"{writer} {seed}")
    return " ".join(
        rng.choice(favourites if rng.random() < own else vocabulary) for _ in range(words)
    )


def shelf(writers, works=3, words=1000, own=0.15):
    """Each writer's works, by name."""
    return {name: [prose(name, words, seed, own) for seed in range(works)] for name in writers}
