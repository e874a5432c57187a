"""The numbers of each result, as CSV."""

from collections.abc import Iterable, Sequence

import numpy as np

from styleseam.comparison import frequency_table
from styleseam.comparison.contrast import Contrast
from styleseam.comparison.imposters import Imposters
from styleseam.comparison.result import Comparison
from styleseam.comparison.rolling import Rolling
from styleseam.formats.spreadsheet import as_csv


def distances(result: Comparison) -> str:
    """Returns the matrix of distances, with a row and a column for each text."""
    rows = ([text.name, *row] for text, row in zip(result.texts, result.distances, strict=True))
    return as_csv(["Text", *(text.name for text in result.texts)], rows)


def frequencies(result: Comparison) -> str:
    """Returns each text's frequencies.

    The features are in lower case, so none is taken for one of the first two columns.
    """
    rows = (
        [text.name, text.author or "", *row]
        for text, row in zip(result.texts, result.frequencies, strict=True)
    )
    return as_csv(["Text", "Author", *result.frequent_words], rows)


def frequencies_for_stylo(result: Comparison) -> str:
    """Returns the same frequencies as the table that R's stylo reads."""
    table = frequency_table.FrequencyTable(
        names=[text.name for text in result.texts],
        authors=[text.author for text in result.texts],
        features=list(result.frequent_words),
        frequencies=np.array(result.frequencies),
    )
    return frequency_table.for_stylo(table)


def places(result: Comparison) -> str:
    """Returns each text's place on the map, and its nearest neighbour."""
    rows = ([t.name, t.author, t.words, t.x, t.y, t.nearest, t.distance] for t in result.texts)
    return as_csv(["Text", "Author", "Words", "X", "Y", "Nearest", "Distance"], rows)


def clusters(result: Comparison) -> str:
    """Returns the joins of the tree, lowest first. Each joins two texts or earlier clusters."""
    nodes = [text.name for text in result.texts]
    nodes += [f"cluster {number}" for number in range(1, len(result.clusters) + 1)]
    rows = (
        [name, nodes[join.left], nodes[join.right], join.height, join.size, join.support]
        for name, join in zip(nodes[len(result.texts) :], result.clusters, strict=True)
    )
    return as_csv(["Cluster", "Left", "Right", "Height", "Texts", "Support"], rows)


def consensus(result: Comparison) -> str:
    """Returns the groups of the consensus tree, with a row for each text of each."""
    rows = (
        [number, clade.support, result.texts[text].name]
        for number, clade in enumerate(result.consensus[:-1], 1)
        for text in clade.texts
    )
    return as_csv(["Group", "Support", "Text"], rows)


def windows(result: Rolling) -> str:
    """Returns each window, with its distance to every candidate."""
    fields = ["start", "end", "first_word", "author", "runner_up", "margin", "clear"]
    header = [*map(_heading, fields), *(f"Distance to {author}" for author in result.shares)]
    rows = (
        [*(getattr(window, name) for name in fields), *map(window.distances.get, result.shares)]
        for window in result.windows
    )
    return as_csv(header, rows)


def stretches(result: Rolling) -> str:
    """Returns each run of windows that agree."""
    fields = ["start", "end", "first_word", "words", "author", "runner_up", "margin", "clear"]
    return _of_fields(result.stretches, [*fields, "opening"])


def markers(result: Contrast) -> str:
    """Returns each marker, with the share of each set's samples that have it."""
    header = ["Feature", "Preferred by", f"In {result.first}", f"In {result.second}"]
    rows = (vars(marker).values() for marker in result.markers)
    return as_csv([*header, "Craig's Zeta", "Eder's Zeta"], rows)


def samples(result: Contrast) -> str:
    """Returns each sample, with the share of each set's markers that it has."""
    header = ["Text", "Set", f"Markers of {result.first}", f"Markers of {result.second}"]
    return as_csv([*header, "Held out"], (vars(sample).values() for sample in result.samples))


def scores(result: Imposters) -> str:
    """Returns each candidate's score and verdict."""
    fields = ["author", "score", "verdict", "false_alarm_rate", "miss_rate"]
    return _of_fields(result.candidates, fields)


def known_scores(result: Imposters) -> str:
    """Returns the scores of the known samples, on which the verdicts rest."""
    rows = [["own work", score] for score in result.own_scores]
    rows += [["outsider", score] for score in result.outsider_scores]
    return as_csv(["Test", "Score"], rows)


def _of_fields(rows: Iterable[object], fields: Sequence[str]) -> str:
    return as_csv(map(_heading, fields), ([getattr(row, name) for name in fields] for row in rows))


def _heading(field: str) -> str:
    return field.replace("_", " ").capitalize()
