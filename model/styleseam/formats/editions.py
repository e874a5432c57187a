"""Refuses PAN's style change tasks of 2018-21, whose scorers could not read our solutions."""

import json
import re
from contextlib import suppress
from pathlib import Path

from styleseam.errors import StyleseamError
from styleseam.formats import layout
from styleseam.formats.text import read_text

TRUTHS = rf"problem-.+\.truth|{layout.TRUTHS}"
NAMED_YEAR = re.compile(r"(?<![a-z])pan[-_ ]?(?:20)?(18|19|20|21)(?!\d)")
FOLDERS_OF_2020 = {"dataset-narrow", "dataset-wide"}
QUESTIONS = {
    2018: "whether a document has any change",
    2019: "how many authors a document has",
    2020: 'for "multi-author" too',
    2021: 'for "multi-author" and "paragraph-authors" too',
}


def refuse_earlier(root: Path, *, split: str | None = None) -> None:
    """Raises an error that names the year, if the data below `root` is laid out as in 2018-21.

    Truth files decide where there are any, so that data which was converted may keep its name.
    """
    paths = layout.walk_split(root, f"{layout.PROBLEMS}|{TRUTHS}", split, lambda _: None)
    truths = [path for path in paths if re.fullmatch(TRUTHS, path.name, re.IGNORECASE)]
    one_of_each_folder = {path.parent: path for path in truths or paths}
    for folder, path in one_of_each_folder.items():
        year = _year_of_truth(path) if truths else _year_of_names(layout.folder_names(root, path))
        if year:
            raise StyleseamError(
                f"{folder}: laid out for PAN {year}, whose task asks {QUESTIONS[year]}; "
                "only the style change tasks of 2023 and later are supported"
            )


def _year_of_truth(path: Path) -> int | None:
    """Tells the year from a truth file's name and fields. Later years give None."""
    truth = {}
    with suppress(StyleseamError, ValueError, RecursionError):  # the scorer names a damaged truth
        content = json.loads(read_text(path))
        truth = content if isinstance(content, dict) else {}
    if path.suffix.lower() == ".truth":
        return 2019 if "authors" in truth else 2018
    if "multi-author" in truth:
        return 2021 if "paragraph-authors" in truth else 2020
    return None


def _year_of_names(names: list[str]) -> int | None:
    """Tells the year from the innermost folder name that shows one."""
    for name in reversed(names):
        if name in FOLDERS_OF_2020:
            return 2020
        if match := NAMED_YEAR.search(name):
            return 2000 + int(match[1])
    return None
