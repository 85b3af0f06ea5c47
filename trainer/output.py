"""Puts a finished file or folder in place whole, and never over another unasked."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from psg_lsp.errors import PsgError
from psg_lsp.model.folder import MANIFEST


def require_free(path: Path, *, force: bool, folder: bool) -> None:
    if not path.exists() or (folder and path.is_dir() and not any(path.iterdir())):
        return
    if not force:
        raise PsgError(f"{path} exists. Choose another name, or replace it with --force.")
    if not (path / MANIFEST if folder else path).is_file():
        raise PsgError(
            f"{path} is not {'a model folder' if folder else 'a file'}, so it is left alone"
        )


@contextmanager
def staged(path: Path, *, force: bool, folder: bool) -> Iterator[Path]:
    """A path to write to, which becomes `path` if nothing goes wrong."""
    require_free(path, force=force, folder=folder)
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    stage = Path(tempfile.mkdtemp(prefix=f".{path.name}-", dir=path.parent))
    draft, old = stage / path.name, stage / f"{path.name}.replaced"
    try:
        if folder:
            draft.mkdir()
        yield draft
        require_free(path, force=force, folder=folder)
        if path.is_dir():
            path.rename(old)
        draft.replace(path)
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        shutil.rmtree(stage)
