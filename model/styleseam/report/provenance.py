"""What a report records about itself, so that someone else can repeat it."""

import datetime
import hashlib
from collections.abc import Mapping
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
        return {"SHA-256 of the text": hashlib.sha256(document.text.encode("utf-8", "replace")).hexdigest()}
    with path.open("rb") as file:
        return {"SHA-256 of the file": hashlib.file_digest(file, "sha256").hexdigest()}


def of_run(loading: Mapping[str, Any], settings: Mapping[str, Any]) -> dict[str, str]:
    folder = model_folder.read(loading["model"], *KINDS[::-1])
    name = folder.path.resolve().name if loading["model"] else "the shipped one"
    return {
        "Made": f"{datetime.datetime.now(datetime.UTC):%Y-%m-%d %H:%M} UTC, on the computer that held the text",
        "Version": f"styleseam {version('styleseam')}",
        "Model": f"{name}, format {folder.version}, weights {folder.config['sha256'][:16]}",
        "Settings": "; ".join(f"{option} {_shown(value)}" for option, value in settings.items()),
    }


def _shown(value: object) -> str:
    """Files go by their names alone, because a report is passed on."""
    if isinstance(value, list):
        return ", ".join(map(_shown, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else value.absolute().name if isinstance(value, Path) else str(value)
