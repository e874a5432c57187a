"""Puts off opening the trunk, which takes seconds and needs the backbone, until a text needs it."""

import functools
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from styleseam.errors import StyleseamError
from styleseam.trunk.backbone import Backbone

if TYPE_CHECKING:
    from styleseam.trunk.encoder import Encoder

LazyEncoder = Callable[[], "Encoder"]


def check_device(device: str) -> None:
    if device not in ("auto", "cpu", "cuda"):
        raise StyleseamError(f"unknown device {device!r}; use auto, cpu or cuda")


def lazy_encoder(backbone: Backbone, *, device: str, threads: int | None) -> LazyEncoder:
    check_device(device)
    lock = threading.Lock()

    @functools.cache
    def opened() -> "Encoder":
        from styleseam.trunk.encoder import Encoder

        return Encoder(backbone, device=device, threads=threads)

    def encoder() -> "Encoder":
        with lock:
            return opened()

    return encoder
