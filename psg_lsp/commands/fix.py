"""`psg-lsp fix` and `psg-lsp normalize`."""

import sys
from collections.abc import Iterator
from difflib import unified_diff
from io import StringIO

from psg_lsp.commands.check import counted
from psg_lsp.commands.run import STDIN, Run
from psg_lsp.errors import PsgError
from psg_lsp.files import replace_text
from psg_lsp.proofread.suggestions import best_edits
from psg_lsp.text import apply_edits


def fix(run: Run, *, preview: bool) -> int:
    for path, source, suggestions, _ in run:
        fixed = apply_edits(source, best_edits(suggestions))
        if preview:
            diff = "".join(_diff(source, fixed, path.as_posix()))
            sys.stdout.buffer.write(diff.encode(errors="surrogateescape"))
        elif path == STDIN:
            sys.stdout.buffer.write(fixed.encode())
        elif count := sum(bool(suggestion.fixes) for suggestion in suggestions):
            try:
                replace_text(path, source, fixed)
            except PsgError as error:
                run.fail(str(error))
            else:
                print(f"{path}: {counted(count, 'change')}", file=sys.stderr)
    return 2 if run.failed else 0


def print_normalized(run: Run) -> int:
    """`psg-lsp normalize`. It changes more than a fix may, so it writes to no file."""
    for result in run:
        sys.stdout.buffer.write(apply_edits(result.source, best_edits(result.suggestions)).encode())
    return 2 if run.failed else 0


def _diff(old: str, new: str, name: str) -> Iterator[str]:
    before, after = (StringIO(text, newline="\n").readlines() for text in (old, new))
    for line in unified_diff(before, after, name, name):
        yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
