"""Describes each sentence on its own, and measures how alike any two of a problem are."""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from styleseam.stylometry.tokens import character_ngrams, plain, tokenize, word_code

SLOTS = 2**20
COMMON = 150  # tokens, which are a matter of grammar and not of subject
SENTENCE_CHARACTERS = 1000
LEADING = 12  # of a projection's directions, which are also compared without the rest
SPEECH = re.compile(r'"[^"]*(?:"|$)')
# Either-or habits: of the keyboard, in the text as it is; and of the narrator, outside quotation marks.
TYPING = (
    (r"[“”]|\w’\w", r"\"|\w'\w"),
    (r"…", r"\.\.\."),
    (r"[—–]", r"--| - "),
    (r"\w[—–]\w|\w--\w", r" [—–-]+ "),
)
TELLING = (
    (
        r"\b(?:is|are|has|does|says|looks|knows|feels|thinks|can't)\b",
        r"\b(?:was|were|had|did|said|could|\w{3,}ed)\b",
    ),
    (r"\b(?:I|[Mm]y|me|myself)\b", r"(?i)\b(?:he|she|him|her|his)\b"),
    (r"\b[Yy]ou(?:rs?|rself)?\b", r"\b(?:I|[Mm]y|me|[Hh]e|[Ss]he)\b"),
    (r"(?i)\b(?:she|her|herself)\b", r"(?i)\b(?:he|him|his|himself)\b"),
)
MEASURES = (
    2 * 3 + 2 + 5 + 1 + 4 + 2
)  # projections, layers, bags, having names, habits, and the two lengths


@dataclass(frozen=True)
class Sentences:
    """vectors: (sentences, size) each. bags: (sentences, SLOTS) each, the names first. typing, telling: -1, 0 or 1."""

    vectors: Sequence[np.ndarray]
    bags: Sequence[sparse.csr_array]
    typing: np.ndarray
    telling: np.ndarray
    words: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Sentences":
        vectors, bags = [each[rows] for each in self.vectors], [each[rows] for each in self.bags]
        return Sentences(vectors, bags, self.typing[rows], self.telling[rows], self.words[rows])

    def likeness(self) -> np.ndarray:
        """(sentences, sentences, MEASURES). What every sentence of the problem shares counts for little."""
        writer, scene, *layers = (each.astype(np.float32) for each in self.vectors)
        centred = [
            x - x.mean(0) for x in (writer, writer[:, :LEADING], scene, scene[:, :LEADING], *layers)
        ]
        dense = [_cosines(x @ x.T) * 4 for x in (writer, scene, *centred)]
        shared = [np.sqrt(_cosines(_inner(bag))) * 3 for bag in self.bags]
        named, lengths = np.diff(self.bags[0].indptr)[:, None] > 0, np.log(self.words / 20)
        habits = [
            x @ x.T
            for x in (
                named,
                self.typing[:, :1],
                self.typing[:, 1:],
                self.telling[:, :1],
                self.telling[:, 1:],
            )
        ]
        sizes = [np.minimum.outer(lengths, lengths), np.maximum.outer(lengths, lengths)]
        return np.stack([*dense, *shared, *habits, *sizes], axis=-1, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Describer:
    """`vocabulary` is commonest first. centre, spread: (2 * width,), of two layers' mean states.

    writer, scene: (2 * width, rank), the directions that best tell apart writers, and passages.
    """

    vocabulary: Sequence[str]
    centre: np.ndarray
    spread: np.ndarray
    writer: np.ndarray
    scene: np.ndarray

    def vectors(self, states: np.ndarray) -> list[np.ndarray]:
        scaled = (states - self.centre) / self.spread
        return [
            each.astype(np.float16)
            for each in (scaled @ self.writer, scaled @ self.scene, *np.hsplit(scaled, 2))
        ]

    def describe(self, sentences: Sequence[str], states: np.ndarray) -> Sentences:
        read = [as_read(sentence) for sentence in sentences]
        bags = [
            _matrix(each) for each in zip(*(self._bags(sentence) for sentence in read), strict=True)
        ]
        typing = _habits([sentence[:SENTENCE_CHARACTERS] for sentence in sentences], TYPING)
        telling = _habits([SPEECH.sub(" ", sentence) for sentence in read], TELLING)
        return Sentences(
            self.vectors(states),
            bags,
            typing,
            telling,
            np.array([len(each.split()) for each in read]),
        )

    def _bags(self, sentence: str) -> list[Mapping[int, float]]:
        """Names, content words, common tokens, pairs of tokens, and runs of four characters."""
        tokens, unknown = (
            [token.removesuffix("'s") for token in tokenize(sentence)],
            3 * len(self.vocabulary) + COMMON,
        )
        ranks = {token.lower(): self._ranks.get(token.lower(), unknown) for token in tokens}
        names = {
            word_code(t.lower()): 1.0
            for t in tokens
            if t[:1].isupper() and ranks[t.lower()] == unknown
        }
        content = {
            word_code(t): float(np.log(rank / 50)) for t, rank in ranks.items() if rank >= COMMON
        }
        common = {word_code(t): 1.0 for t, rank in ranks.items() if rank < COMMON}
        pairs = {word_code(f"{a} {b}".lower()): 1.0 for a, b in itertools.pairwise(tokens)}
        return [
            names,
            content,
            common,
            pairs,
            dict.fromkeys((character_ngrams(sentence, 4) % 1_000_003).tolist(), 1.0),
        ]

    @functools.cached_property
    def _ranks(self) -> dict[str, int]:
        return {token: rank for rank, token in enumerate(self.vocabulary)}


def as_read(sentence: str) -> str:
    """Typography has measures of its own, so the others do not see it."""
    return plain(sentence[:SENTENCE_CHARACTERS]) or "."


def learn_vocabulary(sentences: Sequence[str], size: int = 3000) -> list[str]:
    """Only forms in lower case count, which keeps names out."""
    counts = Counter(
        token for each in sentences for token in tokenize(as_read(each)) if token == token.lower()
    )
    return [
        "i",
        *sorted(counts.keys() - {"i"}, key=lambda token: (-counts[token], token))[: size - 1],
    ]


def _habits(sentences: Sequence[str], choices: Sequence[tuple[str, str]]) -> np.ndarray:
    rows = [
        [bool(re.search(a, each)) - bool(re.search(b, each)) for a, b in choices]
        for each in sentences
    ]
    return np.array(rows, dtype=np.float32)


def _matrix(bags: Sequence[Mapping[int, float]]) -> sparse.csr_array:
    weights = np.array([weight for bag in bags for weight in bag.values()], dtype=np.float32)
    slots = np.array([code % SLOTS for bag in bags for code in bag], dtype=np.int32)
    return sparse.csr_array(
        (weights, slots, np.cumsum([0, *map(len, bags)])), shape=(len(bags), SLOTS)
    )


def _inner(bag: sparse.csr_array) -> np.ndarray:
    """An item weighs less, the more of the problem's sentences have it."""
    _, columns, counts = np.unique(bag.indices, return_inverse=True, return_counts=True)
    weights = bag.data * np.log((bag.shape[0] + 1) / counts[columns]).astype(np.float32)
    weighted = sparse.csr_array(
        (weights, columns, bag.indptr), shape=(bag.shape[0], len(counts) + 1)
    )
    return (weighted @ weighted.T).toarray()


def _cosines(gram: np.ndarray) -> np.ndarray:
    norms = np.sqrt(np.maximum(gram.diagonal(), 1e-6))
    return gram / norms / norms[:, None]
