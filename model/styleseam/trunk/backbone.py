"""The pretrained model, whose files are in a folder, in the hub's cache, or to be downloaded."""

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path

from styleseam.errors import StyleseamError
from styleseam.trunk import content
from styleseam.trunk.content import FILES

DEFAULT_NAME = "FacebookAI/roberta-base"
DEFAULT_REVISION = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
# The digest at the default depth.
DEFAULT_DIGEST = "520d72d0b3c2a89704ca9a193f315b3a0902daa3750e0adf1d3d38a9b8a1fe34"
SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
REVISIONS = {
    DEFAULT_NAME: DEFAULT_REVISION,
    SENTENCE_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-MiniLM-L3-v2": "4ca70771034acceecb2e72475f72050fcdde4ddc",
}


# A program that has no terminal puts its own subclass of tqdm here, to show a download.
download_bar: type | None = None


class DownloadError(StyleseamError):
    """A backbone is not on this machine, and could not be fetched."""


@dataclass(frozen=True)
class Backbone:
    """A RoBERTa or BERT model, and where it is cut.

    `name` is a hub name or a folder. Layers up to `depth` are the trunk, and the `top` layers
    after it can be adapted.
    """

    name: str = DEFAULT_NAME
    revision: str | None = DEFAULT_REVISION
    depth: int = 8
    top: int = 2

    @property
    def middle(self) -> int:
        """Returns the lower layer that is also read, for it is closer to the text's surface."""
        return max(1, self.depth // 2)

    def folder(self) -> Path:
        """Returns where the files are. It goes online only if they were never downloaded."""
        folder = Path(self.name) if self.revision is None else self._download()
        for name in FILES:
            # Path.is_file would raise for a name that is too long.
            if not os.path.isfile(folder / name):  # noqa: PTH113
                raise StyleseamError(
                    f"{folder}: the backbone folder has no {name}; it needs {', '.join(FILES)}"
                )
        return folder

    def width(self) -> int:
        """Returns the size of a token's state."""
        return self._setting("hidden_size")

    def whole(self) -> "Backbone":
        """Returns the same model with all its layers as the trunk, as a sentence encoder has."""
        return replace(self, depth=self._setting("num_hidden_layers"), top=0)

    def attention_heads(self) -> int:
        """Counts the attention heads in all the trunk's layers."""
        return self.depth * self._setting("num_attention_heads")

    def _setting(self, name: str) -> int:
        path = self.folder() / "config.json"
        try:
            return int(json.loads(path.read_bytes())[name])
        except (OSError, ValueError, KeyError) as error:
            raise StyleseamError(
                f"{path}: not a transformer's config; download the backbone again"
            ) from error

    def fingerprint(self) -> str:
        """Returns a key for caches, which changes whenever the weights do."""
        source = f"{self.name}@{self.revision}" if self.revision else self.digest()
        return f"{source}:{self.depth}+{self.top}"

    def digest(self) -> str:
        """Returns a digest of the content that a model uses, which is the same for every copy."""
        if self == Backbone():
            return DEFAULT_DIGEST
        return content.digest(self.folder(), self.depth + self.top)

    def pinned_digest(self) -> str | None:
        """Returns the digest of a hub revision, if it can be known without a download.

        A folder has none, because its files may have changed since.
        """
        if self.revision is None:
            return None
        if self == Backbone() or all(map(self._cached, FILES)):
            return self.digest()
        return None

    def _cached(self, name: str) -> str | None:
        """Returns a file's path in the hub's cache, if it is there."""
        import huggingface_hub as hub

        path = hub.try_to_load_from_cache(self.name, name, revision=self.revision)
        return path if isinstance(path, str) else None

    def _download(self) -> Path:
        import huggingface_hub as hub

        paths = []
        for name in FILES:
            try:
                path = self._cached(name) or hub.hf_hub_download(
                    self.name, name, revision=self.revision, tqdm_class=download_bar
                )
                paths.append(path)
            except Exception as error:  # the hub's client passes on its HTTP library's own errors
                raise DownloadError(self._how_to_fetch(type(error).__name__)) from error
        return Path(paths[0]).parent

    def _how_to_fetch(self, cause: str) -> str:
        option = "--backbone" if self.top else "--sentence-encoder"
        command = f"hf download {self.name} {' '.join(FILES)} --revision {self.revision}"
        return (
            f"the backbone {self.name} is not on this machine and could not be downloaded "
            f"({cause}); run once with a network, or run `{command} --local-dir FOLDER` on a "
            f"machine that has one, and name that folder with {option}"
        )


def pin(name: str, *, depth: int = 8, top: int = 2) -> Backbone:
    """Returns the named backbone, fixed to its folder's full path or the hub's current revision."""
    if Path(name).is_dir():
        return Backbone(str(Path(name).resolve()), None, depth, top)
    revision = REVISIONS.get(name) or Backbone(name, "main", depth, top).folder().name
    return Backbone(name, revision, depth, top)
