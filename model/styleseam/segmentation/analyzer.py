"""Answers one question about any number of documents."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from styleseam import own_words
from styleseam.own_words import OwnWords
from styleseam.segmentation import authors
from styleseam.segmentation.analysis import FOUND, NONE_FOUND, Analysis, Boundary, Passage, Segment
from styleseam.segmentation.earlier import EarlierWork
from styleseam.segmentation.layout import Layout
from styleseam.segmentation.naming import names, rolling
from styleseam.segmentation.pieces import Reading
from styleseam.segmentation.question import LEAST_WORDS, Case, Question
from styleseam.segmentation.reasons import Explainer
from styleseam.segmentation.scan import Scan
from styleseam.segmentation.segmenter import Segmenter, chances, read
from styleseam.segmentation.verdict import Decision
from styleseam.stylometry.habits import Habit
from styleseam.verification.population import Population

EXPECTED_BREAK = (
    -2.0
)  # the highest logit where a heading, a table or a quotation has interrupted the text


class Analyzer:
    def __init__(self, segmenter: Segmenter, question: Question) -> None:
        self._segmenter, self._question, verifier = segmenter, question, segmenter.verifier
        self._verifier = (
            verifier if question.reference is None else verifier.with_reference(question.reference)
        )
        self._record = (segmenter.fast if question.fast else segmenter.full).record

    def analyze(self, cases: Sequence[Case]) -> list[Analysis]:
        cases = [_apart(text, known) for text, known in cases]
        layouts = [Layout.of(text, self._question.unit) for text, _ in cases]
        heard = (
            []
            if self._question.fast
            else [i for i, layout in enumerate(layouts) if _can_be_judged(layout)]
        )
        logits = dict(
            zip(heard, self._segmenter.logits([layouts[i].prose for i in heard]), strict=True)
        )
        return [
            self._analyze(layouts[i], logits.get(i), known) for i, (_, known) in enumerate(cases)
        ]

    def _analyze(
        self, layout: Layout, logits: np.ndarray | None, known: Sequence[OwnWords]
    ) -> Analysis:
        if logits is not None:
            logits = np.where(layout.gaps[:, None], np.minimum(logits, EXPECTED_BREAK), logits)
        reading, tokens = read(self._verifier, layout.prose, logits, layout.allowed)
        roster, earlier = self._verifier.roster, EarlierWork(known, self._verifier)
        population, warnings = roster.without([layout.own, *known]) if roster else (None, [])
        scans, decision = (
            [],
            Decision(self._record, self._question.prior, self._question.sensitivity, len(tokens)),
        )
        if _can_be_judged(layout):
            scans = self._segmenter.scans(
                reading, decision, population.reference if population else None
            )
        found = [scan.sentences for scan in scans if decision.verdict(scan.logit) == FOUND]
        runs = authors.runs(found, reading, self._verifier) if layout.units else [(0, 0, 0)]
        whole, cautioned = earlier.verify(layout)
        about_text = layout.own.warnings(layout.passed_over) if scans else layout.document.warnings
        warnings = [*about_text, *warnings, *cautioned]
        analysis = Analysis(
            authors=len({author for *_, author in runs}),
            probability=None,
            segments=self._segments(layout, runs, earlier, population),
            boundaries=self._boundaries(
                layout, reading, runs, chances(scans, decision, len(layout.prose))
            ),
            warnings=tuple(warnings),
            text=layout.document.text,
            passed_over=layout.passed_over,
            prior=decision.prior,
            known=whole,
            reference_writers=len(population or ()),
            rolling=rolling(self._question.index, layout)
            if self._question.index and layout.units
            else (),
        )
        if scans:
            explainer = Explainer(self._verifier.encoder, layout, reading, tokens)
            return self._judged(analysis, layout, scans, decision, explainer)
        return replace(analysis, warnings=(*warnings, self._question.why_not_judged(layout.own)))

    def _judged(
        self,
        analysis: Analysis,
        layout: Layout,
        scans: Sequence[Scan],
        decision: Decision,
        explainer: Explainer,
    ) -> Analysis:
        verdicts, passages = [decision.verdict(scan.logit) for scan in scans], []
        for scan, verdict, reasons in zip(scans, verdicts, explainer.reasons(scans), strict=True):
            start, stop = scan.sentences
            words, ratio = int(layout.words[stop] - layout.words[start]), scan.logit / math.log(10)
            passages.append(
                Passage(*layout.span(start, stop), words, verdict == FOUND, ratio, reasons)
            )
        error_rate, false_alarm_rate = decision.rates(verdicts[0])
        # Passages that were found may all be one guest's, and a passage that is not ruled out may be one more's.
        most = (
            1
            + verdicts.count(FOUND)
            + any(verdict not in (FOUND, NONE_FOUND) for verdict in verdicts)
        )
        return replace(
            analysis,
            verdict=verdicts[0],
            probability=decision.probability(scans[0].logit),
            log10_likelihood_ratio=passages[0].log10_likelihood_ratio,
            error_rate=error_rate,
            false_alarm_rate=false_alarm_rate,
            authors_range=(1 + (verdicts[0] == FOUND), most),
            passages=tuple(passages),
        )

    def _segments(
        self,
        layout: Layout,
        runs: Sequence[authors.Run],
        earlier: EarlierWork,
        population: Population | None,
    ) -> tuple[Segment, ...]:
        count = len({author for *_, author in runs})
        written = [
            " ".join(layout.text(a, b) for a, b, author in runs if author == each)
            for each in range(count)
        ]
        named = names(written, self._question.index, earlier.likeliest(written, population))
        edges = itertools.pairwise([0, *(layout.offset(stop) for _, stop, _ in runs)])
        return tuple(
            Segment(*edge, named[author], int(layout.words[stop] - layout.words[start]))
            for edge, (start, stop, author) in zip(edges, runs, strict=True)
        )

    def _boundaries(
        self,
        layout: Layout,
        reading: Reading,
        runs: Sequence[authors.Run],
        probabilities: np.ndarray,
    ) -> tuple[Boundary, ...]:
        habits: dict[int, tuple[Habit, ...]] = {}
        profiles = [
            self._verifier.profile(layout.text(start, stop))
            for start, stop, _ in runs
            if len(runs) > 1
        ]
        for (start, *_), (a, b) in zip(runs[1:], itertools.pairwise(profiles), strict=True):
            habits[start] = self._verifier.habits(a, b)[1]
        at = (np.flatnonzero(reading.allowed) + 1).tolist()
        return tuple(
            Boundary(layout.offset(i), float(probabilities[i]), i in habits, habits.get(i, ()))
            for i in at
        )


def _apart(text: OwnWords, known: Sequence[OwnWords]) -> Case:
    """Sets aside what a document shares with its writer's earlier work."""
    if known:
        known, (text,) = own_words.against(known, [text])
    return text, known


def _can_be_judged(layout: Layout) -> bool:
    return bool(layout.allowed.any() and layout.words[-1] >= LEAST_WORDS)
