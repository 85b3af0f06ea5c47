"""What a back end does, and the choice of one."""

import ctypes
import platform
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

from psg_lsp.errors import require_extra
from psg_lsp.model.folder import Manifest
from psg_lsp.model.weights import Array


class Backend(Protocol):
    device: str
    batch_tokens: int
    threads: int  # How many batches may run at once.

    def run(self, stage: str, *inputs: Any) -> list[Any]:
        """Run a stage. The results stay on the device; NumPy arrays can index them."""

    def stack(self, states: list[Any], length: int) -> Any:
        """One batch of sentences' states, each padded with zeros to that length."""

    def join(self, results: tuple[Any, ...]) -> Any:
        """Concatenate results along their rows."""

    def fetch(self, result: Any) -> Array:
        """Bring a result to the host."""


def open_backend(folder: Path, manifest: Manifest, device: str) -> Backend:
    if device == "auto":
        device = best_device()
    if device == "cpu":
        from psg_lsp.model.onnx_backend import OnnxBackend

        return OnnxBackend(folder, manifest)
    require_extra("gpu", "torch")
    from psg_lsp.model.torch_backend import TorchBackend

    return TorchBackend(folder, manifest, device)


def best_device() -> str:
    # Importing torch takes 2 s and 200 MB, so it is asked only where a GPU may be.
    if find_spec("torch") is None or not may_have_gpu():
        return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"


def may_have_gpu() -> bool:
    if sys.platform == "darwin":
        return platform.machine() == "arm64"
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True
