"""The paper's learners, which differ in what is frozen, what is penalised and what is replayed."""

import re
from dataclasses import dataclass, replace

from styleseam.errors import StyleseamError

INDEX = "index"
CLOSED_WORLD = "closed-world"


@dataclass(frozen=True)
class Method:
    """What a learner does after the first session.

    all_heads: without it, only the newest head is trained and in the loss.
    exemplars: how many texts by each earlier author are replayed.
    style: whether the heads also read the rates of common words.
    """

    all_heads: bool
    frozen_backbone: bool = False
    penalty: str | None = None
    exemplars: int = 0
    style: bool = False


PLAIN = {
    "ft": Method(all_heads=True),
    "ft+": Method(all_heads=False),
    "fz": Method(all_heads=True, frozen_backbone=True),
    "fz+": Method(all_heads=False, frozen_backbone=True),
    "lwf": Method(all_heads=False, penalty="lwf"),
    "ewc": Method(all_heads=False, penalty="ewc"),
    "mas": Method(all_heads=False, penalty="mas"),
    CLOSED_WORLD: Method(all_heads=True),
}


def parse(name: str) -> Method:
    """Returns the method of a name such as FT+, LWF-E2 or Style-FZ, in any letter case."""
    spelled = name.lower().replace("_", "-")
    style = spelled.startswith("style-")
    plain = spelled.removeprefix("style-")
    if replay := re.fullmatch(r"(ft|lwf)-e([1-9]\d*)", plain):
        return replace(PLAIN[replay[1]], all_heads=True, exemplars=int(replay[2]), style=style)
    if plain not in PLAIN:
        raise StyleseamError(
            f"unknown method {name!r}; use FT, FT+, FZ, FZ+, LWF, EWC, MAS, FT-E2 or LWF-E2 (or "
            f"any other number), one of those after Style-, {CLOSED_WORLD} or {INDEX}"
        )
    return replace(PLAIN[plain], style=style)
