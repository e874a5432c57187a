"""What a job leaves behind, and how it reads its texts."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from styleseam.app.orders import DATA, PAGE
from styleseam.formats.document import Document
from styleseam.formats.documents import read_document


@dataclass(frozen=True)
class Answer:
    """A result: the page that `--html` writes, the value that `--json` prints, and other `files`.

    Those are tables and figures, by name. `notes` say what the page does not.
    """

    page: str
    data: object
    files: Mapping[str, str | bytes] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def write(self, folder: Path) -> list[str]:
        """Writes the files, and returns their names."""
        files = {PAGE: self.page, DATA: json.dumps(self.data, default=vars), **self.files}
        for name, content in files.items():
            data = content.encode("utf-8", "replace") if isinstance(content, str) else content
            (folder / name).write_bytes(data)
        return list(files)


def read(path: Path) -> Document:
    """Reads a file under its own name, so that no result mentions the app's folder."""
    return replace(read_document(path), name=path.name)
