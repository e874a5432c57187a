"""The results page: each benchmark owns the text between its two markers."""

import re
from pathlib import Path

from styleseam import atomic


def write_section(page: Path, part: str, text: str) -> None:
    """Replaces the text between a benchmark's markers, or appends it with new markers."""
    start = f"<!-- {part} -->"
    end = f"<!-- /{part} -->"
    section = f"{start}\n{text}\n{end}"
    before = page.read_text(encoding="utf-8") if page.exists() else "# Results\n"
    after, found = re.subn(f"{start}.*?{end}", lambda _: section, before, flags=re.DOTALL)
    atomic.write_text(page, after if found else f"{before}\n{section}\n")
