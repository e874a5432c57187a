"""The paper's network: a transformer's [CLS] state, and a linear head for each session."""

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
CHARACTERS_A_TOKEN = 20  # more than a token has; a long text is cut before it is tokenized
WORD = re.compile(r"[^\W\d]+")


class WordUsage:
    """The rates of the first session's commonest words, standardised on that session."""

    def __init__(self, texts: Sequence[str]) -> None:
        counts = Counter(word for text in texts for word in WORD.findall(text.lower()))
        self.words = [word for word, _ in counts.most_common(STYLE_WORDS)]
        self._rates = functools.cache(self._count)
        self._spread, self._centre = torch.std_mean(self._stacked_rates(texts), dim=0)

    def __call__(self, texts: Sequence[str]) -> torch.Tensor:
        return (self._stacked_rates(texts) - self._centre) / (self._spread + 1e-4)

    def _stacked_rates(self, texts: Sequence[str]) -> torch.Tensor:
        return torch.stack([self._rates(text) for text in texts])

    def _count(self, text: str) -> torch.Tensor:
        counts = Counter(WORD.findall(text.lower()))
        return torch.tensor([counts[word] for word in self.words]) / max(1, counts.total())


class LearnerNetwork(nn.Module):
    """A backbone and its heads, which also read `usage` if it is given."""

    def __init__(self, source: str | Path, max_tokens: int, usage: WordUsage | None) -> None:
        super().__init__()
        self.backbone = load_pretrained(transformers.AutoModel, source).float()
        self.heads = nn.ModuleList()
        self._usage = usage
        tokenizer = load_pretrained(transformers.AutoTokenizer, source)
        self._padding = tokenizer.pad_token_id

        def token_ids(text: str) -> torch.Tensor:
            opening = text[: CHARACTERS_A_TOKEN * max_tokens]
            encoded = tokenizer(
                opening, truncation=True, max_length=max_tokens, split_special_tokens=True
            )
            return torch.tensor(encoded.input_ids)

        self._ids = functools.cache(token_ids)

    def add_head(self, authors: int) -> None:
        width = self.backbone.config.hidden_size
        if self._usage:
            width += len(self._usage.words)
        self.heads.append(nn.Linear(width, authors, device=self.backbone.device))

    def forward(self, texts: Sequence[str]) -> torch.Tensor:
        """Returns the logits, as (texts, authors so far)."""
        sequences = [self._ids(text) for text in texts]
        ids = nn.utils.rnn.pad_sequence(sequences, batch_first=True, padding_value=self._padding)
        ids = ids.to(self.backbone.device)
        states = self.backbone(ids, attention_mask=ids != self._padding).last_hidden_state[:, 0]
        if self._usage:
            states = torch.cat([states, self._usage(texts).to(states.device)], dim=1)
        return torch.cat([head(states) for head in self.heads], dim=1).float()
