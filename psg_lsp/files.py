"""Reads and replaces the user's files. Text is UTF-8, with its line ends and any BOM kept."""

import os
import shutil
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from psg_lsp.errors import PsgError

LARGEST_FILE = 16_000_000  # Bytes.


def read_text(path: Path) -> str:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise PsgError(f"{path}: not a regular file")
        with path.open("rb") as file:
            return decode(file.read(LARGEST_FILE + 1), str(path))
    except OSError as error:
        raise PsgError(f"{path}: {error.strerror}") from None


def decode(content: bytes, name: str) -> str:
    if len(content) > LARGEST_FILE:
        raise PsgError(f"{name}: too large: the limit is {LARGEST_FILE:,} bytes")
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise PsgError(f"{name}: line {line} is not UTF-8 text. Save the file as UTF-8.") from None


def replace_text(path: Path, old: str, new: str) -> None:
    """Put `new` in place of the file's whole content, unless that is no longer `old`."""
    target = path.resolve()
    try:
        status = target.stat()
        if not os.access(target, os.W_OK):
            raise PsgError(f"{path}: the file is read-only")
        handle, name = tempfile.mkstemp(dir=target.parent, prefix=".psg-", suffix=".tmp")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(new.encode())
                file.flush()
                os.fsync(handle)
            with suppress(PermissionError, AttributeError):  # Not every system or user can.
                os.chown(name, status.st_uid, status.st_gid)
            shutil.copystat(target, name)
            os.utime(name)
            if read_text(target) != old:
                raise PsgError(f"{path}: changed while it was checked, so it was left alone")
            if status.st_nlink == 1:
                os.replace(name, target)
        finally:
            Path(name).unlink(missing_ok=True)
        if status.st_nlink > 1:
            _overwrite(target, new.encode())
    except OSError as error:
        raise PsgError(f"{path}: not written: {error.strerror}") from None


def _overwrite(path: Path, content: bytes) -> None:
    """Renaming would part a file from its other hard links. The copy showed that there is room."""
    with path.open("r+b") as file:
        # One write covers all the old text, so a kill before the truncation leaves only blanks.
        file.write(content.ljust(path.stat().st_size))
        file.truncate(len(content))


def stamp(path: Path) -> tuple[int, int] | None:
    """Changes when the file does. None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
