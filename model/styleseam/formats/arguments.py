"""Turns the texts that a Python program passes into documents."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from styleseam.errors import StyleseamError
from styleseam.formats.document import Document
from styleseam.formats.documents import read_document

Text = str | os.PathLike[str] | Document
Texts = Text | Iterable[Text]

LONGEST_PATH = 4096
# A mistyped name is no file on the disk, and is no text either.
FILE_NAME = re.compile(
    r"[^\s:]*(?::\\\S*)?\.(?:txt|md|docx?|odt|rtf|pdf|html?|epub|eml|tex)", re.IGNORECASE
)


def as_document(text: Text) -> Document:
    """Reads the file that a `Path` names, or takes a `str` as the text itself."""
    if isinstance(text, Document):
        return text
    if isinstance(text, os.PathLike):
        return read_document(Path(text))
    if not isinstance(text, str):
        raise StyleseamError(
            f"a text must be a str, or the Path of a file, and not {type(text).__name__}"
        )
    if _names_a_file(text):
        raise StyleseamError(
            f"{text!r} names a file, but a str is the text itself; pass Path({text!r})"
        )
    return Document.plain("the text", text)


def as_documents(texts: Texts) -> list[Document]:
    """Reads one text, or several."""
    if isinstance(texts, Iterable) and not isinstance(texts, str):
        return [as_document(text) for text in texts]
    return [as_document(texts)]


def _names_a_file(text: str) -> bool:
    if len(text) >= LONGEST_PATH or not any(map(str.isalnum, text)):
        return False
    # The methods of Path raise an error for a name that is too long.
    return os.path.exists(text) or bool(FILE_NAME.fullmatch(text))  # noqa: PTH110
