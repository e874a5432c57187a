"""Finds what a text of any format holds that is not its writer's prose."""

import re

QUOTED = re.compile(r"(?<![^\r\n]) {0,3}>+(?:[ \t][^\r\n]*)?(?![^\r\n])")


def find(text: str) -> list[tuple[int, int, str]]:
    """(start, end, reason), in order and apart."""
    return [(*line.span(), "quotation") for line in QUOTED.finditer(text)]
