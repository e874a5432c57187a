"""PAN's measures for authorship verification, F1-macro and Cllr."""

import math
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from pan_eval.measures import confusion, f1_macro
from styleseam.errors import StyleseamError
from styleseam.formats import pairs
from styleseam.formats.records import Report, is_csv, is_list, read_jsonl, read_list
from styleseam.formats.spreadsheet import unescaped

NO_ANSWER = 0.5
SUREST = 1e-6  # an answer of exactly 0 or 1 is read as this sure, or one mistake would make Cllr infinite


def auc(same: ArrayLike, values: ArrayLike) -> float | None:
    """The chance that a same-author pair outscores a different-author pair; None if either kind is absent."""
    truth, scores = np.asarray(same, bool), np.asarray(values)
    if truth.all() or not truth.any():
        return None
    others = np.sort(scores[~truth])
    beaten = np.searchsorted(others, scores[truth], "left") + np.searchsorted(
        others, scores[truth], "right"
    )
    return float(beaten.mean() / 2 / len(others))


def cllr(same: ArrayLike, log10_ratios: ArrayLike) -> float | None:
    """The cost of the likelihood ratios, in bits: 0 is perfect, and 1 is what saying nothing costs."""
    truth, ratios = np.asarray(same, bool), np.asarray(log10_ratios) * math.log2(10)
    if truth.all() or not truth.any():
        return None
    return (
        float(np.logaddexp2(0, -ratios[truth]).mean() + np.logaddexp2(0, ratios[~truth]).mean()) / 2
    )


def measures(same: ArrayLike, values: ArrayLike) -> dict[str, float | None]:
    """Under PAN's names. F1-macro counts no answer as "different", and Cllr reads values as at a prior of 0.5."""
    truth, given = np.asarray(same, bool), np.asarray(values, float)
    answered = given != NO_ANSWER
    tn, fp, fn, tp = (
        int(count) for count in confusion(truth[answered], given[answered] > NO_ANSWER)
    )
    total, unanswered = len(truth), int((~answered).sum())
    pan = {
        "auc": auc(truth, given),
        "c@1": (tp + tn) * (1 + unanswered / total) / total,
        "f_05_u": 1.25 * tp / (1.25 * tp + 0.25 * (fn + unanswered) + fp) if tp else 0.0,
        "F1": 2 * tp / (2 * tp + fp + fn) if tp else 0.0,
        "brier": 1 - float(np.mean((given - truth) ** 2)),
    }
    known = [value for value in pan.values() if value is not None]
    sure = np.clip(given, SUREST, 1 - SUREST)
    return pan | {
        "overall": sum(known) / len(pan) if len(known) == len(pan) else None,
        "f1_macro": float(f1_macro(confusion(truth, given > NO_ANSWER))),
        "cllr": cllr(truth, np.log10(sure / (1 - sure))),
    }


def evaluate(
    predictions: Path, truth: Path, report: Report
) -> tuple[dict[str, float | None], list[str]]:
    """The measures, and the ids with no answer in the file, which count as 0.5."""
    labelled = pairs.locate(truth, "truth.jsonl", "truth.txt")
    labels = pairs.read_labels(labelled)  # a score against a part of the truth would mislead
    if not labels:
        raise StyleseamError(f"{truth}: holds no labelled pairs")
    names = (
        ["answers.txt", "answers.jsonl"] if is_list(labelled) else ["answers.jsonl", "answers.txt"]
    )
    answers = _read_answers(pairs.locate(predictions, *names), report)
    if not answers:
        raise StyleseamError(f"{predictions}: holds no usable answers")
    answers = _under_the_truths_ids(answers, labels)
    if not answers.keys() & labels.keys():
        raise StyleseamError(
            f"{predictions}: answers none of the ids in {truth}; check that they belong together"
        )
    values = [answers.get(identifier, NO_ANSWER) for identifier in labels]
    return measures(list(labels.values()), values), [
        identifier for identifier in labels if identifier not in answers
    ]


def _under_the_truths_ids(answers: dict[str, float], labels: dict[str, bool]) -> dict[str, float]:
    """Undo the apostrophes that keep ids text in a CSV, if more ids then match the truth's."""
    restored = {pairs.key(unescaped(identifier)): value for identifier, value in answers.items()}
    return max(answers, restored, key=lambda candidate: len(candidate.keys() & labels.keys()))


def _read_answers(path: Path, report: Report) -> dict[str, float]:
    listed, answers = is_list(path), {}
    if is_csv(path) and not listed:
        return {
            identifier: float(label)
            for identifier, label in pairs.read_labels(path, report).items()
        }
    for place, fields in pairs.identified(
        (read_list if listed else read_jsonl)(path, ["id", "value"], report), report
    ):
        value = fields["value"]
        if (
            isinstance(value, list) and len(value) == 1
        ):  # as a classifier's output often comes; PAN's scorer takes it
            (value,) = value
        if listed:
            with suppress(ValueError):
                label = pairs.LABELS.get(value.lower())
                value = float(value if label is None else label)
        if isinstance(value, int | float) and 0 <= value <= 1:
            answers[pairs.key(fields["id"])] = float(value)
        else:
            report(StyleseamError(f"{place}: the value must be a number from 0 to 1"))
    return answers
