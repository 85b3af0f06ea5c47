"""Reads pair files and prose files, plain or compressed."""

import bz2
import gzip
import json
import lzma
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from psg_lsp.errors import PsgError
from psg_lsp.text import Edit

OPENERS: dict[str, Callable[..., IO[Any]]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
SYNTHETIC = "<synthetic>"  # The document of a pair that the trainer made from prose.


class Pair(NamedTuple):
    source: str
    target: str
    commit: str = ""  # Where the pair came from, if the file says.
    document: str = ""
    edits: tuple[Edit, ...] | None = None  # For an informal source: the way back, word by word.


def opener(path: Path) -> Callable[..., IO[Any]]:
    """What opens a file of that name, compressed or not."""
    return OPENERS.get(path.suffix.lower(), open)


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    try:
        with opener(path)(path, "rt", encoding="utf-8-sig", newline="") as file:
            yield file
    except UnicodeDecodeError:
        raise PsgError(f"{path}: not UTF-8 text. Save the file as UTF-8.") from None
    except (OSError, EOFError, lzma.LZMAError) as error:
        raise PsgError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            if text := line.strip():
                yield number, text


def read_prose(path: Path) -> Iterator[str]:
    return (line for _, line in read_lines(path))


def read_pairs(path: Path, *, need_target: bool = True) -> Iterator[Pair]:
    for number, line in read_lines(path):
        try:
            row = {key.lower(): value for key, value in json.loads(line).items()}
            source, target = row["source"], row["target"] if need_target else row.get("target", "")
            commit, document = (_tidy(str(row.get(key) or "")) for key in ("commit", "document"))
            yield Pair(_tidy(source), _tidy(target), commit, document)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise PsgError(
                f'{path}:{number}: expected a JSON object with the strings "source" and "target"'
            ) from None


def _tidy(text: str) -> str:
    """With single spaces, and without the lone surrogates that JSON can spell."""
    return " ".join(text.encode(errors="replace").decode().split())
