"""What a file said at an earlier git revision."""

import subprocess
from functools import cache
from pathlib import Path

from psg_lsp.errors import PsgError


def earlier_text(path: Path, revision: str) -> str:
    """The file's text at `revision`, under the name it had then; empty if it is new."""
    path = path.resolve()
    top = _top(path.parent)
    commit, renamed = _history(top, revision)
    name = path.relative_to(top).as_posix()
    return _git(top, "cat-file", "blob", f"{commit}:{renamed.get(name, name)}") or ""


@cache
def _top(folder: Path) -> Path:
    if (top := _git(folder, "rev-parse", "--show-toplevel")) is None:
        raise PsgError(f"--since needs a git repository, and {folder} is in none")
    return Path(top.rstrip("\r\n")).resolve()


@cache
def _history(top: Path, revision: str) -> tuple[str, dict[str, str]]:
    commit = _git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    if commit is None:
        raise PsgError(f"--since: git knows no revision {revision} in {top}")
    commit = commit.strip()
    listing = _git(top, "diff-index", "-z", "--name-status", "-M", "--diff-filter=R", commit) or ""
    fields = listing.split("\0")
    return commit, dict(zip(fields[2::3], fields[1::3], strict=True))


def _git(folder: Path, *arguments: str) -> str | None:
    command = ["git", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]
    done = subprocess.run(command, capture_output=True, check=False)
    return None if done.returncode else done.stdout.decode(errors="surrogateescape")
