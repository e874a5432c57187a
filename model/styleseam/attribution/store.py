"""An index is one safetensors file, with its format version, its authors' names and checksums in the header."""

import hashlib
import json
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from styleseam import atomic
from styleseam.errors import StyleseamError
from styleseam.model_folder import ModelFolder

FORMAT_VERSION = 2
KIND = "styleseam author index"
FIXED = "fixed."
LISTING = ("counts",)
ANSWERING = ("counts", "digests", "centre", "weights", "solved", "scales", "profiles")
FORMAT_1_ARRAYS = {"counts", "digests", "centre", "weights", "means"} | {
    FIXED + name for name in ("characters", "tokens", "rarity", "shares", "centre", "sharpness", "stranger", "ridge")
}


@dataclass(frozen=True)
class Stored:
    """`fixed` is the index's own copy of a model folder, whose format is the index's."""

    fixed: ModelFolder
    names: list[str]
    arrays: dict[str, np.ndarray]


def read(path: Path, only: Collection[str] | None = None) -> Stored:
    """`only` names the arrays to load and check, if they are there; answering needs a small part of a large index."""
    try:
        if not path.exists():
            raise StyleseamError(f"{path}: no such index; create it with `styleseam authors add`")
        if path.is_dir():
            raise StyleseamError(f"{path}: a folder, and an index is a file; the index's name comes first")
        with safe_open(path, "numpy") as file:
            header, keys = file.metadata() or {}, file.keys()
            if header.get("kind") != KIND:
                raise ValueError("another kind of file")
            if (version := int(header["format_version"])) > FORMAT_VERSION:
                raise StyleseamError(f"{path}: made by a newer styleseam (format {version}); upgrade")
            wanted = [key for key in keys if only is None or key in only or key.startswith(FIXED)]
            arrays = {key: file.get_tensor(key) for key in wanted}
        if "checksums" in header or version != 1:  # the first indexes have none
            expected, found = json.loads(header["checksums"]), _checksums(header, arrays)
            if set(expected) != {*keys, *found} or not found.items() <= expected.items():
                raise StyleseamError(f"{path}: damaged, for it fails its checksum; restore it, or enrol its texts anew")
        if version == 1 and not FORMAT_1_ARRAYS.issubset(keys):
            raise ValueError("an array is missing")
        config = {**(json.loads(header["model"]) if version != 1 else {}), "format_version": version}
        fixed = {key.removeprefix(FIXED): arrays.pop(key) for key in keys if key.startswith(FIXED)}
        return Stored(ModelFolder(path, config, fixed), json.loads(header["authors"]), arrays)
    except OSError as error:
        raise StyleseamError(f"{path}: cannot read ({error.strerror or error})") from error
    except (SafetensorError, ValueError, KeyError) as error:
        raise StyleseamError(f"{path}: not an author index, or a damaged one; the index's name comes first") from error


def write(path: Path, stored: Stored) -> None:
    """Call with `atomic.locked` held. Readers need no lock, because the file is replaced whole."""
    arrays = stored.arrays | {FIXED + name: value for name, value in stored.fixed.arrays.items()}
    arrays = {name: np.ascontiguousarray(value) for name, value in arrays.items()}
    header = {"kind": KIND, "format_version": str(stored.fixed.version), "authors": json.dumps(stored.names)}
    if stored.fixed.version != 1:
        header["model"] = json.dumps(stored.fixed.config, sort_keys=True)
    header["checksums"] = json.dumps(_checksums(header, arrays), sort_keys=True)

    def save(file: Path) -> None:
        try:  # straight to the file: as bytes, a large index would be copied twice more
            save_file(arrays, file, header)
        except SafetensorError as error:
            raise OSError(str(error)) from error

    atomic.write_by(path.resolve(), save)


def is_index(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with safe_open(path, "numpy") as file:
            return (file.metadata() or {}).get("kind") == KIND
    except (SafetensorError, OSError):
        return False


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _checksums(header: Mapping[str, str], arrays: Mapping[str, np.ndarray]) -> dict[str, int]:
    """A CRC-32 of the authors' names, of the model's config, and of each array with its type and shape."""
    return {name: zlib.crc32(header[name].encode()) for name in ("authors", "model") if name in header} | {
        name: zlib.crc32(value.reshape(-1).data, zlib.crc32(json.dumps([value.dtype.str, value.shape]).encode()))
        for name, value in arrays.items()
    }
