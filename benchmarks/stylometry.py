"""Measures `rolling`, `imposters` and `contrast` on novels in four languages, and their cost."""

import itertools
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.bench import Bench, styleseam
from styleseam import Rolling, RollingWindow, atomic, contrast, imposters, rolling
from styleseam.comparison.imposters import NO, YES
from train.card import table
from train.corpus.writers import read_genres

LANGUAGES = ("es", "de", "fr", "pl")  # the defaults were chosen on the first
NOVELS = 3  # of each author: two known, and one questioned
PASSAGES = 4  # of about 1,000 words, in each novel
CANDIDATES = 4
IMPOSTERS = 5
SPLICES = 30  # in each language
LINE_UPS = 10
WINDOW = 2_000
STEP = 500
SETTINGS: dict[str, dict[str, Any]] = {"The defaults": {}, "`--words 300`": {"words": 300}}
DISPUTED = [*range(49, 59), 62, 63]
NOVEL_WORDS = 100_000
SHELF = 100  # novels

Novels = dict[str, list[str]]  # by author


@dataclass(frozen=True)
class Splice:
    """A text with a novel by each candidate, who wrote the characters of their `spans`."""

    text: str
    spans: dict[str, tuple[int, int]]
    known: Novels


def windows(bench: Bench) -> str:
    """Tabulates how many windows of a splice go to their author, and what the result promised."""
    cells: dict[str, list[float]] = {}
    for language in LANGUAGES:
        splices = list(_splices(_novels(bench, language)))
        for name, options in SETTINGS.items():
            results = [
                rolling(splice.text, splice.known, window=WINDOW, step=STEP, **options)
                for splice in splices
            ]
            judged = [
                (window.author == author, window.clear)
                for splice, result in zip(splices, results, strict=True)
                for author, window in _within_one_author(splice, result)
            ]
            is_right, is_clear = np.array(judged).T
            cells.setdefault(f"{name}: right", []).append(is_right.mean())
            if not options:
                promised = np.mean([result.trust.accuracy for result in results if result.trust])
                cells.setdefault("… as `trust` foretold", []).append(float(promised))
                cells.setdefault("… marked clear", []).append(is_clear.mean())
                of_clear = is_right[is_clear].mean() if is_clear.any() else np.nan
                cells.setdefault("… right, of those", []).append(of_clear)
    return _by_language("Windows within one author", cells)


