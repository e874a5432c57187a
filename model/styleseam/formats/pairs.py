"""Reads pairs of texts and their labels, from PAN's JSON Lines and folders or from CSV."""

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
LINE_BREAK = re.compile("<nl>|<new>")
LABELS = {
    **dict.fromkeys(["1", "1.0", "1,0", "true", "y"], True),
    **dict.fromkeys(["0", "0.0", "0,0", "false", "n"], False),
}


@dataclass(frozen=True)
class Pair:
    """Two texts that may share an author.

    `place` names the pair in messages. `more_known` holds further texts by the first one's author.
    """

    id: str | int
    texts: tuple[str, str]
    place: str
    more_known: tuple[str, ...] = ()


def locate(path: Path, *names: str) -> Path:
    """Returns `path` if it is a file, or else the one file in that folder with one of `names`.

    The names are tried in order.
    """
    if path.is_file():
        return path
    for name in names:
        found = layout.walk(path, re.escape(name))
        if len(found) > 1:
            raise StyleseamError(
                f"{path}: holds {len(found)} files called {name}; "
                "name a folder with one, or the file"
            )
        if found:
            return found[0]
    raise StyleseamError(
        f"{path}: holds no {' or '.join(names)}; name a folder with one, or the file"
    )


def read_pairs(path: Path, report: Report = refuse) -> Iterator[Pair]:
    """Yields the pairs of JSON Lines, or of a CSV whose `TEXT` has `[SNIPPET]` between the two."""
    is_table = is_csv(path)
    records = read_records(path, ["id", "text" if is_table else "pair"], report)
    for place, fields in with_unique_ids(records, report):
        texts = SNIPPET.split(fields["text"]) if is_table else fields["pair"]
        if _is_two_texts(texts):
            first, second = (LINE_BREAK.sub("\n", text).strip() for text in texts)
            yield Pair(id=fields["id"], texts=(first, second), place=place)
        elif is_table:
            marks = len(texts) - 1
            report(StyleseamError(f"{place}: has {marks} [SNIPPET] marks, and needs exactly one"))
        else:
            report(StyleseamError(f'{place}: "pair" must be a list of two texts'))


def _is_two_texts(value: object) -> bool:
    if not isinstance(value, list) or len(value) != 2:
        return False
    return all(isinstance(text, str) for text in value)


def read_cases(cases: Iterable[layout.Case], report: Report = refuse) -> Iterator[Pair]:
    """Yields a pair for each case.

    A case with a text that cannot be read is left out, because an answer from its other texts
    would be the answer to another case.
    """
    for case in cases:
        try:
            pair = _read_case(case)
        except StyleseamError as error:
            report(error)
        else:
            yield pair


def _read_case(case: layout.Case) -> Pair:
    if not case.known or len(case.unknown) != 1:
        raise StyleseamError(f"{case.folder}: needs one unknown.txt, and one or more known*.txt")
    if not case.name.isprintable():
        raise StyleseamError(
            f"{case.folder}: this name cannot stand on a line of answers.txt; rename it"
        )
    known = [read_text(path) for path in case.known]
    unknown = read_text(case.unknown[0])
    return Pair(
        id=case.name,
        texts=(known[0], unknown),
        place=str(case.folder),
        more_known=tuple(known[1:]),
    )


def read_labels(path: Path, report: Report = refuse) -> dict[str, bool]:
    """Reads whether each pair has one author.

    The file is a CSV with `ID,LABEL`, a `truth.jsonl`, or a `truth.txt` with Y and N.
    """
    name = "label" if is_csv(path) else "same"
    read = read_list if is_list(path) else read_records
    labels = {}
    for place, fields in with_unique_ids(read(path, ["id", name], report), report):
        label = LABELS.get(str(fields[name]).strip().lower())
        if label is None:
            report(StyleseamError(f"{place}: {name} must be 1 or 0, true or false, or Y or N"))
        else:
            labels[key(fields["id"])] = label
    return labels


def read_labelled(path: Path) -> list[tuple[Pair, bool]]:
    """Reads each pair with its label.

    `path` is a CSV with `ID,TEXT,LABEL`, or `pairs.jsonl` (or its folder) with `truth.jsonl` beside
    it.
    """
    path = locate(path, "pairs.jsonl")
    truth = path if is_csv(path) else path.with_name("truth.jsonl")
    labels = read_labels(truth)
    pairs = list(read_pairs(path))
    for pair in pairs:
        if key(pair.id) not in labels:
            raise StyleseamError(f"{pair.place}: {truth.name} has no label for the id {pair.id}")
    return [(pair, labels[key(pair.id)]) for pair in pairs]


def key(identifier: Any) -> str:
    """Returns an id as it is matched between files."""
    return str(identifier).strip()


def with_unique_ids(records: Iterable[Record], report: Report) -> Iterator[Record]:
    """Yields the records that have an id of their own, and reports the others.

    The first record with an id keeps it.
    """
    seen = set()
    for place, fields in records:
        if type(fields["id"]) not in (str, int) or not key(fields["id"]):
            report(StyleseamError(f"{place}: the id must be a text or a whole number"))
        elif key(fields["id"]) in seen:
            report(StyleseamError(f"{place}: the id {fields['id']} is repeated"))
        else:
            seen.add(key(fields["id"]))
            yield place, fields
