"""The machine part's recipe.

The wording's model learns from every text. The trunk is slow, so the head learns from crops of
some, from some long texts by people, and from people's texts with a machine's passage spliced in.
Both are also trained with each source left out, and all calibration is on those scores.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from safetensors.numpy import load_file, save

from styleseam import atomic
from styleseam.console import progress
from styleseam.errors import StyleseamError
from styleseam.machine.model import MachineModel, StateHead, WordingScorer
from train.loop import Schedule
from train.machine import calibrating, examples
from train.machine.calibrating import Trial
from train.machine.corpus import LabelledText
from train.machine.examples import Example
from train.machine.heads import Share, fit_head, shares_of
from train.machine.passages import WithGuest
from train.machine.splices import Splice, splices
from train.states import StateCache
from train.wording import ITERATIONS, SOFTNESS, CountedTexts
from train.workspace import Workspace, digest_of

COUNTED_WORDS = 450  # of each text, for the wording's model
WHOLE_TRIALS = 400  # of each source's people and machines, that calibrate the wording alone


@dataclass(frozen=True)
class Settings:
    """The defaults are the shipped part's.

    words: of each source's people that the trunk reads, and twice as many of its machines.
    long_texts: of each source's people, that the trunk reads too.
    splices: people's texts that get a machine's passage.
    folds: each source is left out in one of so many.
    """

    words: int = 80_000
    long_texts: int = 90
    splices: int = 1500
    folds: int = 15
    epochs: float = 5


@dataclass(frozen=True)
class Scorers:
    """The two scorers, as they were trained without some sources."""

    without: Sequence[str]
    wording: WordingScorer
    head: StateHead


@dataclass(frozen=True)
class SplicedTrial:
    """A splice's scores by wording and by the head, and the sources of its host and its guest."""

    sources: tuple[str, str]
    by_wording: WithGuest
    state_scores: np.ndarray

    def fused(self, state_weight: float) -> WithGuest:
        scored = self.by_wording.scored.plus(state_weight * self.state_scores)
        return WithGuest(scored, self.by_wording.rows)


@dataclass(frozen=True)
class CrossValidation:
    """Each fold's scorers, and what they made of the sources that they had not seen.

    `wholes` and `crops` are scored by wording. `state_scores` has the head's for each crop.
    """

    folds: Sequence[Scorers]
    wholes: Sequence[Trial]
    crops: Sequence[Trial]
    state_scores: Sequence[np.ndarray]
    spliced: Sequence[SplicedTrial]

    def model(self, scorers: Scorers) -> MachineModel:
        """Calibrates some scorers on all the sources that they learned from."""
        kept = [row for row, crop in enumerate(self.crops) if crop.source not in scorers.without]
        crops = [self.crops[row] for row in kept]
        state_scores = [self.state_scores[row] for row in kept]
        state_weight = calibrating.fit_state_weight(crops, state_scores)
        fused = [
            replace(crop, scored=crop.scored.plus(state_weight * scores))
            for crop, scores in zip(crops, state_scores, strict=True)
        ]
        wholes = [trial for trial in self.wholes if trial.source not in scorers.without]
        spliced = [each for each in self.spliced if set(each.sources).isdisjoint(scorers.without)]
        return MachineModel(
            wording=scorers.wording,
            head=scorers.head,
            state_weight=state_weight,
            full=calibrating.calibrate(fused, [each.fused(state_weight) for each in spliced]),
            fast=calibrating.calibrate(wholes, [each.by_wording for each in spliced]),
        )


