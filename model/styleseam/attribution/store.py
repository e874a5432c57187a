"""Reads and writes an index, which is one safetensors file, in each of its formats.

The header holds the format version, the authors' names and the checksums.

Format 1 has n-grams alone, and holds only sums. It stays in format 1 as it grows.
Format 2 adds style profiles, and holds only sums. Its next update writes it in format 3.
Format 3 adds a record and fingerprints for each text. A text from format 2 has neither.
"""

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
from styleseam.attribution import consistency
from styleseam.errors import StyleseamError
from styleseam.model.weights import FROZEN_RECIPE, Weights

FORMAT_VERSION = 3
KIND = "styleseam author index"
HEADER_KEYS = {"kind", "format_version", "authors", "model", "checksums"}
FIXED = "fixed."
RECORDS = "records."  # followed by the author's place among the names
PER_TEXT = ("record_sizes", "fingerprint_counts")
LISTING = ("counts",)
ANSWERING = (
    *("counts", "digests", "fingerprints", *PER_TEXT),
    *("centre", "weights", "solved", "scales", "profiles"),
)
ANSWERING_POOLED = (*ANSWERING, "means", "factor")  # in these, a near copy of a pooled text shows


@dataclass(frozen=True)
class Stored:
    """What an index file holds. `fixed` is the index's own copy of the model that created it."""

    fixed: Weights
    names: list[str]
    arrays: dict[str, np.ndarray]

    def counts(self) -> dict[str, int]:
        """Returns each author's number of texts, by name."""
        return dict(zip(self.names, self.arrays["counts"].tolist(), strict=True))


def read(path: Path, only: Collection[str] | None = None) -> Stored:
    """Reads an index of any format, as the arrays of the newest.

    `only` names the arrays to load and check beside the counts, because answering needs little of
    a large index.
    """
    try:
        if not path.exists():
            raise StyleseamError(f"{path}: no such index; create it with `styleseam authors add`")
        if path.is_dir():
            raise StyleseamError(
                f"{path}: a folder, and an index is a file; the index's name comes first"
            )
        header, keys, arrays = _load(path, only)
        version = int(header["format_version"])
        names = json.loads(header["authors"])
        if "checksums" in header or version != 1:
            _verify_checksums(header, keys, arrays)
        if version == 1:
            consistency.check_format_1(names, keys, arrays)
            config = {"recipe": FROZEN_RECIPE}
        else:
            config = json.loads(header["model"])
    except OSError as error:
        raise StyleseamError(f"{path}: cannot read ({error.strerror or error})") from error
    except consistency.DamageError as error:
        raise StyleseamError(
            f"{path}: damaged, for {error}; restore it, or enrol its texts anew"
        ) from error
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise StyleseamError(
            f"{path}: not an author index, or a damaged one; the index's name comes first"
        ) from error
    if version < 3:
        arrays |= _without_records(arrays["counts"])
    fixed = {key.removeprefix(FIXED): arrays.pop(key) for key in keys if key.startswith(FIXED)}
    return Stored(Weights(config, fixed), names, arrays)


def write(path: Path, stored: Stored) -> None:
    """Replaces the file whole, so readers need no lock. The caller holds `atomic.locked`."""
    arrays = stored.arrays | {FIXED + name: value for name, value in stored.fixed.arrays.items()}
    header = {"kind": KIND, "authors": json.dumps(stored.names)}
    if stored.fixed.recipe == FROZEN_RECIPE:
        header["format_version"] = "1"
        arrays = {
            name: value for name, value in arrays.items() if name in consistency.FORMAT_1_TYPES
        }
    else:
        header["format_version"] = str(FORMAT_VERSION)
        header["model"] = json.dumps(stored.fixed.config, sort_keys=True)
    arrays = {name: np.ascontiguousarray(value) for name, value in arrays.items()}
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


def format_version(path: Path) -> int:
    """Returns the format of a file that is known to be an index."""
    with safe_open(path, "numpy") as file:
        return int(file.metadata()["format_version"])


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _load(
    path: Path, only: Collection[str] | None
) -> tuple[dict[str, str], list[str], dict[str, np.ndarray]]:
    """Returns the header, the names of all the arrays, and those arrays that are wanted."""
    with safe_open(path, "numpy") as file:
        header = file.metadata() or {}
        _check_header(path, header)
        keys = file.keys()
        wanted = keys
        # The first indexes have no checksums. Their arrays can only be checked against each other.
        if only is not None and "checksums" in header:
            wanted = [key for key in keys if key in (*LISTING, *only) or key.startswith(FIXED)]
        arrays = {key: file.get_tensor(key) for key in wanted if not key.startswith(RECORDS)}
    if records := [key for key in wanted if key.startswith(RECORDS)]:
        # What has been read takes twice its memory until the file is closed, so it is opened again.
        with safe_open(path, "numpy") as file:
            if file.metadata() != header:  # a writer has replaced it meanwhile
                return _load(path, only)
            arrays |= {key: file.get_tensor(key) for key in records}
    return header, keys, arrays


def _check_header(path: Path, header: Mapping[str, str]) -> None:
    if header.get("kind") != KIND:
        raise ValueError("another kind of file")
    version = int(header["format_version"])
    if version > FORMAT_VERSION:
        raise StyleseamError(f"{path}: made by a newer styleseam (format {version}); upgrade")
    if version < 1 or not HEADER_KEYS.issuperset(header):
        raise consistency.DamageError("its header is not an index's")


def _verify_checksums(
    header: Mapping[str, str], keys: list[str], arrays: Mapping[str, np.ndarray]
) -> None:
    expected = json.loads(header["checksums"])
    found = _checksums(header, arrays)
    if set(expected) != {*keys, *found} or not found.items() <= expected.items():
        raise consistency.DamageError("it fails its checksum")
    # No checksum covers the version.
    if ("record_sizes" in keys) != (int(header["format_version"]) >= 3):
        raise consistency.DamageError("its arrays are not those of its format")


def _checksums(header: Mapping[str, str], arrays: Mapping[str, np.ndarray]) -> dict[str, int]:
    """Returns a CRC-32 of the names, of the model's config, and of each array with its shape."""
    checksums = {
        name: zlib.crc32(header[name].encode()) for name in ("authors", "model") if name in header
    }
    for name, value in arrays.items():
        layout = json.dumps([value.dtype.str, value.shape]).encode()
        checksums[name] = zlib.crc32(value.reshape(-1).data, zlib.crc32(layout))
    return checksums


def _without_records(counts: np.ndarray) -> dict[str, np.ndarray]:
    """Returns the arrays by which format 3 says that no text has a record or a fingerprint."""
    arrays: dict[str, np.ndarray] = {
        name: np.zeros(counts.sum(), dtype=np.int32) for name in PER_TEXT
    }
    arrays["fingerprints"] = np.zeros(0, dtype=np.uint32)
    for place in range(len(counts)):
        arrays[f"{RECORDS}{place}"] = np.zeros(0, dtype=np.uint8)
    return arrays
