"""Serves on the CPU through ONNX Runtime's integer kernels, without torch."""

import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime as ort

from psg_lsp.model.folder import WEIGHTS, Manifest, reading
from psg_lsp.model.shape import COMMON, Shape
from psg_lsp.model.table import Table
from psg_lsp.model.weights import Array, load_weights


@cache
def _set_up_runtime() -> None:
    ort.disable_telemetry_events()
    # One arena for all stages. With one each, each would keep the memory of its largest batch.
    arena = ort.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    cpu = ort.OrtMemoryInfo("Cpu", arena, 0, ort.OrtMemType.DEFAULT)
    ort.create_and_register_allocator(cpu, ort.OrtArenaCfg({}))


class OnnxBackend:
    device = "cpu"
    batch_tokens = 208  # Larger batches take more memory, and run no faster.
    # A batch to each core is faster than all cores on one batch. Two still speed a lone sentence.
    threads = min(
        len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, 8
    )

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        _set_up_runtime()
        # Opening a stage holds its weights three times over, so that comes before all else.
        self._sessions = {s: self._open(folder, manifest, s) for s in manifest.graph_weights}
        self._table = None
        if isinstance(shape := manifest.shape, Shape):
            scored = COMMON if manifest.format > 1 else shape.vocabulary
            self._table = Table(folder / WEIGHTS, shape, scored)
        self._inputs = {
            stage: [argument.name for argument in session.get_inputs()]
            for stage, session in self._sessions.items()
        }

    def _open(self, folder: Path, manifest: Manifest, stage: str) -> Any:
        options = ort.SessionOptions()
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # Shapes seldom repeat.
        options.add_session_config_entry("session.use_env_allocators", "1")
        options.intra_op_num_threads = min(self.threads, 2)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        with reading(folder / WEIGHTS):
            names = manifest.graph_weights[stage]
            tensors = load_weights(folder / WEIGHTS, names)
        values = [ort.OrtValue.ortvalue_from_numpy(tensors[name]) for name in names]
        options.add_external_initializers(names, values)
        with reading(graph := folder / f"{stage}.onnx"):
            return ort.InferenceSession(graph.read_bytes(), options, ["CPUExecutionProvider"])

    def run(self, stage: str, *inputs: Any) -> list[Any]:
        names = self._inputs[stage]
        feed = dict(zip(names, inputs, strict=False))
        # The token table comes in as the last inputs, so that all graphs share one copy.
        if self._table and (last := names[len(inputs) :]):
            for ids in (given for given in inputs if given.dtype == np.int64):
                self._table.prepare(ids)
            feed |= {name: self._table.inputs[name] for name in last}
        return list(self._sessions[stage].run(None, feed))

    def stack(self, states: list[Any], length: int) -> Any:
        batch = np.zeros((len(states), length, states[0].shape[1]), np.float32)
        for row, state in zip(batch, states, strict=True):
            row[: len(state)] = state
        return batch

    def join(self, results: tuple[Any, ...]) -> Any:
        return np.concatenate(results)

    def fetch(self, result: Any) -> Array:
        return np.asarray(result)
