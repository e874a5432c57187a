"""Measures attribution among a few authors, of whom some have many texts and some have one."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.bench import Bench
from benchmarks.cases import unseen_writers
from styleseam import AuthorIndex
from styleseam.attribution.check import check
from styleseam.formats.arguments import Text
from styleseam.formats.corpus import read_corpus
from styleseam.report.wording import percent
from train.card import table
from train.corpus.writers import Writer, by_genre, prolific

TEXTS = (12, 8, 5, 3, 3, 2, 1, 1)
LINEUPS = 12  # for each genre
QUESTIONS = 2  # for each writer
STRANGERS = 4  # for each line-up
JAYS = "no64"  # the one questioned paper that is not Madison's
SURE = 0.9
FEW_TEXTS = 3
HEADER = [
    "% of answers",
    "Right: 1-3 texts",
    "… worst genre",
    "Right: 4-12 texts",
    "At over 90%",
    "… and wrong",
    '"None" for a stranger',
    "… for a known author",
]


@dataclass(frozen=True)
class _Outcome:
    """What an index answered about one text. A stranger has no `known_texts`."""

    genre: str
    known_texts: int
    is_right: bool
    is_sure: bool
    none_of_them: bool


def federalist(bench: Bench) -> str:
    """Tabulates the answers about the disputed papers, and the check of the known ones."""
    folder = bench.corpus("federalist")
    known = list(read_corpus(folder / "known"))
    papers = sorted((folder / "questioned").glob("*.txt"))
    indexes = _indexes(bench, "federalist", known)
    rows = [[name, *_federalist_cells(index, papers)] for name, index in indexes.items()]
    header = [
        "Index",
        f"To Madison, of {len(papers) - 1}",
        "… at over 90%",
        "No. 64",
        f'"None", of {len(papers)}',
    ]
    found = check(str(folder), known, None, style_only=False)
    right = ", ".join(
        f"{name.title()} {found.confusion[i][i]} of {found.texts[i]}"
        for i, name in enumerate(found.authors)
    )
    return (
        f"{table(header, rows)}\n\n`authors check` on the known papers: {found.verdict}. "
        f"Named rightly: {right}."
    )


def _federalist_cells(index: AuthorIndex, papers: Sequence[Path]) -> list[object]:
    answers = list(index.attribute_many(papers, top=1))
    best = {paper.stem: answer.candidates[0] for paper, answer in zip(papers, answers, strict=True)}
    jay = best.pop(JAYS)
    madison = [candidate for candidate in best.values() if candidate.author == "madison"]
    return [
        len(madison),
        sum(candidate.probability > SURE for candidate in madison),
        f"{jay.author.title()}, {percent(jay.probability)}",
        sum(answer.none_of_them for answer in answers),
    ]


def unequal(bench: Bench) -> str:
    """Tabulates line-ups of authors with unequal numbers of texts."""
    genres = by_genre(prolific(unseen_writers(bench)))
    genres = {genre: writers for genre, writers in genres.items() if len(writers) > len(TEXTS)}
    outcomes: dict[str, list[_Outcome]] = defaultdict(list)
    for genre, writers in genres.items():
        for number in range(LINEUPS):
            drawn = list(draw(writers, random.Random(f"{genre} {number}")))
            known = [(author, text) for author, texts, _ in drawn for text in texts]
            with threadpool_limits(1):  # The matrices are small.
                for name, index in _indexes(bench, f"{genre}-{number}", known).items():
                    outcomes[name] += _ask(index, genre, drawn)
    rows = [[name, *_outcome_cells(own)] for name, own in outcomes.items()]
    enrolled = sum(outcome.known_texts > 0 for outcome in outcomes["Default"])
    strangers = len(outcomes["Default"]) - enrolled
    setting = (
        f"{LINEUPS} line-ups in each of {len(genres)} genres: "
        f"{enrolled:,} texts by enrolled writers, and {strangers:,} by strangers."
    )
    return f"{setting}\n\n{table(HEADER, rows)}"


def _ask(
    index: AuthorIndex, genre: str, drawn: Sequence[tuple[str, list[str], list[str]]]
) -> Iterator[_Outcome]:
    asked = [(author, known, text) for author, known, questioned in drawn for text in questioned]
    answers = index.attribute_many((text for *_, text in asked), top=1)
    for (author, known, _), answer in zip(asked, answers, strict=True):
        best = answer.candidates[0]
        yield _Outcome(
            genre=genre,
            known_texts=len(known),
            is_right=best.author == author,
            is_sure=best.probability > SURE,
            none_of_them=answer.none_of_them,
        )


def _outcome_cells(outcomes: Sequence[_Outcome]) -> list[str]:
    genres = np.array([outcome.genre for outcome in outcomes])
    counts = np.array([outcome.known_texts for outcome in outcomes])
    right = np.array([outcome.is_right for outcome in outcomes])
    sure = np.array([outcome.is_sure for outcome in outcomes])
    none = np.array([outcome.none_of_them for outcome in outcomes])
    enrolled = counts > 0
    has_few = enrolled & (counts <= FEW_TEXTS)
    right_with_few = [right[has_few & (genres == genre)].mean() for genre in np.unique(genres)]
    shares = [
        np.mean(right_with_few),
        min(right_with_few),
        right[counts > FEW_TEXTS].mean(),
        sure[enrolled].mean(),
        (sure & ~right)[enrolled].mean(),
        none[~enrolled].mean(),
        none[enrolled].mean(),
    ]
    return [f"{100 * share:.1f}" for share in shares]


def draw(
    writers: Sequence[Writer], rng: random.Random
) -> Iterator[tuple[str, list[str], list[str]]]:
    """Yields each writer's name, known texts and questioned texts.

    Where no writer has enough texts, one with the most stands in.
    """
    left = rng.sample(writers, len(writers))
    strangers = min(STRANGERS, len(writers) - len(TEXTS))
    for count in [*TEXTS, *[0] * strangers]:
        writer = max(left, key=lambda writer: min(len(writer.passages) - 1, count))
        left.remove(writer)
        texts = rng.sample(writer.passages, len(writer.passages))
        count = min(len(writer.passages) - 1, count)
        yield writer.name, texts[:count], texts[count:][:QUESTIONS]


def _indexes(bench: Bench, name: str, known: Sequence[tuple[str, Text]]) -> dict[str, AuthorIndex]:
    """Enrols the texts in each kind of index that is compared."""
    path = bench.space.output / name
    index = AuthorIndex(path)
    index.add(known)
    return {"Default": index, "`--style-only`": AuthorIndex(path, style_only=True)}
