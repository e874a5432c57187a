"""Reads and writes a model folder: `config.json`, and a safetensors file for each part.

The config has the format version and, for each part, its settings, its file's checksum, its digest
and the digests of the parts that it was fitted on.
"""

import hashlib
import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import safetensors.numpy

from styleseam import atomic
from styleseam.errors import StyleseamError
from styleseam.formats.text import read_text
from styleseam.model import migration
from styleseam.model.weights import PARTS, STYLE, Part, Weights

log = logging.getLogger(__name__)

FORMAT_VERSION = 3
CONFIG = "config.json"
SHIPPED = Path(__file__).parents[1] / "weights"
WEIGHTS_MARK = {"producer": "styleseam"}  # It shows whose a file is, even without its config.
ENTRY_FIELDS = {"sha256": str, "fitted_on": dict, "settings": dict, "digest": str}


class Folder(Protocol):
    """An open model folder."""

    @property
    def names(self) -> list[str]:
        """The parts that it holds."""

    def settings(self, name: str) -> Mapping[str, Any]:
        """Returns the settings of one of those parts, without reading its arrays."""

    def read(self, name: str) -> Part:
        """Reads one of those parts, and checks that it is whole."""


def open_folder(path: Path) -> Folder:
    """Reads a folder's config. A folder from an earlier release is converted as it is read."""
    config = _read_config(path)
    with _refusing(path, "the model folder"):
        if config["format_version"] < FORMAT_VERSION:
            return migration.convert(path, config)
        return _PartFiles(path, _entries(config))


def save(path: Path, parts: Mapping[str, Weights]) -> None:
    """Writes `parts` into a folder, and keeps its other parts.

    If `parts` has a style part, the rest of them were fitted on it. A folder thus always holds what
    its parts need, whatever a later release ships.
    """
    entries = _kept_entries(path)
    replaced = migration.weights_files(path)
    fitted_on: dict[str, str] = {}
    for name in sorted(parts, key=PARTS.index):
        arrays = {key: np.asarray(array, order="C") for key, array in parts[name].arrays.items()}
        data = safetensors.numpy.save(arrays, WEIGHTS_MARK)
        atomic.write_bytes(part_file(path, name), data)
        entry = {
            "sha256": hashlib.sha256(data).hexdigest(),
            "fitted_on": dict(fitted_on),
            "settings": parts[name].config,
        }
        entries[name] = {"digest": _digest(entry), **entry}
        if name == STYLE:
            fitted_on[STYLE] = entries[name]["digest"]
    ordered = {name: entries[name] for name in PARTS if name in entries}
    config = {"format_version": FORMAT_VERSION, "parts": ordered}
    atomic.write_text(path / CONFIG, json.dumps(config, indent=1) + "\n")
    for file in replaced:
        file.unlink()
    for name, entry in ordered.items():
        if fitted_on and entry["fitted_on"] not in ({}, fitted_on):
            log.warning(
                "%s: its %s part was fitted on the earlier style; train it again", path, name
            )


def part_file(path: Path, name: str) -> Path:
    return path / f"{name}.safetensors"


def is_config(content: object) -> bool:
    """Says whether some JSON is a model folder's config, from this release or an earlier one."""
    if not isinstance(content, dict) or not isinstance(content.get("format_version"), int):
        return False
    parts = content.get("parts")
    if content["format_version"] == FORMAT_VERSION and isinstance(parts, dict):
        return all(name in PARTS and isinstance(entry, dict) for name, entry in parts.items())
    return migration.is_config(content)


class _PartFiles:
    """A folder of today's format, whose files are read when they are asked for."""

    def __init__(self, path: Path, entries: Mapping[str, Any]) -> None:
        self._path = path
        self._entries = entries
        self.names = list(entries)

    def settings(self, name: str) -> Mapping[str, Any]:
        with _refusing(self._path, f"its {name} part"):
            _require_whole(self._entries[name])
        return self._entries[name]["settings"]

    def read(self, name: str) -> Part:
        file = part_file(self._path, name)
        entry = self._entries[name]
        if not file.exists():
            raise StyleseamError(
                f"{self._path}: its {name} part is missing ({file.name}); copy or train it again"
            )
        with _refusing(self._path, f"its {name} part"):
            _require_whole(entry)
            data = file.read_bytes()
            if hashlib.sha256(data).hexdigest() != entry["sha256"]:
                raise ValueError(f"{file.name} does not match its checksum")
            arrays = safetensors.numpy.load(data)
        return Part(
            entry["settings"],
            arrays,
            name=name,
            folder=self._path,
            digest=entry["digest"],
            fitted_on=entry["fitted_on"],
        )


def _read_config(path: Path) -> dict[str, Any]:
    with _refusing(path, "the model folder"):
        if not (path / CONFIG).is_file():
            raise StyleseamError(_not_a_folder(path))
        config = json.loads(read_text(path / CONFIG))
        version = config.get("format_version") if isinstance(config, dict) else None
        if type(version) is not int or version < 1:
            raise ValueError(f'"format_version" in {CONFIG} is missing, or has the wrong type')
    if version > FORMAT_VERSION:
        raise StyleseamError(f"{path}: made by a newer styleseam (format {version}); upgrade")
    return config


def _not_a_folder(path: Path) -> str:
    name = migration.part_of_kind(path.name.removesuffix(".safetensors"))
    if name in PARTS and part_file(path.parent, name).is_file():
        return f"{path}: {name} is a part of the model in {path.parent}; name that folder"
    return f"{path}: not a model folder (no {CONFIG}); name one made by `python -m train`"


def _entries(config: Mapping[str, Any]) -> dict[str, Any]:
    entries = config.get("parts")
    if not isinstance(entries, dict) or not entries:
        raise ValueError(f'"parts" in {CONFIG} is missing, empty, or has the wrong type')
    for name in entries.keys() - set(PARTS):
        raise ValueError(f"{CONFIG} lists an unknown part, {name!r}")
    return entries


def _require_whole(entry: Any) -> None:
    for name, kind in ENTRY_FIELDS.items():
        if not isinstance(entry, dict) or not isinstance(entry.get(name), kind):
            raise ValueError(f'its "{name}" in {CONFIG} is missing, or has the wrong type')
    if _digest(entry) != entry["digest"]:
        raise ValueError(f"its settings in {CONFIG} do not match their checksum")


def _kept_entries(path: Path) -> dict[str, Any]:
    """Returns the parts that a folder has. One from an earlier release is replaced as a whole."""
    if not (path / CONFIG).exists():
        return {}
    config = _read_config(path)
    return dict(config["parts"]) if config["format_version"] == FORMAT_VERSION else {}


def _digest(entry: Mapping[str, Any]) -> str:
    content = [entry["sha256"], entry["fitted_on"], entry["settings"]]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


@contextmanager
def _refusing(path: Path, subject: str) -> Iterator[None]:
    """Turns the faults of a damaged or unreadable file into one line that names `subject`."""
    try:
        yield
    except (FileNotFoundError, ValueError, RecursionError, safetensors.SafetensorError) as error:
        message = f"{path}: {subject} is damaged ({error}); copy or train it again"
        raise StyleseamError(message) from error
    except OSError as error:
        raise StyleseamError(f"{error.filename or path}: cannot read ({error.strerror})") from error
