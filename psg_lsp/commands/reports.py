"""Reports for programs: JSON, SARIF 2.1.0 and GitHub annotations.

Lines and columns count from 1, columns in code points, and an end is just past the last character.
"""

from collections.abc import Iterable, Iterator
from json import dumps
from typing import Any
from urllib.parse import quote

from psg_lsp import __version__
from psg_lsp.commands.run import Result
from psg_lsp.lines import Lines
from psg_lsp.proofread.kinds import Kind
from psg_lsp.proofread.suggestions import Suggestion

_Json = dict[str, Any]


class _Places:
    def __init__(self, source: str) -> None:
        self._skip = source.startswith("\ufeff")
        self._lines = Lines(source[self._skip :])

    def region(self, start: int, end: int) -> _Json:
        numbers = (n + 1 for at in (start, end) for n in self._lines.position(at - self._skip))
        return dict(zip(("startLine", "startColumn", "endLine", "endColumn"), numbers, strict=True))


def _each(results: Iterable[Result]) -> Iterator[tuple[Result, Suggestion, _Places]]:
    for result in results:
        places = _Places(result.source)
        yield from ((result, suggestion, places) for suggestion in result.suggestions)


def json(results: Iterable[Result]) -> Iterator[str]:
    rows = [
        {
            "path": result.path.as_posix(),
            **places.region(suggestion.start, suggestion.end),
            "code": suggestion.kind,
            "severity": result.severity,
            "message": suggestion.message,
            "fixes": [
                {
                    "title": fix.title,
                    "edits": [places.region(e.start, e.end) | {"text": e.text} for e in fix.edits],
                }
                for fix in suggestion.fixes
            ],
        }
        for result, suggestion, places in _each(results)
    ]
    yield dumps(rows, indent=2)


def sarif(results: Iterable[Result]) -> Iterator[str]:
    rules = [{"id": kind, "shortDescription": {"text": kind.title_text}} for kind in Kind]
    run = {
        "tool": {"driver": {"name": "psg", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(*each) for each in _each(results)],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    yield dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_result(result: Result, suggestion: Suggestion, places: _Places) -> _Json:
    path = result.path
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    file = {"artifactLocation": {"uri": uri}}
    region = places.region(suggestion.start, suggestion.end)
    fixes = []
    for fix in suggestion.fixes:
        replacements = [
            {"deletedRegion": places.region(e.start, e.end), "insertedContent": {"text": e.text}}
            for e in fix.edits
        ]
        changes = [file | {"replacements": replacements}]
        fixes.append({"description": {"text": fix.title}, "artifactChanges": changes})
    return {
        "ruleId": suggestion.kind,
        "level": result.severity if result.severity in ("error", "warning") else "note",
        # SARIF reads square brackets as a link, and braces as a placeholder.
        "message": {"text": suggestion.message.translate(_SARIF_TEXT)},
        "locations": [{"physicalLocation": file | {"region": region}}],
        "fixes": fixes,
    }


_SARIF_TEXT = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
_GITHUB_TEXT = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_TEXT | str.maketrans({":": "%3A", ",": "%2C"})


def github(results: Iterable[Result]) -> Iterator[str]:
    for result, suggestion, places in _each(results):
        line, column, end_line, end_column = places.region(
            suggestion.start, suggestion.end
        ).values()
        level = result.severity if result.severity in ("error", "warning") else "notice"
        # GitHub takes columns only within one line, and counts the last character as the end.
        columns = f",col={column},endColumn={end_column - 1}" if line == end_line else ""
        yield (
            f"::{level} file={result.path.as_posix().translate(_GITHUB_PROPERTY)},line={line},"
            f"endLine={end_line}{columns},title=psg ({suggestion.kind})"
            f"::{suggestion.message.translate(_GITHUB_TEXT)}"
        )
