"""PAN's measures for the Voight-Kampff task, which asks whether a machine wrote a text."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from pan_eval import verification
from pan_eval.measures import confusion
from pan_eval.verification import NO_ANSWER
from styleseam.errors import StyleseamError
from styleseam.formats import layout, pairs
from styleseam.formats.records import Report, read_jsonl, refuse


def measures(by_machine: ArrayLike, scores: ArrayLike) -> dict[str, float | None]:
    """Returns the five measures and their mean, under PAN's names.

    They are those of verification, but `f1` counts no answer as "human".
    """
    shared = verification.measures(by_machine, scores)
    _, fp, fn, tp = confusion(by_machine, np.asarray(scores) > NO_ANSWER).tolist()
    five = {
        "roc-auc": shared["auc"],
        "brier": shared["brier"],
        "c@1": shared["c@1"],
        "f1": 2 * tp / (2 * tp + fp + fn) if tp else 0.0,
        "f05u": shared["f_05_u"],
    }
    known = [value for value in five.values() if value is not None]
    return five | {"mean": sum(known) / len(five) if len(known) == len(five) else None}


def evaluate(
    predictions: Path, truth: Path, report: Report
) -> tuple[dict[str, float | None], list[str]]:
    """Returns the measures, and the ids with no answer in the file, which count as 0.5."""
    truth_file = _only_file(truth)
    labels = _read_labels(truth_file, refuse)  # a score against a part of the truth would mislead
    for identifier, label in labels.items():
        if label not in (0, 1):
            raise StyleseamError(f"{truth_file}: the label of {identifier} must be 0 or 1")
    answers = _read_labels(_only_file(predictions), report)
    if not answers.keys() & labels.keys():
        raise StyleseamError(
            f"{predictions}: answers none of the ids in {truth}; check that they belong together"
        )
    scores = [answers.get(identifier, NO_ANSWER) for identifier in labels]
    missing = [identifier for identifier in labels if identifier not in answers]
    return measures(list(labels.values()), scores), missing


def _only_file(path: Path) -> Path:
    """Returns a file itself, or a folder's one JSON Lines file, which PAN's scorer requires."""
    if path.is_file():
        return path
    found = layout.walk(path, r".+\.jsonl")
    if len(found) != 1:
        raise StyleseamError(f"{path}: holds {len(found)} .jsonl files, not one; name the file")
    return found[0]


def _read_labels(path: Path, report: Report) -> dict[str, float]:
    labels = {}
    for place, fields in pairs.with_unique_ids(read_jsonl(path, ["id", "label"], report), report):
        label = fields["label"]
        if isinstance(label, int | float) and 0 <= label <= 1:
            labels[pairs.key(fields["id"])] = float(label)
        else:
            report(StyleseamError(f"{place}: the label must be a number from 0 to 1"))
    return labels
