"""A comparison's numbers as CSV."""

import csv
import io
import re
from collections.abc import Iterable

from styleseam.comparison.result import Comparison

FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def distances(result: Comparison) -> str:
    rows = ([_text(text.name), *row] for text, row in zip(result.texts, result.distances, strict=True))
    return _csv(["Text", *(text.name for text in result.texts)], rows)


def frequencies(result: Comparison) -> str:
    """The words are in lower case, so none is taken for one of the first two columns."""
    rows = (
        [_text(t.name), _text(t.author or ""), *row] for t, row in zip(result.texts, result.frequencies, strict=True)
    )
    return _csv(["Text", "Author", *result.frequent_words], rows)


def _csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """Without the BOM, Excel would not read it as UTF-8."""
    writer = csv.writer(file := io.StringIO())
    file.write("\ufeff")
    writer.writerow(map(_text, header))
    writer.writerows(rows)
    return file.getvalue()


def _text(name: str) -> str:
    """A spreadsheet would run a cell that starts as a formula does. One that splits at semicolons sees more cells."""
    name = re.sub(r"(?<=[;\t])(?=[\s\"]*[=+\-@])", "'", name.encode("utf-8", "replace").decode())
    return f"'{name}" if FORMULA.match(name) else name
