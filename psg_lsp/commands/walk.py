"""The documents under a folder, less those that .gitignore files leave out."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from psg_lsp.prose.formats import holds_prose

_NOT_ENTERED = {".git", ".hg", ".psg", "node_modules"}

_Rules = list[tuple[Path, GitIgnoreSpec]]  # The innermost first.


def walk(folder: Path, report: Callable[[str], None]) -> Iterator[Path]:
    """Links are not followed: they may lead out of the folder, or to a file seen already."""
    absolute = folder.resolve()
    above = [absolute, *absolute.parents]
    top = next((at for at, path in enumerate(above) if (path / ".git").exists()), 0)
    rules = [rule for path in above[1 : top + 1] for rule in _rules(path, ".gitignore")]
    yield from _walk(folder, absolute, rules + _rules(above[top], ".git/info/exclude"), report)


def _walk(
    folder: Path, absolute: Path, rules: _Rules, report: Callable[[str], None]
) -> Iterator[Path]:
    rules = _rules(absolute, ".gitignore") + rules
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        report(f"{folder}: {error.strerror}")
        return
    for entry in entries:
        path, full = folder / entry.name, absolute / entry.name
        if entry.is_dir(follow_symlinks=False):
            skipped = entry.name in _NOT_ENTERED or os.path.exists(path / "pyvenv.cfg")
            if not skipped and not _ignored(full, "/", rules):
                yield from _walk(path, full, rules, report)
            continue
        is_document = entry.is_file(follow_symlinks=False) and holds_prose(entry.name)
        if is_document and not _ignored(full, "", rules):
            yield path


def _rules(folder: Path, name: str) -> _Rules:
    try:
        text = (folder / name).read_text("utf-8-sig", errors="replace")
    except OSError:
        return []
    # git passes over a pattern that ends in a lone backslash; pathspec raises.
    lines = (line for line in text.splitlines() if not line.endswith("\\") and line != "!")
    return [(folder, GitIgnoreSpec.from_lines(lines))]


def _ignored(path: Path, ending: str, rules: _Rules) -> bool:
    for folder, spec in rules:
        verdict = spec.check_file(path.relative_to(folder).as_posix() + ending).include
        if verdict is not None:
            return verdict
    return False