class Trainer:
    """The examples, counted and encoded, from which scorers are trained."""

    def __init__(
        self, texts: Sequence[LabelledText], settings: Settings, cache: StateCache, space: Workspace
    ) -> None:
        self._settings = settings
        self._space = space
        self.examples = examples.prepare(texts)
        self._groups = _groups(self.examples, settings.folds)
        unmixed = [example for example in self.examples if example.has_one_writer]
        self._counted = CountedTexts.of(
            [example.opening(COUNTED_WORDS).sentences for example in unmixed],
            labels=[example.by_machine[0] for example in unmixed],
            sources=[example.text.source for example in unmixed],
        )
        crops = examples.crops(self.examples, settings.words)
        long_texts = examples.long_texts(self.examples, settings.long_texts)
        # A small source has too few texts for both, and none may count twice.
        long_originals = {example.text for example in long_texts}
        self._crops = [crop for crop in crops if crop.text not in long_originals] + long_texts
        self._splices = splices(self.examples, settings.splices)
        self._states = _states(cache, [crop.sentences for crop in self._crops])
        self._splice_states = _states(cache, [splice.sentences for splice in self._splices])
        self._shares = self._all_shares()
        self._all_digest = digest_of([example.sentences for example in self.examples])
        self._crops_digest = (
            digest_of([*self._crops, *self._splices]),
            cache.backbone.fingerprint(),
        )

    def scorers(self, without: Sequence[str] = ()) -> Scorers:
        """Trains both scorers on all but some sources, or reads them from their checkpoints."""
        path = self._space.file("wording", self._all_digest, without, SOFTNESS, ITERATIONS)
        if not path.exists():
            atomic.write_bytes(path, save({"weights": self._counted.fit(without)}))
        wording = WordingScorer(self._counted.counter, load_file(path)["weights"])

        schedule = Schedule(
            self._settings.epochs, 32, learning_rate=1e-3, weight_decay=0.1, seed=self._space.seed
        )
        checkpoint = self._space.file("machine-head", self._crops_digest, without, schedule)
        shares = [share for share in self._shares if share.source not in without]
        head = fit_head(shares, schedule, checkpoint)
        return Scorers(without, wording, head)

    def cross_validate(self) -> CrossValidation:
        """Leaves each source out in turn, and scores it."""
        folds = [self.scorers(group) for group in progress(self._groups, desc="folds")]
        unseen_by = {source: fold for fold in folds for source in fold.without}

        def trial(example: Example) -> Trial:
            source = example.text.source
            scored = unseen_by[source].wording.scored(example.sentences)
            return Trial(source, bool(example.by_machine[0]), scored)

        crops = []
        state_scores = []
        for crop, states in zip(self._crops, self._states, strict=True):
            if crop.has_one_writer and crop.words >= examples.JUDGED_WORDS:
                crops.append(trial(crop))
                state_scores.append(unseen_by[crop.text.source].head.scores(states))
        wholes = [
            trial(example)
            for stratum in examples.strata(self.examples)
            for example in stratum[:WHOLE_TRIALS]
            if example.has_one_writer and example.words >= examples.JUDGED_WORDS
        ]
        spliced = [
            _spliced_trial(splice, states, unseen_by)
            for splice, states in zip(self._splices, self._splice_states, strict=True)
        ]
        return CrossValidation(folds, wholes, crops, state_scores, spliced)

    def _all_shares(self) -> list[Share]:
        shares = []
        for crop, states in zip(self._crops, self._states, strict=True):
            shares += shares_of(crop, states)
        for splice, states in zip(self._splices, self._splice_states, strict=True):
            shares += shares_of(splice.host, np.delete(states, splice.guest_rows, axis=0))
            shares += shares_of(splice.guest, states[splice.guest_rows])
        return shares


def _states(cache: StateCache, texts: Sequence[Sequence[str]]) -> list[np.ndarray]:
    """Returns the views that the head reads, (sentences, 2, width), for each text."""
    windows = [cache.windower.windows(sentences) for sentences in texts]
    cache.fill(windows)
    return [cache.units(each)[:, :2].copy() for each in windows]


def _spliced_trial(
    splice: Splice, states: np.ndarray, unseen_by: Mapping[str, Scorers]
) -> SplicedTrial:
    """Scores the host and the guest, each by the fold that has not seen its source."""
    sources = (splice.host.text.source, splice.guest.text.source)
    for_host, for_guest = (unseen_by[source] for source in sources)
    rows = splice.guest_rows
    scored = for_host.wording.scored(splice.sentences)
    scored.scores[rows] = for_guest.wording.scored(splice.guest.sentences).scores
    state_scores = for_host.head.scores(states)
    state_scores[rows] = for_guest.head.scores(states[rows])
    return SplicedTrial(sources, WithGuest(scored, rows), state_scores)


def _groups(prepared: Sequence[Example], folds: int) -> list[list[str]]:
    """Shares the sources out among folds, with those of machines spread evenly."""
    with_machines = {each.text.source for each in prepared if each.by_machine.any()}
    with_people = {each.text.source for each in prepared if not each.by_machine.all()}
    sources = sorted(with_machines) + sorted(with_people - with_machines)
    groups = [sources[first::folds] for first in range(min(folds, len(sources)))]
    if not groups or any(_takes_all(group, with_machines, with_people) for group in groups):
        raise StyleseamError(
            "training needs people's texts in two sources and machines' texts in two, so that "
            "each can be left out; a source is a file or, in a single file, a genre"
        )
    return groups


def _takes_all(group: Collection[str], *kinds: set[str]) -> bool:
    return any(kind <= set(group) for kind in kinds)
