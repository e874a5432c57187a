"""Analyses a JSON Lines corpus as a stream."""

import itertools
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from styleseam import assembly, atomic, own_words
from styleseam.attribution import store
from styleseam.attribution.index import AuthorIndex
from styleseam.cli import resuming
from styleseam.console import Faults, progress
from styleseam.errors import StyleseamError
from styleseam.formats.document import Document, check_size
from styleseam.formats.records import read_jsonl
from styleseam.formats.units import check_document
from styleseam.model.loader import Model
from styleseam.segmentation.question import Question

Record = tuple[
    str | int, str, str, list[str]
]  # the id, the text, a digest of the record and the job, earlier work


@dataclass(frozen=True)
class Job:
    """All that a worker needs. `loading` holds the arguments of `ChangeDetector.load`, and `asking` those of `analyze`.

    `known` is earlier work that counts for every record, beside the record's own.
    """

    loading: dict[str, Any]
    asking: dict[str, Any]
    index: Path | None
    known: Sequence[Document]

    def runner(self, **instead: Any) -> Callable[[Iterable[Record]], Iterator[str]]:
        question = Question(index=AuthorIndex(self.index) if self.index else None, **self.asking)
        model = Model.load(**self.loading | instead)
        analyze = assembly.analyzer(assembly.segmenter(model), question, model.threads)
        earlier = [own_words.choose(document) for document in self.known]

        def lines(records: Iterable[Record]) -> Iterator[str]:
            records, copies = itertools.tee(records)
            cases = (
                (own_words.choose(Document.plain("the text", text)), [*earlier, *_earlier(known)])
                for _, text, _, known in copies
            )
            for result, (name, _, digest, _) in zip(analyze(cases), records, strict=True):
                fields = {key: value for key, value in asdict(result).items() if key != "text"}
                yield json.dumps({"id": name, "digest": digest, **fields})

        return lines

    def run_here(self, records: Iterable[Record]) -> Iterator[str]:
        return self.runner()(records)

    def digest(self) -> str:
        """Of what decides the answers, which the device and the threads do not."""
        index = store.read(self.index, ["digests", "centre"]) if self.index else None
        enrolled = index and (index.names, [array.tobytes() for array in index.arrays.values()])
        model = Model.load(self.loading["model"], device="cpu", backbone=self.loading["backbone"])
        assembly.segmenter(model)  # This reads the parts that the workers will use.
        reference = resuming.stamps(resuming.files(self.asking["reference"]))
        return resuming.digest(model.digest(), self.asking, enrolled, self.known, reference)


def _earlier(texts: Iterable[str]) -> list[own_words.OwnWords]:
    documents = (
        Document.plain(f"known text {number}", text) for number, text in enumerate(texts, 1)
    )
    return [own_words.choose(document) for document in documents]


def analyze_corpus(
    source: Path, output: Path | None, job: Job, run: Callable[[Iterable[Record]], Iterator[str]]
) -> None:
    faults = Faults()
    with atomic.locked(output, wait=False) if output else nullcontext():
        records = _records(source, job, faults)
        done, size, left = _resume(output, records) if output else (0, 0, [])
        first = left or list(itertools.islice(records, 1))
        if not first and not done:
            raise StyleseamError(
                f'{source}: holds no usable record; each line needs "id" and "text"'
            )
        with atomic.streaming(output, keep=size) if output else nullcontext(sys.stdout) as file:
            for result in progress(
                run(itertools.chain(first, records)) if first else [], unit="doc", initial=done
            ):
                print(result, file=file, flush=True)
    faults.finish()


def _resume(output: Path, records: Iterator[Record]) -> tuple[int, int, list[Record]]:
    """The number and size of the whole lines, and the record whose line was cut short, if any.

    Results are in the corpus's order, and each starts with its id and digest. So even a part of a line is known to be
    this job's before it is dropped.
    """
    done = size = 0
    for line in resuming.lines(output):
        record, whole = next(records, None), line.endswith(b"\n")
        start = json.dumps({"id": record[0], "digest": record[2]})[:-1].encode() if record else b""
        if not record or not start.startswith(line[: len(start)]) or (whole and not _is_json(line)):
            raise StyleseamError(
                f"{output}, line {done + 1}: not from this corpus, model and options; name a new file"
            )
        if not whole:
            return done, size, [record]
        done, size = done + 1, size + len(line)
    return done, size, []


def _is_json(line: bytes) -> bool:
    with suppress(ValueError, RecursionError):
        return bool(json.loads(line))
    return False


def _records(source: Path, job: Job, faults: Faults) -> Iterator[Record]:
    """Only those that will get an answer."""
    settings = job.digest()
    for place, fields in read_jsonl(source, ["id", "text"], faults.report):
        name, text, known = fields["id"], fields["text"], fields.get("known") or []
        try:
            if type(name) not in (str, int) or not isinstance(text, str):
                raise StyleseamError(
                    f"{place}: the id must be a text or a whole number, and the text a string"
                )
            if not isinstance(known, list) or not all(isinstance(each, str) for each in known):
                raise StyleseamError(f'{place}: "known" must be a list of texts')
            check_document(Document.plain(place, text), "sentence")
            check_size(f'{place}, "known"', sum(map(len, known)))
        except StyleseamError as error:
            faults.report(error)
        else:
            yield name, text, resuming.digest(settings, text, known), known
