"""Answers one question about any number of documents."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from styleseam import own_words
from styleseam.own_words import OwnWords
from styleseam.segmentation import authors
from styleseam.segmentation.analysis import Analysis, Boundary, Passage, Segment
from styleseam.segmentation.authors import AuthorRun
from styleseam.segmentation.earlier import EarlierWork
from styleseam.segmentation.layout import Layout
from styleseam.segmentation.naming import about_length, names, rolling
from styleseam.segmentation.pieces import MaskedDocument
from styleseam.segmentation.question import LEAST_WORDS, Case, Question
from styleseam.segmentation.reasons import Explainer
from styleseam.segmentation.renaming import with_machines_named
from styleseam.segmentation.scan import Scan
from styleseam.segmentation.segmenter import Segmenter, chances, read
from styleseam.segmentation.verdict import Decision
from styleseam.stylometry.habits import Habit
from styleseam.verdicts import FOUND, NONE_FOUND
from styleseam.verification.population import Population

# The highest logit where a heading, a table or a quotation has interrupted the text.
EXPECTED_BREAK = -2.0


class Analyzer:
    """A segmenter, set up for one question."""

    def __init__(self, segmenter: Segmenter, question: Question) -> None:
        self._segmenter = segmenter
        self._question = question
        self._verifier = segmenter.verifier
        if question.reference is not None:
            self._verifier = self._verifier.with_reference(question.reference)
        mode = segmenter.fast if question.fast else segmenter.full
        self._record = mode.record
        self._machine = segmenter.machine
        if self._machine and question.fast:
            self._machine = replace(self._machine, trunk=None)

    def analyze(self, cases: Sequence[Case]) -> list[Analysis]:
        """Analyses a batch of documents, each with its writer's earlier work."""
        cases = [_apart(text, known) for text, known in cases]
        layouts = [Layout.of(text, self._question.unit) for text, _ in cases]
        from_trunk = self._read_with_trunk(layouts)
        analyses = []
        for number, (layout, (_, known)) in enumerate(zip(layouts, cases, strict=True)):
            logits, machine_scores = from_trunk.get(number, (None, None))
            analysis = self._analyze(layout, logits, known)
            if self._machine:
                analysis = replace(analysis, machine=self._machine.answer(layout, machine_scores))
            analyses.append(with_machines_named(analysis))
        return analyses

    def _read_with_trunk(
        self, layouts: Sequence[Layout]
    ) -> dict[int, tuple[np.ndarray, np.ndarray | None]]:
        """Returns the boundaries' logits and the sentences' machine scores, by document."""
        if self._question.fast:
            return {}
        numbers = [number for number, layout in enumerate(layouts) if _can_be_judged(layout)]
        documents = [layouts[number].prose for number in numbers]
        return dict(zip(numbers, self._segmenter.logits_and_machine_scores(documents), strict=True))

    def _analyze(
        self, layout: Layout, logits: np.ndarray | None, known: Sequence[OwnWords]
    ) -> Analysis:
        question = self._question
        if logits is not None:
            logits = np.where(layout.gaps[:, None], np.minimum(logits, EXPECTED_BREAK), logits)
        reading, tokens = read(self._verifier, layout.prose, logits, layout.allowed)
        roster = self._verifier.roster
        population, about_reference = roster.without([layout.own, *known]) if roster else (None, [])

        decision = Decision(self._record, question.prior, question.sensitivity, len(tokens))
        scans = []
        if _can_be_judged(layout):
            reference = population.reference if population else None
            scans = self._segmenter.scans(reading, decision, reference)
        found = [scan.sentences for scan in scans if decision.verdict(scan.logit) == FOUND]
        runs = (
            authors.runs(found, reading, self._verifier) if layout.units else [AuthorRun(0, 0, 0)]
        )

        earlier = EarlierWork(known, self._verifier)
        verification, about_earlier = earlier.verify(layout)
        about_text = layout.own.warnings(layout.passed_over) if scans else layout.document.warnings
        about_index = about_length(question.index, layout)
        warnings = (*about_text, *about_reference, *about_earlier, *about_index)
        probabilities = chances(scans, decision, len(layout.prose))
        analysis = Analysis(
            authors=_count_authors(runs),
            probability=None,
            segments=self._segments(layout, runs, earlier, population),
            boundaries=self._boundaries(layout, reading, runs, probabilities),
            warnings=warnings,
            text=layout.document.text,
            passed_over=layout.passed_over,
            prior=decision.prior,
            known=verification,
            portions=earlier.portions(layout, population),
            reference_writers=len(population) if population else 0,
            rolling=rolling(question.index, layout) if question.index and layout.units else (),
        )
        if not scans:
            return replace(analysis, warnings=(*warnings, question.why_not_judged(layout.own)))
        explainer = Explainer(self._verifier.encoder, layout, reading, tokens)
        return self._judged(analysis, layout, scans, decision, explainer)

    def _judged(
        self,
        analysis: Analysis,
        layout: Layout,
        scans: Sequence[Scan],
        decision: Decision,
        explainer: Explainer,
    ) -> Analysis:
        """Adds the verdict, and the passages that it rests on, to an analysis."""
        verdicts = [decision.verdict(scan.logit) for scan in scans]
        ratios = [decision.log10_ratio(scan.logit) for scan in scans]
        passages = []
        for scan, verdict, ratio, reasons in zip(
            scans, verdicts, ratios, explainer.reasons(scans, ratios), strict=True
        ):
            first, stop = scan.sentences
            start, end = layout.span(first, stop)
            passage = Passage(
                start=start,
                end=end,
                words=_count_words(layout, first, stop),
                found=verdict == FOUND,
                log10_likelihood_ratio=ratio,
                reasons=reasons,
            )
            passages.append(passage)
        error_rate, false_alarm_rate = decision.rates(verdicts[0])
        return replace(
            analysis,
            verdict=verdicts[0],
            probability=decision.probability(scans[0].logit),
            log10_likelihood_ratio=passages[0].log10_likelihood_ratio,
            error_rate=error_rate,
            false_alarm_rate=false_alarm_rate,
            misleading_rate=decision.misleading_rate(scans[0].logit),
            authors_range=_authors_range(verdicts),
            passages=tuple(passages),
        )

    def _segments(
        self,
        layout: Layout,
        runs: Sequence[AuthorRun],
        earlier: EarlierWork,
        population: Population | None,
    ) -> tuple[Segment, ...]:
        """Returns a segment for each run, with its author's name."""
        written = [
            " ".join(layout.text(run.start, run.stop) for run in runs if run.author == author)
            for author in range(_count_authors(runs))
        ]
        named = names(written, self._question.index, earlier.likeliest(written, population))
        edges = itertools.pairwise([0, *(layout.offset(run.stop) for run in runs)])
        return tuple(
            Segment(start, end, named[run.author], _count_words(layout, run.start, run.stop))
            for (start, end), run in zip(edges, runs, strict=True)
        )

    def _boundaries(
        self,
        layout: Layout,
        reading: MaskedDocument,
        runs: Sequence[AuthorRun],
        probabilities: np.ndarray,
    ) -> tuple[Boundary, ...]:
        """Returns each boundary at which the author may change."""
        changes = self._differing_habits(layout, runs)
        return tuple(
            Boundary(
                layout.offset(sentence),
                float(probabilities[sentence]),
                sentence in changes,
                changes.get(sentence, ()),
            )
            for sentence in (np.flatnonzero(reading.allowed) + 1).tolist()
        )

    def _differing_habits(
        self, layout: Layout, runs: Sequence[AuthorRun]
    ) -> dict[int, tuple[Habit, ...]]:
        """Returns the habits in which each run differs from the last, by its first sentence."""
        if len(runs) < 2:
            return {}
        profiles = [self._verifier.profile(layout.text(run.start, run.stop)) for run in runs]
        habits = {}
        for run, (before, after) in zip(runs[1:], itertools.pairwise(profiles), strict=True):
            _, differing = self._verifier.habits(before, after)
            habits[run.start] = differing
        return habits


def _authors_range(verdicts: Sequence[str]) -> tuple[int, int]:
    """Returns the fewest and the most authors that the passages' verdicts allow.

    The passages that were found may all be one guest's, or each another's. A passage that is not
    ruled out may be by one more.
    """
    fewest = 2 if verdicts[0] == FOUND else 1
    most = 1 + verdicts.count(FOUND)
    if any(verdict not in (FOUND, NONE_FOUND) for verdict in verdicts):
        most += 1
    return fewest, most


def _count_authors(runs: Sequence[AuthorRun]) -> int:
    return len({run.author for run in runs})


def _count_words(layout: Layout, start: int, stop: int) -> int:
    return int(layout.words[stop] - layout.words[start])


def _apart(text: OwnWords, known: Sequence[OwnWords]) -> Case:
    """Sets aside what a document shares with its writer's earlier work."""
    if known:
        known, (text,) = own_words.against(known, [text])
    return text, known


def _can_be_judged(layout: Layout) -> bool:
    return bool(layout.allowed.any() and layout.words[-1] >= LEAST_WORDS)
