"""Rounds a trained network to the integers of the weights file.

A linear layer becomes `(x * balance) @ weight * scale + bias`. `balance` evens out the few input
channels that are far larger than the rest, which would otherwise swamp a row's 8-bit scale
(SmoothQuant, Xiao et al. 2023). Each rounding error is then passed on to the weights not yet
rounded, by the statistics of real inputs (GPTQ, Frantar et al. 2023).
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from psg_lsp.model.network import Network
from psg_lsp.model.weights import LARGEST, TABLE
from trainer.batches import Batch
from trainer.loss import predict
from trainer.precision import mixed_precision

FINE_TOKENS = 8192  # Tokens are numbered by frequency. These get six bits, and the rest four.
_BLOCK = 128


@torch.no_grad()
def quantize(
    network: Network, batches: Iterable[Batch], done: dict[str, Tensor]
) -> dict[str, Tensor]:
    """The tensors of the weights file. `batches` show what the layers' inputs are like.

    `done` has the stored form of frozen layers, which a second rounding could only harm.
    """
    tensors = network.state_dict() | done
    if TABLE not in done:
        tensors[TABLE], tensors["tokens.scale"] = _quantize_table(tensors[TABLE])
    linear = {m: name for name, m in network.named_modules() if isinstance(m, nn.Linear)}
    layers = {layer: name for layer, name in linear.items() if f"{name}.scale" not in done}
    for name, moments in _input_moments(network, layers, batches).items():
        weight = tensors[f"{name}.weight"]
        balance = (moments.diagonal() / moments.diagonal().mean()).clamp(1e-2) ** -0.15
        integers, scale = _round(weight / balance, moments * balance * balance[:, None])
        tensors |= {f"{name}.weight": integers, f"{name}.scale": scale, f"{name}.balance": balance}
    return {name: tensor.cpu() for name, tensor in tensors.items()}


def _quantize_table(table: Tensor) -> tuple[Tensor, Tensor]:
    """Integers and a scale for each token."""
    parts = []
    for rows, step in ((table[:FINE_TOKENS], 2), (table[FINE_TOKENS:], 8)):
        for block in rows.split(1024):
            scale = _best_scale(block, step)
            parts.append((_nearest(block / scale[:, None], step).to(torch.int8), scale))
    integers, scales = map(torch.cat, zip(*parts, strict=True))
    return integers, scales


def _nearest(values: Tensor, step: int) -> Tensor:
    top = LARGEST + 1 - step // 2
    return ((values / step).floor() * step + step // 2).clamp(-top, top)


def _best_scale(rows: Tensor, step: int) -> Tensor:
    """Clipping a row's few largest weights buys a finer grid for all the others."""
    full = rows.abs().amax(1).clamp(1e-8) / (LARGEST + 1 - step // 2)
    shares = (1, 0.92, 0.84, 0.76, 0.68, 0.6, 0.5) if step > 2 else (1, 0.94, 0.88, 0.82)
    scales = torch.stack([full * share for share in shares])
    errors = [(_nearest(rows / s, step) * s - rows).square().sum(1) for s in scales[:, :, None]]
    return scales.gather(0, torch.stack(errors).argmin(0, keepdim=True))[0]


def _round(weight: Tensor, moments: Tensor) -> tuple[Tensor, Tensor]:
    scale = _best_scale(weight, 2)
    order = moments.diagonal().argsort(descending=True)
    moments = moments[order][:, order]
    moments.diagonal().add_(0.02 * moments.diagonal().mean() + 1e-8)
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(moments))
    spread = torch.linalg.cholesky(inverse, upper=True)
    spread = spread / spread.diagonal()[:, None]
    left = (weight / scale[:, None]).T[order].contiguous()
    rounded = torch.empty_like(left)
    for start in range(0, len(left), _BLOCK):
        end = min(start + _BLOCK, len(left))
        for at in range(start, end):
            rounded[at] = _nearest(left[at], 2)
            left[at] -= rounded[at]
            left[at + 1 : end].addr_(spread[at, at + 1 : end], left[at], alpha=-1)
        left[end:] -= spread[start:end, end:].T @ left[start:end]
    return rounded[order.argsort()].to(torch.int8), scale


def _input_moments(
    network: Network, layers: dict[nn.Linear, str], batches: Iterable[Batch]
) -> dict[str, Tensor]:
    device = network.tokens.weight.device
    # Starting from the identity keeps a layer that saw little input close to plain rounding.
    moments = {name: torch.eye(layer.in_features, device=device) for layer, name in layers.items()}

    def record(layer: nn.Linear, inputs: tuple[Tensor]) -> None:
        rows = inputs[0].flatten(0, -2).float()
        # In place, which autocast leaves in float32: rounded sums would not stay positive definite.
        moments[layers[layer]].addmm_(rows.T, rows)

    hooks = [layer.register_forward_pre_hook(record) for layer in layers]
    for batch in batches:
        with mixed_precision(device):
            predict(network, batch.to(device))
    for hook in hooks:
        hook.remove()
    return moments
