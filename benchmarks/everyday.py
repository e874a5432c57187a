"""Short documents in PAN's format, spliced from known writers: how well they are solved, and by which expert."""

import json
from collections.abc import Sequence

import numpy as np

from benchmarks import segmentation
from benchmarks.bench import Bench
from styleseam import ChangeDetector
from styleseam.changes.everyday import EVERYDAY
from styleseam.formats import layout, problems
from styleseam.formats.text import read_text
from styleseam.model.loader import Model
from styleseam.model.weights import CHANGES, STYLE
from train import parts
from train.card import table
from train.changes import scoring
from train.corpus.problems import Document, read_splits
from train.corpus.writers import read_genres, read_writers
from train.everyday import recipe
from train.splicing.problems import of_genre
from train.splicing.splicer import Splicer
from train.verifier import default_recipe

GENRES = ("blog", "fiction")
LEFT_OUT, PROBLEMS = ("news", "essays"), 300
ALARMS = ["One author, change reported", "Several, change reported"]


def predicted(bench: Bench) -> str:
    return _table(
        "`everyday`",
        scoring.cached_detector(None, bench.space),
        [_read(bench, genre) for genre in GENRES],
    )


def unseen_genre(bench: Bench) -> str:
    """The style model, the everyday expert and the router are trained again without the genres. PAN's experts stay."""
    editions = [bench.corpus(name) for name in ("pan25", "pan24", "pan23")]
    pan = read_splits(editions[0], editions[1:], limit=None, extra_limit=None)
    base = Model.load().part(CHANGES)
    writers = read_writers([bench.corpus("genres") / "train", bench.corpus("writers")]).without(
        LEFT_OUT
    )
    style = default_recipe.learn_style(writers, default_recipe.Settings(), bench.space)[0].style
    changes = recipe.train(base, pan, writers, style, recipe.Settings(), bench.space)
    parts.save_weights(bench.space, {STYLE: style.weights(), CHANGES: changes})
    splicer = Splicer(read_genres([bench.corpus("genres") / "measure"]))
    groups = [of_genre(splicer, genre, PROBLEMS, "measure") for genre in LEFT_OUT]
    return _table(
        "Left out of training", scoring.cached_detector(bench.space.output, bench.space), groups
    )


def _table(title: str, detector: ChangeDetector, groups: Sequence[Sequence[Document]]) -> str:
    rows = []
    for documents in groups:
        flat, under_hard = (scoring.answers(detector, documents, level) for level in (None, "hard"))
        f1 = [
            f"{s.f1:.3f} ({s.low:.3f}–{s.high:.3f})"
            for s in (scoring.f1(documents, x) for x in (flat, under_hard))
        ]
        routed = f"{np.mean([EVERYDAY in answer.experts for answer in flat]):.0%}"
        rows.append(
            [
                documents[0].corpus,
                *f1,
                routed,
                *_alarms(documents, [any(each.decisions) for each in flat]),
            ]
        )
    return table(
        [title, "F1-macro, no options", "Under `hard/`", "Sent to everyday", *ALARMS], rows
    )


def analyzed(bench: Bench) -> str:
    """By the model that `analyze` uses, at the documents' own boundaries."""
    detector, rows = segmentation.cached(bench), []
    for genre in GENRES:
        documents = _read(bench, genre)
        for sensitivity in (0.5, 0.7):
            answers = list(
                detector.predict_many((each.units for each in documents), sensitivity=sensitivity)
            )
            alarms = _alarms(documents, [any(answer.decisions) for answer in answers])
            rows.append([genre, sensitivity, f"{scoring.f1(documents, answers).f1:.3f}", *alarms])
    return table(["`everyday`", "Sensitivity", "F1-macro", *ALARMS], rows)


def _read(bench: Bench, genre: str) -> list[Document]:
    documents = []
    for entry in layout.find(bench.corpus("everyday") / genre, layout.PROBLEMS):
        changes = json.loads(read_text(entry.path.with_name(f"truth-problem-{entry.id}.json")))[
            "changes"
        ]
        documents.append(
            Document(genre, EVERYDAY, tuple(problems.read_units(entry.path)), tuple(changes))
        )
    return documents


def _alarms(documents: Sequence[Document], said: Sequence[bool]) -> list[str]:
    several = np.array([any(document.changes) for document in documents])
    return [
        f"{np.mean(x):.1%} of {len(x)}" for x in (np.array(said)[~several], np.array(said)[several])
    ]
