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
HELD_OUT = 0.1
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
    for entry in layout.find(root, layout.PROBLEMS, split=split):
        if entry.level is None:
            raise StyleseamError(f"{entry.path}: not under a folder named {', '.join(layout.LEVELS)}")
        if entry.solution not in truths:
            raise StyleseamError(f"{entry.path}: truth-problem-{entry.id}.json is missing")
        units, changes = problems.read_units(entry.path), problems.read_changes(truths[entry.solution])
        if len(changes) != len(units) - 1 or "" in units:
            log.warning("%s: left out, because its lines do not match its truth", entry.path)
        elif changes:
            documents.append(Document(root.resolve().name, entry.level, tuple(units), tuple(changes)))
    return documents


def read_splits(data: Path, extras: Sequence[Path], *, limit: int | None, extra_limit: int | None) -> Splits:
    """The limits count documents a level. The same documents are held out whatever the training seed."""
    splits = Splits([], [], [])
    earlier: list[Document] = []
    for root, most in [(data, limit), *((extra, extra_limit) for extra in extras)]:
        train, validation = read_split(root, "train"), read_split(root, "validation")
        # PAN's editions reuse threads. A repeat would teach little, and leak into held-out and validation documents.
        fresh = _unshared(train, earlier)
        for level in layout.LEVELS:
            documents = [document for document in fresh if document.level == level][:most]
            if root is data and len(documents) < 2:
                raise StyleseamError(f"{root}: needs two or more problems with their truths in {level}/train")
            random.Random(0).shuffle(documents)
            held = max(1, round(HELD_OUT * len(documents)))
            splits.held_out.extend(documents[:held])
            splits.fit.extend(documents[held:])
            splits.validation.extend([document for document in validation if document.level == level][:limit])
        earlier += train + validation
    return splits


def _keys(document: Document) -> set[str]:
    return {unit[:KEY_CHARACTERS] for unit in document.units if len(unit) >= KEY_CHARACTERS}


def _unshared(documents: list[Document], others: list[Document]) -> list[Document]:
    seen = Counter(key for document in others for key in _keys(document))
    return [d for d in documents if not any(0 < seen[key] <= BOILERPLATE for key in _keys(d))]
