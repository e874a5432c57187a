"""The backbone's layers as torch modules, with a low-rank adaptation merged in where there is one."""

import copy
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch import nn

from styleseam.errors import StyleseamError
from styleseam.trunk.backbone import Backbone

transformers.logging.set_verbosity_error()  # the layers that we leave out would be reported as a problem
transformers.logging.disable_progress_bar()


def load_pretrained(kind: Any, source: str | Path, **options: Any) -> Any:
    """A transformers model, config or tokenizer, from a hub name or, if `source` is a Path, only from that folder."""
    try:
        return kind.from_pretrained(source, local_files_only=isinstance(source, Path), **options)
    except Exception as error:  # hub, JSON and safetensors errors have no common base
        cause = str(error).partition("\n")[0]
        raise StyleseamError(
            f"{source}: cannot load this model ({cause}); check the name or folder"
        ) from error


def load_model(backbone: Backbone) -> Any:
    """The embeddings, the trunk and the top layers, frozen. Later layers are not loaded."""
    folder, layers = backbone.folder(), backbone.depth + backbone.top
    config = load_pretrained(transformers.AutoConfig, folder)
    if config.model_type != "roberta" or config.num_hidden_layers < layers:
        raise StyleseamError(
            f"{folder}: the trunk needs a RoBERTa model of at least {layers} layers"
        )
    config.num_hidden_layers = layers
    options = {"add_pooling_layer": False, "attn_implementation": "sdpa", "dtype": torch.float32}
    model = load_pretrained(transformers.RobertaModel, folder, config=config, **options)
    return model.eval().requires_grad_(False)


def adapted_top(model: Any, depth: int, adaptation: Mapping[str, np.ndarray]) -> nn.ModuleList:
    """A copy of the layers above `depth`, in which each adapted matrix W has become W + up @ down."""
    layers = copy.deepcopy(model.encoder.layer[depth:])
    for name, module in layers.named_modules():
        if f"{name}.up" in adaptation:
            up, down = (
                torch.tensor(adaptation[f"{name}.{part}"], dtype=torch.float32)
                for part in ("up", "down")
            )
            module.weight.data = (module.weight.float() + (up @ down).to(module.weight.device)).to(
                module.weight.dtype
            )
    return layers


def padding_mask(lengths: list[int], device: torch.device) -> torch.Tensor | None:
    """(windows, 1, 1, tokens), true where there is a token. None lets attention take its fastest path."""
    if min(lengths) == max(lengths):
        return None
    return (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None])[:, None, None, :].to(
        device
    )
