"""Reads pairs of texts and their labels: PAN's JSON Lines and folders, and CSV with `[SNIPPET]`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from styleseam.errors import StyleseamError
from styleseam.formats import layout
from styleseam.formats.records import (
    Record,
    Report,
    is_csv,
    is_list,
    read_list,
    read_records,
    refuse,
)
from styleseam.formats.text import read_text

SNIPPET = re.compile(r"\[SNIPPET\]", re.IGNORECASE)
LABELS = dict.fromkeys(["1", "1.0", "1,0", "true", "y"], True) | dict.fromkeys(
    ["0", "0.0", "0,0", "false", "n"], False
)


@dataclass(frozen=True)
class Pair:
    """`more_known` holds further texts by the author of the first."""

    id: str | int
    texts: tuple[str, str]
    place: str
    more_known: tuple[str, ...] = ()


def locate(path: Path, *names: str) -> Path:
    """`path` itself, or the one file in that folder that has the first of `names` to occur."""
    if path.is_file():
        return path
    for name in names:
        if len(found := layout.walk(path, re.escape(name))) > 1:
            raise StyleseamError(
                f"{path}: holds {len(found)} files called {name}; name a folder with one, or the file"
            )
        if found:
            return found[0]
    raise StyleseamError(
        f"{path}: holds no {' or '.join(names)}; name a folder with one, or the file"
    )


def read_pairs(path: Path, report: Report = refuse) -> Iterator[Pair]:
    for place, fields in identified(
        read_records(path, ["id", "text" if is_csv(path) else "pair"], report), report
    ):
        texts = SNIPPET.split(fields["text"]) if is_csv(path) else fields["pair"]
        if (
            isinstance(texts, list)
            and len(texts) == 2
            and all(isinstance(text, str) for text in texts)
        ):
            first, second = (re.sub("<nl>|<new>", "\n", text).strip() for text in texts)
            yield Pair(fields["id"], (first, second), place)
        elif is_csv(path):
            report(
                StyleseamError(
                    f"{place}: has {len(texts) - 1} [SNIPPET] marks, and needs exactly one"
                )
            )
        else:
            report(StyleseamError(f'{place}: "pair" must be a list of two texts'))


def read_cases(cases: Iterable[layout.Case], report: Report = refuse) -> Iterator[Pair]:
    """A case with a text that cannot be read is left out, because an answer from the rest would be another's."""
    for case in cases:
        try:
            if not case.known or len(case.unknown) != 1:
                raise StyleseamError(
                    f"{case.folder}: needs one unknown.txt, and one or more known*.txt"
                )
            if not case.name.isprintable():
                raise StyleseamError(
                    f"{case.folder}: this name cannot stand on a line of answers.txt; rename it"
                )
            first, *more, unknown = map(read_text, case.known + case.unknown)
        except StyleseamError as error:
            report(error)
        else:
            yield Pair(case.name, (first, unknown), str(case.folder), tuple(more))


def read_labels(path: Path, report: Report = refuse) -> dict[str, bool]:
    """Whether each pair has one author, from `ID,LABEL`, from `truth.jsonl`, or from `truth.txt` with Y and N."""
    name, labels = "label" if is_csv(path) else "same", {}
    read = read_list if is_list(path) else read_records
    for place, fields in identified(read(path, ["id", name], report), report):
        label = LABELS.get(str(fields[name]).strip().lower())
        if label is None:
            report(StyleseamError(f"{place}: {name} must be 1 or 0, true or false, or Y or N"))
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


def identified(records: Iterable[Record], report: Report) -> Iterator[Record]:
    """Records with an id of their own. The first record with an id keeps it."""
    seen = set()
    for place, fields in records:
        if type(fields["id"]) not in (str, int) or not key(fields["id"]):
            report(StyleseamError(f"{place}: the id must be a text or a whole number"))
        elif key(fields["id"]) in seen:
            report(StyleseamError(f"{place}: the id {fields['id']} is repeated"))
        else:
            seen.add(key(fields["id"]))
            yield place, fields
