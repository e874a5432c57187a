"""What the readers' tests share."""

from pathlib import Path

from styleseam.formats.document import Document
from styleseam.formats.documents import read_document
from styleseam.formats.units import split_document

CASES = Path(__file__).parents[1] / "fixtures" / "cases"


def opened(source):
    """Also checks that each character but white space is prose or passed over, and not both."""
    document = Document.plain("t", source) if isinstance(source, str) else read_document(source)
    spans = sorted([*document.blocks, *((each.start, each.end) for each in document.passed_over)])
    assert "".join("".join(document.text[a:b] for a, b in spans).split()) == "".join(
        document.text.split()
    )
    return document


def units(source, unit="paragraph"):
    return [each.text for each in split_document(opened(source), unit).units]


def passed_over(source):
    document = opened(source)
    spans = split_document(document, "paragraph").passed_over
    return [(each.reason, " ".join(document.text[each.start : each.end].split())) for each in spans]


def saved(folder, name, data):
    (folder / name).write_bytes(data)
    return folder / name
