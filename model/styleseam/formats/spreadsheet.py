"""CSV for people to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def as_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Without the BOM, Excel would not read it as UTF-8."""
    writer = csv.writer(file := io.StringIO())
    file.write("\ufeff")
    writer.writerows([_text(cell) if isinstance(cell, str) else cell for cell in row] for row in (header, *rows))
    return file.getvalue()


def _text(name: str) -> str:
    """A spreadsheet would run a cell that starts as a formula does. One that splits at semicolons sees more cells."""
    name = re.sub(r"(?<=[;\t])(?=[\s\"]*[=+\-@])", "'", name.encode("utf-8", "replace").decode())
    return f"'{name}" if FORMULA.match(name) else name
