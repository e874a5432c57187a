"""A digest of what a backbone computes, by which a copy is known however it was saved."""

import hashlib
import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from styleseam import atomic, cache
from styleseam.errors import StyleseamError

FILES = ("config.json", "tokenizer.json", "model.safetensors")
SETTINGS = ("num_attention_heads", "hidden_act", "layer_norm_eps", "pad_token_id")
TENSORS = re.compile(
    r"(?:roberta\.|bert\.)?((?:embeddings|encoder\.layer\.(\d+))\..+\.(?:weight|bias))"
)
CHUNK = 1 << 20  # bytes
# Some file systems date files no finer than this, so a newer file could change and keep its date.
SETTLED_NS = 2 * 10**9


def digest(folder: Path, layers: int) -> str:
    """Returns the digest of the embeddings, the first `layers` layers and the vocabulary.

    It is kept in the cache until a file changes. Model folders store it, so the way in which it is
    computed must never change. It is not of the files' bytes, because `save_pretrained` writes the
    same model with other names, heads and spacing.
    """
    now = time.time_ns()
    try:
        stats = [(folder / name).stat() for name in FILES]
        cache_path = _cache_path(folder, stats, layers)
        with suppress(OSError, ValueError):
            cached = cache_path.read_text("ascii")
            if re.fullmatch("[0-9a-f]{64}", cached):
                return cached
        hasher = hashlib.sha256(_description(folder))
        for chunk in _weights(folder / "model.safetensors", layers):
            hasher.update(chunk)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        # The list is long because the files may hold JSON of any shape.
        raise StyleseamError(
            f"{folder}: not a RoBERTa or BERT model, or a damaged one ({error}); copy it again"
        ) from error
    if all(now - stat.st_ctime_ns > SETTLED_NS for stat in stats):
        with suppress(StyleseamError):
            atomic.write_text(cache_path, hasher.hexdigest())
    return hasher.hexdigest()


def _cache_path(folder: Path, stats: list[os.stat_result], layers: int) -> Path:
    """Returns where the digest is cached, under a name that changes when any file does."""
    stamps = [(stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats]
    identity = ascii((folder.resolve(), stamps, layers))
    key = hashlib.sha256(identity.encode()).hexdigest()[:24]
    return cache.folder() / f"backbone-{key}.sha256"


def _description(folder: Path) -> bytes:
    """Returns the settings and the tokenizer's rules, as canonical JSON."""
    config = json.loads((folder / "config.json").read_bytes())
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    merges = [
        merge if isinstance(merge, str) else " ".join(merge)
        for merge in tokenizer["model"].get("merges", ())  # BERT has none.
    ]
    prefix_space = (tokenizer["pre_tokenizer"] or {}).get("add_prefix_space")
    settings = [config.get(name) for name in SETTINGS]
    parts = [settings, tokenizer["model"]["vocab"], merges, prefix_space]
    return json.dumps(parts, sort_keys=True).encode()


def _weights(path: Path, layers: int) -> Iterator[bytes]:
    """Yields the name, type, shape and stored bytes of each tensor that is used.

    The safetensors library gives tensors only as arrays, and numpy has no bfloat16.
    """
    with path.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        data_start = 8 + header_size
        if data_start > path.stat().st_size:
            raise ValueError("model.safetensors is not a safetensors file")
        header = json.loads(file.read(header_size))
        for name, tensor in sorted(_used_tensors(header, layers).items()):
            yield json.dumps([name, tensor["dtype"], tensor["shape"]]).encode()
            start, end = tensor["data_offsets"]
            file.seek(data_start + start)
            for offset in range(start, end, CHUNK):
                yield file.read(min(CHUNK, end - offset))


def _used_tensors(header: dict[str, Any], layers: int) -> dict[str, Any]:
    """Returns the entries of the embeddings and the first layers, by their unprefixed names."""
    used = {}
    for stored_name, tensor in header.items():
        match = TENSORS.fullmatch(stored_name)
        if match:
            name, layer = match.groups()
            if int(layer or 0) < layers:
                used[name] = tensor
    return used
