"""RoBERTa's or BERT's layers, written as an int8 ONNX graph for one unpadded window.

Plain dynamic quantisation gives a whole window one scale, which RoBERTa's outliers waste. So the
few huge channels of each LayerNorm's output are shrunk, with the next matrix grown to match
(SmoothQuant). The feed-forward activations, whose outliers are whole tokens, are scaled token by
token. Weights use 7 bits, because 8 can saturate the 16-bit sums of processors without VNNI.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from styleseam.trunk.backbone import Backbone
from styleseam.trunk.layers import adapted_top, load_model
from styleseam.trunk.windows import Windower

# The probe only shows which channels are huge, and those are the same for any text.
PROBE = (
    "The ferry was late again, so we walked.",
    "Honestly, I don't mind it (much)!",
    "Who would, in weather like 2019's?",
    '"Not me," said the driver; he\'d seen worse.',
)
WEIGHT_LIMIT = 63
FUSED = "com.microsoft"


def build(
    backbone: Backbone, adaptation: Mapping[str, np.ndarray] | None, *, attention: bool = False
) -> bytes:
    """Returns the serialised graph of the trunk or, given an adaptation, of the top layers.

    The trunk turns ids into its middle and last states, and the top layers turn states into states.
    With `attention`, the trunk also takes a window's `means`, and gives the attention between its
    units.
    """
    model = load_model(backbone)
    graph = _Graph(model.config, attention)
    probe_ids = Windower(backbone.folder()).windows(PROBE)[0].ids
    probe = model.embeddings(torch.tensor(probe_ids)[None])
    trunk = model.encoder.layer[: backbone.depth]
    if adaptation is None:
        source = helper.make_tensor_value_info("input", TensorProto.INT64, [1, "tokens"])
        states = graph.layers(trunk, graph.embeddings(model.embeddings), probe)
        return graph.serialise(source, [states[backbone.middle - 1], states[-1]])

    for layer in trunk:
        probe = layer(probe)
    source = _floats("input", [1, "tokens", model.config.hidden_size])
    states = graph.layers(adapted_top(model, backbone.depth, adaptation), "input", probe)
    return graph.serialise(source, states[-1:])


def _floats(name: str, shape: list[int | str]) -> ValueInfoProto:
    """Declares an input or an output of floats."""
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)


class _Graph:
    """A graph that is being written. Its values are passed around by name.

    A `probe` is the real value at the same point for the PROBE text, computed by torch.
    """

    def __init__(self, config: Any, attention: bool) -> None:
        self._config = config
        self._attention: list[str] | None = [] if attention else None
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def embeddings(self, module: Any) -> str:
        """Adds the embeddings of the input ids."""
        words = self._op("Gather", module.word_embeddings.weight.half(), "input")
        # RoBERTa counts positions from after its padding token's number, and BERT from 0.
        first_position = module.padding_idx + 1 if self._config.model_type == "roberta" else 0
        table = module.position_embeddings.weight[first_position:]
        table = table + module.token_type_embeddings.weight[0]
        length = self._op("Shape", "input", start=1)
        positions = self._op("Slice", table, torch.tensor([0]), length)
        words = self._op("Cast", words, to=TensorProto.FLOAT)
        return self._layer_norm(self._op("Add", words, positions), module.LayerNorm)

    def layers(
        self, layers: Sequence[Any] | torch.nn.ModuleList, x: str, probe: torch.Tensor
    ) -> list[str]:
        """Adds transformer layers after `x`, and returns each one's output."""
        states = []
        layer: Any
        for layer in layers:
            x = self._attention_block(layer.attention, x, probe)
            x = self._feed_forward_block(layer, x, layer.attention(probe)[0])
            probe = layer(probe)
            states.append(x)
        return states

    def serialise(self, source: ValueInfoProto, states: list[str]) -> bytes:
        """Returns the finished model, whose outputs are the states and then any attention."""
        inputs = [source]
        shape: list[int | str] = [1, "tokens", self._config.hidden_size]
        outputs = [_floats(self._op("Identity", name), shape) for name in states]
        if self._attention:
            inputs.append(_floats("means", ["units", "tokens"]))
            to_tokens = self._op("Concat", *self._attention, axis=1)
            to_units = self._op("MatMul", to_tokens, self._op("Transpose", "means"))
            outputs.append(_floats(to_units, [1, "heads", "units", "units"]))
        graph = helper.make_graph(self._nodes, "styleseam", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()

    def _attention_block(self, block: Any, x: str, probe: torch.Tensor) -> str:
        heads = block.self
        queries, keys, values = self._smoothed(x, probe, [heads.query, heads.key, heads.value])
        mixed = self._attend(queries, keys, values)
        return self._residual(self._linear(mixed, block.output.dense.weight), x, block.output)

    def _feed_forward_block(self, layer: Any, x: str, probe: torch.Tensor) -> str:
        (wide,) = self._smoothed(x, probe, [layer.intermediate.dense])
        wide = self._op("Gelu", wide, domain=FUSED)
        # GELU never falls below -0.17, so this bounds each token's magnitude.
        peak = self._op("Max", self._op("ReduceMax", wide, axes=[-1]), torch.tensor(0.17))
        scaled = self._op("Mul", wide, self._op("Reciprocal", peak))
        narrow = self._linear(scaled, layer.output.dense.weight)
        return self._residual(self._op("Mul", narrow, peak), x, layer.output)

    def _attend(self, queries: str, keys: str, values: str) -> str:
        """Adds multi-head attention. The fused operator is a little faster, but hides weights."""
        heads = self._config.num_attention_heads
        if self._attention is None:
            return self._op(
                "MultiHeadAttention", queries, keys, values, domain=FUSED, num_heads=heads
            )
        queries = self._split_heads(queries, order=[0, 2, 1, 3])
        keys = self._split_heads(keys, order=[0, 2, 3, 1])
        values = self._split_heads(values, order=[0, 2, 1, 3])
        scale = (heads / self._config.hidden_size) ** 0.5
        scores = self._op("FusedMatMul", queries, keys, alpha=scale, domain=FUSED)
        weights = self._op("Softmax", scores, axis=-1)
        self._attention.append(self._op("MatMul", "means", weights))
        mixed = self._op("Transpose", self._op("MatMul", weights, values), perm=[0, 2, 1, 3])
        return self._op("Reshape", mixed, torch.tensor([0, 0, -1]))

    def _split_heads(self, x: str, order: list[int]) -> str:
        """Reshapes to (1, tokens, heads, head size), and then puts those axes in `order`."""
        shape = torch.tensor([0, 0, self._config.num_attention_heads, -1])
        return self._op("Transpose", self._op("Reshape", x, shape), perm=order)

    def _smoothed(self, x: str, probe: torch.Tensor, linears: list[Any]) -> list[str]:
        """Adds linear layers that all read `x`, with its huge channels shrunk."""
        peaks = probe[0].abs().amax(0)
        excess = (peaks / peaks.median()).clamp(min=1)
        # This is the square root of the excess, rounded to steps of 2^(1/4) so that machines whose
        # last digits differ build the same graph.
        shrink = 2 ** (excess.log2().mul(2).round() / 4)
        x = self._op("Mul", x, 1 / shrink)
        return [self._linear(x, linear.weight * shrink, linear.bias) for linear in linears]

    def _linear(self, x: str, weight: torch.Tensor, bias: torch.Tensor | None = None) -> str:
        """Adds a linear layer whose weights are quantised row by row."""
        scale = weight.abs().amax(1).clamp(min=1e-8) / WEIGHT_LIMIT
        integers = (weight / scale[:, None]).round().to(torch.int8).T
        inputs: list[str | torch.Tensor] = [x, integers, scale]
        if bias is not None:
            inputs += ["", bias]  # the empty name skips the zero point
        return self._op("DynamicQuantizeMatMul", *inputs, domain=FUSED)

    def _residual(self, x: str, skip: str, block: Any) -> str:
        """Adds the block's bias and the skip connection to `x`, and normalises the sum."""
        biased = self._op("Add", x, block.dense.bias)
        return self._layer_norm(self._op("Add", biased, skip), block.LayerNorm)

    def _layer_norm(self, x: str, norm: Any) -> str:
        return self._op("LayerNormalization", x, norm.weight, norm.bias, epsilon=norm.eps)

    def _op(self, kind: str, *inputs: str | torch.Tensor, **attributes: Any) -> str:
        """Adds a node and returns its output's name. An input that is a tensor is a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, value: torch.Tensor) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value.detach().numpy(), name))
        return name
