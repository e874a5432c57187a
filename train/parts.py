"""Opens the parts that a recipe starts from, and saves the parts that it made."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from styleseam import assembly
from styleseam.errors import StyleseamError
from styleseam.model import folder
from styleseam.model.loader import Adaptations, Model
from styleseam.model.weights import (
    CHANGES,
    DEFAULT_RECIPE,
    FROZEN_RECIPE,
    MACHINE,
    SHUFFLED,
    STYLE,
    VERIFICATION,
    Part,
    Weights,
)
from styleseam.trunk.backbone import Backbone
from styleseam.trunk.encoder import Encoder
from styleseam.trunk.lazy import LazyEncoder
from styleseam.verification.style_verifier import StyleVerifier
from train import card, ownership
from train.workspace import Workspace


@dataclass(frozen=True)
class Trained:
    """A part's weights, and its chapter of the card."""

    weights: Weights
    chapter: card.Chapter

    @classmethod
    def copy_of(cls, part: Part) -> "Trained":
        """Returns a stored part as it is, for another folder."""
        return cls(Weights(part.config, part.arrays), card.chapter_of(part))


@dataclass(frozen=True)
class StyleSource:
    """The verifier that another part is fitted on. `style` goes into that part's folder too."""

    verifier: StyleVerifier
    style: Trained
    backbone: Backbone

    @classmethod
    def open(cls, path: Path | None) -> "StyleSource":
        """Opens the folder that --verifier names, or else the shipped one."""
        model = Model.load(path)
        part = starting_part(model, VERIFICATION, "--verifier")
        verifier = StyleVerifier.read(assembly.style_model(model, part), part)
        return cls(verifier, Trained.copy_of(model.style_of(part)), model.backbone(part))


class CachedModel(Model):
    """A model whose trunk keeps its states on disk, for the next question about a document."""

    def __init__(self, path: Path | None, space: Workspace) -> None:
        super().__init__(path, space.device.type, space.threads, None)
        self._space = space

    def trunk(self, part: Part) -> LazyEncoder:
        cache = self._space.states(self.backbone(part))
        return lambda: cache

    def encoder(self, part: Part, adaptations: Adaptations) -> Encoder:
        return self._space.states(self.backbone(part), adaptations)


def starting_part(model: Model, name: str, option: str) -> Part:
    """Returns a part of the folder that `option` named, or the shipped one if it named none."""
    if model.path and not model.holds(name):
        raise StyleseamError(f"{model.path}: has no {name} part, which {option} needs")
    part = model.part(name)
    if part.recipe == FROZEN_RECIPE:
        raise StyleseamError(
            f"{part.folder}: is from an earlier release. It still answers, but training cannot "
            f"start from it; leave out {option}"
        )
    if part.recipe != DEFAULT_RECIPE:
        raise StyleseamError(f"{part.folder}: {option} needs a model of the default recipe")
    return part


def for_predict(model: Model) -> dict[str, Trained]:
    """Returns the parts that another folder needs, to answer `predict` as --start does."""
    changes = starting_part(model, CHANGES, "--start")
    needed = [changes]
    if STYLE in changes.fitted_on:
        needed.append(model.style_of(changes))
    if model.holds(SHUFFLED):
        needed.append(model.part(SHUFFLED))
    return {part.name: Trained.copy_of(part) for part in needed}


def write(path: Path, weights: Mapping[str, Weights]) -> None:
    """Writes parts into a folder. With a style part, those that use one were fitted on it."""
    alone = {name: part for name, part in weights.items() if name in (SHUFFLED, MACHINE)}
    others = {name: part for name, part in weights.items() if name not in alone}
    for group in filter(None, (others, alone)):
        folder.save(path, group)


def save_weights(space: Workspace, weights: Mapping[str, Weights]) -> None:
    """Writes parts into the output folder."""
    # The user may have put a file of their own there since the run began.
    ownership.require_own(space.output, ownership.MODEL)
    write(space.output, weights)


def save_card(space: Workspace, chapters: Mapping[str, card.Chapter]) -> None:
    """Writes chapters into the output folder's card."""
    ownership.require_own(space.output, ownership.MODEL)
    card.write(space.output, chapters)


def save(space: Workspace, parts: Mapping[str, Trained]) -> None:
    """Writes parts, and their chapters of the card."""
    save_weights(space, {name: part.weights for name, part in parts.items()})
    save_card(space, {name: part.chapter for name, part in parts.items()})
