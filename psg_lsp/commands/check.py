"""`psg-lsp check`, and its report for people."""

import io
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator

from psg_lsp.commands import reports
from psg_lsp.commands.run import Result, Run
from psg_lsp.lines import Lines

_CONTEXT = 48  # Characters shown on each side of a suggestion.
# Control characters in a document must not reach the terminal.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def check(run: Run, report: str) -> int:
    files = found = 0

    def results() -> Iterator[Result]:
        nonlocal files, found
        for result in run:
            files, found = files + 1, found + len(result.suggestions)
            yield result

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    writers = {
        "text": _text,
        "json": reports.json,
        "sarif": reports.sarif,
        "github": reports.github,
    }
    for part in writers[report](results()):
        print(part)
    if files and report == "text":
        print(f"{counted(found, 'suggestion')} in {counted(files, 'file')}", file=sys.stderr)
    return 2 if run.failed else int(found > 0)


def counted(number: int, noun: str) -> str:
    return f"{number or 'No'} {noun}{'s' * (number != 1)}"


def _text(results: Iterable[Result]) -> Iterator[str]:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")

    def paint(text: str, code: str) -> str:
        text = _UNPRINTABLE.sub(" ", text)
        return f"\x1b[{code}m{text}\x1b[0m" if coloured and code else text

    for result in results:
        lines = Lines(result.source.replace("\ufeff", " ", 1))
        for suggestion in result.suggestions:
            number, column = lines.position(suggestion.start)
            line = lines.line(number)
            end = column + suggestion.end - suggestion.start
            before = "..." * (column > _CONTEXT) + line[max(column - _CONTEXT, 0) : column].lstrip()
            after = line[end : end + _CONTEXT] + "..." * (len(line) > end + _CONTEXT)
            column -= number == 0 and result.source.startswith("\ufeff")
            words = line[end - (suggestion.end - suggestion.start) : end]
            place = paint(f"{result.path}:{number + 1}:{column + 1}:", "1")
            yield f"{place} {paint(suggestion.message, '')} {paint(f'[{suggestion.kind}]', '2')}"
            yield f"    {paint(before, '')}{paint(words, '1;31')}{paint(after, '')}"
            marks = paint("^" * _width(words), "31")
            title = "".join(fix.title for fix in suggestion.fixes[:1])
            yield f"    {' ' * _width(before)}{marks} {paint(title, '32')}\n"


def _width(text: str) -> int:
    shown = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in shown)
