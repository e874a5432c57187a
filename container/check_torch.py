"""Fails the image's build if torch is a CUDA build that cannot run on a GTX 1080."""

import sys

import torch


def runs_on_pascal(architectures: str) -> bool:
    """The card has capability 6.1: it runs binaries for 6.0 and 6.1, and compiles PTX for anything up to 6.1."""
    targets = [name.partition("_") for name in architectures.split()]
    return any(
        number in ("60", "61") or (kind == "compute" and number.isdigit() and int(number) <= 61)
        for kind, _, number in targets
    )


if __name__ == "__main__" and torch.version.cuda:
    # torch.cuda.get_arch_list() is empty without a card, and builds have none.
    built_for = torch._C._cuda_getArchFlags() or ""
    if not runs_on_pascal(built_for):
        sys.exit(
            f"torch {torch.__version__} has no kernels for Pascal (only {built_for}); use a CUDA 12.6 build"
        )
