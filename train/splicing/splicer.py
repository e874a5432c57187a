"""Chooses the passages of a text, and joins them with their labels.

A break in the text must not give a change away. So guests write on the host's topic, and many
passages come from another text by the host.
"""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from styleseam.segmentation.prose import Prose
from train.corpus.genre import Genre
from train.corpus.writers import Writer, WriterPassage, by_genre

T = TypeVar("T")
AT_PARAGRAPHS = 0.75  # the share of strips and documents that are cut only where a paragraph opens


@dataclass(frozen=True)
class Run:
    """Consecutive sentences of one passage."""

    passage: WriterPassage
    prose: Prose


@dataclass(frozen=True)
class Splice:
    """A spliced text with its labels.

    For each sentence, `authors` numbers its writer, the first being 0, and `sources` its passage.
    """

    genre: str
    kind: str
    prose: Prose
    authors: tuple[int, ...]
    sources: tuple[int, ...]


class Splicer:
    """The source of hosts and guests: the genres that have two writers or more."""

    def __init__(self, writers: Sequence[Writer]) -> None:
        self.genres = {
            name: Genre(members) for name, members in by_genre(writers).items() if len(members) > 1
        }

    def draw(
        self,
        plan: Callable[["Splicer", str, random.Random], T | None],
        genre: str,
        count: int,
        seed: str,
    ) -> list[T]:
        """Runs a plan `count` times, and returns the texts that it could make.

        Each has a seed of its own, so that one changed passage leaves the other texts, and their
        cached states, alone.
        """
        texts = [plan(self, genre, random.Random(f"{seed} {genre} {i}")) for i in range(count)]
        return [text for text in texts if text is not None]

    def any_passage(self, genre: str, rng: random.Random) -> WriterPassage:
        return rng.choice(self.genres[genre].passages)

    def guest(self, host: WriterPassage, kind: str, rng: random.Random) -> WriterPassage:
        """Draws a passage to splice into `host`.

        The kind "own" is another by the host's writer, "any" is any of the genre, and "other genre"
        is any of another. Every other kind, or one that the host cannot have, gives a stranger's
        passage on the host's topic.
        """
        genre = host.writer.genre
        other_genres = [name for name in self.genres if name != genre]
        if kind == "own" and len(host.writer.passages) > 1:
            return rng.choice(host.others())
        if kind == "any":
            return self.any_passage(genre, rng)
        if kind == "other genre" and other_genres:
            return self.any_passage(rng.choice(other_genres), rng)
        return self.genres[genre].stranger(host, rng)


def weighted_choice(shares: Mapping[T, float], rng: random.Random) -> T:
    """Draws a key, as often as its share says."""
    return rng.choices(list(shares), list(shares.values()))[0]


def join(genre: str, kind: str, runs: Sequence[Run], at_paragraphs: bool) -> Splice | None:
    """Joins runs into one labelled text, or returns None if it would have no boundary.

    With `at_paragraphs`, each run opens a paragraph. Without, half of the texts lose their
    paragraphs.
    """
    author_numbers: dict[tuple[str, str], int] = {}
    source_numbers: dict[tuple[int, int], int] = {}
    sentences: list[str] = []
    opens: list[bool] = []
    authors: list[int] = []
    sources: list[int] = []
    for run in runs:
        if not run.prose.sentences:
            continue
        writer = run.passage.writer
        author = author_numbers.setdefault((writer.genre, writer.name), len(author_numbers))
        source = source_numbers.setdefault((author, run.passage.number), len(source_numbers))
        sentences += run.prose.sentences
        opens.append(run.prose.opens[0] or at_paragraphs)
        opens += run.prose.opens[1:]
        authors += [author] * len(run.prose)
        sources += [source] * len(run.prose)
    if len(sentences) < 2:
        return None
    if not at_paragraphs and len(sentences[0]) % 2:
        opens = [False] * len(opens)
    prose = Prose(tuple(sentences), tuple(opens))
    return Splice(genre, kind, prose, authors=tuple(authors), sources=tuple(sources))
