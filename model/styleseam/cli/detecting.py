"""Answers PAN's Voight-Kampff task, for `predict`: is each text a person's or a machine's?"""

import itertools
import json
import logging
from collections.abc import Iterator
from pathlib import Path

from styleseam import assembly, atomic, own_words
from styleseam.cli import resuming
from styleseam.cli.dataset import TextTask
from styleseam.console import Faults, progress
from styleseam.errors import StyleseamError
from styleseam.formats.document import Document
from styleseam.formats.pairs import with_unique_ids
from styleseam.formats.records import read_jsonl
from styleseam.formats.units import check_document
from styleseam.model.loader import Model
from styleseam.threads import map_batches_within
from styleseam.trunk.sections import BATCH_CHARACTERS

log = logging.getLogger(__name__)
NO_ANSWER = 0.5
LINE_OVERHEAD = 50  # characters that a line counts for in a batch, beyond its text's
Line = tuple[str | int, Document]


def write_scores(model: Model, task: TextTask, faults: Faults, *, resume: bool) -> None:
    """Writes each text's score as soon as it is known, so that a killed run keeps its answers."""
    question = assembly.machine_question(model)

    def score(batch: list[Line]) -> list[tuple[str | int, float | None]]:
        return [(name, question.probability([own_words.choose(text)])) for name, text in batch]

    kept_sizes = []
    if resume:
        kept_sizes = [len(line) for line in resuming.lines(task.answers) if line.endswith(b"\n")]
    done = len(kept_sizes)
    lines = itertools.islice(_read(task.source, faults), done, None)
    scores = map_batches_within(model.threads, score, lines, size=_size, limit=BATCH_CHARACTERS)
    for other in task.answers.parent.glob("*.jsonl"):
        if other != task.answers:
            log.warning("%s: PAN's scorer wants no other .jsonl file beside the answers", other)
    unanswered = 0
    with atomic.streaming(task.answers, keep=sum(kept_sizes)) as file:
        for name, probability in progress(scores, unit="text", initial=done):
            label = NO_ANSWER if probability is None else probability
            print(json.dumps({"id": name, "label": label}), file=file, flush=True)
            unanswered += probability is None
            done += 1
    if not done:
        raise StyleseamError(f"{task.source}: holds no line with an id and a text")
    if unanswered:
        log.info("Texts with too little English prose to judge, which got 0.5: %d", unanswered)


def _read(path: Path, faults: Faults) -> Iterator[Line]:
    """Yields each line that has an id. One whose text is unusable is named, and counts as empty."""
    for place, fields in with_unique_ids(read_jsonl(path, ["id"], faults.report), faults.report):
        try:
            if not isinstance(fields.get("text"), str):
                raise StyleseamError(f'{place}: has no "text" that is a string')
            document = check_document(Document.plain(place, fields["text"]), "sentence")
        except StyleseamError as error:
            faults.report(error)
            document = Document.plain(place, "")
        yield fields["id"], document


def _size(line: Line) -> int:
    _, document = line
    return len(document.text) + LINE_OVERHEAD
