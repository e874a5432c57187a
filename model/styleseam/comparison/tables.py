"""A comparison's numbers as CSV."""

from styleseam.comparison.result import Comparison
from styleseam.formats.spreadsheet import as_csv


def distances(result: Comparison) -> str:
    """Returns the matrix of distances, with a row and a column for each text."""
    rows = ([text.name, *row] for text, row in zip(result.texts, result.distances, strict=True))
    return as_csv(["Text", *(text.name for text in result.texts)], rows)


def frequencies(result: Comparison) -> str:
    """Returns each text's word frequencies.

    The words are in lower case, so none is taken for one of the first two columns.
    """
    rows = (
        [text.name, text.author or "", *row]
        for text, row in zip(result.texts, result.frequencies, strict=True)
    )
    return as_csv(["Text", "Author", *result.frequent_words], rows)
