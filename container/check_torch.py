"""Fails the image's build if torch is a CUDA build that cannot run on a GTX 1080."""

import sys

import torch


def runs_on_pascal(architectures: str) -> bool:
    """Says whether one of torch's targets, such as "sm_60 compute_90", suits the card.

    It has capability 6.1, so it runs binaries for 6.0 and 6.1, and compiles PTX for up to 6.1.
    """
    for target in architectures.split():
        kind, _, capability = target.partition("_")
        if capability in ("60", "61"):
            return True
        if kind == "compute" and capability.isdigit() and int(capability) <= 61:
            return True
    return False


if __name__ == "__main__" and torch.version.cuda:
    # torch.cuda.get_arch_list() is empty without a card, and builds have none.
    built_for = torch._C._cuda_getArchFlags() or ""
    if not runs_on_pascal(built_for):
        sys.exit(
            f"torch {torch.__version__} has no kernels for Pascal (only {built_for}); "
            "use a CUDA 12.6 build"
        )
