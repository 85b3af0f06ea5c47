"""A model with its cache of findings: what the server and the commands both run."""

from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from psg_lsp.files import stamp
from psg_lsp.model.folder import MANIFEST, find_model, read_manifest
from psg_lsp.model.loaded import release_memory
from psg_lsp.model.model import Model
from psg_lsp.model.rewriter import Rewriter
from psg_lsp.model.shape import Shape
from psg_lsp.proofread import corrector, generated
from psg_lsp.proofread.dialect import with_dialect
from psg_lsp.proofread.finding import Finding
from psg_lsp.proofread.normalize import normalize

Findings = dict[str, tuple[Finding, ...]]  # By the sentence's text.

_CACHED_SENTENCES = 30_000
_UNCALIBRATED = 0.6


class Mode(NamedTuple):
    """The settings that findings depend on, besides the model."""

    sensitivity: str = "normal"
    dialect: str = "any"
    normalize: bool = False  # Rewrite as standard English, and do not proofread.


class Engine:
    """`check` belongs to one thread at a time. `cached` may be called from any."""

    def __init__(self, model: Model | Rewriter) -> None:
        self.model = model
        self._cache: OrderedDict[tuple[Mode, str], tuple[Finding, ...]] = OrderedDict()
        self._lock = Lock()

    def cached(self, texts: Sequence[str], mode: Mode) -> Findings:
        found = {}
        with self._lock:
            for text in texts:
                if (findings := self._cache.get((mode, text))) is not None:
                    self._cache.move_to_end((mode, text))
                    found[text] = findings
        return found

    def check(self, texts: Sequence[str], mode: Mode, warn: Callable[[str], None]) -> Findings:
        found = self.cached(texts, mode)
        new = [text for text in dict.fromkeys(texts) if text not in found]
        try:
            results = self._find(new, mode)
        except RuntimeError:  # What torch raises for no memory and for a lost device.
            if self.model.backend.device == "cpu":
                raise
            warn(f"The GPU ({self.model.backend.device}) failed, so psg goes on with the CPU.")
            self.model = type(self.model)(self.model.folder, "cpu")
            results = self._find(new, mode)
        found.update(zip(new, map(tuple, results), strict=True))
        with self._lock:
            self._cache.update(((mode, text), found[text]) for text in new)
            while len(self._cache) > _CACHED_SENTENCES:
                self._cache.popitem(last=False)
        return found

    def _find(self, texts: list[str], mode: Mode) -> list[list[Finding]]:
        model = self.model
        threshold = model.manifest.calibration.thresholds.get(mode.sensitivity, _UNCALIBRATED)
        if isinstance(model, Rewriter):
            if mode.normalize:
                return generated.normalize(model, texts)
            return generated.correct(model, texts, threshold)
        if mode.normalize:
            return normalize(model, texts)
        pairs = zip(texts, corrector.correct(model, texts, threshold), strict=True)
        return [with_dialect(text, found, mode.dialect, model.lexicon) for text, found in pairs]

    def chunks(self, texts: Sequence[str], batches: int) -> Iterator[list[str]]:
        """The distinct texts, in groups of like length that fill about that many batches."""
        room = 4 * batches * self.model.backend.batch_tokens  # A token is some four characters.
        chunk: list[str] = []
        size = 0
        for text in sorted(dict.fromkeys(texts), key=len):
            if chunk and size + len(text) > room:
                yield chunk
                chunk, size = [], 0
            chunk.append(text)
            size += len(text)
        if chunk:
            yield chunk


def open_engine(model: str | None, device: str, *, download: bool = True) -> Engine:
    """The engine for a model's name. It is kept, until the model is trained anew."""
    folder = _find(model, download)
    return _open(folder, device, stamp(folder / MANIFEST))


@lru_cache
def _find(model: str | None, download: bool) -> Path:
    return find_model(model, download=download)


@lru_cache(maxsize=3)
def _open(folder: Path, device: str, _version: object) -> Engine:
    kind = Model if isinstance(read_manifest(folder).shape, Shape) else Rewriter
    model = kind(folder, device)
    release_memory()
    return Engine(model)
