"""The paper's system: a fine-tuned sentence-pair cross-encoder for each level, and a gate."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import torch

from styleseam.changes.gate import Gate, mix
from styleseam.changes.predictors import Prediction
from styleseam.model.weights import Part
from styleseam.trunk.pair_encoder import PairEncoder, Pairs, runner


class CrossEncoders:
    """The levels' experts, and the gate that weighs them by their [CLS] states."""

    def __init__(
        self, experts: dict[str, PairEncoder], gate: Gate, *, device: str, threads: int | None
    ) -> None:
        self.levels: Sequence[str] = list(experts)
        self._experts = experts
        self._gate = gate.eval()
        self._run = runner(device=device, threads=threads)

    @classmethod
    def read(cls, part: Part, *, device: str, threads: int | None) -> "CrossEncoders":
        config = part.config
        experts = {
            level: PairEncoder(Path(part.folder, level), config["max_tokens"])
            for level in config["levels"]
        }
        width = sum(expert.width for expert in experts.values())
        gate = Gate(width, len(experts), hidden=config["gate_size"])
        state = {name: torch.tensor(value) for name, value in part.under("gate.").items()}
        gate.load_state_dict(state)
        return cls(experts, gate, device=device, threads=threads)

    @torch.inference_mode()
    def predict(self, sections: Sequence[Sequence[str]], level: str | None) -> list[Prediction]:
        """Returns each section's prediction, by the expert for `level` or else by them all."""
        pairs = [pair for units in sections for pair in itertools.pairwise(units)]
        if not pairs:
            return []
        logits, weights = self._by_level(pairs, level) if level else self._by_gate(pairs)
        sizes = [len(units) - 1 for units in sections]
        by_section = zip(logits.split(sizes), weights.split(sizes), strict=True)
        return [
            Prediction(section_logits, 0.0, section_weights.mean(0))
            for section_logits, section_weights in by_section
        ]

    def _by_level(self, pairs: Pairs, level: str) -> tuple[torch.Tensor, torch.Tensor]:
        """Returns one expert's logits, (pairs,), and weights that name it, (pairs, levels)."""
        logits, _ = self._run(self._experts[level], pairs)
        weights = torch.tensor([float(name == level) for name in self.levels])
        return logits, weights.expand(len(pairs), -1)

    def _by_gate(self, pairs: Pairs) -> tuple[torch.Tensor, torch.Tensor]:
        """Returns the experts' mixed logits, (pairs,), and the gate's weights, (pairs, levels)."""
        outputs = [self._run(self._experts[name], pairs) for name in self.levels]
        weights = self._gate(torch.cat([states for _, states in outputs], dim=1)).exp()
        return mix(weights, torch.stack([logits for logits, _ in outputs], dim=1)), weights
