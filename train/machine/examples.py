"""Turns labelled texts into sentences to learn from, with nothing left that pasting would change.

Each draw is seeded by its own text, so a larger run reuses the states of a smaller one.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from styleseam import own_words
from styleseam.console import progress
from styleseam.formats.document import Document
from styleseam.segmentation import machine_text
from styleseam.segmentation.layout import Layout
from styleseam.segmentation.states import as_read
from styleseam.stylometry.ngrams import DASH
from train.corpus.writers import name_hash
from train.machine.corpus import HUMAN, MACHINE, LabelledText

# People's and machines' texts are cropped alike, so that length says nothing of the writer.
CROP_WORDS = {120: 7, 200: 6, 350: 4, 600: 2, 1200: 1}
LONG_WORDS = (450, 1500)
LEAST_WORDS = 30
JUDGED_WORDS = machine_text.LEAST_WORDS
HUMAN_WORDS = 600_000  # the most that is taken from one source's people
MACHINE_SHARE = 2  # against 1 for people, who have twice as many sources
DASHED_TEXTS = 0.35
DASHED_COMMAS = 0.1
# What scraping and tokenising have done to people's texts, and would give them away.
REPAIRS = (
    (re.compile(r"& ?(?:nbsp|amp|gt|lt) ?;"), " "),
    (re.compile(r" (?=[,.;:!?](?: |$)|n't\b|'(?:s|m|re|ve|ll|d)\b)"), ""),
    (re.compile(r"(?<=[a-z]{2}[.!?])n*(?=[A-Z][a-z])|(?<=[a-z],)(?=[A-Za-z])"), " "),
    (re.compile(r'" ([^"]+) "'), r'"\1"'),
    (re.compile(r" {2,}"), " "),
)


@dataclass(frozen=True)
class Example:
    """A text's sentences as the trunk reads them, and for each whether a machine wrote it."""

    text: LabelledText
    sentences: tuple[str, ...]
    by_machine: np.ndarray

    @classmethod
    def of(cls, text: LabelledText) -> "Example":
        """Keeps the words that `analyze` would judge, and makes their typography neutral."""
        document = Document.plain(text.source, text.text)
        layout = Layout.of(own_words.choose(document), "sentence")
        by_machine = []
        for unit in layout.units:
            middle = unit.start + len(unit.text) // 2
            in_span = any(start <= middle < end for start, end in text.spans)
            by_machine.append(text.label == MACHINE or in_span)
        sentences = _with_dashes_by_chance(map(_repaired, as_read(layout.prose).sentences), text)
        return cls(text, sentences, np.array(by_machine, dtype=bool))

    @property
    def words(self) -> int:
        return sum(len(sentence.split()) for sentence in self.sentences)

    @property
    def has_one_writer(self) -> bool:
        return bool(self.by_machine.all() or not self.by_machine.any())

    def opening(self, words: int) -> "Example":
        """Returns the first sentences, until they have so many words."""
        sizes = np.cumsum([len(sentence.split()) for sentence in self.sentences])
        stop = int(np.searchsorted(sizes, words)) + 1
        return Example(self.text, self.sentences[:stop], self.by_machine[:stop])

    def cropped(self) -> "Example":
        """Draws a run of sentences, of one of the lengths in CROP_WORDS."""
        rng = random.Random(f"crop {self.text.text}")
        (size,) = rng.choices(list(CROP_WORDS), list(CROP_WORDS.values()))
        return self.run(size, rng)

    def run(self, size: int, rng: random.Random) -> "Example":
        """Draws a run of sentences that has `size` words, or all that there are."""
        before = np.cumsum([0, *(len(sentence.split()) for sentence in self.sentences)])
        last_start = max(0, int(np.searchsorted(before, before[-1] - size, "right")) - 1)
        start = rng.randint(0, last_start)
        stop = int(np.searchsorted(before, before[start] + size))
        return Example(self.text, self.sentences[start:stop], self.by_machine[start:stop])


def prepare(texts: Sequence[LabelledText]) -> list[Example]:
    """Returns the texts whose sentences each have a known writer, in an order that never moves."""
    usable = sorted((text for text in texts if text.is_usable), key=lambda t: name_hash(t.text))
    human_words = Counter[str]()
    prepared = []
    for text in progress(usable, desc="sentences", unit="text"):
        if text.label == HUMAN and human_words[text.source] > HUMAN_WORDS:
            continue
        example = Example.of(text)
        if example.words >= LEAST_WORDS:
            prepared.append(example)
            if text.label == HUMAN:
                human_words[text.source] += example.words
    return prepared


def strata(examples: Sequence[Example]) -> list[list[Example]]:
    """Groups examples by source, and within a source into people's and the rest."""
    groups = defaultdict(list)
    for example in examples:
        groups[example.text.source, example.text.label == HUMAN].append(example)
    return [groups[key] for key in sorted(groups)]


def crops(examples: Sequence[Example], words: int) -> list[Example]:
    """Crops so many `words` of each source's people, and twice as many of its machines."""
    cropped = []
    for stratum in strata(examples):
        left = words if stratum[0].text.label == HUMAN else MACHINE_SHARE * words
        for example in stratum:
            if left <= 0:
                break
            crop = example.cropped()
            if crop.words >= LEAST_WORDS:
                cropped.append(crop)
                left -= crop.words
    return cropped


def long_texts(examples: Sequence[Example], count: int) -> list[Example]:
    """Returns up to `count` of each source's people's long texts, from their first words.

    In these, a careful paragraph has the chance to be taken for a machine's passage.
    """
    chosen = []
    for stratum in strata([each for each in examples if each.text.label == HUMAN]):
        long_enough = [each for each in stratum if each.words >= LONG_WORDS[0]]
        middle = max(0, (len(long_enough) - count) // 2)  # Crops and splices take the two ends.
        chosen += [each.opening(LONG_WORDS[1]) for each in long_enough[middle : middle + count]]
    return chosen


def _repaired(sentence: str) -> str:
    for damage, repair in REPAIRS:
        sentence = damage.sub(repair, sentence)
    return sentence.strip() or "."


def _with_dashes_by_chance(sentences: Iterable[str], text: LabelledText) -> tuple[str, ...]:
    """Turns all dashes into commas, and then some commas of some texts into dashes.

    A dash then says nothing of the writer, although recent models use many.
    """
    rng = random.Random(f"dashes {text.text}")
    share = DASHED_COMMAS if rng.random() < DASHED_TEXTS else 0

    def comma_or_dash(comma: re.Match[str]) -> str:
        return "--" if rng.random() < share else comma[0]

    return tuple(re.sub(", ", comma_or_dash, DASH.sub(", ", sentence)) for sentence in sentences)
