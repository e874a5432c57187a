"""An index is one safetensors file, with its format version, its authors' names and checksums in the header."""

import json
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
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
    """`only` names the arrays to load and check; answering needs a small part of a large index."""
    try:
        if not path.exists():
            raise StyleseamError(f"{path}: no such index; create it with `styleseam authors add`")
        if path.is_dir():
            raise StyleseamError(f"{path}: a folder, and an index is a file; the index's name comes first")
        with safe_open(path, "numpy") as file:
            header, keys = file.metadata() or {}, file.keys()
            if header.get("kind") != KIND:
                raise ValueError("another kind of file")
            if int(header["format_version"]) > FORMAT_VERSION:
                raise StyleseamError(f"{path}: made by a newer styleseam (format {header['format_version']}); upgrade")
            wanted = keys if only is None else [*only, *(key for key in keys if key.startswith(FIXED))]
            arrays = {key: file.get_tensor(key) for key in wanted}
        if "checksums" in header:  # optional: the first indexes have none
            expected = json.loads(header["checksums"])
            if set(expected) != {*keys, "authors"} or not _checksums(header, arrays).items() <= expected.items():
                raise StyleseamError(f"{path}: damaged, for it fails its checksum; restore it, or enrol its texts anew")
        fixed = {key.removeprefix(FIXED): arrays.pop(key) for key in keys if key.startswith(FIXED)}
        return Stored(Fixed.from_arrays(fixed), json.loads(header["authors"]), arrays)
    except OSError as error:
        raise StyleseamError(f"{path}: cannot read ({error.strerror or error})") from error
    except (SafetensorError, ValueError, KeyError) as error:
        raise StyleseamError(f"{path}: not an author index, or a damaged one; the index's name comes first") from error


def write(path: Path, stored: Stored) -> None:
    """Call with `atomic.locked` held. Readers need no lock, because the file is replaced whole."""
    arrays = stored.arrays | {FIXED + name: value for name, value in stored.fixed.arrays().items()}
    arrays = {name: np.ascontiguousarray(value) for name, value in arrays.items()}
    header = {"kind": KIND, "format_version": str(FORMAT_VERSION), "authors": json.dumps(stored.names)}
    header["checksums"] = json.dumps(_checksums(header, arrays), sort_keys=True)
    atomic.write_bytes(path.resolve(), save(arrays, header))


def _checksums(header: Mapping[str, str], arrays: Mapping[str, np.ndarray]) -> dict[str, int]:
    """A CRC-32 of the authors' names, and one of each array with its type and shape."""
    return {"authors": zlib.crc32(header["authors"].encode())} | {
        name: zlib.crc32(value.reshape(-1).data, zlib.crc32(json.dumps([value.dtype.str, value.shape]).encode()))
        for name, value in arrays.items()
    }
