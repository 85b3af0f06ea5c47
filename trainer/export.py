"""Exports the stages of `Network` to ONNX, with integer kernels in place of its matrices.

The graphs hold no weights. They name tensors of the weights file, which the back end supplies.
"""

import logging
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn
from torch.export import Dim
from torch.onnx.ops import symbolic, symbolic_multi_out

from psg_lsp.model.network import Network
from psg_lsp.model.recurrent import RecurrentNetwork
from psg_lsp.model.shape import COMMON, AnyShape, RecurrentShape, Shape
from psg_lsp.model.table import COMMON_ROWS, TABLE_ZERO
from psg_lsp.model.weights import TABLE

_ROWS, _BOTH = {0: Dim.DYNAMIC}, {0: Dim.DYNAMIC, 1: Dim.DYNAMIC}
_Examples = dict[str, list[tuple[Tensor, Any]]]  # By stage: each input, and its axes that vary.


def _rows_to_bytes(x: Tensor, zero: Tensor) -> tuple[Tensor, Tensor]:
    """Each row gets its own scale, so no row depends on the others of its batch."""
    scales = torch.maximum(x.amax(1), 1e-9 - x.amin(1)) / 127
    inputs = (x, scales, zero.expand(x.shape[0]))
    rows = symbolic("QuantizeLinear", inputs, {"axis": 0}, dtype=zero.dtype, shape=x.shape)
    return rows, scales[:, None]


class _IntegerLinear(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Buffer(torch.empty(inputs, outputs, dtype=torch.int8))
        self.balance = nn.Buffer(torch.empty(inputs))
        self.scale = nn.Buffer(torch.empty(outputs))
        self.bias = nn.Buffer(torch.empty(outputs))

    def forward(self, x: Tensor) -> Tensor:
        zero = torch.tensor(128, dtype=torch.uint8)
        rows, scales = _rows_to_bytes(x.flatten(0, -2) * self.balance, zero)
        product = symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (rows, self.weight, torch.tensor(1.0), self.scale, zero),
            dtype=x.dtype,
            shape=(rows.shape[0], len(self.scale)),
            version=1,
        )
        return (product * scales).unflatten(0, x.shape[:-1]) + self.bias


