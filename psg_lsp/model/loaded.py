"""What both kinds of model do: open their folder, and run batches of like length.

A sentence is padded to a length that depends on it alone, and the integer kernels scale each row
alone. So on the CPU its results are the same, bit for bit, in any batch.
"""

from collections import defaultdict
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


class Loaded:
    def __init__(self, folder: Path, device: str | Backend = "auto") -> None:
        self.folder, self.manifest = folder, read_manifest(folder)
        self.tokenizer = load_tokenizer(folder, self.manifest.shape)
        self.backend = (
            open_backend(folder, self.manifest, device) if isinstance(device, str) else device
        )
        self._threads = ThreadPoolExecutor(self.backend.threads, "batch")

    def fits(self, words: Words) -> bool:
        return len(self.tokenizer.encode(words).ids) <= self.manifest.shape.positions

    def _in_batches(
        self,
        run: Callable[[list[int], int], Sequence[T]],
        lengths: Sequence[int],
        step: int,
        scale: float = 1,
    ) -> list[T]:
        """A result for each length, from `run(indices, length rounded up to the step)`."""
        groups = defaultdict(list)
        for at, length in enumerate(lengths):
            groups[-(-length // step) * step].append(at)
        # A small job is still shared out among the threads.
        tokens = min(scale * self.backend.batch_tokens, sum(lengths) / self.backend.threads + step)
        batches = []
        for length, group in groups.items():
            count = min(max(round(length * len(group) / tokens), 1), len(group))
            batches += [(group[part::count], length) for part in range(count)]
        batches.sort(key=lambda batch: -len(batch[0]) * batch[1])
        found: dict[int, T] = {}
        results = self._threads.map(lambda batch: run(*batch), batches)
        for (indices, _), result in zip(batches, results, strict=True):
            found.update(zip(indices, result, strict=True))
        return [found[at] for at in range(len(lengths))]


def pad(rows: Sequence[list[int]], length: int) -> Array:
    return np.array([row + [PAD] * (length - len(row)) for row in rows], np.int64)


def softmax(logits: Array) -> Array:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(raised / raised.sum(-1, keepdims=True))