def unequal(bench: Bench) -> str:
    """Tabulates the same when two of the candidates are known from a quarter as much text."""
    cells: dict[str, list[float]] = {}
    for language in LANGUAGES:
        right: dict[str, list[bool]] = {"Known from 2,000 words": [], "Known from 8,000": []}
        for splice in itertools.islice(_splices(_novels(bench, language)), SPLICES // 2):
            known = dict(splice.known)
            scarce = list(known)[:2]
            for author in scarce:
                known[author] = [" ".join(novel.split()[:1000]) for novel in known[author]]
            result = rolling(splice.text, known, window=WINDOW // 2, step=STEP)
            for author, window in _within_one_author(splice, result):
                right[list(right)[author not in scarce]].append(window.author == author)
        for name, own in right.items():
            cells.setdefault(name, []).append(float(np.mean(own)))
    return _by_language("Windows of 1,000 words that are right", cells)


def verdicts(bench: Bench) -> str:
    """Tabulates the verdicts of `imposters`, and the sides on which `contrast` puts a novel."""
    cells: dict[str, list[float]] = {}
    for language in LANGUAGES:
        novels = _novels(bench, language)
        outcomes: dict[str, list[bool]] = {}
        for seed in range(LINE_UPS):
            for name, outcome in _line_up(novels, random.Random(seed)):
                outcomes.setdefault(name, []).append(outcome)
        for name, own in outcomes.items():
            cells.setdefault(name, []).append(float(np.mean(own)))
    return _by_language("A questioned novel", cells)


def federalist(bench: Bench) -> str:
    """Tabulates to whom each method gives the disputed papers."""
    folder = bench.corpus("federalist")
    known = folder / "known"
    papers = [folder / "questioned" / f"no{number}.txt" for number in [*DISPUTED, 64]]
    answers = {}
    for name, options in SETTINGS.items():
        rolled = [rolling(paper, known, **options) for paper in papers]
        answers[f"`rolling`, most windows. {name}"] = [next(iter(each.shares)) for each in rolled]
        tested = [imposters(paper, known, **options) for paper in papers]
        answers[f"`imposters`, highest score. {name}"] = [each.nearest for each in tested]
    placed = contrast(known / "hamilton", known / "madison", papers[:-1])
    answers["`contrast` of Hamilton and Madison"] = [each.nearer for each in placed.questioned]
    rows = []
    for method, names in answers.items():
        pairs = zip(DISPUTED, names, strict=False)
        others = [f"No. {number} ({name.title()})" for number, name in pairs if name != "madison"]
        count = str(len(DISPUTED) - len(others))
        control = names[-1].title() if len(names) == len(papers) else "-"
        rows.append([method, count, ", ".join(others) or "-", control])
    return table(["Method", "To Madison, of 12", "The others", "No. 64, Jay's"], rows)


def cost(bench: Bench) -> str:
    """Times each command, with its page, on novel-length runs of fiction and of blog posts."""
    shelf = bench.space.output / "shelf"
    paths = []
    for number, text in enumerate(itertools.islice(_long_texts(bench), SHELF)):
        paths.append(shelf / f"Author{number // 3}" / f"novel{number}.txt")
        atomic.write_text(paths[-1], text)
    authors = [shelf / f"Author{number}" for number in range(CANDIDATES)]
    candidates = [word for author in authors for word in ("--candidates", author)]
    novel = paths[-1]
    joined = bench.space.output / "joined.txt"
    atomic.write_text(joined, "\n\n".join(path.read_text("utf-8") for path in paths[-4:]))
    commands: dict[str, list[object]] = {
        f"`compare`, {SHELF} novels": ["compare", shelf],
        "`rolling`, one novel against 12": ["rolling", novel, *candidates],
        "`rolling`, four novels as one, against 12": ["rolling", joined, *candidates],
        "`imposters`, one novel against 12": ["imposters", novel, *candidates],
        "`contrast`, three novels against three": ["contrast", *authors[:2], novel],
    }
    rows = []
    for name, command in commands.items():
        usage = styleseam(*command, "--html", bench.space.output / "page.html")
        rows.append([name, f"{usage.seconds:.1f}", f"{usage.megabytes:,.0f}"])
    return table([f"Novels of {NOVEL_WORDS:,} words", "Seconds", "Peak MB"], rows)


def _novels(bench: Bench, language: str) -> Novels:
    """Returns the novels of the authors who have enough of them."""
    passages: dict[str, dict[str, list[str]]] = {}
    path: Path = bench.corpus("languages") / f"{language}.jsonl"
    with path.open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            own = passages.setdefault(record["author"], {})
            own.setdefault(record["topic"], []).append(record["text"])
    novels = {
        author: ["\n\n".join(parts) for parts in own.values() if len(parts) == PASSAGES]
        for author, own in passages.items()
    }
    return {author: own for author, own in novels.items() if len(own) >= NOVELS}


def _drawn(novels: Novels, count: int, rng: random.Random) -> Novels:
    """Draws authors, each with their novels in a random order."""
    authors = rng.sample(sorted(novels), count)
    return {author: rng.sample(novels[author], NOVELS) for author in authors}


def _splices(novels: Novels) -> Iterator[Splice]:
    for seed in range(SPLICES):
        drawn = _drawn(novels, CANDIDATES, random.Random(seed))
        text = ""
        spans = {}
        for author, own in drawn.items():
            spans[author] = (len(text), len(text) + len(own[0]))
            text += own[0] + "\n\n"
        yield Splice(text, spans, {author: own[1:] for author, own in drawn.items()})


def _within_one_author(splice: Splice, result: Rolling) -> Iterator[tuple[str, RollingWindow]]:
    """Yields each window that lies within one author's part, with that author."""
    for window, (author, (start, end)) in itertools.product(result.windows, splice.spans.items()):
        if start <= window.start and window.end <= end:
            yield author, window


def _line_up(novels: Novels, rng: random.Random) -> Iterator[tuple[str, bool]]:
    """Asks about novels by two candidates and by two outsiders, and yields each outcome."""
    drawn = _drawn(novels, min(len(novels), CANDIDATES + IMPOSTERS + 2), rng)
    authors = list(drawn)
    candidates = {author: drawn[author][1:] for author in authors[:CANDIDATES]}
    others = {author: drawn[author][1:] for author in authors[CANDIDATES:-2]}
    for author in authors[:2]:
        result = imposters(drawn[author][0], candidates, others)
        (own,) = (candidate for candidate in result.candidates if candidate.author == author)
        yield "By a candidate: theirs is the highest score", result.nearest == author
        yield '… "yes" for them', own.verdict == YES
        yield '… "yes" for another', result.verdict == YES and result.nearest != author
        yield '… "no" for them', own.verdict == NO
    for author in authors[-2:]:
        result = imposters(drawn[author][0], candidates, others)
        yield 'By an outsider: "yes" for someone', result.verdict == YES
    first, second = authors[:2]
    asked = [drawn[first][0], drawn[second][0]]
    placed = contrast(candidates[first], candidates[second], asked, names=(first, second))
    for text, author in zip(placed.questioned, (first, second), strict=True):
        yield "`contrast` of its author and another: on the right side", text.nearer == author


def _by_language(title: str, cells: dict[str, list[float]]) -> str:
    rows = []
    for name, shares in cells.items():
        with_mean = [float(np.nanmean(shares)), *shares]
        rows.append([name, *("-" if np.isnan(share) else f"{share:.0%}" for share in with_mean)])
    return table([title, "Mean", *LANGUAGES], rows)


def _long_texts(bench: Bench) -> Iterator[str]:
    """Yields texts of NOVEL_WORDS words, from fiction until that runs out."""
    writers = read_genres([bench.corpus("writers"), bench.corpus("blog1000")])
    passages: list[str] = []
    words = 0
    for writer in sorted(writers, key=lambda writer: writer.genre != "fiction"):
        for passage in writer.passages:
            passages.append(passage)
            words += len(passage.split())
            if words >= NOVEL_WORDS:
                yield "\n\n".join(passages)
                passages = []
                words = 0
