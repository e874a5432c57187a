"""The paper's network: a transformer's [CLS] state, and a linear head for each session's authors."""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
import transformers
from torch import nn

from styleseam.trunk.layers import load_pretrained

STYLE_WORDS = 100
WORD = re.compile(r"[^\W\d]+")


class WordUsage:
    """How often a text uses each of the first session's commonest words, standardised on that session."""

    def __init__(self, texts: Sequence[str]) -> None:
        counts = Counter(word for text in texts for word in WORD.findall(text.lower()))
        self.words = [word for word, _ in counts.most_common(STYLE_WORDS)]
        self._rates = functools.cache(self._count)
        self._spread, self._centre = torch.std_mean(torch.stack([self._rates(text) for text in texts]), dim=0)

    def __call__(self, texts: Sequence[str]) -> torch.Tensor:
        return (torch.stack([self._rates(text) for text in texts]) - self._centre) / (self._spread + 1e-4)

    def _count(self, text: str) -> torch.Tensor:
        counts = Counter(WORD.findall(text.lower()))
        return torch.tensor([counts[word] for word in self.words]) / max(1, counts.total())


class Network(nn.Module):
    def __init__(self, source: str | Path, max_tokens: int, usage: WordUsage | None) -> None:
        super().__init__()
        self.backbone = load_pretrained(transformers.AutoModel, source).float()
        self.heads = nn.ModuleList()
        self._usage = usage
        tokenizer = load_pretrained(transformers.AutoTokenizer, source)
        self._padding = tokenizer.pad_token_id
        options = {"truncation": True, "max_length": max_tokens, "split_special_tokens": True}
        self._ids = functools.cache(lambda text: torch.tensor(tokenizer(text[: 20 * max_tokens], **options).input_ids))

    def add_head(self, authors: int) -> None:
        width = self.backbone.config.hidden_size + (len(self._usage.words) if self._usage else 0)
        self.heads.append(nn.Linear(width, authors, device=self.backbone.device))

    def forward(self, texts: Sequence[str]) -> torch.Tensor:
        """(texts, authors so far)."""
        ids = nn.utils.rnn.pad_sequence([self._ids(text) for text in texts], True, self._padding).to(
            self.backbone.device
        )
        states = self.backbone(ids, attention_mask=ids != self._padding).last_hidden_state[:, 0]
        if self._usage:
            states = torch.cat([states, self._usage(texts).to(states.device)], dim=1)
        return torch.cat([head(states) for head in self.heads], dim=1).float()
