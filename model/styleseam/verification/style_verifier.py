"""The verifier's model: the style scorer fused with Delta, and the trunk for short texts."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from styleseam.model.loader import backbone_settings
from styleseam.model.weights import Weights
from styleseam.style.calibration import Calibration, log10_ratios, size
from styleseam.style.encoder import StyleEncoder
from styleseam.style.model import StyleModel
from styleseam.style.reference import pooled
from styleseam.style.scorer import Scorer
from styleseam.stylometry.delta import Delta
from styleseam.stylometry.habits import Habit
from styleseam.stylometry.tags import Tags
from styleseam.verification.evidence import Evidence, Sides, Texts
from styleseam.verification.population import Population, Roster, Source
from styleseam.verification.profiles import Profile, total
from styleseam.verification.record import TrialRecord
from styleseam.verification.snippets import Snippets, is_short

Habits = tuple[Habit, ...]
REMOTE = (
    "these texts are of a kind that the model does not know, in which strangers look alike too; "
    "to get an answer, give ten or more other writers of that kind as a reference (--reference)"
)
RECORDS = "records"  # the setting that holds them
ALONE = "alone"
REFERENCED = "referenced"
INCONCLUSIVE = math.log(2)
REMOTE_LIMIT = 0.95 * INCONCLUSIVE  # the highest logit for one author in a remote genre


@dataclass(frozen=True)
class StyleVerifier:
    """The comparator that fuses several measures of likeness into one likelihood ratio.

    `alone` and `referenced` fuse the `measures`, without a reference and with one.

    In a remote genre, what two texts share may be one writer's habits or the genre's. The
    `allowance` is the logit that strangers reach there, and only what passes it counts for one
    author. A model that was fitted to the user's genre has none, and finds no pair remote.

    `records` says how it fared alone and with a reference, once `python -m train rates` has run.
    """

    encoder: StyleEncoder
    scorer: Scorer
    delta: Delta
    alone: Calibration
    referenced: Calibration
    tags: Tags | None = None
    allowance: float = 0.0
    snippets: Snippets | None = None
    roster: Roster | None = None
    records: Mapping[str, TrialRecord] = field(default_factory=dict)

    @classmethod
    def read(cls, style: StyleModel, weights: Weights) -> "StyleVerifier":
        """Reads all but the snippets, which need the trunk."""
        tags = None
        if tag_arrays := weights.under("tags."):
            tags = Tags(tag_arrays.pop("codes"), Delta(**tag_arrays))
        fusion = weights.under("fusion.")
        return cls(
            encoder=style.encoder,
            scorer=style.scorer,
            delta=style.delta,
            alone=Calibration(fusion["alone"]),
            referenced=Calibration(fusion["referenced"]),
            tags=tags,
            allowance=float(fusion["allowance"]),
            records={
                name: TrialRecord.read(settings)
                for name, settings in weights.config.get(RECORDS, {}).items()
            },
        )

    @property
    def style(self) -> StyleModel:
        return StyleModel(self.encoder, self.scorer, self.delta)

    def weights(self) -> Weights:
        """Returns what it has beyond its style model."""
        fusion = {
            "alone": self.alone.weights,
            "referenced": self.referenced.weights,
            "allowance": np.array(self.allowance),
        }
        weights = Weights().with_arrays("fusion", fusion)
        if self.tags:
            tags = {"codes": self.tags.codes, **vars(self.tags.delta)}
            weights = weights.with_arrays("tags", tags)
        if self.snippets:
            weights = weights.with_arrays("snippets", self.snippets.stored())
            weights = weights.with_config(**backbone_settings(self.snippets.backbone))
        if self.records:
            stored = {name: record.stored() for name, record in self.records.items()}
            weights = weights.with_config(**{RECORDS: stored})
        return weights

    def with_reference(self, source: Source) -> "StyleVerifier":
        """Returns the same model, with a reference population read from `source`."""
        return replace(self, roster=Roster(source, self.encoder))

    def profile(self, text: str) -> Profile:
        """Returns a text's profile. The reference's are reused, unless tags are needed too."""
        if self.tags:
            return Profile.of(self.encoder, text, self.tags.codes)
        cached = self.roster.profile(text) if self.roster else None
        return cached or Profile.of(self.encoder, text)

    def usual(
        self, first: Profile, second: Profile, population: Population | None = None
    ) -> np.ndarray:
        """Returns the rates of Delta's items in texts of this pair's kind."""
        rates = self._genres(first, second) @ self.delta.rates
        return pooled(population.rates, rates) if population else rates

    def measures(
        self, first: Profile, second: Profile, population: Population | None = None
    ) -> np.ndarray:
        """Returns the style scorer's logit, and Delta's likeness in tokens and in any tags."""
        reference = population.reference if population else None
        style = self.scorer.logit(first.embedding, second.embedding, reference)
        usual = self.usual(first, second, population)
        measures = [style, self.delta.likeness(first.counts, second.counts, usual)]
        if self.tags:
            usual_tags = self._genres(first, second) @ self.tags.delta.rates
            measures.append(self.tags.delta.likeness(first.tags, second.tags, usual_tags))
        return np.array(measures)

    def logit(self, first: Profile, second: Profile, population: Population | None = None) -> float:
        """Returns the natural log of the ratio for one author."""
        fused = self.fused(first, second, population)
        return _shrunk(fused, self.remoteness(first, second, population), self.allowance)

    def fused(self, first: Profile, second: Profile, population: Population | None = None) -> float:
        """Returns the logit as it would be in a known genre."""
        fusion = self.referenced if population else self.alone
        measures = self.measures(first, second, population)
        return float(fusion.logits(measures[None], lengths(first, second))[0])

    def remoteness(
        self, first: Profile, second: Profile, population: Population | None = None
    ) -> float:
        """Says, from 0 to 1, how far evidence for one author is to be distrusted."""
        # Short texts are too noisy to tell.
        if not self.allowance or is_short(lengths(first, second))[0]:
            return 0.0
        reference = population.reference if population else None
        return self.scorer.remoteness(first.embedding, second.embedding, reference)

    def ratio(self, first: Profile, second: Profile, population: Population | None = None) -> float:
        """Returns the log10 likelihood ratio for one author, without the trunk."""
        return self._log10_ratio(self.logit(first, second, population), first, second, population)

    def habits(
        self, first: Profile, second: Profile, population: Population | None = None
    ) -> tuple[Habits, Habits]:
        """Returns the habits that both sides favour, and those on which they differ."""
        usual = self.usual(first, second, population)
        return self.delta.habits(self.encoder.masks.kept, first.counts, second.counts, usual)

    def compare(self, pairs: Sequence[Sides]) -> list[Evidence]:
        """Weighs each pair. A text that is in several pairs is measured once."""
        profile = functools.cache(self.profile)
        return [self.compare_with(profile, pair) for pair in pairs]

    def compare_with(self, profile: Callable[[str], Profile], pair: Sides) -> Evidence:
        """Weighs one pair. `profile` gives each text's profile, and may have it already."""
        first, second = (total(map(profile, side)) for side in pair.texts)
        population, warnings = self.roster.without(pair.both) if self.roster else (None, [])
        evidence = self.weigh(pair.texts, first, second, population)
        return replace(evidence, warnings=(*warnings, *evidence.warnings))

    def weigh(
        self, texts: Texts, first: Profile, second: Profile, population: Population | None
    ) -> Evidence:
        """Weighs two sides' texts, which have these profiles."""
        fused = self.fused(first, second, population)
        remoteness = self.remoteness(first, second, population)
        logit = _shrunk(fused, remoteness, self.allowance)
        is_remote = 0 <= logit < INCONCLUSIVE and (remoteness == 1 or fused >= INCONCLUSIVE)
        sizes = lengths(first, second)
        if self.snippets and is_short(sizes)[0]:
            genres = self._genres(first, second)
            more = self.snippets.measures(texts, self.encoder.masks, genres)
            logit = self.snippets.calibration.logits(np.append(logit, more)[None], sizes)[0]
        ratio = self._log10_ratio(logit, first, second, population)
        record = self._record(population)
        shared, differing = self.habits(first, second, population)
        return Evidence(
            log10_ratio=ratio,
            shared=shared,
            differing=differing,
            warnings=(REMOTE,) if is_remote else (),
            reference_writers=len(population) if population else 0,
            misleading_rate=record.rates.misleading_rate(ratio, size(sizes)[0]) if record else None,
        )

    def _log10_ratio(
        self, logit: float, first: Profile, second: Profile, population: Population | None
    ) -> float:
        sizes = lengths(first, second)
        ratio = float(log10_ratios(np.array([logit]), sizes)[0])
        record = self._record(population)
        return record.discounted(ratio, size(sizes)[0]) if record else ratio

    def _record(self, population: Population | None) -> TrialRecord | None:
        return self.records.get(REFERENCED if population else ALONE)

    def _genres(self, first: Profile, second: Profile) -> np.ndarray:
        """Returns the pair's shares of the background's genres."""
        return self.scorer.genres(first.embedding, second.embedding)


def _shrunk(logit: float, remoteness: float, allowance: float) -> float:
    """Draws evidence for one author towards none. Evidence against one author stays as it is."""
    if logit <= 0:
        return logit
    beyond_strangers = max(0.0, logit - remoteness * allowance)
    limited = REMOTE_LIMIT * math.tanh(beyond_strangers / REMOTE_LIMIT / 2)
    return (1 - remoteness) * logit + remoteness * limited


def lengths(first: Profile, second: Profile) -> np.ndarray:
    """Returns the two sides' numbers of tokens, (1, 2), as a calibration takes them."""
    return np.array([[first.embedding.tokens, second.embedding.tokens]])