class _IntegerVocabulary(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.weight = nn.Buffer(torch.empty(shape.vocabulary, shape.width, dtype=torch.uint8))
        self.common = nn.Buffer(self.weight[:COMMON].clone())  # A graph would copy a slice.
        self.scale = nn.Buffer(torch.empty(shape.vocabulary))

    def forward(self, ids: Tensor) -> Tensor:
        rows = nn.functional.embedding(ids, self.weight).float() - TABLE_ZERO
        return rows * nn.functional.embedding(ids, self.scale[:, None])

    def score(self, x: Tensor, count: int) -> Tensor:
        # With the table on the left, the kernel reads it in place and keeps no second copy.
        rows, scales = _rows_to_bytes(x, torch.tensor(0, dtype=torch.int8))
        inputs = (self.common, rows.T, torch.tensor(TABLE_ZERO, dtype=torch.uint8))
        shape = (count, x.shape[0])
        product = symbolic("MatMulInteger", inputs, dtype=torch.int32, shape=shape)
        return product.float().T * self.scale[:count] * scales


class _Lstm(nn.Module):
    """ONNX's own LSTM, whose gates have another order. torch's exporter would fix the length."""

    def __init__(self, lstm: nn.LSTM) -> None:
        super().__init__()
        self.layers, self.width = lstm.num_layers, lstm.hidden_size
        for name, parameter in lstm.named_parameters():
            self.register_buffer(name, parameter.data)

    def _gates(self, name: str, layer: int) -> Tensor:
        enter, forget, cell, leave = self.get_buffer(f"{name}_l{layer}").chunk(4)
        return torch.cat([enter, leave, forget, cell])[None]

    def forward(
        self, x: Tensor, state: tuple[Tensor, Tensor] | None = None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        x, after = x.transpose(0, 1), []
        last = (1, x.shape[1], self.width)
        for at in range(self.layers):
            bias = torch.cat([self._gates("bias_ih", at), self._gates("bias_hh", at)], 1)
            before = [None, *(half[at : at + 1] for half in state)] if state else []
            x, *halves = symbolic_multi_out(
                "LSTM",
                [x, self._gates("weight_ih", at), self._gates("weight_hh", at), bias, *before],
                {"hidden_size": self.width},
                dtypes=[x.dtype] * 3,
                shapes=[(x.shape[0], *last), last, last],
            )
            x = x[:, 0]
            after.append(halves)
        hidden, cell = map(torch.cat, zip(*after, strict=True))
        return x.transpose(0, 1), (hidden, cell)


class _Stage(nn.Module):
    def __init__(self, network: nn.Module, name: str) -> None:
        super().__init__()
        self.network, self.name = network, name

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(getattr(self.network, self.name)(*inputs))


def export_graphs(shape: AnyShape, folder: Path) -> dict[str, list[str]]:
    """Write a graph for each stage, and return the names of the tensors that each needs."""
    network, stages = _span_stages(shape) if isinstance(shape, Shape) else _recurrent_stages(shape)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    needs = {}
    for name, arguments in stages.items():
        inputs, axes = zip(*arguments, strict=True)
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                _Stage(network, name).eval(),
                inputs,
                dynamic_shapes=(axes,),
                opset_version=20,
                optimize=False,  # It would fold weights into constants.
                verbose=False,
            )
        assert program is not None
        model = program.model_proto
        needs[name] = _take_out_weights(model.graph, set(network.state_dict()))
        onnx.save(model, folder / f"{name}.onnx")
    return needs


def _span_stages(shape: Shape) -> tuple[nn.Module, _Examples]:
    rows, length, spans, wanted = 3, 7, 5, 2
    ids, states = torch.zeros(rows, length).long(), torch.zeros(rows, length, shape.width)
    return _integer_network(shape), {
        "lower": [(ids, _BOTH)],
        "upper": [(ids, _BOTH), (states, _BOTH)],
        "start": [(states, _BOTH), (torch.zeros(spans, 3).long(), _ROWS)],
        "step": [
            (torch.zeros(rows).long(), _ROWS),
            (torch.zeros(rows, shape.decoder_width), _ROWS),
            (torch.zeros(rows, shape.width), _ROWS),
            (torch.zeros(rows, length, 2 * shape.decoder_width), _BOTH),
            (ids, _BOTH),
            (torch.zeros(rows, wanted).long(), _BOTH),
        ],
    }


def _recurrent_stages(shape: RecurrentShape) -> tuple[nn.Module, _Examples]:
    network = RecurrentNetwork(shape)
    for name, layer in list(network.named_children()):
        if isinstance(layer, nn.LSTM):
            network.add_module(name, _Lstm(layer))
    rows, length, wanted = 3, 7, 2
    ids = torch.zeros(rows, length).long()
    return network, {
        "encode": [(ids, _BOTH)],
        "step": [
            (torch.zeros(rows).long(), _ROWS),
            (torch.zeros(rows, shape.layers, 2 * shape.width), _ROWS),
            *((torch.zeros(rows, length, shape.width), _BOTH) for _ in range(2)),
            (ids, _BOTH),
            (torch.zeros(rows, wanted).long(), _BOTH),
        ],
    }


def _integer_network(shape: Shape) -> Network:
    network = Network(shape)
    network.add_module("tokens", _IntegerVocabulary(shape))
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Linear):
            network.set_submodule(name, _IntegerLinear(layer.in_features, layer.out_features))
    return network


def _take_out_weights(graph: onnx.GraphProto, weights: set[str]) -> list[str]:
    for node in graph.node:
        node.ClearField("metadata_props")  # Stack traces, with this machine's paths.
        node.input[:] = [name.removeprefix("network.") for name in node.input]
    graph.ClearField("metadata_props")
    graph.ClearField("value_info")
    used = {name for node in graph.node for name in node.input}
    needed = []
    for tensor in list(graph.initializer):
        tensor.name = tensor.name.removeprefix("network.")
        shared = tensor.name in (TABLE, COMMON_ROWS)
        if tensor.name not in used or shared:
            graph.initializer.remove(tensor)
        elif tensor.name in weights:
            tensor.ClearField("raw_data")
            tensor.data_location = onnx.TensorProto.EXTERNAL
            tensor.external_data.add(key="location", value="supplied-at-load")
            needed.append(tensor.name)
        if shared and tensor.name in used:
            graph.input.append(
                onnx.helper.make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims)
            )
    return needed
