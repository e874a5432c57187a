"""Puts questioned texts to an index, so that none counts as evidence for itself."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from styleseam.attribution import pooled
from styleseam.attribution.enrolment import FOREIGN_ADVICE, AnyModel
from styleseam.attribution.leave_out import Answer, LeaveOut
from styleseam.attribution.model import IndexModel
from styleseam.attribution.overlap import OverlapFinder
from styleseam.attribution.result import Attribution, Candidate, log10_odds
from styleseam.attribution.store import Stored
from styleseam.attribution.sufficiency import is_foreign, shortfall
from styleseam.console import listing
from styleseam.own_words import OwnWords
from styleseam.own_words.choice import SHARED
from styleseam.stylometry.tokens import count_words, plain

TEXTS_AT_ONCE = 256
NONE_ABOVE = 0.4  # from a prior of one in four, the evidence is then two to one for a stranger


@dataclass(frozen=True)
class QuestionedText:
    """A questioned text, less what it shares with the index.

    copies: the places of the enrolled texts that must not count.
    fault: why it cannot be judged, or None.
    """

    own: OwnWords
    copies: list[int]
    fault: str | None


class Judge:
    """Answers for one index. To answer a question with copies, it needs all the index's arrays."""

    def __init__(self, model: AnyModel, stored: Stored, *, style_only: bool = False) -> None:
        self._model = model.style_only() if style_only and isinstance(model, IndexModel) else model
        self._stored = stored
        self._counts = stored.arrays["counts"]
        self._author_of = np.repeat(np.arange(len(stored.names)), self._counts)
        self._finder = OverlapFinder(stored.arrays)
        self._pooled = pooled.PooledCopyFinder(stored, model.features)
        self._is_mostly_pooled = (stored.arrays["record_sizes"] == 0).mean() > 0.5
        self._leave_out: LeaveOut | None = None

    def question(self, own: OwnWords, also_without: Sequence[int] = ()) -> QuestionedText:
        """Finds what a text has in common with the index."""
        overlap = self._finder.overlap(own)
        own = own.without(overlap.shared, SHARED)
        if self._is_mostly_pooled:
            own = pooled.with_passing_quotations(own)
        copies = sorted({*overlap.copies, *also_without})
        lost = np.bincount(self._author_of[copies], minlength=len(self._counts))
        fault = shortfall(own)
        if fault and is_foreign(own):
            fault = f"{fault}. {FOREIGN_ADVICE}"
        # Without its only author, the index would name someone else.
        if not fault and (self._counts == lost).any():
            holders = listing([self._stored.names[author] for author in np.flatnonzero(lost)])
            fault = f"is itself enrolled, under {holders}, and there is nothing else to go by"
        return QuestionedText(own, copies, fault)

    def attribute(self, questions: Sequence[QuestionedText], top: int) -> list[Attribution]:
        """Returns the `top` likeliest authors of each question."""
        answers = self._answers(questions)
        return [
            self._attribution(question, answers.get(i), top) for i, question in enumerate(questions)
        ]

    def _answers(self, questions: Sequence[QuestionedText]) -> dict[int, Answer]:
        """Answers the questions that have no fault, and returns the answers by their places."""
        texts = {
            i: plain(question.own.prose)
            for i, question in enumerate(questions)
            if not question.fault
        }
        answers = {}
        if ordinary := [i for i in texts if not questions[i].copies]:
            probabilities, none = self._model.answer(
                [texts[i] for i in ordinary], self._stored.arrays
            )
            for row, i in enumerate(ordinary):
                answers[i] = Answer(probabilities[row], float(none[row]))
        if copied := [i for i in texts if questions[i].copies]:
            assert isinstance(self._model, IndexModel)  # no other stores fingerprints
            self._leave_out = self._leave_out or LeaveOut(self._model, self._stored.arrays)
            found = self._leave_out.answer(
                [texts[i] for i in copied], [questions[i].copies for i in copied]
            )
            answers.update(zip(copied, found, strict=True))
        return answers

    def _attribution(
        self, question: QuestionedText, answer: Answer | None, top: int
    ) -> Attribution:
        names = self._stored.names
        own = question.own
        fault = question.fault
        left_out = [names[author] for author in self._author_of[question.copies]]
        if answer:
            best = np.argsort(-answer.probabilities, kind="stable")
            if holders := self._pooled.holders(own, best, self._author_of[question.copies]):
                fault = pooled.explanation(holders)
                left_out += holders
        if fault or not answer:
            return Attribution(
                candidates=tuple(Candidate(name, 1 / len(names)) for name in names[:top]),
                none_of_them=True,
                none_probability=1.0,
                words=0,
                warnings=(*own.document.warnings, f"{fault}. It is not judged"),
                passed_over=own.passed_over,
                left_out=tuple(left_out),
                not_judged=fault,
            )
        ranked = [Candidate(names[i], float(answer.probabilities[i])) for i in best[: max(top, 2)]]
        rates = self._model.rates if isinstance(self._model, IndexModel) else None
        odds = log10_odds(ranked[0].probability, answer.none)
        return Attribution(
            candidates=tuple(ranked[:top]),
            none_of_them=answer.none > NONE_ABOVE,
            none_probability=answer.none,
            words=count_words(own.prose),
            warnings=tuple(own.warnings()),
            passed_over=own.passed_over,
            left_out=tuple(left_out),
            runner_up=ranked[1],
            misleading_rate=rates.misleading_rate(odds) if rates else None,
        )
