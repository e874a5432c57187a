"""Measures how often copies and passages are found in classes where each text has one writer."""

import math
import random
from collections.abc import Iterator, Sequence

from styleseam import assembly, own_words
from styleseam.classroom import sharing
from styleseam.classroom.calibration import LEAST_PUPILS
from styleseam.classroom.copies import LEAST_WORDS
from styleseam.console import progress
from styleseam.formats.document import Document
from styleseam.model.loader import Model
from styleseam.own_words import OwnWords
from styleseam.segmentation.question import Question
from styleseam.verdicts import FOUND
from styleseam.verification import population
from train.corpus.writers import Writer, passages_of

SIZE = 25
CLASSES = 6  # of a genre, at most
SHORTEST = 1.5 * population.LEAST_WORDS  # words, so that each text can be in a reference

HonestClass = list[tuple[str, OwnWords]]  # each text, with its writer


def honest_classes(writers: Sequence[Writer], rng: random.Random) -> Iterator[HonestClass]:
    """Cuts a genre into classes, in order of topic. No writer is twice in one."""
    passages = [each for each in passages_of(writers) if each.count_words() >= SHORTEST]
    rng.shuffle(passages)
    passages.sort(key=lambda passage: passage.topic or "")
    chosen: list[dict[str, str]] = [{}]
    for passage in passages:
        if len(chosen[-1]) == min(SIZE, len(writers)):
            chosen.append({})
        chosen[-1].setdefault(passage.writer.name, passage.text)
    large = [texts for texts in chosen if len(texts) > LEAST_PUPILS + 1]
    for texts in rng.sample(large, min(CLASSES, len(large))):
        own = [own_words.choose(Document.plain("", text)) for text in texts.values()]
        yield list(zip(texts, sharing.without_common(own, list(texts)), strict=True))


def copy_rate(classes: Sequence[HonestClass]) -> float:
    """Returns the share of pairs that share enough to be listed. It is never 0."""
    listed = 0
    for each in classes:
        found = sharing.overlaps([text for _, text in each], [name for name, _ in each], len(each))
        listed += sum(overlap.words >= LEAST_WORDS for overlap in found)
    pairs = sum(math.comb(len(each), 2) for each in classes)
    return float(f"{(listed + 1) / (pairs + 2):.3g}")


def passage_alarms(model: Model, classes: Sequence[HonestClass]) -> list[float]:
    """Returns the passages found for each one expected: alone, and with the class as reference."""
    segmenter = assembly.segmenter(model)
    factors = []
    for is_referenced in (False, True):
        found = 1
        expected = 1.0
        for each in progress(classes, desc="honest classes", unit="class"):
            question = Question(fast=True, reference=each if is_referenced else None)
            analyze = assembly.analyzer(segmenter, question, model.threads)
            for analysis in analyze((text, ()) for _, text in each):
                found += analysis.verdict == FOUND
                expected += analysis.false_alarm_rate or 0
        factors.append(round(found / expected, 3))
    return factors
