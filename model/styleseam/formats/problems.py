"""Reads and writes the files of PAN's style change task."""

import json
import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import regex

from styleseam import atomic
from styleseam.errors import StyleseamError
from styleseam.formats.text import MAX_TEXT_BYTES, read_text

log = logging.getLogger(__name__)
# The last three are the blanks of Braille and Hangul.
BLANK = regex.compile(r"[\s\x1c-\x1f\u2800\u3164\uffa0]")
INVISIBLE = regex.compile(r"[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]")
SOLUTION = regex.compile(rb'\s*\{\s*"changes"\s*:\s*\[[01,\s]*\]\s*\}\s*')


def find_line_end(paths: Iterable[Path]) -> str:
    """Tells what ends a line in a set of problems: LF or, if none of them holds one, CR.

    Real problems hold CR inside a unit, so a CR alone shows nothing.
    """
    for path in paths:
        with suppress(StyleseamError):  # it is named when its turn comes
            if "\n" in read_text(path):
                return "\n"
    return "\r"


def split_lines(text: str, line_end: str = "\n") -> list[str]:
    """Splits a problem into units. Only `line_end` ends one, and U+2028 and the like do not."""
    return [line.strip() for line in text.split(line_end)] if text else []


def as_seen(unit: str) -> str:
    """Returns a unit as a reader sees it: one plain space between words, and nothing invisible.

    The models hardly met such characters in training, and take them for another kind of text.
    """
    return " ".join(without_odd_characters(unit).split())


def without_odd_characters(unit: str) -> str:
    """Turns each odd space into a plain one, and drops what is invisible."""
    return INVISIBLE.sub("", BLANK.sub(" ", unit)).strip()


def read_units(path: Path, line_end: str = "\n") -> list[str]:
    """Reads a problem's units, and warns of lines that may not be what the user meant."""
    text = read_text(path).rstrip()
    units = split_lines(text, line_end)
    if "" in units:
        log.warning(
            "%s: line %d is blank; blank lines stay units and continue the author",
            path,
            units.index("") + 1,
        )
    if len(units) == 1 and "\r" in text:
        log.warning(
            "%s: is one unit, because LF ends the lines of these problems and its CRs do not", path
        )
    return units


def read_changes(path: Path) -> list[int]:
    """Reads the `changes` of a truth or a solution."""
    try:
        content = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise StyleseamError(f"{path}: not valid JSON ({error})") from error
    changes = content.get("changes") if isinstance(content, dict) else None
    if not isinstance(changes, list) or any(change not in (0, 1) for change in changes):
        raise StyleseamError(f'{path}: needs "changes", a list of 0 and 1')
    return [int(change) for change in changes]


def is_solution(path: Path) -> bool:
    """Tells whether a file holds a solution, and nothing else."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= MAX_TEXT_BYTES:
            return bool(SOLUTION.fullmatch(path.read_bytes()))
    return False


def write_changes(path: Path, changes: Sequence[bool]) -> None:
    """Writes a solution."""
    atomic.write_text(path, json.dumps({"changes": [int(change) for change in changes]}) + "\n")
