"""Analyses a JSON Lines corpus as a stream."""

import itertools
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from styleseam import assembly, atomic, own_words
from styleseam.attribution import store
from styleseam.cli import resuming
from styleseam.cli.runtime import AnalysisOptions, ModelOptions
from styleseam.console import Faults, progress
from styleseam.errors import StyleseamError
from styleseam.formats.document import Document, check_size
from styleseam.formats.records import read_jsonl
from styleseam.formats.units import check_document
from styleseam.segmentation.question import Case


class CorpusRecord(NamedTuple):
    """A document of the corpus. `digest` covers it and the job, and `known` is earlier work."""

    id: str | int
    text: str
    digest: str
    known: list[str]


Runner = Callable[
    [Iterable[CorpusRecord]], Iterator[str]
]  # It gives a line of JSON for each record.


@dataclass(frozen=True)
class Job:
    """All that a worker needs to analyse records.

    `known` is earlier work that counts for every record, beside the record's own.
    """

    model_options: ModelOptions
    options: AnalysisOptions
    index: Path | None
    known: Sequence[Document]

    def with_model_options(self, **changes: Any) -> "Job":
        """Returns the same job with some of its `ModelOptions` changed."""
        return replace(self, model_options=replace(self.model_options, **changes))

    def runner(self) -> Runner:
        """Loads the model, and returns the function that analyses records with it."""
        question = self.options.question(self.index)
        model = self.model_options.load()
        analyze = assembly.analyzer(assembly.segmenter(model), question, model.threads)
        common_work = [own_words.choose(document) for document in self.known]

        def lines(records: Iterable[CorpusRecord]) -> Iterator[str]:
            to_report, to_analyze = itertools.tee(records)
            cases = (_case(record, common_work) for record in to_analyze)
            for result, record in zip(analyze(cases), to_report, strict=True):
                fields = asdict(result)
                del fields["text"]
                yield json.dumps({"id": record.id, "digest": record.digest, **fields})

        return lines

    def run_here(self, records: Iterable[CorpusRecord]) -> Iterator[str]:
        """Analyses the records in this process."""
        return self.runner()(records)

    def digest(self) -> str:
        """Returns a digest of what decides the answers, which the device and the threads do not."""
        enrolled = None
        if self.index:
            index = store.read(self.index, ["digests", "centre"])
            enrolled = (index.names, [array.tobytes() for array in index.arrays.values()])
        model = replace(self.model_options, device="cpu", threads=None).load()
        assembly.segmenter(model)  # This reads the parts that the workers will use.
        reference = resuming.stamps(resuming.files(self.options.reference))
        settings = asdict(self.options)
        return resuming.digest(model.digest(), settings, enrolled, self.known, reference)


def _case(record: CorpusRecord, common_work: Sequence[own_words.OwnWords]) -> Case:
    """Returns the words that count in a record's text, and in all of its earlier work."""
    text = own_words.choose(Document.plain("the text", record.text))
    earlier_work = list(common_work)
    for number, known in enumerate(record.known, 1):
        earlier_work.append(own_words.choose(Document.plain(f"known text {number}", known)))
    return text, earlier_work


def analyze_corpus(source: Path, output: Path | None, job: Job, run: Runner) -> None:
    """Writes a line for each record to `output`, after those that it has, or prints the lines."""
    faults = Faults()
    with atomic.locked(output, wait=False) if output else nullcontext():
        records = _records(source, job, faults)
        done, size, cut_short = _resume(output, records) if output else (0, 0, None)
        first = cut_short or next(records, None)
        if not first and not done:
            raise StyleseamError(
                f'{source}: holds no usable record; each line needs "id" and "text"'
            )
        with atomic.streaming(output, keep=size) if output else nullcontext(sys.stdout) as file:
            lines: Iterable[str] = run(itertools.chain([first], records)) if first else []
            for line in progress(lines, unit="doc", initial=done):
                print(line, file=file, flush=True)
    faults.finish()


def _resume(output: Path, records: Iterator[CorpusRecord]) -> tuple[int, int, CorpusRecord | None]:
    """Takes from `records` those that `output` has a line for.

    Returns the number and the size of the whole lines, and the record whose line was cut short.
    """
    done = 0
    size = 0
    for line in resuming.lines(output):
        record = next(records, None)
        if not record or not _is_line_of(record, line):
            raise StyleseamError(
                f"{output}, line {done + 1}: not from this corpus, model and options; "
                "name a new file"
            )
        if not line.endswith(b"\n"):
            return done, size, record
        done += 1
        size += len(line)
    return done, size, None


def _is_line_of(record: CorpusRecord, line: bytes) -> bool:
    """Says whether `line` is the record's result, or the start of it.

    Each result starts with its id and digest. So even a part of a line is known to be this job's
    before it is dropped.
    """
    start = json.dumps({"id": record.id, "digest": record.digest}).removesuffix("}").encode()
    if not start.startswith(line[: len(start)]):
        return False
    return not line.endswith(b"\n") or _is_json(line)


def _is_json(line: bytes) -> bool:
    with suppress(ValueError, RecursionError):
        return bool(json.loads(line))
    return False


def _records(source: Path, job: Job, faults: Faults) -> Iterator[CorpusRecord]:
    """Yields the records that can be analysed, and reports the others."""
    job_digest = job.digest()
    for place, fields in read_jsonl(source, ["id", "text"], faults.report):
        name = fields["id"]
        text = fields["text"]
        known = fields.get("known") or []
        try:
            _check_fields(place, name, text, known)
        except StyleseamError as error:
            faults.report(error)
        else:
            yield CorpusRecord(name, text, resuming.digest(job_digest, text, known), known)


def _check_fields(place: str, name: object, text: object, known: object) -> None:
    if type(name) not in (str, int) or not isinstance(text, str):
        raise StyleseamError(
            f"{place}: the id must be a text or a whole number, and the text a string"
        )
    if not isinstance(known, list) or not all(isinstance(earlier, str) for earlier in known):
        raise StyleseamError(f'{place}: "known" must be a list of texts')
    check_document(Document.plain(place, text), "sentence")
    check_size(f'{place}, "known"', sum(map(len, known)))
