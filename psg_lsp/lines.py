"""Offsets in a text to lines and columns, and back, in any of the three position encodings."""

import re
from bisect import bisect_right
from functools import cached_property

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Lines:
    """Only CR, LF and CRLF end a line, as in the protocol. All counts start at 0."""

    def __init__(self, text: str, encoding: str = "utf-32") -> None:
        self.text, self.encoding = text, encoding
        self._codec, self._unit = _CODECS[encoding]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.text))]

    def line(self, number: int) -> str:
        end = self._starts[number + 1] if number + 1 < len(self._starts) else len(self.text)
        return self.text[self._starts[number] : end].rstrip("\r\n")

    def position(self, offset: int) -> tuple[int, int]:
        number = bisect_right(self._starts, offset) - 1
        return number, self._width(self.text[self._starts[number] : offset])

    def offset(self, number: int, column: int) -> int:
        """A position past the end of its line, or of the text, means that end."""
        if number >= len(self._starts):
            return len(self.text)
        line = self.line(number)[:column]
        if not line.isascii():
            ends = range(1, len(line) + 1)
            line = line[: bisect_right(ends, column, key=lambda end: self._width(line[:end]))]
        return self._starts[number] + len(line)

    def _width(self, text: str) -> int:
        if text.isascii():
            return len(text)
        return len(text.encode(self._codec, "surrogatepass")) // self._unit
