"""An encoder that opens when a text first needs it, for that takes seconds and the backbone."""

import functools
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from styleseam.trunk.backbone import Backbone
from styleseam.trunk.device import check_device

if TYPE_CHECKING:
    from styleseam.trunk.encoder import Encoder

LazyEncoder = Callable[[], "Encoder"]


def lazy_encoder(backbone: Backbone, *, device: str, threads: int | None) -> LazyEncoder:
    """Returns a function that opens the encoder once, and that any thread may call."""
    check_device(device)
    lock = threading.Lock()

    @functools.cache
    def open_once() -> "Encoder":
        from styleseam.trunk.encoder import Encoder

        return Encoder(backbone, device=device, threads=threads)

    def encoder() -> "Encoder":
        with lock:
            return open_once()

    return encoder
