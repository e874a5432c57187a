"""Short documents in PAN's format, spliced from blogs and fiction: how well they are solved, and by which expert."""

import json
from collections.abc import Sequence

import numpy as np

from benchmarks import segmentation
from benchmarks.bench import Bench
from styleseam.changes.everyday import EVERYDAY
from styleseam.formats import layout, problems
from styleseam.formats.text import read_text
from train.card import table
from train.changes import scoring
from train.changes.data import Document

GENRES = ("blog", "fiction")
ALARMS = ["One author, change reported", "Several, change reported"]


def predicted(bench: Bench) -> str:
    detector, rows = scoring.cached_detector(None, bench.space), []
    for genre in GENRES:
        documents = _read(bench, genre)
        flat, under_hard = (scoring.answers(detector, documents, level) for level in (None, "hard"))
        f1 = [f"{s.f1:.3f} ({s.low:.3f}–{s.high:.3f})" for s in (scoring.f1(documents, x) for x in (flat, under_hard))]
        routed = np.mean([EVERYDAY in answer.experts for answer in flat])
        rows.append([genre, *f1, f"{routed:.0%}", *_alarms(documents, [any(answer.decisions) for answer in flat])])
    return table(["`everyday`", "F1-macro, no options", "Under `hard/`", "Sent to everyday", *ALARMS], rows)


def analyzed(bench: Bench) -> str:
    """By the model that `analyze` uses, at the documents' own boundaries."""
    detector, rows = segmentation.cached(bench), []
    for genre in GENRES:
        documents = _read(bench, genre)
        for sensitivity in (0.5, 0.7):
            answers = list(detector.predict_many((each.units for each in documents), sensitivity=sensitivity))
            alarms = _alarms(documents, [any(answer.decisions) for answer in answers])
            rows.append([genre, sensitivity, f"{scoring.f1(documents, answers).f1:.3f}", *alarms])
    return table(["`everyday`", "Sensitivity", "F1-macro", *ALARMS], rows)


def _read(bench: Bench, genre: str) -> list[Document]:
    documents = []
    for entry in layout.find(bench.corpus("everyday") / genre, layout.PROBLEMS):
        changes = json.loads(read_text(entry.path.with_name(f"truth-problem-{entry.id}.json")))["changes"]
        documents.append(Document(genre, EVERYDAY, tuple(problems.read_units(entry.path)), tuple(changes)))
    return documents


def _alarms(documents: Sequence[Document], said: Sequence[bool]) -> list[str]:
    several = np.array([any(document.changes) for document in documents])
    return [f"{np.mean(x):.1%} of {len(x)}" for x in (np.array(said)[~several], np.array(said)[several])]
