"""A description of each sentence on its own, and how alike any two of a problem are."""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from styleseam.model.weights import Weights
from styleseam.stylometry.tokens import character_ngrams, plain, tokenize, word_code
from styleseam.trunk.encoder import Encoder

SLOTS = 2**20  # the columns into which a bag's items are hashed
COMMON = 150  # tokens, which are a matter of grammar and not of subject
SENTENCE_CHARACTERS = 1000
LEADING = 12  # of a projection's directions, which are also compared without the rest
SPEECH = re.compile(r'"[^"]*(?:"|$)')
# Either-or habits of the keyboard, which are sought in the text as it is.
TYPING = (
    (r"[“”]|\w’\w", r"\"|\w'\w"),
    (r"…", r"\.\.\."),
    (r"[—–]", r"--| - "),
    (r"\w[—–]\w|\w--\w", r" [—–-]+ "),
)
# Either-or habits of the narrator, which are sought outside quotation marks.
TELLING = (
    (
        r"\b(?:is|are|has|does|says|looks|knows|feels|thinks|can't)\b",
        r"\b(?:was|were|had|did|said|could|\w{3,}ed)\b",
    ),
    (r"\b(?:I|[Mm]y|me|myself)\b", r"(?i)\b(?:he|she|him|her|his)\b"),
    (r"\b[Yy]ou(?:rs?|rself)?\b", r"\b(?:I|[Mm]y|me|[Hh]e|[Ss]he)\b"),
    (r"(?i)\b(?:she|her|herself)\b", r"(?i)\b(?:he|him|his|himself)\b"),
)
# Two projections in three forms, two layers, five bags, having names, four habits and two lengths.
STYLE_MEASURES = 2 * 3 + 2 + 5 + 1 + 4 + 2
MEASURES = STYLE_MEASURES + 2  # with the subjects' cosine, as it is and centred
ARRAYS = ("centre", "spread", "writer", "scene")

Bag = Mapping[int, float]  # each item's code, and its weight


@dataclass(frozen=True)
class Sentences:
    """The descriptions of some sentences, with one row for each.

    vectors: (sentences, size) each, as `Describer.vectors` returns them.
    bags: (sentences, SLOTS) each, with the bag of names first.
    typing, telling: for each habit, 1 for its first form, -1 for its second, or else 0.
    words: (sentences,), the lengths.
    """

    vectors: Sequence[np.ndarray]
    bags: Sequence[sparse.csr_array]
    typing: np.ndarray
    telling: np.ndarray
    words: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Sentences":
        return Sentences(
            vectors=[matrix[rows] for matrix in self.vectors],
            bags=[bag[rows] for bag in self.bags],
            typing=self.typing[rows],
            telling=self.telling[rows],
            words=self.words[rows],
        )

    def likeness(self, subject_cosines: np.ndarray) -> np.ndarray:
        """Returns the measures of every two sentences, (sentences, sentences, MEASURES)."""
        means = subject_cosines.mean(0)
        centred = _cosines(subject_cosines - means - means[:, None] + means.mean())
        measures = [*self.style_measures(), 4 * subject_cosines - 1, 4 * centred]
        return np.stack(measures, axis=-1, dtype=np.float32)

    def style_measures(self) -> list[np.ndarray]:
        """Returns the measures that need no sentence encoder, each (sentences, sentences).

        What every sentence of the problem shares counts for little.
        """
        lengths = np.log(self.words / 20)
        return [
            *self._vector_likeness(),
            *self._bag_likeness(),
            *self._habit_likeness(),
            np.minimum.outer(lengths, lengths),
            np.maximum.outer(lengths, lengths),
        ]

    def _vector_likeness(self) -> list[np.ndarray]:
        """Returns cosines of the projections as they are, and of all vectors less their mean."""
        writer, scene, *layers = (matrix.astype(np.float32) for matrix in self.vectors)
        uncentred = (writer, writer[:, :LEADING], scene, scene[:, :LEADING], *layers)
        centred = [matrix - matrix.mean(0) for matrix in uncentred]
        return [_cosines(matrix @ matrix.T) * 4 for matrix in (writer, scene, *centred)]

    def _bag_likeness(self) -> list[np.ndarray]:
        return [np.sqrt(_cosines(_weighted_gram(bag))) * 3 for bag in self.bags]

    def _habit_likeness(self) -> list[np.ndarray]:
        """Returns whether both sentences hold names, and how far their habits agree."""
        has_names = np.diff(self.bags[0].indptr)[:, None] > 0
        quote_shape = self.typing[:, :1]
        other_typing = self.typing[:, 1:]
        tense = self.telling[:, :1]
        pronouns = self.telling[:, 1:]
        groups = (has_names, quote_shape, other_typing, tense, pronouns)
        return [group @ group.T for group in groups]


