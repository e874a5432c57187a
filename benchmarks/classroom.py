"""Measures what `analyze` finds in classes of unseen writers, and what a class costs."""

import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.bench import Bench, styleseam
from benchmarks.cases import unseen_writers
from styleseam import assembly, atomic
from styleseam.classroom.calibration import ClassCalibration
from styleseam.classroom.opening import open_class
from styleseam.classroom.survey import Survey, survey
from styleseam.finding import COPY
from styleseam.formats.sentences import sentences
from styleseam.model.loader import Model
from styleseam.model.weights import CLASSROOM
from styleseam.reliability import WEAKEST
from styleseam.report.class_words import FLAGS
from styleseam.segmentation.question import Question
from train.card import table
from train.classroom import classes
from train.classroom.classes import ClassScorer, Pupil
from train.corpus.writers import Writer, by_genre, passages_of, read_genres

DRAWS = 60  # classes for each assignment
PLANTED = 0.2  # of the submissions
LARGEST_CLASS = 30
OTHER_GENRES = ("papers", "news", "forum", "reviews")
COPIES = 4  # that are planted in each class
COPIED_WORDS = 100
EDITED = 12  # One word in so many of an edited copy is replaced.
SIZE = 200
COVER_SHEET = """\
Name: Pupil {number}
Student number: {id}
Course: English, second term
Word count: {words}

I, Pupil {number}, declare that this essay is my own work, that I have named every source which I \
used, and that I have not handed it in for any other course. I understand that the school may keep \
a copy of it, and may compare it with the work of other pupils.

Your task: write an essay of about eight hundred words on the subject that was set in class. Give \
your own view, support it with examples, and answer at least one argument against it. Check your \
spelling before you hand it in!

"""


def known_writers(bench: Bench) -> str:
    """Sets essays against their writers' earlier ones, in classes with outsiders' planted."""
    model = Model.load()
    part = model.part(CLASSROOM)
    scorer = ClassScorer(assembly.style_model(model, part).encoder)
    calibration = ClassCalibration.read(part)
    genres = by_genre(unseen_writers(bench))
    cases = [("essays", earlier) for earlier in (1, 2, 3)] + [(name, 1) for name in OTHER_GENRES]
    rows = []
    for genre, earlier in cases:
        weighed = []
        honest: list[bool] = []
        for pupils in _classes(genres[genre], earlier, genre == "essays", PLANTED, DRAWS):
            scored = scorer.score(pupils)
            if len(scored.scores):
                weighed += calibration.weigh(scored.scores, scored.lengths)
                honest += scored.honest.tolist()
        ratios = np.array([each.log10_ratio for each in weighed])
        expected = np.mean([each.false_alarm_rate for each in weighed])
        rows.append([genre, earlier, *_known_cells(ratios, np.array(honest)), f"{expected:.1%}"])
    header = [
        "`genres/measure`",
        "Earlier texts",
        "AUC",
        "Found at 5% false alarms",
        "Outsiders flagged",
        "… or taken for the pupil",
        "Honest pupils flagged",
        "… and expected",
    ]
    return table(header, rows)


def _classes(
    writers: Sequence[Writer], earlier: int, by_assignment: bool, planted: float, draws: int
) -> Iterator[list[Pupil]]:
    """Draws classes for each assignment. The other genres have none, and are drawn from whole."""
    rng = random.Random(0)
    pools = classes.assignments(writers, earlier) if by_assignment else [passages_of(writers[:100])]
    for passages in pools:
        for _ in range(draws):
            yield classes.draw(passages, earlier, LARGEST_CLASS, planted, rng)


def _known_cells(ratios: np.ndarray, honest: np.ndarray) -> list[str]:
    outsiders = ratios[~honest]
    return [
        f"{roc_auc_score(honest, ratios):.3f}",
        f"{(outsiders < np.quantile(ratios[honest], 0.05)).mean():.2f}",
        f"{(outsiders <= -WEAKEST).mean():.0%}",
        f"{(outsiders >= WEAKEST).mean():.0%}",
        f"{(ratios[honest] <= -WEAKEST).mean():.1%}",
    ]


def honest_classes(bench: Bench) -> str:
    """Runs honest classes of essays: as they are, with a cover sheet, and with copies planted."""
    essays = by_genre(unseen_writers(bench))["essays"]
    runner = _Runner(bench)
    rng = random.Random(0)
    honest: dict[str, list[Survey]] = {}
    added = 0
    planted = 0
    listed = 0
    wrongly_listed = 0
    for earlier in (1, 2):
        for pupils in _classes(essays, earlier, True, 0, 1):
            now = [pupil.submission.text for pupil in pupils]
            known = [[passage.text for passage in pupil.earlier] for pupil in pupils]
            bare = runner.run(now, known)
            honest.setdefault("`--fast --known`", []).append(bare)
            if earlier > 1:
                continue
            honest.setdefault("`--fast`", []).append(runner.run(now))
            honest.setdefault("`--known`", []).append(runner.run(now, known, fast=False))
            added += len(_flags(runner.run(_with_cover_sheets(now), known)) - _flags(bare))

            texts, pairs = _with_copies(now, rng)
            found = {
                frozenset((int(copy.first.writer), int(copy.second.writer)))
                for copy in runner.run(_with_cover_sheets(texts), known).copies
            }
            planted += len(pairs)
            listed += len(found & pairs)
            wrongly_listed += len(found - pairs)
    header = ["Honest classes of essays", "Flag", "Judged", "Flagged", "Expected"]
    return (
        table([*header, "Classes within their interval"], _tally_rows(honest))
        + f"\n\nA cover sheet on every essay added {added} flags. Of {planted} planted copies of "
        f"{COPIED_WORDS} words, half of them with one word in {EDITED} changed, {listed} were "
        f"listed, and so were {wrongly_listed} other pairs."
    )


