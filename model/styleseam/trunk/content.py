"""A digest of what a backbone computes, so that a copy is known wherever it lies and however it was saved."""

import hashlib
import json
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from styleseam import atomic, cache
from styleseam.errors import StyleseamError

FILES = ("config.json", "tokenizer.json", "model.safetensors")
SETTINGS = ("num_attention_heads", "hidden_act", "layer_norm_eps", "pad_token_id")
TENSORS = re.compile(r"(?:roberta\.)?((?:embeddings|encoder\.layer\.(\d+))\..+\.(?:weight|bias))")
CHUNK = 1 << 20
SETTLED_NS = (
    2 * 10**9
)  # some file systems date files no finer, so a newer file could change and keep its date


def digest(folder: Path, layers: int) -> str:
    """Of the embeddings, the first `layers` layers and the vocabulary. It is kept in the cache until a file changes.

    Model folders store it, so it must never change. It is not of the files' bytes, because `save_pretrained` writes
    the same model with other names, heads and spacing.
    """
    now = time.time_ns()
    try:
        stamps = [
            (s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns)
            for s in ((folder / f).stat() for f in FILES)
        ]
        key = hashlib.sha256(ascii((folder.resolve(), stamps, layers)).encode()).hexdigest()[:24]
        kept = cache.folder() / f"backbone-{key}.sha256"
        with suppress(OSError, ValueError):
            if re.fullmatch("[0-9a-f]{64}", known := kept.read_text("ascii")):
                return known
        total = hashlib.sha256(_description(folder))
        for chunk in _weights(folder / "model.safetensors", layers):
            total.update(chunk)
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
    ) as error:  # JSON of any shape may lie there
        raise StyleseamError(
            f"{folder}: not a RoBERTa model, or a damaged one ({error}); copy it again"
        ) from error
    if all(now - stamp[-1] > SETTLED_NS for stamp in stamps):
        with suppress(StyleseamError):
            atomic.write_text(kept, total.hexdigest())
    return total.hexdigest()


def _description(folder: Path) -> bytes:
    config, tokenizer = (
        json.loads((folder / name).read_bytes()) for name in ("config.json", "tokenizer.json")
    )
    merges = [
        merge if isinstance(merge, str) else " ".join(merge)
        for merge in tokenizer["model"]["merges"]
    ]
    spaced = (tokenizer["pre_tokenizer"] or {}).get("add_prefix_space")
    parts = [[config.get(name) for name in SETTINGS], tokenizer["model"]["vocab"], merges, spaced]
    return json.dumps(parts, sort_keys=True).encode()


def _weights(path: Path, layers: int) -> Iterator[bytes]:
    """As stored. The safetensors library gives them only as arrays, and numpy has no bfloat16."""
    with path.open("rb") as file:
        start = 8 + int.from_bytes(file.read(8), "little")
        if start > path.stat().st_size:
            raise ValueError("model.safetensors is not a safetensors file")
        found = (
            (TENSORS.fullmatch(name), tensor)
            for name, tensor in json.loads(file.read(start - 8)).items()
        )
        used = {
            match[1]: tensor for match, tensor in found if match and int(match[2] or 0) < layers
        }
        for name, tensor in sorted(used.items()):
            yield json.dumps([name, tensor["dtype"], tensor["shape"]]).encode()
            first, last = tensor["data_offsets"]
            file.seek(start + first)
            yield from (file.read(min(CHUNK, last - at)) for at in range(first, last, CHUNK))
