"""The weights file: safetensors, with each matrix packed to six bits a weight.

A matrix `m` holds the odd integers from -63 to 63. At that size, 8-bit kernels cannot overflow
their 16-bit sums on CPUs without VNNI. It is stored as `m:shape`, as `m:high` (four bits a weight)
and as `m:low` (two more). `m:low` may end early: the rows past its end have four bits, and hold
every eighth integer from -60 to 60. All other tensors are float32.
"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

TABLE = "tokens.weight"
LARGEST = 63
Array = NDArray[Any]


def save_weights(tensors: Mapping[str, Array], path: Path) -> None:
    stored = {}
    for name, tensor in tensors.items():
        if tensor.dtype != np.int8:
            stored[name] = np.ascontiguousarray(tensor)
            continue
        flat = tensor.ravel()
        codes = ((flat + LARGEST) >> 1).view(np.uint8)
        stored[f"{name}:shape"] = np.array(tensor.shape)
        stored[f"{name}:high"] = _pack(codes >> 2, 4)
        stored[f"{name}:low"] = _pack(codes[: np.count_nonzero(flat & 1)] & 3, 2)
    path.write_bytes(save(stored))  # `save_file` would make it private to its owner.


def load_weights(path: Path, names: Iterable[str] | None = None) -> dict[str, Array]:
    """The tensors of those names, or all of them, with the matrices as int8."""
    with safe_open(path, "numpy") as file:
        stored = set(file.keys())
        return {
            name: file.get_tensor(name) if name in stored else _matrix(file, name)
            for name in ({key.partition(":")[0] for key in stored} if names is None else names)
        }


def load_rows(path: Path, name: str, stretches: Iterable[range]) -> Iterator[Array]:
    """Stretches of one matrix's rows."""
    with safe_open(path, "numpy") as file:
        yield from (_matrix(file, name, rows) for rows in stretches)


def _matrix(file: Any, name: str, rows: range | None = None) -> Array:
    height, width = file.get_tensor(f"{name}:shape").tolist()
    start, stop = (rows.start * width, rows.stop * width) if rows else (0, height * width)
    values = _unpack(file.get_slice(f"{name}:high"), 4, start, stop)
    fine = _unpack(file.get_slice(f"{name}:low"), 2, start, stop)
    values *= 8
    values -= 60
    fine *= 2
    fine -= 3
    values[: len(fine)] += fine
    return values.reshape(-1, width)


def _pack(codes: Array, bits: int) -> Array:
    """The first stretch of `codes` takes the lowest bits of each byte, the next one the next."""
    stretches = codes.reshape(8 // bits, -1)
    return np.asarray(sum(stretch << (bits * at) for at, stretch in enumerate(stretches)))


def _unpack(packed: Any, bits: int, start: int, stop: int) -> Array:
    """The codes from `start` to `stop`, as far as there are any."""
    (size,) = packed.get_shape()
    codes = np.empty(max(min(stop, size * 8 // bits) - start, 0), np.uint8)
    for at in range(8 // bits):
        first, last = max(start, at * size), min(stop, (at + 1) * size)
        if first < last:
            stretch = packed[first - at * size : last - at * size]
            np.right_shift(stretch, bits * at, out=codes[first - start : last - start])
    codes &= (1 << bits) - 1
    return codes.view(np.int8)
