"""Analyses a JSON Lines corpus as a stream."""

import itertools
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from styleseam import AuthorIndex, ChangeDetector, atomic, model_folder
from styleseam.cli import resuming
from styleseam.console import Faults, progress
from styleseam.errors import StyleseamError
from styleseam.formats.document import Document
from styleseam.formats.records import read_jsonl
from styleseam.formats.units import check_document

Record = tuple[str | int, str, str]  # the id, the text, and a digest of the text and the job


@dataclass(frozen=True)
class Job:
    """All that a worker needs. `loading` holds the arguments of `ChangeDetector.load`."""

    loading: dict[str, Any]
    unit: str
    sensitivity: float
    index: Path | None

    def load(self, **instead: Any) -> ChangeDetector:
        return ChangeDetector.load(**self.loading | instead)

    def lines(self, detector: ChangeDetector, records: Iterable[Record]) -> Iterator[str]:
        records, copies = itertools.tee(records)
        index = AuthorIndex(self.index) if self.index else None
        texts = (text for _, text, _ in copies)
        results = detector.analyze_many(texts, unit=self.unit, sensitivity=self.sensitivity, index=index)
        for result, (name, _, digest) in zip(results, records, strict=True):
            fields = {key: value for key, value in asdict(result).items() if key != "text"}
            yield json.dumps({"id": name, **fields, "digest": digest})

    def run_here(self, records: Iterable[Record]) -> Iterator[str]:
        return self.lines(self.load(), records)

    def digest(self) -> str:
        """Of what decides the answers, which the device and the threads do not."""
        with model_folder.opened(self.loading["model"], "changes") as folder:
            authors = AuthorIndex(self.index).authors() if self.index else None
            return resuming.digest(folder.config, self.unit, self.sensitivity, authors)


def analyze_corpus(
    source: Path, output: Path | None, job: Job, run: Callable[[Iterable[Record]], Iterator[str]]
) -> None:
    """Results are in the corpus's order, so resuming is a matter of reading both files side by side."""
    faults, done = Faults(), 0
    records = _records(source, job, faults)
    for done, line in enumerate(resuming.whole_lines(output) if output else [], 1):
        name, _, digest = next(records, (None, None, None))
        with suppress(ValueError, LookupError, TypeError):
            if (result := json.loads(line))["id"] == name and result["digest"] == digest:
                continue
        raise StyleseamError(f"{output}, line {done}: not from this corpus, model and options; name a new file")
    first = list(itertools.islice(records, 1))
    if not first and not done:
        raise StyleseamError(f'{source}: holds no usable record; each line needs "id" and "text"')
    with atomic.streaming(output, append=True) if output else nullcontext(sys.stdout) as file:
        for result in progress(run(itertools.chain(first, records)) if first else [], unit="doc", initial=done):
            print(result, file=file, flush=True)
    faults.finish()


def _records(source: Path, job: Job, faults: Faults) -> Iterator[Record]:
    """Only those that will get an answer."""
    settings = job.digest()
    for place, fields in read_jsonl(source, ["id", "text"], faults.report):
        name, text = fields["id"], fields["text"]
        try:
            if type(name) not in (str, int) or not isinstance(text, str):
                raise StyleseamError(f"{place}: the id must be a text or a whole number, and the text a string")
            check_document(Document.plain(place, text), job.unit)
        except StyleseamError as error:
            faults.report(error)
        else:
            yield name, text, resuming.digest(settings, text)
