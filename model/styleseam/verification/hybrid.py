"""The verifier's model: the style scorer and Delta, fused, and for short texts the trunk as well."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from styleseam.model.loader import backbone_settings
from styleseam.model.weights import Weights
from styleseam.style.calibration import Calibration, log10_ratios
from styleseam.style.encoder import StyleEncoder
from styleseam.style.model import StyleModel
from styleseam.style.reference import pooled
from styleseam.style.scorer import Scorer
from styleseam.stylometry.delta import Delta
from styleseam.stylometry.habits import Habit
from styleseam.stylometry.tags import Tags
from styleseam.verification.evidence import Evidence, Sides
from styleseam.verification.population import Population, Roster, Source
from styleseam.verification.profiles import Profile, total
from styleseam.verification.snippets import Snippets, is_short

Habits = tuple[Habit, ...]
REMOTE = (
    "these texts are of a kind that the model does not know, in which strangers look alike too; to get an "
    "answer, give ten or more other writers of that kind with --reference"
)
INCONCLUSIVE = math.log(2)
REMOTE_LIMIT = 0.95 * INCONCLUSIVE  # the highest logit for one author in a remote genre


@dataclass(frozen=True)
class Hybrid:
    """`alone` and `referenced` fuse the `measures`, without a reference and with one.

    In a remote genre, what two texts share may be one writer's habits or the genre's. A `cautious`
    model then gives no evidence for one author. One that was fitted to the user's genre need not be.
    """

    encoder: StyleEncoder
    scorer: Scorer
    delta: Delta
    alone: Calibration
    referenced: Calibration
    tags: Tags | None = None
    cautious: bool = False
    snippets: Snippets | None = None
    roster: Roster | None = None

    @classmethod
    def read(cls, style: StyleModel, weights: Weights) -> "Hybrid":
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
            cautious=bool(fusion["cautious"]),
        )

    @property
    def style(self) -> StyleModel:
        return StyleModel(self.encoder, self.scorer, self.delta)

    def weights(self) -> Weights:
        """Returns what it has beyond its style model."""
        fusion = {
            "alone": self.alone.weights,
            "referenced": self.referenced.weights,
            "cautious": np.array(self.cautious),
        }
        weights = Weights().with_arrays("fusion", fusion)
        if self.tags:
            tags = {"codes": self.tags.codes, **vars(self.tags.delta)}
            weights = weights.with_arrays("tags", tags)
        if self.snippets:
            weights = weights.with_arrays("snippets", self.snippets.stored())
            weights = weights.with_config(**backbone_settings(self.snippets.backbone))
        return weights

    def with_reference(self, source: Source) -> "Hybrid":
        return replace(self, roster=Roster(source, self.encoder))

    def profile(self, text: str) -> Profile:
        read = self.roster.profile(text) if self.roster and not self.tags else None
        return read or Profile.of(self.encoder, text, self.tags.codes if self.tags else None)

    def usual(self, a: Profile, b: Profile, population: Population | None = None) -> np.ndarray:
        """The rates of Delta's items in such texts."""
        rates = self.scorer.genres(a.embedding, b.embedding) @ self.delta.rates
        return pooled(population.rates, rates) if population else rates

    def measures(self, a: Profile, b: Profile, population: Population | None = None) -> np.ndarray:
        style = self.scorer.logit(
            a.embedding, b.embedding, population.reference if population else None
        )
        measures = [style, self.delta.likeness(a.counts, b.counts, self.usual(a, b, population))]
        if self.tags:
            usual = self.scorer.genres(a.embedding, b.embedding) @ self.tags.delta.rates
            measures.append(self.tags.delta.likeness(a.tags, b.tags, usual))
        return np.array(measures)

    def logit(self, a: Profile, b: Profile, population: Population | None = None) -> float:
        """Returns the natural log of the ratio for one author."""
        return _shrunk(self.fused(a, b, population), self.remoteness(a, b, population))

    def fused(self, a: Profile, b: Profile, population: Population | None = None) -> float:
        """Returns the logit as it would be in a known genre."""
        fusion = self.referenced if population else self.alone
        return float(fusion.logits(self.measures(a, b, population)[None], lengths(a, b))[0])

    def remoteness(self, a: Profile, b: Profile, population: Population | None = None) -> float:
        """Says, from 0 to 1, how far evidence for one author is to be distrusted."""
        if not self.cautious or is_short(lengths(a, b))[0]:  # Short texts are too noisy to tell.
            return 0.0
        return self.scorer.remoteness(
            a.embedding, b.embedding, population.reference if population else None
        )

    def ratio(self, a: Profile, b: Profile, population: Population | None = None) -> float:
        """In log10, and without the trunk."""
        return float(log10_ratios(np.array([self.logit(a, b, population)]), lengths(a, b))[0])

    def habits(
        self, a: Profile, b: Profile, population: Population | None = None
    ) -> tuple[Habits, Habits]:
        """Those that both favour, and those on which they differ."""
        return self.delta.habits(
            self.encoder.masks.kept, a.counts, b.counts, self.usual(a, b, population)
        )

    def compare(self, pairs: Sequence[Sides]) -> list[Evidence]:
        texts = dict.fromkeys(text for pair in pairs for side in pair.texts for text in side)
        profiles = {text: self.profile(text) for text in texts}
        return [
            self._compare(pair, *(total(map(profiles.__getitem__, side)) for side in pair.texts))
            for pair in pairs
        ]

    def _compare(self, pair: Sides, a: Profile, b: Profile) -> Evidence:
        population, warnings = self.roster.without(pair.both) if self.roster else (None, [])
        fused = self.fused(a, b, population)
        remoteness = self.remoteness(a, b, population)
        logit = _shrunk(fused, remoteness)
        if 0 < logit < INCONCLUSIVE and (remoteness == 1 or fused >= INCONCLUSIVE):
            warnings.append(REMOTE)
        if self.snippets and is_short(lengths(a, b))[0]:
            more = self.snippets.measures(
                pair.texts, self.encoder.masks, self.scorer.genres(a.embedding, b.embedding)
            )
            logit = self.snippets.calibration.logits(np.append(logit, more)[None], lengths(a, b))[0]
        ratio = float(log10_ratios(np.array([logit]), lengths(a, b))[0])
        return Evidence(
            ratio, *self.habits(a, b, population), tuple(warnings), len(population or ())
        )


def _shrunk(logit: float, remoteness: float) -> float:
    """Draws evidence for one author towards none. The order of pairs is kept, and evidence against stays."""
    if logit <= 0:
        return logit
    limited = REMOTE_LIMIT * math.tanh(logit / REMOTE_LIMIT / 2)
    return (1 - remoteness) * logit + remoteness * limited


def lengths(a: Profile, b: Profile) -> np.ndarray:
    """(1, 2), as a calibration takes them."""
    return np.array([[a.embedding.tokens, b.embedding.tokens]])
