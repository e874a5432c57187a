"""Reads PAN's downloads, and sets aside the documents on which choices are made."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from styleseam.errors import StyleseamError
from styleseam.formats import layout, problems

log = logging.getLogger(__name__)
HELD_OUT = 0.07
KEY_CHARACTERS = 50
BOILERPLATE = 5  # an opening that more documents than this have says nothing about their source


@dataclass(frozen=True, eq=False)
class Document:
    corpus: str
    level: str
    units: tuple[str, ...]
    changes: tuple[int, ...]


@dataclass(frozen=True)
class Splits:
    """Experts learn from `fit`. The gate, checkpoints and thresholds use `held_out`. `validation` is only scored."""

    fit: list[Document]
    held_out: list[Document]
    validation: list[Document]


def read_split(root: Path, split: str) -> list[Document]:
    truths = {entry.solution: entry.path for entry in layout.find(root, layout.TRUTHS, split=split)}
    documents = []
    entries = layout.find(root, layout.PROBLEMS, split=split)
    line_end = problems.find_line_end(entry.path for entry in entries)
    for entry in entries:
        if entry.level is None:
            raise StyleseamError(
                f"{entry.path}: not under a folder named {', '.join(layout.LEVELS)}"
            )
        if entry.solution not in truths:
            raise StyleseamError(f"{entry.path}: truth-problem-{entry.id}.json is missing")
        units = [problems.as_seen(unit) for unit in problems.read_units(entry.path, line_end)]
        changes = problems.read_changes(truths[entry.solution])
        if len(changes) != len(units) - 1 or "" in units:
            log.warning("%s: left out, because its lines do not match its truth", entry.path)
        elif changes:
            documents.append(
                Document(root.resolve().name, entry.level, tuple(units), tuple(changes))
            )
    return documents


def read_splits(
    data: Path, extras: Sequence[Path], *, limit: int | None, extra_limit: int | None
) -> Splits:
    """The limits count documents a level. The same documents are held out whatever the training seed.

    PAN's editions reuse threads. So an extra edition loses the problems that share text with another's validation
    split, and the problems that are held out are those that share none with another edition.
    """
    splits = Splits([], [], [])
    editions = [
        (root, read_split(root, "train"), read_split(root, "validation"))
        for root in (data, *extras)
    ]
    for edition in editions:
        (root, train, validation), others = (
            edition,
            [other for other in editions if other is not edition],
        )
        if root is not data:
            train = _unshared(train, [document for *_, theirs in others for document in theirs])
        fresh = set(_unshared(train, [document for _, theirs, _ in others for document in theirs]))
        for level in layout.LEVELS:
            documents = [d for d in train if d.level == level][
                : limit if root is data else extra_limit
            ]
            if root is data and len(documents) < 2:
                raise StyleseamError(
                    f"{root}: needs two or more problems with their truths in {level}/train"
                )
            random.Random(0).shuffle(documents)
            documents.sort(key=lambda document: document not in fresh)
            held = max(1, round(HELD_OUT * len(documents)))
            splits.held_out.extend(documents[:held])
            splits.fit.extend(documents[held:])
            splits.validation.extend(
                [document for document in validation if document.level == level][:limit]
            )
    return splits


def _keys(document: Document) -> set[str]:
    return {unit[:KEY_CHARACTERS] for unit in document.units if len(unit) >= KEY_CHARACTERS}


def _unshared(documents: list[Document], others: list[Document]) -> list[Document]:
    seen = Counter(key for document in others for key in _keys(document))
    return [d for d in documents if not any(0 < seen[key] <= BOILERPLATE for key in _keys(d))]
