"""What a report records about itself, so that someone else can repeat it."""

import datetime
import hashlib
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from styleseam.formats.document import Document
from styleseam.formats.documents import STDIN
from styleseam.model import folder
from styleseam.model.loader import Model

SHOWN_DIGITS = 16  # of a digest


def of_file(path: Path, document: Document) -> dict[str, str]:
    """Returns a file's checksum. A stream cannot be read again, so its text stands in for it."""
    if path == STDIN or not path.is_file():
        data = document.text.encode("utf-8", "replace")
        return {"SHA-256 of the text": hashlib.sha256(data).hexdigest()}
    with path.open("rb") as file:
        return {"SHA-256 of the file": hashlib.file_digest(file, "sha256").hexdigest()}


def of_run(
    model: Model | None, settings: Mapping[str, Any], ended: datetime.datetime | None = None
) -> dict[str, str]:
    """Returns the record of a run that has ended, with the parts of `model` that it used."""
    now = ended or datetime.datetime.now(datetime.UTC)
    return {
        "Made": f"{now:%Y-%m-%d %H:%M} UTC, on the computer that held the text",
        "Version": f"styleseam {version('styleseam')}",
        "Model": _parts(model) if model else "none",
        "Settings": "; ".join(f"{option} {_shown(value)}" for option, value in settings.items()),
    }


def _parts(model: Model) -> str:
    described = []
    for part in model.used():
        source = (
            "shipped" if part.folder == folder.SHIPPED else f"from {part.folder.resolve().name}"
        )
        described.append(f"{part.name} {part.digest[:SHOWN_DIGITS]} ({source})")
    return "; ".join(described) or "none"


def _shown(value: object) -> str:
    """Words a setting. Files go by their names alone, because a report is passed on."""
    if isinstance(value, list):
        return ", ".join(map(_shown, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Path):
        return value.absolute().name
    return "none" if value is None else str(value)
