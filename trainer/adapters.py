"""Trains the encoder through low-rank adapters (LoRA, Hu et al. 2022), which are merged afterwards.

The large matrices then need no gradient. And as they stay fixed, a CPU can multiply by them in
8-bit integers, forwards and backwards (SwitchBack, Wortsman et al. 2023).
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F


@contextmanager
def adapted(network: nn.Module, rank: int) -> Iterator[None]:
    """Within this, the encoder's linear layers are fixed, and adapters learn in their place."""
    adapters = {
        name: _Adapted(layer, rank)
        for name, layer in network.named_modules()
        if rank and isinstance(layer, nn.Linear) and name.startswith("layers.")
    }
    for name, adapter in adapters.items():
        network.set_submodule(name, adapter)
    yield
    for name, adapter in adapters.items():
        adapter.fixed.weight.data += (adapter.adapter_out @ adapter.adapter_in).detach()
        network.set_submodule(name, adapter.fixed)


class _Adapted(nn.Module):
    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        learns, (outputs, inputs) = layer.weight.requires_grad, layer.weight.shape
        start = layer.weight.new_empty(rank, inputs).uniform_(-1, 1) / inputs**0.5
        self.adapter_in = nn.Parameter(start, learns)
        self.adapter_out = nn.Parameter(start.new_zeros(outputs, rank), learns)
        self.fixed = layer.requires_grad_(False)
        self._integers: _Integers | None = None

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, -2)
        if torch.is_autocast_enabled("cpu"):  # CPUs with bfloat16 have fast 8-bit products too.
            rows = rows.bfloat16()
            self._integers = self._integers or _Integers(self.fixed, rows.detach())
            result = _IntegerLinear.apply(rows, self._integers)  # type: ignore[no-untyped-call]
        else:
            result = self.fixed(rows)
        if self.adapter_out.requires_grad:
            low = F.linear(rows, self.adapter_in)
            result.addmm_(low, self.adapter_out.T.to(low.dtype))
        return result.unflatten(0, x.shape[:-1])


class _Integers:
    """A layer in 8 bits. As in quantize.py, `balance` evens out the channels of its input."""

    def __init__(self, layer: nn.Linear, sample: Tensor) -> None:
        power = sample.float().square().mean(0)
        self.balance = ((power / power.mean()).clamp(0.1) ** -0.25).bfloat16()
        weight = layer.weight / self.balance
        self.scale = (weight.abs().amax(1).clamp(1e-8) / 126).bfloat16()
        self.bias = layer.bias.bfloat16()
        integers = (weight / self.scale[:, None]).round().to(torch.int8)
        # The kernel is fastest with a matrix that is stored by column.
        self.forwards, self.backwards = integers.T, integers.T.contiguous().T


class _IntegerLinear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, layer: _Integers) -> Tensor:
        ctx.layer = layer
        return torch.addcmul(layer.bias, _product(x * layer.balance, layer.forwards), layer.scale)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        layer = ctx.layer
        return _product(gradients[0] * layer.scale, layer.backwards).mul_(layer.balance), None


def _product(x: Tensor, matrix: Tensor) -> Tensor:
    size = x.abs().amax(1, keepdim=True).clamp(1e-30) / 126
    return torch._int_mm(x.div_(size).round_().to(torch.int8), matrix).bfloat16().mul_(size)
