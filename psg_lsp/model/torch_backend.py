"""Serves through torch in half precision, on CUDA or MPS."""

from pathlib import Path
from typing import Any

import torch

from psg_lsp.errors import PsgError
from psg_lsp.model.folder import WEIGHTS, Manifest, reading
from psg_lsp.model.network import Network
from psg_lsp.model.recurrent import RecurrentNetwork
from psg_lsp.model.shape import Shape
from psg_lsp.model.weights import TABLE, Array, load_weights

AnyNetwork = Network | RecurrentNetwork


def load_network(folder: Path, manifest: Manifest) -> AnyNetwork:
    """The folder's weights as a float32 network, to serve or to train further."""
    with reading(folder / WEIGHTS):
        tensors = {n: torch.from_numpy(t) for n, t in load_weights(folder / WEIGHTS).items()}
        if "tokens.scale" in tensors:
            tensors[TABLE] = tensors[TABLE] * tensors.pop("tokens.scale")[:, None]
        for name in [name for name in tensors if name.endswith(".scale")]:
            layer = name.removesuffix(".scale")
            scaled = tensors[f"{layer}.weight"] * tensors.pop(name)
            tensors[f"{layer}.weight"] = scaled.T.contiguous() * tensors.pop(f"{layer}.balance")
        with torch.device("meta"):
            shape = manifest.shape
            network = Network(shape) if isinstance(shape, Shape) else RecurrentNetwork(shape)
        network.load_state_dict(tensors, assign=True)
    return network


def require_device(device: str) -> None:
    if not torch.get_device_module(device).is_available():
        raise PsgError(f"device {device}: torch finds no such GPU on this machine")


class TorchBackend:
    batch_tokens, threads = 32768, 1

    def __init__(
        self, folder: Path, manifest: Manifest, device: str, dtype: torch.dtype = torch.float16
    ) -> None:
        require_device(device)
        self.device, self._dtype = device, dtype
        self.network = load_network(folder, manifest).to(device, dtype).eval()

    @torch.inference_mode()
    def run(self, stage: str, *inputs: Any) -> list[Any]:
        tensors = [torch.as_tensor(value, device=self.device) for value in inputs]
        tensors = [t.to(self._dtype) if t.is_floating_point() else t for t in tensors]
        return list(getattr(self.network, stage)(*tensors))

    def stack(self, states: list[Any], length: int) -> Any:
        batch = torch.nn.utils.rnn.pad_sequence(states, batch_first=True)
        return torch.nn.functional.pad(batch, (0, 0, 0, length - batch.shape[1]))

    def join(self, results: tuple[Any, ...]) -> Any:
        return torch.cat(results)

    def fetch(self, result: Any) -> Array:
        host: Array = (result.float() if result.is_floating_point() else result).cpu().numpy()
        return host
