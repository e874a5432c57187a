"""The paper's system: a fully fine-tuned sentence-pair cross-encoder for each level, and the gate over their [CLS]."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import torch

from styleseam.changes.gate import Gate, mix
from styleseam.changes.predictors import Prediction
from styleseam.model.weights import Part
from styleseam.trunk.pair_encoder import PairEncoder, runner


class CrossEncoders:
    def __init__(
        self, experts: dict[str, PairEncoder], gate: Gate, *, device: str, threads: int | None
    ) -> None:
        self.levels: Sequence[str] = list(experts)
        self._experts, self._gate = experts, gate.eval()
        self._run = runner(device=device, threads=threads)

    @classmethod
    def read(cls, part: Part, *, device: str, threads: int | None) -> "CrossEncoders":
        config = part.config
        experts = {
            level: PairEncoder(Path(part.folder, level), config["max_tokens"])
            for level in config["levels"]
        }
        gate = Gate(
            sum(expert.width for expert in experts.values()),
            len(experts),
            hidden=config["gate_size"],
        )
        gate.load_state_dict(
            {name: torch.tensor(value) for name, value in part.under("gate.").items()}
        )
        return cls(experts, gate, device=device, threads=threads)

    @torch.inference_mode()
    def predict(self, sections: Sequence[Sequence[str]], level: str | None) -> list[Prediction]:
        pairs = [pair for units in sections for pair in itertools.pairwise(units)]
        if not pairs:
            return []
        outputs = [
            self._run(self._experts[name], pairs) for name in ([level] if level else self.levels)
        ]
        if level:
            logits = outputs[0][0]
            weights = torch.tensor([float(name == level) for name in self.levels]).expand(
                len(pairs), -1
            )
        else:
            weights = self._gate(torch.cat([states for _, states in outputs], dim=1)).exp()
            logits = mix(weights, torch.stack([logits for logits, _ in outputs], dim=1))
        sizes = [len(units) - 1 for units in sections]
        return [
            Prediction(z, 0.0, w.mean(0))
            for z, w in zip(logits.split(sizes), weights.split(sizes), strict=True)
        ]
