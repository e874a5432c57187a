"""Learns which habits to count, and what is usual for each."""

import itertools
import random
from collections import Counter
from collections.abc import Sequence

import numpy as np

from styleseam.stylometry import habits
from styleseam.stylometry.tokens import commonest_codes, plain, tokenize, word_code
from train.verifier.samples import cut
from train.writers import NameMask, Writer

SIZES = {"punctuation": 60, "skeleton n-grams": 1500, "character n-grams": 5000, "words": 2000, habits.TAGS: 500}
WORDS = 400
TEXTS_A_GENRE = 1000
LEXICON = 50_000
RARITY_POWER = 6  # a shared word says next to nothing unless it is very rare


def learn_families(
    writers: Sequence[Writer], names: Sequence[str], mask: NameMask
) -> tuple[list[str], dict[str, habits.Family]]:
    """The commonest tokens, and each family's items with their mean and spread. Every genre counts the same."""
    rng, texts = random.Random(0), []
    for _, members in itertools.groupby(writers, lambda writer: writer.genre):
        genre = list(members)[:TEXTS_A_GENRE]
        each = max(2, TEXTS_A_GENRE // len(genre))
        words = min(WORDS, int(np.median([sum(len(p.split()) for p in writer.passages) for writer in genre])) // 3)
        texts += [sample.text for writer in genre for sample in cut(writer, words, each, mask, rng)][:TEXTS_A_GENRE]
    tokens = Counter(token for text in texts for token in tokenize(text.lower()))
    vocabulary = [token for token, _ in tokens.most_common(habits.KEPT_TOKENS)]
    found = [habits.items(text, frozenset(vocabulary), names) for text in texts]
    families = {}
    for name in names:
        if name == "function words":
            codes = np.unique(np.array([word_code(token) for token in vocabulary[: habits.FUNCTION_TOKENS]], np.uint64))
        else:
            codes = commonest_codes((each[name] for each in found), SIZES[name])[0]
        counter = habits.Family(codes, np.zeros(0), np.ones(0))
        roots = np.array([habits.roots(counter.count(each[name])) for each in found], dtype=np.float32)
        families[name] = habits.Family(codes, roots.mean(0), roots.std(0) + 1e-4)
    return vocabulary, families


def learn_rarity(writers: Sequence[Writer]) -> dict[str, np.ndarray]:
    """The profiler's `lexicon` and `rarity`, from the number of passages in which each word occurs."""
    passages = [set(tokenize(plain(passage).lower())) for writer in writers for passage in writer.passages]
    codes, spread = commonest_codes((np.array([*map(word_code, each)], np.uint64) for each in passages), LEXICON)
    rarity = np.log((len(passages) + 1) / np.append(spread + 1, 1)) / np.log(len(passages) + 1)
    return {"lexicon": codes, "rarity": (rarity**RARITY_POWER).astype(np.float32)}
