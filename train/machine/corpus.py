"""Texts that are known to be by people or by machines."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from styleseam.errors import StyleseamError
from styleseam.formats import layout
from styleseam.formats.document import Span
from styleseam.formats.records import read_jsonl
from train.corpus.writers import Writer

HUMAN = "human"
MACHINE = "machine"
MIXED = "mixed"
# PAN's files have numbers for labels.
LABELS = {"0": HUMAN, "1": MACHINE, HUMAN: HUMAN, MACHINE: MACHINE, MIXED: MIXED}


@dataclass(frozen=True)
class LabelledText:
    """A text, and who wrote it.

    `source` is the corpus or the genre that it is left out with. A mixed text may have `spans`,
    which are the machine's characters. `variant` says how a machine was prompted or disguised.
    """

    source: str
    label: str
    text: str
    genre: str = ""
    variant: str = ""
    spans: tuple[Span, ...] = ()
    generator: str = ""

    @property
    def is_usable(self) -> bool:
        """Says whether each sentence's writer is known, which it is not in a polished text."""
        return self.label != MIXED or bool(self.spans)


def read_labelled(paths: Sequence[Path]) -> list[LabelledText]:
    """Reads JSON Lines files, or folders of them. Each file is a source.

    A single file, such as PAN's, has a source for each of its genres.
    """
    files = []
    for path in paths:
        found = [path] if path.is_file() else sorted(layout.walk(path, r".+\.jsonl"))
        if not found:
            raise StyleseamError(f"{path}: has no .jsonl file of texts and labels")
        files += found
    texts = []
    for file in files:
        for place, fields in read_jsonl(file, ["text", "label"]):
            genre = str(fields.get("genre") or "")
            source = genre if genre and len(files) == 1 else file.stem
            texts.append(_labelled(place, source, genre, fields))
    return texts


def by_people(writers: Sequence[Writer]) -> list[LabelledText]:
    """Returns the passages of known writers. Each genre is a source."""
    return [
        LabelledText(writer.genre, HUMAN, passage, writer.genre)
        for writer in writers
        for passage in writer.passages
    ]


def _labelled(place: str, source: str, genre: str, fields: dict[str, Any]) -> LabelledText:
    label = LABELS.get(str(fields["label"]).strip().lower())
    if label is None:
        raise StyleseamError(f"{place}: the label must be 0, 1, human, machine or mixed")
    if not isinstance(fields["text"], str):
        raise StyleseamError(f"{place}: the text must be a string")
    try:
        spans = tuple((int(start), int(end)) for start, end in fields.get("spans") or ())
    except (TypeError, ValueError):
        raise StyleseamError(f"{place}: each of the spans must be a start and an end") from None
    variant = str(fields.get("variant") or "")
    generator = str(fields.get("generator") or "")
    return LabelledText(source, label, fields["text"], genre, variant, spans, generator)