@dataclass(frozen=True, eq=False)
class Describer:
    """What is learned in order to describe a sentence.

    vocabulary: tokens, commonest first.
    centre, spread: (2 * width,), of two layers' mean states.
    writer, scene: (2 * width, rank), the directions that best tell apart writers, and passages.
    """

    vocabulary: Sequence[str]
    centre: np.ndarray
    spread: np.ndarray
    writer: np.ndarray
    scene: np.ndarray

    @classmethod
    def read(cls, weights: Weights) -> "Describer":
        arrays = [weights.arrays[name].astype(np.float32) for name in ARRAYS]
        return cls(weights.config["vocabulary"], *arrays)

    def weights(self) -> Weights:
        """Returns what `read` takes."""
        arrays = {name: getattr(self, name).astype(np.float16) for name in ARRAYS}
        return Weights({"vocabulary": list(self.vocabulary)}, arrays)

    def vectors(self, states: np.ndarray) -> list[np.ndarray]:
        """Returns the states' projections for writer and for scene, and then each layer's own."""
        scaled = (states - self.centre) / self.spread
        vectors = (scaled @ self.writer, scaled @ self.scene, *np.hsplit(scaled, 2))
        return [matrix.astype(np.float16) for matrix in vectors]

    def describe(self, sentences: Sequence[str], states: np.ndarray) -> Sentences:
        """Describes sentences from their text and their mean states, (sentences, 2 * width)."""
        as_typed = [sentence[:SENTENCE_CHARACTERS] for sentence in sentences]
        texts = [as_read(sentence) for sentence in sentences]
        narration = [SPEECH.sub(" ", text) for text in texts]
        bags_by_kind = zip(*map(self._bags, texts), strict=True)
        return Sentences(
            vectors=self.vectors(states),
            bags=[_bag_matrix(bags) for bags in bags_by_kind],
            typing=_habits(as_typed, TYPING),
            telling=_habits(narration, TELLING),
            words=np.array([len(text.split()) for text in texts]),
        )

    def _bags(self, sentence: str) -> list[Bag]:
        """Returns bags of names, content words, common tokens, bigrams and character 4-grams."""
        tokens = [token.removesuffix("'s") for token in tokenize(sentence)]
        unknown_rank = 3 * len(self.vocabulary) + COMMON
        ranks = {token.lower(): self._ranks.get(token.lower(), unknown_rank) for token in tokens}

        names = {}
        for token in tokens:
            if token[:1].isupper() and ranks[token.lower()] == unknown_rank:
                names[word_code(token.lower())] = 1.0

        content = {}
        common = {}
        for token, rank in ranks.items():
            if rank < COMMON:
                common[word_code(token)] = 1.0
            else:
                content[word_code(token)] = float(np.log(rank / 50))

        bigrams = {word_code(" ".join(pair).lower()): 1.0 for pair in itertools.pairwise(tokens)}
        ngram_codes = character_ngrams(sentence, 4) % 1_000_003
        return [names, content, common, bigrams, dict.fromkeys(ngram_codes.tolist(), 1.0)]

    @functools.cached_property
    def _ranks(self) -> dict[str, int]:
        return {token: rank for rank, token in enumerate(self.vocabulary)}


def as_read(sentence: str) -> str:
    """Returns a sentence cut to length and without typography, which has measures of its own."""
    return plain(sentence[:SENTENCE_CHARACTERS]) or "."


def lone_states(encoder: Encoder, documents: Sequence[Sequence[str]]) -> list[np.ndarray]:
    """Returns the trunk's states for each document, (sentences, 2 * width).

    The trunk reads each sentence alone, because its neighbours are there by chance.
    """
    windows = [encoder.windower.apart([*map(as_read, sentences)]) for sentences in documents]
    return [
        encoded.units[:, :2].reshape(len(encoded.units), -1) for encoded in encoder.encode(windows)
    ]


def learn_vocabulary(sentences: Sequence[str], size: int = 3000) -> list[str]:
    """Returns the commonest tokens. Only forms in lower case count, which keeps names out."""
    counts: Counter[str] = Counter()
    for sentence in sentences:
        counts.update(token for token in tokenize(as_read(sentence)) if token == token.lower())
    # "I" is common, but is seldom in lower case.
    others = sorted(counts.keys() - {"i"}, key=lambda token: (-counts[token], token))
    return ["i", *others[: size - 1]]


def _habits(sentences: Sequence[str], choices: Sequence[tuple[str, str]]) -> np.ndarray:
    """Returns (sentences, choices): 1 for the first form, -1 for the second, or else 0."""
    rows = []
    for text in sentences:
        row = [bool(re.search(one, text)) - bool(re.search(other, text)) for one, other in choices]
        rows.append(row)
    return np.array(rows, dtype=np.float32)


def _bag_matrix(bags: Sequence[Bag]) -> sparse.csr_array:
    """Hashes the sentences' bags into one matrix, (sentences, SLOTS)."""
    weights = np.array([weight for bag in bags for weight in bag.values()], dtype=np.float32)
    slots = np.array([code % SLOTS for bag in bags for code in bag], dtype=np.int32)
    row_starts = np.cumsum([0, *map(len, bags)])
    return sparse.csr_array((weights, slots, row_starts), shape=(len(bags), SLOTS))


def _weighted_gram(bag: sparse.csr_array) -> np.ndarray:
    """Returns the sentences' inner products. An item weighs less, the more sentences have it."""
    sentences = bag.shape[0]
    _, columns, counts = np.unique(bag.indices, return_inverse=True, return_counts=True)
    weights = bag.data * np.log((sentences + 1) / counts[columns]).astype(np.float32)
    weighted = sparse.csr_array((weights, columns, bag.indptr), shape=(sentences, len(counts) + 1))
    return (weighted @ weighted.T).toarray()


def _cosines(gram: np.ndarray) -> np.ndarray:
    norms = np.sqrt(np.maximum(gram.diagonal(), 1e-6))
    return gram / norms / norms[:, None]
