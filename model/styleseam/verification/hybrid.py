"""The verifier's model: the style scorer and Delta, fused, and for short texts the trunk as well."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from styleseam.formats.cautions import is_english
from styleseam.model_folder import ModelFolder, PathLike, Stored, merged, nested
from styleseam.style.calibration import Calibration, log10_ratios
from styleseam.style.encoder import StyleEncoder
from styleseam.style.overlap import Runs
from styleseam.style.reference import pooled
from styleseam.style.scorer import Scorer
from styleseam.style.tokens import tokens
from styleseam.stylometry.delta import Delta
from styleseam.stylometry.habits import Habit
from styleseam.stylometry.tags import Tags
from styleseam.trunk.lazy import check_device
from styleseam.verification.evidence import Evidence, Sides
from styleseam.verification.population import Population, Roster, Source
from styleseam.verification.profiles import Profile, total
from styleseam.verification.snippets import Snippets, is_short

Habits = tuple[Habit, ...]
REMOTE = (
    "these texts are unlike any kind that the model knows, so their likeness may be their genre's, and counts for "
    "less; a reference of other writers of the same kind would tell"
)


@dataclass(frozen=True)
class Hybrid:
    """`alone` and `referenced` fuse the `measures`, without a reference and with one.

    What two remote texts share may be one writer's habits, or an unknown genre's. `allowance` is the logit that
    strangers reach in a remote genre, and only what passes it counts for one author there.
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

    @classmethod
    def read(cls, folder: ModelFolder) -> "Hybrid":
        """All but the trunk."""
        encoder = StyleEncoder.read(folder.config["encoder"], folder.under("encoder."))
        alone, referenced = (Calibration(folder.arrays[f"fusion.{name}"]) for name in ("alone", "referenced"))
        tags = Tags(found.pop("codes"), Delta(**found)) if (found := folder.under("tags.")) else None
        scorer, delta = Scorer.read(folder.under("scorer.")), Delta(**folder.under("delta."))
        return cls(encoder, scorer, delta, alone, referenced, tags, float(folder.arrays["fusion.allowance"]))

    @classmethod
    def load(cls, folder: ModelFolder, *, device: str, threads: int | None, backbone: PathLike | None) -> "Hybrid":
        check_device(device)
        snippets = Snippets.read(folder.part("snippets"), folder.backbone(backbone), device=device, threads=threads)
        return replace(cls.read(folder), snippets=snippets)

    def stored(self) -> Stored:
        fusions = {"alone": self.alone.weights, "referenced": self.referenced.weights}
        fusions["allowance"] = np.array(self.allowance)
        groups = {"scorer": self.scorer.stored(), "delta": vars(self.delta), "fusion": fusions}
        groups |= {"tags": {"codes": self.tags.codes, **vars(self.tags.delta)}} if self.tags else {}
        arrays = {f"{group}.{name}": value for group, each in groups.items() for name, value in each.items()}
        parts: list[Stored] = [nested("encoder", *self.encoder.stored()), ({}, arrays)]
        if self.snippets:
            parts += [
                ({"backbone": asdict(self.snippets.backbone)}, {}),
                nested("snippets", {}, self.snippets.stored()),
            ]
        return merged(*parts)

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
        style = self.scorer.logit(a.embedding, b.embedding, population.reference if population else None)
        measures = [style, self.delta.likeness(a.counts, b.counts, self.usual(a, b, population))]
        if self.tags:
            usual = self.scorer.genres(a.embedding, b.embedding) @ self.tags.delta.rates
            measures.append(self.tags.delta.likeness(a.tags, b.tags, usual))
        return np.array(measures)

    def logit(self, a: Profile, b: Profile, population: Population | None = None) -> float:
        fusion = self.referenced if population else self.alone
        logit = float(fusion.logits(self.measures(a, b, population)[None], lengths(a, b))[0])
        return logit - float(np.clip(logit, 0, self.allowance * self.remoteness(a, b, population)))

    def remoteness(self, a: Profile, b: Profile, population: Population | None = None) -> float:
        """Short texts are too noisy to tell."""
        reference = population.reference if population else None
        return 0.0 if is_short(lengths(a, b))[0] else self.scorer.remoteness(a.embedding, b.embedding, reference)

    def ratio(self, a: Profile, b: Profile, population: Population | None = None) -> float:
        """In log10, and without the trunk."""
        return float(log10_ratios(np.array([self.logit(a, b, population)]), lengths(a, b))[0])

    def habits(self, a: Profile, b: Profile, population: Population | None = None) -> tuple[Habits, Habits]:
        """Those that both favour, and those on which they differ."""
        return self.delta.habits(self.encoder.masks.kept, a.counts, b.counts, self.usual(a, b, population))

    def compare(self, pairs: Sequence[Sides]) -> list[Evidence]:
        pairs = [(_english(a), _english(b)) for a, b in pairs]
        texts = dict.fromkeys(text for pair in pairs for side in pair for text in side)
        profiles = {text: self.profile(text) for text in texts}
        return [self._compare(pair, *(total(profiles[text] for text in side) for side in pair)) for pair in pairs]

    def _compare(self, pair: Sides, a: Profile, b: Profile) -> Evidence:
        texts = [*pair[0], *pair[1]]
        if not all(map(is_english, texts)):
            return Evidence(0.0)
        population, warnings = self.roster.without(Runs.of(tokens(t)) for t in texts) if self.roster else (None, [])
        logit = self.logit(a, b, population)
        if self.snippets and is_short(lengths(a, b))[0]:
            more = self.snippets.measures(pair, self.encoder.masks, self.scorer.genres(a.embedding, b.embedding))
            logit = self.snippets.calibration.logits(np.append(logit, more)[None], lengths(a, b))[0]
        if self.allowance and logit >= 0 and self.remoteness(a, b, population) > 0.5:
            warnings.append(REMOTE)
        ratio = float(log10_ratios(np.array([logit]), lengths(a, b))[0])
        return Evidence(ratio, *self.habits(a, b, population), tuple(warnings), len(population or ()))


def _english(side: Sequence[str]) -> Sequence[str]:
    """One text in another language must not void the others' evidence."""
    return [*filter(is_english, side)] or side


def lengths(a: Profile, b: Profile) -> np.ndarray:
    """(1, 2), as a calibration takes them."""
    return np.array([[a.embedding.tokens, b.embedding.tokens]])
