"""Reads pairs of texts and their labels: PAN's JSON Lines, and CSV with `[SNIPPET]`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from styleseam.errors import StyleseamError
from styleseam.formats import layout
from styleseam.formats.records import Record, Report, is_csv, read_records, refuse

SNIPPET = re.compile(r"\[SNIPPET\]", re.IGNORECASE)
LABELS = {"1": True, "1.0": True, "1,0": True, "true": True, "0": False, "0.0": False, "0,0": False, "false": False}


@dataclass(frozen=True)
class Pair:
    id: str | int
    texts: tuple[str, str]
    place: str


def locate(path: Path, name: str) -> Path:
    """`path` itself, or the one file called `name` in that folder."""
    if path.is_file():
        return path
    found = layout.walk(path, re.escape(name))
    if len(found) != 1:
        raise StyleseamError(f"{path}: holds {len(found)} files called {name}; name a folder with one, or the file")
    return found[0]


def read_pairs(path: Path, report: Report = refuse) -> Iterator[Pair]:
    for place, fields in identified(path, ["text" if is_csv(path) else "pair"], report):
        texts = SNIPPET.split(fields["text"]) if is_csv(path) else fields["pair"]
        if isinstance(texts, list) and len(texts) == 2 and all(isinstance(text, str) for text in texts):
            first, second = (re.sub("<nl>|<new>", "\n", text).strip() for text in texts)
            yield Pair(fields["id"], (first, second), place)
        elif is_csv(path):
            report(StyleseamError(f"{place}: has {len(texts) - 1} [SNIPPET] marks, and needs exactly one"))
        else:
            report(StyleseamError(f'{place}: "pair" must be a list of two texts'))


def read_labels(path: Path, report: Report = refuse) -> dict[str, bool]:
    """Whether each pair has one author, from `ID,LABEL` or from `truth.jsonl`."""
    name, labels = "label" if is_csv(path) else "same", {}
    for place, fields in identified(path, [name], report):
        label = LABELS.get(str(fields[name]).strip().lower())
        if label is None:
            report(StyleseamError(f"{place}: {name} must be 1 or 0, or true or false"))
        else:
            labels[key(fields["id"])] = label
    return labels


def read_labelled(path: Path) -> list[tuple[Pair, bool]]:
    """From a CSV with `ID,TEXT,LABEL`, or from `pairs.jsonl` (or its folder) with `truth.jsonl` beside it."""
    path = locate(path, "pairs.jsonl")
    truth = path if is_csv(path) else path.with_name("truth.jsonl")
    labels, pairs = read_labels(truth), list(read_pairs(path))
    for pair in pairs:
        if key(pair.id) not in labels:
            raise StyleseamError(f"{pair.place}: {truth.name} has no label for the id {pair.id}")
    return [(pair, labels[key(pair.id)]) for pair in pairs]


def key(identifier: Any) -> str:
    """An id as it is matched between files."""
    return str(identifier).strip()


def identified(path: Path, names: Sequence[str], report: Report) -> Iterator[Record]:
    """Records with an id of their own. The first record with an id keeps it."""
    seen = set()
    for place, fields in read_records(path, ["id", *names], report):
        if type(fields["id"]) not in (str, int) or not key(fields["id"]):
            report(StyleseamError(f"{place}: the id must be a text or a whole number"))
        elif key(fields["id"]) in seen:
            report(StyleseamError(f"{place}: the id {fields['id']} is repeated"))
        else:
            seen.add(key(fields["id"]))
            yield place, fields
