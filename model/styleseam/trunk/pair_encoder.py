"""A whole transformer that reads two texts as one sequence, for the papers' recipes."""

import copy
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import nn

from styleseam.trunk.device import card_errors, wants_cuda, warn_card_failed
from styleseam.trunk.encoder import thread_count
from styleseam.trunk.layers import load_pretrained
from styleseam.trunk.torch_backend import batches_by_length
from styleseam.trunk.windows import without_surrogates

BATCH_TOKENS = 2048
Pairs = Sequence[tuple[str, str]]


class PairEncoder(nn.Module):
    """A pretrained classifier of pairs of texts, with its tokenizer."""

    def __init__(self, source: str | Path, max_tokens: int) -> None:
        super().__init__()
        kind = transformers.AutoModelForSequenceClassification
        model = load_pretrained(kind, source, num_labels=2, ignore_mismatched_sizes=True)
        self.model = model.float()
        self.tokenizer = load_pretrained(transformers.AutoTokenizer, source)
        self.width: int = self.model.config.hidden_size
        self._max_tokens = max_tokens

    def forward(self, pairs: Pairs) -> tuple[torch.Tensor, torch.Tensor]:
        """Returns class 1's logit less class 0's, and the last [CLS] states, (pairs, width)."""
        inputs = self._tokenize(pairs, padding=True, return_tensors="pt").to(self.model.device)
        output = self.model(**inputs, output_hidden_states=True)
        logits = output.logits[:, 1] - output.logits[:, 0]
        states = output.hidden_states[-1][:, 0]
        return logits.float(), states.float()

    @torch.no_grad()
    def read(self, pairs: Pairs) -> tuple[torch.Tensor, torch.Tensor]:
        """Runs `forward` in batches of like length, and returns the results on the CPU."""
        self.eval()
        logits = torch.zeros(len(pairs))
        states = torch.zeros(len(pairs), self.width)
        lengths = [len(ids) for ids in self._tokenize(pairs)["input_ids"]]
        for batch in batches_by_length(lengths, BATCH_TOKENS):
            batch_logits, batch_states = self([pairs[index] for index in batch])
            logits[batch] = batch_logits.cpu()
            states[batch] = batch_states.cpu()
        return logits, states

    def save(self, folder: Path) -> None:
        """Writes the model and its tokenizer to a folder."""
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def _tokenize(self, pairs: Pairs, **options: Any) -> Any:
        first_texts, second_texts = zip(*pairs, strict=True)
        return self.tokenizer(
            [without_surrogates(text) for text in first_texts],
            [without_surrogates(text) for text in second_texts],
            truncation=True,
            max_length=self._max_tokens,
            split_special_tokens=True,
            **options,
        )


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """Sets torch's threads until the block ends, and then gives the caller's setting back."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def runner(
    *, device: str, threads: int | None
) -> Callable[[PairEncoder, Pairs], tuple[torch.Tensor, torch.Tensor]]:
    """Returns a function that runs `PairEncoder.read`, one call at a time.

    It uses the card for as long as the card works. The card gets copies, because one that has
    failed may not give the weights back.
    """
    on_card = wants_cuda(device)
    lock = threading.Lock()
    count = thread_count(threads)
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
