"""What a report records about itself, so that someone else can repeat it."""

import datetime
import hashlib
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from styleseam import model_folder
from styleseam.changes.models import KINDS
from styleseam.formats.document import Document
from styleseam.formats.documents import STDIN


def of_file(path: Path, document: Document) -> dict[str, str]:
    """A stream cannot be read again, so its text stands in for it."""
    if path == STDIN or not path.is_file():
        return {
            "SHA-256 of the text": hashlib.sha256(
                document.text.encode("utf-8", "replace")
            ).hexdigest()
        }
    with path.open("rb") as file:
        return {"SHA-256 of the file": hashlib.file_digest(file, "sha256").hexdigest()}


def of_run(
    loading: Mapping[str, Any], settings: Mapping[str, Any], kinds: Sequence[str] = KINDS[::-1]
) -> dict[str, str]:
    """`kinds` are those of the model, as `model_folder.read` takes them. With none, no model was used."""
    return {
        "Made": f"{datetime.datetime.now(datetime.UTC):%Y-%m-%d %H:%M} UTC, on the computer that held the text",
        "Version": f"styleseam {version('styleseam')}",
        "Model": _model(loading["model"], kinds) if kinds else "none",
        "Settings": "; ".join(f"{option} {_shown(value)}" for option, value in settings.items()),
    }


def _model(path: Path | None, kinds: Sequence[str]) -> str:
    folder = model_folder.read(path, *kinds)
    name = folder.path.resolve().name if path else "the shipped one"
    return f"{name}, format {folder.version}, weights {folder.config['sha256'][:16]}"


def _shown(value: object) -> str:
    """Files go by their names alone, because a report is passed on."""
    if isinstance(value, list):
        return ", ".join(map(_shown, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (
        "none"
        if value is None
        else value.absolute().name
        if isinstance(value, Path)
        else str(value)
    )
