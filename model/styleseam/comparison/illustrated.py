"""How the results of these methods show their figures in a notebook."""

import base64
import html

from styleseam.comparison.trust import Trust, caption
from styleseam.tabular import Tabular

WIDE = 736  # points: a page's column
NARROW = 328  # points: a phone's


class Illustrated(Tabular):
    """A base for results that have figures, settings and a measure of trust."""

    trust: Trust | None

    def figures(self, width: int = WIDE) -> dict[str, str]:
        """Draws the figures as SVG, about `width` points wide, and returns them by name."""
        raise NotImplementedError

    @property
    def method(self) -> str:
        """Names the method and its settings."""
        raise NotImplementedError

    def _notebook_figures(self) -> dict[str, str]:
        return self.figures()

    def _details(self) -> list[str]:
        parts = [f"<p>{html.escape(self.method)}. {caption(self.trust)}</p>"]
        for name, svg in self._notebook_figures().items():
            encoded = base64.b64encode(svg.encode()).decode()
            parts.append(f'<img alt="{name}" src="data:image/svg+xml;base64,{encoded}">')
        return [*parts, *super()._details()]
