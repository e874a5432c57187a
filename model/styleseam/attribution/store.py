"""An index is one safetensors file, with its format version and its authors' names in the header."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from filelock import FileLock
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from styleseam import atomic
from styleseam.attribution.features import Features
from styleseam.attribution.odds import Odds
from styleseam.errors import StyleseamError

FORMAT_VERSION = 1
KIND = "styleseam author index"
FIXED = "fixed."


@dataclass(frozen=True)
class Fixed:
    """What an index copies from the model when it is created, and keeps whatever is shipped later."""

    features: Features
    odds: Odds
    ridge: np.ndarray

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Fixed":
        features, odds = ({field.name: arrays[field.name] for field in fields(kind)} for kind in (Features, Odds))
        return cls(Features(**features), Odds(**odds), arrays["ridge"])

    def arrays(self) -> dict[str, np.ndarray]:
        return {**vars(self.features), **vars(self.odds), "ridge": self.ridge}


@dataclass(frozen=True)
class Stored:
    fixed: Fixed
    names: list[str]
    arrays: dict[str, np.ndarray]


def read(path: Path, only: Collection[str] | None = None) -> Stored:
    """`only` names the arrays to load; answering needs a small part of a large index."""
    if not path.exists():
        raise StyleseamError(f"{path}: no such index; create it with `styleseam authors add`")
    if path.is_dir():
        raise StyleseamError(f"{path}: a folder, and an index is a file; the index's name comes first")
    try:
        with safe_open(path, "numpy") as file:
            header, keys = file.metadata() or {}, file.keys()
            if header.get("kind") != KIND:
                raise ValueError("another kind of file")
            if int(header["format_version"]) > FORMAT_VERSION:
                raise StyleseamError(f"{path}: made by a newer styleseam (format {header['format_version']}); upgrade")
            fixed = {key.removeprefix(FIXED): file.get_tensor(key) for key in keys if key.startswith(FIXED)}
            wanted = [key for key in keys if not key.startswith(FIXED)] if only is None else only
            return Stored(
                Fixed.from_arrays(fixed), json.loads(header["authors"]), {k: file.get_tensor(k) for k in wanted}
            )
    except OSError as error:
        raise StyleseamError(f"{path}: cannot read ({error.strerror or error})") from error
    except (SafetensorError, ValueError, KeyError) as error:
        raise StyleseamError(f"{path}: not an author index, or a damaged one; the index's name comes first") from error


def write(path: Path, stored: Stored) -> None:
    """Call with the lock held."""
    arrays = stored.arrays | {FIXED + name: value for name, value in stored.fixed.arrays().items()}
    header = {"kind": KIND, "format_version": str(FORMAT_VERSION), "authors": json.dumps(stored.names)}
    with atomic.replacing(path.resolve(), locked=True) as scratch:
        scratch.write_bytes(save({name: np.ascontiguousarray(value) for name, value in arrays.items()}, header))


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """One writer at a time; a second waits. Readers need no lock, because the file is replaced whole."""
    path = path.resolve()
    atomic.require_writable(path.parent)
    lock = FileLock(path.parent / f".{path.name}.lock")
    try:
        lock.acquire()
    except OSError as error:
        raise StyleseamError(f"{path}: cannot lock ({error.strerror or error})") from error
    try:
        yield
    finally:
        lock.release()
