"""Writes RoBERTa layers as an int8 ONNX graph for one unpadded window.

Plain dynamic quantisation gives a whole window one scale, which RoBERTa's outliers waste. So the few huge channels
of each LayerNorm's output are shrunk, with the next matrix grown to match (SmoothQuant), and the feed-forward
activations, whose outliers are whole tokens, are scaled token by token. Weights use 7 bits, because 8 can saturate
the 16-bit sums of processors without VNNI.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from onnx import NodeProto, TensorProto, helper, numpy_helper

from styleseam.trunk.backbone import Backbone
from styleseam.trunk.layers import adapted_top, load_model
from styleseam.trunk.windows import Windower

# Only shows which channels are huge, and those are the same for any text.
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
    """The trunk (ids to middle and last states) or, given an adaptation, the top layers (states to states).

    With `attention`, the trunk also takes a window's `means`, and gives the attention between its units.
    """
    model = load_model(backbone)
    graph = _Graph(model.config, attention)
    probe = model.embeddings(torch.tensor(Windower(backbone.folder()).windows(PROBE)[0].ids)[None])
    trunk = model.encoder.layer[: backbone.depth]
    if adaptation is None:
        source = helper.make_tensor_value_info("input", TensorProto.INT64, [1, "tokens"])
        states = graph.layers(trunk, graph.embeddings(model.embeddings), probe)
        return graph.serialise(source, [states[backbone.middle - 1], states[-1]])
    for layer in trunk:
        probe = layer(probe)
    source = helper.make_tensor_value_info(
        "input", TensorProto.FLOAT, [1, "tokens", model.config.hidden_size]
    )
    return graph.serialise(
        source, graph.layers(adapted_top(model, backbone.depth, adaptation), "input", probe)[-1:]
    )


class _Graph:
    def __init__(self, config: Any, attention: bool) -> None:
        self._config = config
        self._attention: list[str] | None = [] if attention else None
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def embeddings(self, module: Any) -> str:
        words = self._op("Gather", module.word_embeddings.weight.half(), "input")
        positions = (
            module.position_embeddings.weight[module.padding_idx + 1 :]
            + module.token_type_embeddings.weight[0]
        )
        placed = self._op(
            "Slice", positions, torch.tensor([0]), self._op("Shape", "input", start=1)
        )
        summed = self._op("Add", self._op("Cast", words, to=TensorProto.FLOAT), placed)
        norm = module.LayerNorm
        return self._op("LayerNormalization", summed, norm.weight, norm.bias, epsilon=norm.eps)

    def layers(
        self, layers: Sequence[Any] | torch.nn.ModuleList, x: str, probe: torch.Tensor
    ) -> list[str]:
        states = []
        layer: Any
        for layer in layers:
            heads = layer.attention.self
            mixed = self._attend(*self._smoothed(x, probe, [heads.query, heads.key, heads.value]))
            merge = layer.attention.output
            x = self._residual(self._linear(mixed, merge.dense.weight), x, merge)
            (wide,) = self._smoothed(x, layer.attention(probe)[0], [layer.intermediate.dense])
            wide = self._op("Gelu", wide, domain=FUSED)
            # GELU never falls below -0.17, so this bounds each token's magnitude.
            peak = self._op("Max", self._op("ReduceMax", wide, axes=[-1]), torch.tensor(0.17))
            narrow = self._linear(
                self._op("Mul", wide, self._op("Reciprocal", peak)), layer.output.dense.weight
            )
            x = self._residual(self._op("Mul", narrow, peak), x, layer.output)
            probe = layer(probe)
            states.append(x)
        return states

    def serialise(self, source: Any, outputs: list[str]) -> bytes:
        shape: list[int | str] = [1, "tokens", self._config.hidden_size]
        results = [
            helper.make_tensor_value_info(self._op("Identity", x), TensorProto.FLOAT, shape)
            for x in outputs
        ]
        sources = [source]
        if self._attention:
            sources.append(
                helper.make_tensor_value_info("means", TensorProto.FLOAT, ["units", "tokens"])
            )
            paid = self._op(
                "MatMul",
                self._op("Concat", *self._attention, axis=1),
                self._op("Transpose", "means"),
            )
            results.append(
                helper.make_tensor_value_info(
                    paid, TensorProto.FLOAT, [1, "heads", "units", "units"]
                )
            )
        graph = helper.make_graph(self._nodes, "styleseam", sources, results, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()

    def _attend(self, *projected: str) -> str:
        """From queries, keys and values. The fused operator is a little faster, but keeps its weights to itself."""
        heads = self._config.num_attention_heads
        if self._attention is None:
            return self._op("MultiHeadAttention", *projected, domain=FUSED, num_heads=heads)
        queries, keys, values = (
            self._op(
                "Transpose", self._op("Reshape", x, torch.tensor([0, 0, heads, -1])), perm=order
            )
            for x, order in zip(projected, ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3]), strict=True)
        )
        scale = (heads / self._config.hidden_size) ** 0.5
        weights = self._op(
            "Softmax", self._op("FusedMatMul", queries, keys, alpha=scale, domain=FUSED), axis=-1
        )
        self._attention.append(self._op("MatMul", "means", weights))
        mixed = self._op("Transpose", self._op("MatMul", weights, values), perm=[0, 2, 1, 3])
        return self._op("Reshape", mixed, torch.tensor([0, 0, -1]))

    def _smoothed(self, x: str, probe: torch.Tensor, linears: list[Any]) -> list[str]:
        peaks = probe[0].abs().amax(0)
        # Rounded to steps of 2^(1/4), so that machines whose last digits differ build the same graph.
        shrink = 2 ** ((peaks / peaks.median()).clamp(min=1).log2().mul(2).round() / 4)
        x = self._op("Mul", x, 1 / shrink)
        return [self._linear(x, linear.weight * shrink, linear.bias) for linear in linears]

    def _linear(self, x: str, weight: torch.Tensor, bias: torch.Tensor | None = None) -> str:
        scale = weight.abs().amax(1).clamp(min=1e-8) / WEIGHT_LIMIT
        integers = (weight / scale[:, None]).round().to(torch.int8).T
        optional: list[str | torch.Tensor] = [] if bias is None else ["", bias]
        return self._op("DynamicQuantizeMatMul", x, integers, scale, *optional, domain=FUSED)

    def _residual(self, x: str, skip: str, block: Any) -> str:
        norm = block.LayerNorm
        summed = self._op("Add", self._op("Add", x, block.dense.bias), skip)
        return self._op("LayerNormalization", summed, norm.weight, norm.bias, epsilon=norm.eps)

    def _op(self, kind: str, *inputs: str | torch.Tensor, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, value: torch.Tensor) -> str:
        self._constants.append(
            numpy_helper.from_array(value.detach().numpy(), f"constant{len(self._constants)}")
        )
        return self._constants[-1].name
