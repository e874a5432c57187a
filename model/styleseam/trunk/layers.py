"""The backbone's layers as torch modules, with any low-rank adaptation merged in."""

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

# The layers that we leave out would be reported as a problem.
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_pretrained(kind: Any, source: str | Path, **options: Any) -> Any:
    """Loads a model, config or tokenizer. A Path is only a folder, and a str may be a hub name."""
    try:
        return kind.from_pretrained(source, local_files_only=isinstance(source, Path), **options)
    except Exception as error:  # hub, JSON and safetensors errors have no common base
        cause = str(error).partition("\n")[0]
        raise StyleseamError(
            f"{source}: cannot load this model ({cause}); check the name or folder"
        ) from error


def load_model(backbone: Backbone) -> Any:
    """Loads the embeddings, the trunk and the top layers, frozen. Later layers are not loaded."""
    folder = backbone.folder()
    layers = backbone.depth + backbone.top
    config = load_pretrained(transformers.AutoConfig, folder)
    if config.model_type not in ("roberta", "bert") or config.num_hidden_layers < layers:
        raise StyleseamError(
            f"{folder}: the trunk needs a RoBERTa or BERT model of at least {layers} layers"
        )
    config.num_hidden_layers = layers
    model = load_pretrained(
        transformers.AutoModel,
        folder,
        config=config,
        add_pooling_layer=False,
        attn_implementation="sdpa",
        dtype=torch.float32,
    )
    return model.eval().requires_grad_(False)


def adapted_top(model: Any, depth: int, adaptation: Mapping[str, np.ndarray]) -> nn.ModuleList:
    """Copies the layers above `depth`, and replaces each adapted matrix W with W + up @ down."""
    layers = copy.deepcopy(model.encoder.layer[depth:])
    for name, module in layers.named_modules():
        if f"{name}.up" in adaptation:
            up = torch.tensor(adaptation[f"{name}.up"], dtype=torch.float32)
            down = torch.tensor(adaptation[f"{name}.down"], dtype=torch.float32)
            merged = module.weight.float() + (up @ down).to(module.weight.device)
            module.weight.data = merged.to(module.weight.dtype)
    return layers


def padding_mask(lengths: list[int], device: torch.device) -> torch.Tensor | None:
    """Returns a mask, (windows, 1, 1, tokens), that is true where there is a token.

    Without padding it returns None, which lets attention take its fastest path.
    """
    if min(lengths) == max(lengths):
        return None
    is_token = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    return is_token[:, None, None, :].to(device)
