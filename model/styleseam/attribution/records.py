"""What an index keeps of each text, so that the text's share in the sums can be taken out again."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class TextRecord:
    """A text's measures: its row of `Profiles`, and its n-grams' term frequencies.

    Either is empty in an index that lacks that measure.
    """

    profile: np.ndarray
    frequencies: np.ndarray

    def to_bytes(self) -> bytes:
        """Compresses the record: its two lengths, a bit for each value, and the values not zero."""
        lengths = np.array([len(self.profile), len(self.frequencies)], dtype="<u4")
        values = np.concatenate([self.profile, self.frequencies]).astype("<f4")
        present = values != 0
        return zlib.compress(
            lengths.tobytes() + np.packbits(present).tobytes() + values[present].tobytes()
        )

    @classmethod
    def from_bytes(cls, compressed: bytes) -> "TextRecord":
        data = zlib.decompress(compressed)
        lengths = np.frombuffer(data, "<u4", count=2)
        size = int(lengths.sum())
        bits = np.frombuffer(data, np.uint8, count=(size + 7) // 8, offset=lengths.nbytes)
        values = np.zeros(size, dtype=np.float32)
        present = np.unpackbits(bits, count=size).astype(bool)
        values[present] = np.frombuffer(data, "<f4", offset=lengths.nbytes + bits.nbytes)
        return cls(values[: lengths[0]].astype(np.float64), values[lengths[0] :])


@dataclass(frozen=True)
class EnrolledText:
    """One text of an author's. `record` is a compressed `TextRecord`.

    A text from an index that held only sums is *pooled*: it has no record and no fingerprints,
    and lives on only in the sums.
    """

    digest: int
    fingerprints: np.ndarray
    record: bytes


@dataclass(frozen=True)
class Author:
    """An author's texts in the order of their digests, as the arrays that are stored."""

    digests: np.ndarray
    fingerprint_counts: np.ndarray
    fingerprints: np.ndarray
    record_sizes: np.ndarray
    records: np.ndarray

    @classmethod
    def of(cls, texts: Iterable[EnrolledText]) -> "Author":
        ordered = sorted(texts, key=lambda text: text.digest)
        return cls(
            digests=np.array([text.digest for text in ordered], dtype=np.uint64),
            fingerprint_counts=np.array(
                [len(text.fingerprints) for text in ordered], dtype=np.int32
            ),
            fingerprints=_joined([text.fingerprints for text in ordered], np.uint32),
            record_sizes=np.array([len(text.record) for text in ordered], dtype=np.int32),
            records=np.frombuffer(b"".join(text.record for text in ordered), dtype=np.uint8),
        )

    @property
    def pooled(self) -> int:
        """The number of texts that have no record."""
        return int((self.record_sizes == 0).sum())

    def texts(self) -> list[EnrolledText]:
        fingerprints = split(self.fingerprints, self.fingerprint_counts)
        records = [record.tobytes() for record in split(self.records, self.record_sizes)]
        return list(map(EnrolledText, self.digests.tolist(), fingerprints, records))

    def read_records(self) -> list[TextRecord]:
        """Returns the records of the texts that are not pooled."""
        return [TextRecord.from_bytes(text.record) for text in self.texts() if text.record]


def unpack(names: Sequence[str], arrays: Mapping[str, np.ndarray]) -> dict[str, Author]:
    """Returns the authors in all of an index's arrays, by name."""
    if not names:
        return {}
    digests = split(arrays["digests"], arrays["counts"])
    fingerprint_counts = split(arrays["fingerprint_counts"], arrays["counts"])
    fingerprints = split(arrays["fingerprints"], [counts.sum() for counts in fingerprint_counts])
    record_sizes = split(arrays["record_sizes"], arrays["counts"])
    return {
        name: Author(
            digests[i],
            fingerprint_counts[i],
            fingerprints[i],
            record_sizes[i],
            arrays[f"records.{i}"],
        )
        for i, name in enumerate(names)
    }


def pack(authors: Mapping[str, Author]) -> dict[str, np.ndarray]:
    """Returns the arrays to store, in the order of the names.

    The records are the bulk. Each author's stay an array of their own, which saves a copy.
    """
    ordered = [authors[name] for name in sorted(authors)]
    return {
        "counts": np.array([len(author.digests) for author in ordered], dtype=np.int64),
        "digests": _joined([author.digests for author in ordered], np.uint64),
        "fingerprint_counts": _joined([author.fingerprint_counts for author in ordered], np.int32),
        "fingerprints": _joined([author.fingerprints for author in ordered], np.uint32),
        "record_sizes": _joined([author.record_sizes for author in ordered], np.int32),
        **{f"records.{i}": author.records for i, author in enumerate(ordered)},
    }


def split(values: np.ndarray, sizes: Sequence[int] | np.ndarray) -> list[np.ndarray]:
    """Cuts an array into consecutive pieces of these sizes."""
    return np.split(values, np.cumsum(sizes, dtype=np.int64))[:-1]


def _joined(pieces: Sequence[np.ndarray], dtype: type) -> np.ndarray:
    return np.concatenate([np.zeros(0, dtype), *pieces])
