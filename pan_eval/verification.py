"""PAN's measures for authorship verification, F1-macro and Cllr."""

import math
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pan_eval.measures import confusion, f1_macro
from styleseam.errors import StyleseamError
from styleseam.formats import pairs
from styleseam.formats.records import Report, is_csv, is_list, read_jsonl, read_list
from styleseam.formats.spreadsheet import unescaped

NO_ANSWER = 0.5
# An answer of exactly 0 or 1 is read as this sure, or one mistake would make Cllr infinite.
SUREST = 1e-6


def auc(same: ArrayLike, values: ArrayLike) -> float | None:
    """Returns the chance that a same-author pair outscores a different-author pair.

    A tie counts half. The result is None if either kind of pair is absent.
    """
    truth = np.asarray(same, bool)
    scores = np.asarray(values)
    if truth.all() or not truth.any():
        return None
    different = np.sort(scores[~truth])
    beaten = np.searchsorted(different, scores[truth], "left")
    beaten_or_tied = np.searchsorted(different, scores[truth], "right")
    return float((beaten + beaten_or_tied).mean() / 2 / len(different))


def cllr(same: ArrayLike, log10_ratios: ArrayLike) -> float | None:
    """Returns the cost of the likelihood ratios in bits: 0 is perfect, and saying nothing costs 1.

    The result is None if either kind of pair is absent.
    """
    truth = np.asarray(same, bool)
    log2_ratios = np.asarray(log10_ratios) * math.log2(10)
    if truth.all() or not truth.any():
        return None
    same_cost = np.logaddexp2(0, -log2_ratios[truth]).mean()
    different_cost = np.logaddexp2(0, log2_ratios[~truth]).mean()
    return float(same_cost + different_cost) / 2


def measures(same: ArrayLike, values: ArrayLike) -> dict[str, float | None]:
    """Returns PAN's measures under PAN's names, with F1-macro and Cllr.

    F1-macro counts no answer as "different". Cllr reads the values as posteriors at a prior of 0.5.
    """
    truth = np.asarray(same, bool)
    given = np.asarray(values, float)
    answered = given != NO_ANSWER
    tn, fp, fn, tp = confusion(truth[answered], given[answered] > NO_ANSWER).tolist()
    total = len(truth)
    unanswered = int((~answered).sum())
    pan = {
        "auc": auc(truth, given),
        "c@1": (tp + tn) * (1 + unanswered / total) / total,
        "f_05_u": 1.25 * tp / (1.25 * tp + 0.25 * (fn + unanswered) + fp) if tp else 0.0,
        "F1": 2 * tp / (2 * tp + fp + fn) if tp else 0.0,
        "brier": 1 - float(np.mean((given - truth) ** 2)),
    }
    known = [value for value in pan.values() if value is not None]
    clipped = np.clip(given, SUREST, 1 - SUREST)
    return pan | {
        "overall": sum(known) / len(pan) if len(known) == len(pan) else None,
        "f1_macro": float(f1_macro(confusion(truth, given > NO_ANSWER))),
        "cllr": cllr(truth, np.log10(clipped / (1 - clipped))),
    }


def evaluate(
    predictions: Path, truth: Path, report: Report
) -> tuple[dict[str, float | None], list[str]]:
    """Returns the measures, and the ids with no answer in the file, which count as 0.5."""
    truth_file = pairs.locate(truth, "truth.jsonl", "truth.txt")
    labels = pairs.read_labels(truth_file)  # a score against a part of the truth would mislead
    if not labels:
        raise StyleseamError(f"{truth}: holds no labelled pairs")
    names = ["answers.jsonl", "answers.txt"]
    if is_list(truth_file):  # the answers are likelier to be in the truth's own form
        names.reverse()
    answers = _read_answers(pairs.locate(predictions, *names), report)
    if not answers:
        raise StyleseamError(f"{predictions}: holds no usable answers")
    answers = _under_the_truths_ids(answers, labels)
    if not answers.keys() & labels.keys():
        raise StyleseamError(
            f"{predictions}: answers none of the ids in {truth}; check that they belong together"
        )
    values = [answers.get(identifier, NO_ANSWER) for identifier in labels]
    missing = [identifier for identifier in labels if identifier not in answers]
    return measures(list(labels.values()), values), missing


def _under_the_truths_ids(answers: dict[str, float], labels: dict[str, bool]) -> dict[str, float]:
    """Undoes the apostrophes that keep ids text in a CSV, if more ids then match the truth's."""
    restored = {pairs.key(unescaped(identifier)): value for identifier, value in answers.items()}
    return max(answers, restored, key=lambda candidate: len(candidate.keys() & labels.keys()))


def _read_answers(path: Path, report: Report) -> dict[str, float]:
    """Reads each id's value from a plain list, a CSV of labels or JSON Lines."""
    is_plain_list = is_list(path)
    if is_csv(path) and not is_plain_list:
        labels = pairs.read_labels(path, report)
        return {identifier: float(label) for identifier, label in labels.items()}

    read = read_list if is_plain_list else read_jsonl
    records = read(path, ["id", "value"], report)
    answers = {}
    for place, fields in pairs.with_unique_ids(records, report):
        value = _parse_cell(fields["value"]) if is_plain_list else _unwrapped(fields["value"])
        if isinstance(value, int | float) and 0 <= value <= 1:
            answers[pairs.key(fields["id"])] = float(value)
        else:
            report(StyleseamError(f"{place}: the value must be a number from 0 to 1"))
    return answers


def _parse_cell(cell: str) -> float | None:
    """Returns the value of a number or of a label such as Y, or None for anything else."""
    with suppress(ValueError):
        return float(pairs.LABELS.get(cell.lower(), cell))
    return None


def _unwrapped(value: Any) -> Any:
    """Takes a value out of a list of one, as classifiers often give it. PAN's scorer does too."""
    if isinstance(value, list) and len(value) == 1:
        return value[0]
    return value
