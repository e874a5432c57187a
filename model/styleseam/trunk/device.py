"""The choice between a CUDA card and the CPU. Importing it imports neither back end."""

import logging

from styleseam.errors import StyleseamError

log = logging.getLogger(__name__)


def check_device(device: str) -> None:
    """Raises a StyleseamError unless the device is one that a user may name."""
    if device not in ("auto", "cpu", "cuda"):
        raise StyleseamError(f"unknown device {device!r}; use auto, cpu or cuda")


def wants_cuda(device: str) -> bool:
    """Says whether to use a card, and warns if one was asked for and there is none."""
    check_device(device)
    if device == "cpu":
        return False
    import torch  # it takes seconds, and the int8 graphs run without it

    available = torch.cuda.is_available()
    if device == "cuda" and not available:
        log.warning("no usable CUDA card was found; running on the CPU")
    return available


def card_errors() -> tuple[type[Exception], ...]:
    """Returns the exceptions that mean that the card has failed.

    RuntimeError covers a lack of memory, a missing kernel and a lost card. It does not cover a
    card that fails to start.
    """
    import torch

    return RuntimeError, torch.cuda.DeferredCudaCallError


def warn_card_failed(error: Exception) -> None:
    """Tells the user that the work moves to the CPU, and why."""
    cause = str(error).partition("\n")[0]
    log.warning("the CUDA card failed (%s); finishing on the CPU", cause)