class _Runner:
    """Writes classes into the scratch folder, and runs them."""

    def __init__(self, bench: Bench) -> None:
        self._folder = bench.space.output
        self._model = Model.load(device=bench.space.device.type, threads=bench.space.threads)
        self._runs = 0

    def run(
        self, now: Sequence[str], known: Sequence[Sequence[str]] = (), *, fast: bool = True
    ) -> Survey:
        self._runs += 1
        folder = self._folder / str(self._runs)
        _write_class(folder, now, known)
        roll = open_class(folder / "class", [folder / "earlier"] if known else [])
        return survey(roll, self._model, Question(fast=fast))


def _tally_rows(honest: Mapping[str, Sequence[Survey]]) -> Iterator[list[object]]:
    for options, surveys in honest.items():
        for question in FLAGS:
            tallies = [each.tallies[question] for each in surveys]
            intervals = [(tally.flagged, tally.interval) for tally in tallies if tally.interval]
            if intervals:
                within = sum(low <= flagged <= high for flagged, (low, high) in intervals)
                yield [
                    options,
                    FLAGS[question],
                    f"{sum(tally.judged for tally in tallies):,}{' pairs' * (question == COPY)}",
                    sum(tally.flagged for tally in tallies),
                    f"{sum(tally.expected or 0 for tally in tallies):.1f}",
                    f"{within} of {len(intervals)}",
                ]


def _flags(result: Survey) -> set[tuple[str, str]]:
    return {(row.submission.name, flag.question) for row in result.rows for flag in row.flags}


def _with_cover_sheets(texts: Sequence[str]) -> list[str]:
    return [
        COVER_SHEET.format(number=number, id=7919 * (number + 3), words=len(text.split())) + text
        for number, text in enumerate(texts)
    ]


def _with_copies(texts: Sequence[str], rng: random.Random) -> tuple[list[str], set[frozenset[int]]]:
    """Puts a passage of some texts between two sentences of others. Also returns those pairs."""
    texts = list(texts)
    chosen = rng.sample(range(len(texts)), 2 * COPIES)
    pairs = list(zip(chosen[::2], chosen[1::2], strict=True))
    for number, (source, target) in enumerate(pairs):
        words = texts[source].split()
        start = rng.randrange(len(words) - COPIED_WORDS)
        copied = words[start : start + COPIED_WORDS]
        if number % 2:
            copied[EDITED::EDITED] = ["indeed"] * len(copied[EDITED::EDITED])
        place, _ = rng.choice(list(sentences(texts[target])))
        texts[target] = f"{texts[target][:place]}{' '.join(copied)}. {texts[target][place:]}"
    return texts, {frozenset(pair) for pair in pairs}


def cost(bench: Bench) -> str:
    """Times a class of essays, and a tenth of it.

    There are too few writers, so some stand in for several. No essay is repeated, because a copy
    would be listed.
    """
    pairs = essay_pairs(bench)
    rows = []
    for size in (SIZE // 10, SIZE):
        folder = bench.space.output / str(size)
        _write_class(folder, [new for new, _ in pairs[:size]], [[old] for _, old in pairs[:size]])
        command = ["analyze", folder / "class", "--fast", "--html", folder / "class.html"]
        alone = styleseam(*command, *bench.where)
        known = styleseam(*command, "--known", folder / "earlier", *bench.where)
        seconds = [f"{usage.seconds:.1f}" for usage in (alone, known)]
        rows.append([len(pairs[:size]), *seconds, f"{known.megabytes:,.0f}"])
    words = sum(len(new.split()) for new, _ in pairs) // len(pairs)
    header = [f"Essays of about {words} words", "`--fast --html`, seconds", "… with `--known`"]
    return table([*header, "Peak MB"], rows)


def essay_pairs(bench: Bench) -> list[tuple[str, str]]:
    """Returns pairs of essays by one writer, with no essay in two pairs."""
    pairs: list[tuple[str, str]] = []
    for split in ("measure", "train"):
        for writer in by_genre(read_genres([bench.corpus("genres") / split]))["essays"]:
            pairs += zip(writer.passages[::2], writer.passages[1::2], strict=False)
    return pairs


def _write_class(folder: Path, now: Sequence[str], known: Sequence[Sequence[str]]) -> None:
    for pupil, text in enumerate(now):
        atomic.write_text(folder / "class" / f"{pupil}.txt", text)
    for pupil, texts in enumerate(known):
        for number, text in enumerate(texts):
            atomic.write_text(folder / "earlier" / str(pupil) / f"{number}.txt", text)
