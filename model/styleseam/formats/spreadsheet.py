"""Writes CSV for people to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

# A spreadsheet that splits at semicolons or tabs sees a new cell after each.
CELL_START = r"(?:\A|(?<=[;\t]))"
# Apostrophes before a formula count too, so that no two texts become the same cell.
FORMULA = r"""(?='*[\t\r\n]|(?:[^\S\t]|["'])*[=+\-@＝＋－＠])"""
NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+)?")


def as_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Returns a table as CSV, in which no text would run as a formula."""
    file = io.StringIO()
    file.write("\ufeff")  # without the BOM, Excel would not read it as UTF-8
    writer = csv.writer(file)
    for row in (header, *rows):
        writer.writerow([escaped(cell) if isinstance(cell, str) else cell for cell in row])
    return file.getvalue()


def escaped(text: str) -> str:
    """Puts an apostrophe before whatever a spreadsheet would run. Numbers stay as they are."""
    if NUMBER.fullmatch(text):
        return text
    return re.sub(CELL_START + FORMULA, "'", text.encode("utf-8", "replace").decode())


def unescaped(cell: str) -> str:
    """Returns the text that `escaped` turned into `cell`."""
    return re.sub(f"{CELL_START}'{FORMULA}", "", cell)
