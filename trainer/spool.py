"""Lines kept on disk and drawn in a seeded order, so that memory does not grow with the data."""

from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np


class Spool:
    def __init__(self, path: Path, seed: int) -> None:
        self._path, self._seed = path, seed
        self._offsets = np.load(_index(path))
        self._epoch, self._order = -1, np.empty(0, np.int64)

    @classmethod
    def of(cls, lines: Iterable[str], path: Path, seed: int) -> "Spool":
        """Spool `lines`, unless an earlier run did."""
        if not _index(path).exists():
            offsets = array("q")
            with path.open("wb") as file:
                for line in lines:
                    offsets.append(file.tell())
                    file.write(line.encode() + b"\n")
            partial = path.with_name("partial.npy")
            np.save(partial, np.asarray(offsets))
            partial.replace(_index(path))
        return cls(path, seed)

    def __len__(self) -> int:
        return len(self._offsets)

    def __iter__(self) -> Iterator[str]:
        with self._path.open("rb") as file:
            yield from (line[:-1].decode() for line in file)

    def draw(self, position: int) -> str:
        """The line at `position` of an endless run of shuffled epochs."""
        epoch, at = divmod(position, len(self))
        if epoch != self._epoch:
            random = np.random.default_rng([self._seed, epoch])
            self._epoch, self._order = epoch, random.permutation(self._offsets)
        with self._path.open("rb") as file:
            file.seek(self._order[at])
            return file.readline()[:-1].decode()


def _index(path: Path) -> Path:
    return path.with_name(path.name + ".npy")
