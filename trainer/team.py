"""The processes of one run: one alone, or several under torchrun."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import distributed, nn

from psg_lsp.model.backend import best_device
from psg_lsp.model.torch_backend import require_device

T = TypeVar("T")


@dataclass(frozen=True)
class Team:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """The leader keeps the clock and the checkpoints, and writes the model."""
        return self.rank == 0

    def share(self, value: T) -> T:
        """The leader's `value`."""
        box = [value]
        if self.size > 1:
            distributed.broadcast_object_list(box)
        return box[0]

    def wrap(self, module: nn.Module) -> nn.Module:
        if self.size == 1:
            return module
        # A batch with no edit leaves the decoder unused.
        return nn.parallel.DistributedDataParallel(module, find_unused_parameters=True)


@contextmanager
def join(device: str) -> Iterator[Team]:
    device = best_device() if device == "auto" else device
    require_device(device)
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        yield Team(torch.device(device))
        return
    if device == "cuda":
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("nccl" if device == "cuda" else "gloo")
    try:
        yield Team(torch.device(device), distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
