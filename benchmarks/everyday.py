"""Measures how well spliced documents in PAN's format are solved, and by which expert."""

import json
from collections.abc import Sequence

import numpy as np

from benchmarks import segmentation
from benchmarks.accuracy import f1_with_interval
from benchmarks.bench import Bench
from benchmarks.cases import unseen_writers
from styleseam import ChangeDetector, Changes
from styleseam.changes import wording
from styleseam.changes.names import EVERYDAY
from styleseam.formats import layout, problems
from styleseam.formats.text import read_text
from styleseam.model.loader import Model
from styleseam.model.weights import CHANGES, STYLE
from train import parts
from train.card import table
from train.changes import scoring
from train.corpus.problems import Problem, read_splits
from train.corpus.writers import read_writers
from train.everyday import recipe
from train.everyday.wording import fit_classifier
from train.splicing.problems import of_genre
from train.splicing.splicer import Splicer
from train.verifier import default_recipe

GENRES = ("blog", "fiction")
LEFT_OUT = ("news", "essays")
PROBLEMS = 300  # of each genre that is left out
ALARMS = ["One author, change reported", "Several, change reported"]


def predicted(bench: Bench) -> str:
    """Scores `predict` with the shipped model."""
    detector = scoring.cached_detector(None, bench.space)
    return _table("`everyday`", detector, [_read(bench, genre) for genre in GENRES])


def unseen_genre(bench: Bench) -> str:
    """Scores `predict` on genres that its training left out.

    The style model, the everyday expert and the router are trained again. PAN's experts stay.
    """
    extras = [bench.corpus("pan24"), bench.corpus("pan23")]
    pan = read_splits(bench.corpus("pan25"), extras, limit=None, extra_limit=None)
    writers = read_writers([bench.corpus("genres") / "train", bench.corpus("writers")])
    writers = writers.without(LEFT_OUT)
    verifier, _ = default_recipe.learn_style(writers, default_recipe.Settings(), bench.space)
    base = Model.load().part(CHANGES)
    changes = recipe.train(base, pan, writers, verifier.style, recipe.Settings(), bench.space)
    classifier, _ = fit_classifier(pan, writers.fit, bench.space.seed)
    changes = changes.with_section(wording.SECTION, classifier.weights())
    parts.save_weights(bench.space, {STYLE: verifier.style.weights(), CHANGES: changes})

    splicer = Splicer(unseen_writers(bench))
    groups = [of_genre(splicer, genre, PROBLEMS, "measure") for genre in LEFT_OUT]
    detector = scoring.cached_detector(bench.space.output, bench.space)
    return _table("Left out of training", detector, groups)


def analyzed(bench: Bench) -> str:
    """Scores the model that `analyze` uses, at the documents' own boundaries."""
    detector = segmentation.cached_segmenter(bench)
    rows = []
    for genre in GENRES:
        documents = _read(bench, genre)
        units = [document.units for document in documents]
        for sensitivity in (0.5, 0.7):
            answers = list(detector.predict_many(units, sensitivity=sensitivity))
            f1 = scoring.f1(documents, answers).f1
            rows.append([genre, sensitivity, f"{f1:.3f}", *_alarms(documents, answers)])
    return table(["`everyday`", "Sensitivity", "F1-macro", *ALARMS], rows)


def _table(title: str, detector: ChangeDetector, groups: Sequence[Sequence[Problem]]) -> str:
    rows = []
    for documents in groups:
        flat = scoring.answers(detector, documents, None)
        under_hard = scoring.answers(detector, documents, "hard")
        f1 = [f1_with_interval(documents, answers) for answers in (flat, under_hard)]
        routed = np.mean([EVERYDAY in answer.experts for answer in flat])
        rows.append([documents[0].corpus, *f1, f"{routed:.0%}", *_alarms(documents, flat)])
    header = [title, "F1-macro, no options", "Under `hard/`", "Sent to everyday", *ALARMS]
    return table(header, rows)


def _read(bench: Bench, genre: str) -> list[Problem]:
    documents = []
    for entry in layout.find(bench.corpus("everyday") / genre, layout.PROBLEMS):
        truth = json.loads(read_text(entry.path.with_name(f"truth-problem-{entry.id}.json")))
        units = problems.read_units(entry.path)
        documents.append(Problem(genre, EVERYDAY, tuple(units), tuple(truth["changes"])))
    return documents


def _alarms(documents: Sequence[Problem], answers: Sequence[Changes]) -> list[str]:
    """Gives how often a change is reported where there is one author, and where several."""
    several = np.array([any(document.changes) for document in documents])
    reported = np.array([any(answer.decisions) for answer in answers])
    return [
        f"{group.mean():.1%} of {len(group)}" for group in (reported[~several], reported[several])
    ]
