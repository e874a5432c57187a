"""Asks of a document's own words whether a machine wrote them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from styleseam import own_words
from styleseam.formats.document import Span
from styleseam.machine.disguises import Unmasked, unmasked
from styleseam.machine.model import MachineModel
from styleseam.machine.result import MachineText
from styleseam.machine.scan import Scored
from styleseam.machine.verdict import MachineJudge
from styleseam.own_words import OwnWords
from styleseam.own_words.choice import COPY, SHARED
from styleseam.segmentation.layout import Layout
from styleseam.segmentation.prose import Prose
from styleseam.segmentation.states import as_read, by_sentence, read_sections
from styleseam.trunk.lazy import LazyEncoder

LEAST_WORDS = 50


@dataclass(frozen=True)
class MachineQuestion:
    """The machine part, with the trunk that it reads. Without one, it goes by the wording alone."""

    model: MachineModel
    trunk: LazyEncoder | None

    def answer(self, layout: Layout, state_scores: np.ndarray | None = None) -> MachineText:
        """Judges a document. `state_scores` are the head's, if the trunk has already read it."""
        plain, mask = _undisguised(layout)
        if not _can_be_judged(plain):
            return MachineText(why_not_judged=_why_not_judged(plain.own))
        if mask and as_read(plain.prose).sentences != as_read(layout.prose).sentences:
            state_scores = None

        def locate(start: int, stop: int) -> Span:
            span = plain.span(start, stop)
            return mask.to_disguised(*span) if mask else span

        scored, judge = self._weigh(plain.prose, state_scores)
        return judge.judge(scored, locate, np.diff(plain.words))

    def probability(self, texts: Sequence[OwnWords]) -> float | None:
        """Returns the chance, at even odds, that a machine wrote all of these texts.

        Returns None if none of them can be judged.
        """
        layouts = [_undisguised(Layout.of(text, "sentence"))[0] for text in texts]
        weighed = [self._weigh(layout.prose, None) for layout in layouts if _can_be_judged(layout)]
        if not weighed:
            return None
        _, judge = weighed[0]
        return float(expit(judge.scorer.whole(Scored.joined([scored for scored, _ in weighed]))))

    def _weigh(self, prose: Prose, state_scores: np.ndarray | None) -> tuple[Scored, MachineJudge]:
        # The trunk reads by boundary, so a text with no sentence break goes by its wording alone.
        if self.trunk and state_scores is None and len(prose) > 1:
            head = self.model.head
            (sections,) = read_sections(self.trunk(), [prose], lambda _, units: head.scores(units))
            state_scores = by_sentence(sections)
        return self.model.weigh(as_read(prose).sentences, state_scores)


def _undisguised(layout: Layout) -> tuple[Layout, Unmasked | None]:
    """Lays a disguised document out again, as a reader sees it. What others share stays aside."""
    mask = unmasked(layout.document)
    if mask is None:
        return layout, None
    own = own_words.choose(mask.document)
    for reason in (SHARED, COPY):
        spans = [span for span in layout.own.set_aside if span.reason == reason]
        own = own.without([mask.to_plain(span.start, span.end) for span in spans], reason)
    return Layout.of(own, "sentence"), mask


def _can_be_judged(layout: Layout) -> bool:
    return bool(layout.words[-1] >= LEAST_WORDS)


def _why_not_judged(text: OwnWords) -> str:
    return f"it {text.why_too_short}; this question takes {LEAST_WORDS} words of English prose"
