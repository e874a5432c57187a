"""Measures attribution among a few authors, of whom some have many texts and some have one."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.bench import Bench
from styleseam import AuthorIndex
from styleseam.attribution.check import check
from styleseam.formats.arguments import Text
from styleseam.formats.corpus import read_corpus
from styleseam.report.wording import percent
from train.card import table
from train.corpus.writers import Writer, by_genre, prolific, read_genres

TEXTS = (12, 8, 5, 3, 3, 2, 1, 1)
LINEUPS = 12  # for each genre
QUESTIONS = 2  # for each writer
STRANGERS = 4  # for each line-up
JAYS = "no64"


def federalist(bench: Bench) -> str:
    """Tabulates the answers about the disputed papers, and the check of the known ones."""
    folder = bench.corpus("federalist")
    known = list(read_corpus(folder / "known"))
    papers = sorted((folder / "questioned").glob("*.txt"))
    rows = []
    for name, index in _indexes(bench, "federalist", known).items():
        answers = dict(
            zip((paper.stem for paper in papers), index.attribute_many(papers, top=1), strict=True)
        )
        none = sum(answer.none_of_them for answer in answers.values())
        jay = answers.pop(JAYS).candidates[0]
        madison = [
            a.candidates[0].probability
            for a in answers.values()
            if a.candidates[0].author == "madison"
        ]
        sure = sum(probability > 0.9 for probability in madison)
        rows.append(
            [name, len(madison), sure, f"{jay.author.title()}, {percent(jay.probability)}", none]
        )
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


def unequal(bench: Bench) -> str:
    """Tabulates line-ups of unequal authors.

    An outcome is the genre, the author's number of texts (0 for a stranger), and whether the answer
    was right, was sure, and was "none".
    """
    outcomes = defaultdict(list)
    genres = by_genre(prolific(read_genres([bench.corpus("genres") / "measure"])))
    genres = {genre: writers for genre, writers in genres.items() if len(writers) > len(TEXTS)}
    for place, (genre, writers) in enumerate(genres.items()):
        for number in range(LINEUPS):
            drawn = list(_draw(writers, random.Random(f"{genre} {number}")))
            known = [(author, text) for author, texts, _ in drawn for text in texts]
            asked = [
                (author, len(texts), text)
                for author, texts, questions in drawn
                for text in questions
            ]
            with threadpool_limits(1):  # the matrices are small
                for name, index in _indexes(bench, f"{genre}-{number}", known).items():
                    answers = index.attribute_many((text for *_, text in asked), top=1)
                    for (author, count, _), answer in zip(asked, answers, strict=True):
                        best = answer.candidates[0]
                        outcome = best.author == author, best.probability > 0.9, answer.none_of_them
                        outcomes[name].append((place, count, *outcome))
    rows = []
    for name, each in outcomes.items():
        places, counts, right, sure, none = np.array(each).T
        enrolled = counts > 0
        wrong = sure * (1 - right)
        few = [
            right[enrolled & (counts <= 3) & (places == place)].mean()
            for place in range(len(genres))
        ]
        shares = [
            np.mean(few),
            min(few),
            right[counts > 3].mean(),
            sure[enrolled].mean(),
            wrong[enrolled].mean(),
        ]
        shares += [none[~enrolled].mean(), none[enrolled].mean()]
        rows.append([name, *(f"{100 * share:.1f}" for share in shares)])
    header = [
        "% of answers",
        "Right: 1-3 texts",
        "… worst genre",
        "Right: 4-12 texts",
        "At over 90%",
        "… and wrong",
    ]
    setting = (
        f"{LINEUPS} line-ups in each of {len(genres)} genres: "
        f"{enrolled.sum():,} texts by enrolled writers, and "
        f"{(~enrolled).sum():,} by strangers."
    )
    return f"{setting}\n\n" + table(
        [*header, '"None" for a stranger', "… for a known author"], rows
    )


def _draw(
    writers: Sequence[Writer], rng: random.Random
) -> Iterator[tuple[str, list[str], list[str]]]:
    """Yields each writer's name, known texts and questioned texts.

    Where no writer has enough texts, one with the most stands in.
    """
    left = rng.sample(writers, len(writers))
    for count in [*TEXTS, *[0] * min(STRANGERS, len(writers) - len(TEXTS))]:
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
