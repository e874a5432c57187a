"""Reads and writes the files of PAN's style change task."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

from styleseam import atomic
from styleseam.errors import StyleseamError
from styleseam.formats.text import read_text

log = logging.getLogger(__name__)


def split_lines(text: str) -> list[str]:
    """One unit a line. Only LF ends a line: real problems hold CR, U+2028 and the like inside a unit."""
    return [line.strip() for line in text.split("\n")] if text else []


def read_units(path: Path) -> list[str]:
    units = split_lines(text := read_text(path).rstrip())
    if "" in units:
        log.warning("%s: line %d is blank; blank lines stay units and continue the author", path, units.index("") + 1)
    if len(units) == 1 and "\r" in text:
        log.warning("%s: has CR but no LF, so it is one unit; if those end lines, save it with LF or CRLF", path)
    return units


def read_changes(path: Path) -> list[int]:
    """The `changes` of a truth or a solution."""
    try:
        content = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise StyleseamError(f"{path}: not valid JSON ({error})") from error
    changes = content.get("changes") if isinstance(content, dict) else None
    if not isinstance(changes, list) or any(change not in (0, 1) for change in changes):
        raise StyleseamError(f'{path}: needs "changes", a list of 0 and 1')
    return [int(change) for change in changes]


def write_changes(path: Path, changes: Sequence[bool]) -> None:
    atomic.write_text(path, json.dumps({"changes": [int(change) for change in changes]}) + "\n")
