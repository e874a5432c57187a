"""A machine's passage in a person's document, beside documents that have none."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.bench import Bench
from benchmarks.cases import Cases
from styleseam import own_words
from styleseam.formats.document import Document, Span
from styleseam.machine.result import MachineText
from styleseam.segmentation.layout import Layout
from styleseam.segmentation.machine_text import MachineQuestion
from styleseam.segmentation.scan import overlaps
from styleseam.verdicts import FOUND
from train.card import table
from train.machine.corpus import MACHINE, LabelledText, read_labelled
from train.machine.splices import GUEST_WORDS
from train.splicing.cuts import split_sentences

# The machines' genre that is nearest to each host's.
GUEST_GENRES = {
    "essays": "essay",
    "papers": "essay",
    "technical": "essay",
    "news": "news",
    "fanfiction": "fiction",
}


@dataclass(frozen=True)
class Case:
    """A document, the source that its judge has not seen, and any machine's characters in it."""

    layout: Layout
    source: str
    span: Span | None = None


def laid_out(text: str) -> Layout:
    """Prepares a text as `analyze` does."""
    return Layout.of(own_words.choose(Document.plain("a text", text)), "sentence")


def ask(question: MachineQuestion, layout: Layout, fast: bool) -> MachineText:
    """Asks with or without the trunk."""
    return (replace(question, trunk=None) if fast else question).answer(layout)


def passages_table(bench: Bench, questions: Mapping[str, MachineQuestion]) -> str:
    """Tabulates what is found. `questions` has, for each source, a model that has not seen it."""
    records = Cases.read(bench, "documents").records
    guests = _guests(bench)
    rng = random.Random(0)
    spliced = []
    for host in records:
        if host["kind"] == "one":
            sources = list(guests[GUEST_GENRES[host["genre"]]].values())
            spliced.append(_with_guest(host["text"], rng.choice(rng.choice(sources)), rng))

    def of_kind(kind: str) -> list[Case]:
        chosen = [record for record in records if record["kind"] == kind]
        return [Case(laid_out(record["text"]), record["genre"]) for record in chosen]

    groups = {
        "With 150 to 400 words by a machine: found": spliced,
        "Untouched: found": of_kind("one"),
        "With as many by another person: called a machine's": of_kind("guest"),
    }
    rows = []
    for name, cases in groups.items():
        methods = [
            [ask(questions[case.source], case.layout, fast) for case in cases]
            for fast in (False, True)
        ]
        found = [np.mean([each.verdict == FOUND for each in answers]) for answers in methods]
        rows.append([name, len(cases), *(f"{share:.1%}" for share in found)])
        if cases is spliced:
            placed = [f"{_placed_share(cases, answers):.1%}" for answers in methods]
            rows.append(["… and overlapped by half of the union", len(cases), *placed])
    return table(["`documents`", "Documents", "styleseam", "`--fast`"], rows)


def _guests(bench: Bench) -> dict[str, dict[str, list[LabelledText]]]:
    """Returns machines' undisguised texts that are long enough, by genre and then by source."""
    guests: dict[str, dict[str, list[LabelledText]]] = defaultdict(lambda: defaultdict(list))
    for text in read_labelled([bench.corpus("machine") / "measure"]):
        is_plain = text.label == MACHINE and text.variant == "prompted"
        if is_plain and len(text.text.split()) >= GUEST_WORDS[0]:
            guests[text.genre][text.source].append(text)
    return guests


def _with_guest(host: str, guest: LabelledText, rng: random.Random) -> Case:
    """Inserts a run of the guest's sentences between two of the host's."""
    sentences = split_sentences(guest.text).sentences
    before = np.cumsum([0, *(len(sentence.split()) for sentence in sentences)])
    words = rng.randint(*GUEST_WORDS)
    start = rng.randint(0, max(0, int(np.searchsorted(before, before[-1] - words)) - 1))
    passage = " ".join(sentences[start : np.searchsorted(before, before[start] + words)])
    place = rng.choice(laid_out(host).units).start
    text = f"{host[:place]}{passage} {host[place:]}"
    return Case(laid_out(text), guest.source, (place, place + len(passage)))


def _placed_share(cases: Sequence[Case], answers: Sequence[MachineText]) -> float:
    placed = []
    for case, answer in zip(cases, answers, strict=True):
        spans = [np.array([passage.start, passage.end]) for passage in answer.passages]
        placed.append(any(overlaps(span, np.array(case.span)) >= 0.5 for span in spans))
    return float(np.mean(placed))
