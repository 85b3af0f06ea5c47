"""Stores the writer's choices: a word, an ignored suggestion, a kind turned off."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomlkit
from filelock import FileLock

from psg_lsp.errors import PsgError
from psg_lsp.files import read_text, replace_text
from psg_lsp.project import CONFIG, Config, lists_folder, user_folder


def add_line(root: Path | None, name: str, line: str) -> None:
    """Add to a list of the project at `root`, or of the user if that is None."""
    path = lists_folder(root) / name
    with _editing(path, root) as old:
        if line not in old.splitlines():
            end = "\r\n" if "\r\n" in old else "\n"
            opening = end if old and not old.endswith("\n") else ""
            replace_text(path, old, old + opening + " ".join(line.split()) + end)


def disable_kind(config: Config, kind: str) -> None:
    if config.root is None:
        raise PsgError("Save the document first: a kind is turned off in its project's psg.toml.")
    path = config.file or config.root / CONFIG
    with _editing(path, config.root) as old:
        bom = "\ufeff" * old.startswith("\ufeff")
        document: Any = tomlkit.parse(old.removeprefix(bom))
        table = document["tool"]["psg"] if "tool" in document else document
        if kind not in table.setdefault("disable", []):
            table["disable"].append(kind)
            replace_text(path, old, bom + tomlkit.dumps(document))


@contextmanager
def _editing(path: Path, root: Path | None) -> Iterator[str]:
    """The file's text, under a lock that every psg of this user shares."""
    # A cloned project could link its dictionary to any file of the user's.
    if root and not path.resolve().is_relative_to(root.resolve()):
        raise PsgError(f"{path}: not written: it links to a place outside the project")
    try:
        user_folder().mkdir(parents=True, exist_ok=True)
        with FileLock(user_folder() / "lock", timeout=5):
            path.parent.mkdir(exist_ok=True)
            os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o666))
            yield read_text(path)
    except OSError as error:
        raise PsgError(
            f"{error.filename or path}: not written: {error.strerror or error}"
        ) from None
