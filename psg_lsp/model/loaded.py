"""What both kinds of model do: open their folder, and run batches of like length.

The integer kernels scale each row alone, and the encoder's padding adds only exact zeros to its
sums. So on the CPU a sentence's results are the same, bit for bit, in any batch.
"""

import ctypes
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np

from psg_lsp.model.backend import Backend, open_backend
from psg_lsp.model.folder import load_tokenizer, read_manifest
from psg_lsp.model.tokenizer import PAD
from psg_lsp.model.weights import Array
from psg_lsp.model.words import Words

T = TypeVar("T")
WRITE_STEP = 32  # A decoder's sums round differently with their length, so it is padded by steps.
_CALL_SHARE = 12  # Reading the weights costs about this share of a batch: a twelfth.


class Loaded:
    def __init__(self, folder: Path, device: str | Backend = "auto") -> None:
        self.folder, self.manifest = folder, read_manifest(folder)
        with ThreadPoolExecutor(1) as aside:  # Both loads release the GIL.
            tokenizer = aside.submit(load_tokenizer, folder, self.manifest.shape)
            aside.submit(release_memory)
            self.backend = (
                open_backend(folder, self.manifest, device) if isinstance(device, str) else device
            )
        self.tokenizer = tokenizer.result()
        self._threads = ThreadPoolExecutor(self.backend.threads, "batch")

    def fits(self, words: Words) -> bool:
        return len(self.tokenizer.encode(words).ids) <= self.manifest.shape.positions

    def _in_batches(
        self,
        run: Callable[[list[int], int], Sequence[T]],
        lengths: Sequence[int],
        scale: int = 1,
        step: int = 1,
    ) -> list[T]:
        """A result for each length, from `run(indices, padded length)`.

        Batches are `scale` times the usual size. With a `step`, a row's padded length is its own,
        rounded up, whatever its batch.
        """
        lengths = [-(-length // step) * step for length in lengths]
        usual = self.backend.batch_tokens
        call = usual // _CALL_SHARE
        # A small job is still shared out among the threads.
        room = min(scale * usual, max(sum(lengths) / self.backend.threads, 2 * scale * call))
        batches: list[tuple[list[int], int]] = []
        padding = 0
        for at in sorted(range(len(lengths)), key=lambda at: -lengths[at]):
            batch, length = batches[-1] if batches else ([], 0)
            padding += length - lengths[at]
            if not batch or len(batch) * length >= room or padding > (call if step == 1 else 0):
                batches.append((batch := [], lengths[at]))
                padding = 0
            batch.append(at)
        batches.sort(key=lambda batch: -len(batch[0]) * batch[1])
        found: dict[int, T] = {}
        results = self._threads.map(lambda batch: run(*batch), batches)
        for (indices, _), result in zip(batches, results, strict=True):
            found.update(zip(indices, result, strict=True))
        return [found[at] for at in range(len(lengths))]


def release_memory() -> None:
    """Each load frees tens of megabytes, which glibc keeps unless it is asked."""
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)


def pad(rows: Sequence[list[int]], length: int) -> Array:
    return np.array([row + [PAD] * (length - len(row)) for row in rows], np.int64)


def softmax(logits: Array) -> Array:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(raised / raised.sum(-1, keepdims=True))
