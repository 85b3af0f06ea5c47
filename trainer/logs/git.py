"""Git histories. Only objects are read, so no hook, filter or diff driver runs."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from psg_lsp.errors import PsgError
from psg_lsp.prose.formats import FORMATS, PLAIN, Format, find_format, holds_prose
from trainer.logs.revision import Filters, Revision

_LARGEST_BLOB = 2_000_000
_LOG = (
    "log --no-merges --full-history "
    "--raw -z -M --no-abbrev --diff-filter=MR --no-relative --no-ext-diff "
    "--no-textconv --no-show-signature --no-notes --no-color --encoding=UTF-8 "
    "--format=%H%x00%aI%x00%an%x20<%ae>%x00%B"
).split()
# Naming the files keeps git from reading images and the like in its search for renames.
_PATHS = ["*README", *(f":(icase)*{s}" for form in FORMATS for s in form.suffixes.split())]
# A partial clone would otherwise fetch what it lacks, through a command of the repository's choice.
_SAFE = ["-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "-c", "log.follow=false"]
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}


def is_repository(folder: Path) -> bool:
    bare = (folder / "HEAD").is_file() and (folder / "objects").is_dir()
    return bare or (folder / ".git").exists()


def read(folder: Path, filters: Filters) -> Iterator[Revision]:
    """The edits under `folder`, newest first. A merge adds none of its own."""
    with (
        _git(folder, "cat-file", "--batch") as store,
        _git(folder, *_LOG, "HEAD", "--", *_PATHS) as log,
    ):
        assert log.stdout
        fields = _fields(log.stdout)
        commit, wanted = "", False
        for field in fields:
            if not field.lstrip("\n").startswith(":"):
                commit = field.strip()[:12]
                wanted = filters.takes(next(fields), next(fields), next(fields))
                continue
            _, mode, old, new, status = field.split()
            path = [next(fields) for _ in range(1 + status.startswith("R"))][-1]
            form = _format(path) if mode.startswith("100") and old != new else None
            # Comments are few and far between, so programs are read only when --path names them.
            if wanted and form and filters.takes_path(path) and (filters.paths or not form.is_code):
                before, after = _blob(store, old), _blob(store, new)
                if before and after:
                    yield Revision(before, after, path, commit, form, all_read=False)


def _format(path: str) -> Format | None:
    name = path.rpartition("/")[2]
    return PLAIN if name == "README" else find_format(name) if holds_prose(name) else None


@contextmanager
def _git(folder: Path, *arguments: str) -> Iterator["subprocess.Popen[bytes]"]:
    inherited = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
    command = ["git", *_SAFE, "-C", str(folder), *arguments]
    pipe = subprocess.PIPE
    with TemporaryFile() as errors:
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=errors, env=inherited | _ENVIRONMENT
        ) as process:
            yield process
        if process.returncode:
            errors.seek(0)
            reason = errors.readline().decode(errors="replace").strip().removeprefix("fatal: ")
            raise PsgError(f"{folder}: no history could be read: {reason}")


def _fields(stream: IO[bytes]) -> Iterator[str]:
    rest = b""
    while block := stream.read(1 << 16):
        *fields, rest = (rest + block).split(b"\0")
        yield from (field.decode(errors="replace") for field in fields)


def _blob(store: "subprocess.Popen[bytes]", name: str) -> str | None:
    assert store.stdin and store.stdout
    store.stdin.write(name.encode() + b"\n")
    store.stdin.flush()
    header = store.stdout.readline().split()
    if len(header) != 3:
        raise PsgError("the repository lacks part of its history. Is it a partial clone?")
    size = int(header[2])
    for start in range(0, size + 1, _LARGEST_BLOB):
        content = store.stdout.read(min(_LARGEST_BLOB, size + 1 - start))
    if size >= _LARGEST_BLOB or b"\0" in content:
        return None
    return content[:-1].decode(errors="replace")
