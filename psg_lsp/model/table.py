"""The token table of the CPU back end. A text needs few of its rare rows, so those are read late.

The rows that were never read take no memory. The file is not held open, as Windows would then
refuse to replace the model.
"""

import mmap
from collections.abc import Sequence
from pathlib import Path
from threading import Lock

import numpy as np

from psg_lsp.errors import PsgError
from psg_lsp.files import stamp
from psg_lsp.model.folder import reading
from psg_lsp.model.shape import Shape
from psg_lsp.model.weights import LARGEST, TABLE, Array, load_rows

TABLE_ZERO = LARGEST + 1  # The kernels want the table unsigned.
COMMON_ROWS = "tokens.common"
_BLOCK = 1024  # Rows unpacked at once.


class Table:
    def __init__(self, path: Path, shape: Shape, common: int) -> None:
        """The first `common` rows are read at once."""
        self._path, self._stamp, self._lock = path, stamp(path), Lock()
        # NumPy's own memory would come in huge pages, of thousands of rows each.
        memory = mmap.mmap(-1, shape.vocabulary * shape.width)
        self._rows = np.frombuffer(memory, np.uint8).reshape(shape.vocabulary, shape.width)
        self.inputs: dict[str, Array] = {TABLE: self._rows, COMMON_ROWS: self._rows[:common]}
        self._unread = np.ones(shape.vocabulary, bool)
        first = range(shape.vocabulary)[:common]
        self._read([first[at : at + _BLOCK] for at in first[::_BLOCK]])

    def prepare(self, ids: Array) -> None:
        with self._lock:
            if missing := set(ids[self._unread[ids]].tolist()):
                self._read([range(token, token + 1) for token in missing])

    def _read(self, stretches: Sequence[range]) -> None:
        if stamp(self._path) != self._stamp:
            raise PsgError(f"{self._path.parent}: the model changed while in use. Restart psg.")
        with reading(self._path):
            found = load_rows(self._path, TABLE, stretches)
            for rows, values in zip(stretches, found, strict=True):
                self._rows[rows.start : rows.stop] = values + TABLE_ZERO
                self._unread[rows.start : rows.stop] = False
