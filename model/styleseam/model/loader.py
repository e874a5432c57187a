"""The one way to open a model."""

import hashlib
import threading
from collections.abc import Mapping
from contextlib import suppress
from copy import copy as shallow_copy
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from styleseam.errors import StyleseamError
from styleseam.model import folder
from styleseam.model.weights import PARTS, STYLE, Part, PathLike
from styleseam.trunk.backbone import Backbone
from styleseam.trunk.lazy import LazyEncoder, check_device, lazy_encoder

if TYPE_CHECKING:
    from styleseam.trunk.encoder import Encoder

BACKBONE_DIGEST = "backbone_sha256"
SENTENCE_ENCODER_SECTION = "sentence_encoder"
Adaptations = Mapping[str, Mapping[str, np.ndarray]]


class Model:
    """The parts of a user's folder, and the shipped ones for the rest.

    A part is read when it is first asked for. The model notes which were, so the record of a run
    names exactly the weights that it used.
    """

    def __init__(
        self,
        path: Path | None,
        device: str,
        threads: int | None,
        backbone: PathLike | None,
        sentence_encoder: PathLike | None = None,
    ) -> None:
        check_device(device)
        self.path = path
        self.device = device
        self.threads = threads
        self._backbone_folder = backbone
        self._sentence_encoder_folder = sentence_encoder
        self._folders = {} if path is None else {path: folder.open_folder(path)}
        self._used: dict[tuple[Path, str], Part] = {}
        self._parts: dict[tuple[Path, str], Part] = {}
        self._trunks: dict[Backbone, LazyEncoder] = {}
        self._lock = threading.Lock()

    @classmethod
    def load(
        cls,
        model: PathLike | None = None,
        *,
        device: str = "auto",
        threads: int | None = None,
        backbone: PathLike | None = None,
        sentence_encoder: PathLike | None = None,
    ) -> Self:
        """Opens a folder from `python -m train`, or by default the shipped model alone."""
        path = None if model is None else Path(model)
        return cls(path, device, threads, backbone, sentence_encoder)

    def for_another_run(self) -> Self:
        """Returns a model that shares what this one has loaded, and has used no part yet."""
        other = shallow_copy(self)
        other._used = {}
        return other

    def holds(self, name: str) -> bool:
        """Says whether the user's own folder has this part."""
        return self.path is not None and name in self._folders[self.path].names

    def part(self, name: str) -> Part:
        """Returns the user's part of this name, or else the shipped one."""
        return self._read(self._source(name), name)

    def settings(self, name: str) -> Mapping[str, Any]:
        """Returns the settings of that part. Looking at them is not a use of it."""
        with self._lock:
            return self._holder(self._source(name), name).settings(name)

    def style_of(self, part: Part) -> Part:
        """Returns the style part that `part` was fitted on, which lies in the same folder."""
        style = self._read(part.folder, STYLE)
        if style.digest != part.fitted_on.get(STYLE):
            raise StyleseamError(
                f"{part.folder}: its {part.name} part was fitted on another style part than the "
                "one that is there; copy the whole folder, or train that part again"
            )
        return style

    def backbone(self, part: Part) -> Backbone:
        """Returns the backbone that a part was trained on, or the user's own copy of it."""
        return _checked_backbone(part, part.config, self._backbone_folder, "--backbone")

    def sentence_backbone(self, part: Part) -> Backbone:
        """Returns the sentence encoder that a part was trained with, or the user's own copy."""
        settings = part.config[SENTENCE_ENCODER_SECTION]
        copy = self._sentence_encoder_folder
        return _checked_backbone(part, settings, copy, "--sentence-encoder")

    def sentence_encoder(self, part: Part) -> LazyEncoder:
        """Returns a function that opens a part's sentence encoder when a text first needs it."""
        return lazy_encoder(self.sentence_backbone(part), device=self.device, threads=self.threads)

    def trunk(self, part: Part) -> LazyEncoder:
        """Returns a function that opens a part's trunk when a text first needs it."""
        backbone = self.backbone(part)
        unopened = lazy_encoder(backbone, device=self.device, threads=self.threads)
        return self._trunks.setdefault(backbone, unopened)

    def encoder(self, part: Part, adaptations: Adaptations) -> "Encoder":
        """Opens a part's trunk now, with the part's own adaptations of the top layers."""
        from styleseam.trunk.encoder import Encoder

        return Encoder(self.backbone(part), adaptations, device=self.device, threads=self.threads)

    def used(self) -> list[Part]:
        """Lists the parts that have been read so far."""
        return sorted(self._used.values(), key=lambda part: (PARTS.index(part.name), part.digest))

    def digest(self) -> str:
        """Returns a digest of the parts that have been read, and of the backbones under them."""
        digests = [part.digest for part in self.used()]
        for part in self.used():
            if "backbone" in part.config and BACKBONE_DIGEST not in part.config:
                digests.append(self.backbone(part).digest())
        return hashlib.sha256(" ".join(digests).encode()).hexdigest()

    def _source(self, name: str) -> Path:
        return self.path if self.path and self.holds(name) else folder.SHIPPED

    def _holder(self, path: Path, name: str) -> folder.Folder:
        """Returns the folder at `path`, which must have this part."""
        if path not in self._folders:
            self._folders[path] = folder.open_folder(path)
        if name not in self._folders[path].names:
            raise StyleseamError(f"{path}: its {name} part is missing; copy or train it again")
        return self._folders[path]

    def _read(self, path: Path, name: str) -> Part:
        with self._lock:
            if (path, name) not in self._parts:
                self._parts[path, name] = self._holder(path, name).read(name)
            self._used[path, name] = self._parts[path, name]
            return self._used[path, name]


def _checked_backbone(
    part: Part, settings: Mapping[str, Any], copy: PathLike | None, option: str
) -> Backbone:
    """Returns the backbone that `settings` name, or the `copy` that the user gave with `option`.

    A copy on disk is checked by its content. That cannot be done for a part that was trained on
    such a copy and records no digest.
    """
    trained = Backbone(**settings["backbone"])
    used = trained if copy is None else replace(trained, name=str(copy), revision=None)
    if used.revision is not None:
        return used
    expected = settings.get(BACKBONE_DIGEST) or trained.pinned_digest()
    if expected and used.digest() != expected:
        raise StyleseamError(
            f"{used.name}: not the backbone that the {part.name} part of {part.folder} was "
            f"trained on, for its weights or vocabulary differ; give {option} a copy of "
            f"{trained.name} as it then was"
        )
    return used


def backbone_settings(backbone: Backbone) -> dict[str, Any]:
    """Returns the settings by which a part names its backbone."""
    settings: dict[str, Any] = {"backbone": asdict(backbone)}
    # A backbone that has gone since training began must not cost the weights.
    with suppress(StyleseamError):
        settings[BACKBONE_DIGEST] = backbone.digest()
    return settings
