"""An open document: its text, where the writer is typing, and the latest check of it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lsprotocol import types

from psg_lsp.lines import Lines
from psg_lsp.project import Config
from psg_lsp.proofread.kinds import Kind
from psg_lsp.proofread.suggestions import Suggestion
from psg_lsp.prose.formats import Format
from psg_lsp.text import Edit, apply_edits, narrowed


@dataclass(eq=False)
class Document:
    uri: str
    path: Path | None
    format: Format | None
    version: int
    lines: Lines
    cursor: int = 0  # Where the last edit ended.
    typing: bool = False  # Whether that edit only added or only removed a little text.
    config: Config | str | None = None  # A string says why there is none.
    suggestions: list[Suggestion] = field(default_factory=list)  # Always of the current text.
    settled: asyncio.Event = field(default_factory=asyncio.Event)  # The last edit is checked.
    task: "asyncio.Task[None] | None" = None

    def change(self, version: int, changes: Sequence[types.TextDocumentContentChangeEvent]) -> None:
        for change in changes:
            text = self.lines.text
            whole = not isinstance(change, types.TextDocumentContentChangePartial)
            start, end = (0, len(text)) if whole else self.span(change.range)  # type: ignore[union-attr]
            edit = narrowed(text, Edit(start, end, change.text))
            self.lines = Lines(apply_edits(text, [edit]), self.lines.encoding)
            self.cursor = edit.start + len(edit.text)
            # A quick fix or a paste replaces a range; a keystroke does not.
            plain = (
                (edit.start == edit.end or not edit.text)
                if whole
                else (start == end or not change.text)
            )
            self.typing = plain and max(edit.end - edit.start, len(edit.text)) <= 40
        self.version, self.suggestions = version, []

    def span(self, range_: types.Range) -> tuple[int, int]:
        start, end = sorted(
            self.lines.offset(p.line, p.character) for p in (range_.start, range_.end)
        )
        return start, end

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(*(types.Position(*self.lines.position(at)) for at in (start, end)))

    def is_premature(self, suggestion: Suggestion) -> bool:
        """Whether it is on the word being typed, or on the grammar of a sentence being written."""
        if not self.typing:
            return False
        text, cursor = self.lines.text, self.cursor
        if suggestion.start <= cursor <= suggestion.end and text[cursor - 1 : cursor].isalnum():
            return True
        if suggestion.kind is Kind.SPELLING or suggestion.sentence.finished:
            return False
        end = suggestion.sentence.span[1]
        return end <= cursor <= end + 8 and not text[end:cursor].strip(" ")
