"""A whole transformer that reads two texts as one sequence, which the papers' recipes are built on."""

import copy
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import nn

from styleseam.trunk.encoder import card_errors, thread_count, wants_cuda, warn_card_failed
from styleseam.trunk.layers import load_pretrained
from styleseam.trunk.torch_backend import batches_by_length

BATCH_TOKENS = 2048
Pairs = Sequence[tuple[str, str]]


class PairEncoder(nn.Module):
    def __init__(self, source: str | Path, max_tokens: int) -> None:
        super().__init__()
        kind = transformers.AutoModelForSequenceClassification
        self.model = load_pretrained(
            kind, source, num_labels=2, ignore_mismatched_sizes=True
        ).float()
        self.tokenizer = load_pretrained(transformers.AutoTokenizer, source)
        self.width: int = self.model.config.hidden_size
        self._max_tokens = max_tokens

    def forward(self, pairs: Pairs) -> tuple[torch.Tensor, torch.Tensor]:
        """Class 1's logit less class 0's, (pairs,), and the last [CLS] states, (pairs, width)."""
        inputs = self._tokenize(pairs, padding=True, return_tensors="pt").to(self.model.device)
        output = self.model(**inputs, output_hidden_states=True)
        return (output.logits[:, 1] - output.logits[:, 0]).float(), output.hidden_states[-1][
            :, 0
        ].float()

    @torch.no_grad()
    def read(self, pairs: Pairs) -> tuple[torch.Tensor, torch.Tensor]:
        """`forward` for any number of pairs, in batches of like length, with the results on the CPU."""
        self.eval()
        logits, states = torch.zeros(len(pairs)), torch.zeros(len(pairs), self.width)
        for batch in batches_by_length(
            [len(ids) for ids in self._tokenize(pairs)["input_ids"]], BATCH_TOKENS
        ):
            logits[batch], states[batch] = (
                output.cpu() for output in self([pairs[i] for i in batch])
            )
        return logits, states

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def _tokenize(self, pairs: Pairs, **options: Any) -> Any:
        left, right = (
            [text.encode("utf-8", "replace").decode() for text in side]
            for side in zip(*pairs, strict=True)
        )
        return self.tokenizer(
            left,
            right,
            truncation=True,
            max_length=self._max_tokens,
            split_special_tokens=True,
            **options,
        )


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """Set torch's threads until the block ends, and then give the caller's setting back."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def runner(
    *, device: str, threads: int | None
) -> Callable[[PairEncoder, Pairs], tuple[torch.Tensor, torch.Tensor]]:
    """`PairEncoder.read`, one call at a time, on the card for as long as the card works.

    The card gets copies, because one that has failed may not give the weights back.
    """
    on_card, lock, count = wants_cuda(device), threading.Lock(), thread_count(threads)
    copies: dict[PairEncoder, PairEncoder] = {}

    def run(encoder: PairEncoder, pairs: Pairs) -> tuple[torch.Tensor, torch.Tensor]:
        nonlocal on_card
        with lock, torch_threads(count):
            if on_card:
                try:
                    if encoder not in copies:
                        copies[encoder] = copy.deepcopy(encoder).to("cuda")
                    return copies[encoder].read(pairs)
                except card_errors() as error:
                    warn_card_failed(error)
                    on_card = False
                    copies.clear()
            return encoder.read(pairs)

    return run
