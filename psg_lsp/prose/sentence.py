"""Blocks of prose, and the sentences in them, that know where they stand in their source."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex
from sentencex import get_sentence_boundaries

_ENDED = regex.compile(r"[.!?\u2026\u3002\uff01\uff1f][\p{Pe}\p{Pf}\"']*$")
_AFTER_ASIDE = regex.compile(
    r"(?<=\w{3})[.!?]\) (?=\p{Lu})(?<!etc\.\) )"
)  # The splitter misses it.
# A Japanese full stop, unless it is inside a quotation or brackets.
_WIDE_STOP = regex.compile(
    r"(?:\u300c[^\u300c\u300d]*+\u300d|\u300e[^\u300e\u300f]*+\u300f|\uff08[^\uff08\uff09]*+\uff09)"
    r"(*SKIP)(*FAIL)|[\u3002\uff01\uff1f]++\p{Pe}*"
)
_SPLIT_WINDOW = 4_000  # Characters given to the splitter at once; its time is not linear.


class Role(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    ITEM = auto()  # A list item, a cell or a caption: it need not be a sentence.
    COMMENT = auto()  # In a program.


class Piece(NamedTuple):
    """A stretch of prose and the source that it came from. Between two pieces lies markup."""

    text: str
    start: int
    end: int
    verbatim: bool  # Only then is the text the source itself, and open to a fix.


@dataclass
class Block:
    text: str
    pieces: list[Piece]
    role: Role
    room: float = math.inf  # How much longer it may get, as an underlined title may.
    marked_up: bool = True  # If not, a fix at its edges can disturb nothing.

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(piece.text) for piece in self.pieces), initial=0))

    def character(self, at: int) -> Piece:
        """The character at `at`, as a piece of its own."""
        index = bisect_right(self._starts, at) - 1
        piece = self.pieces[index]
        if not piece.verbatim:
            return piece
        start = piece.start + at - self._starts[index]
        return Piece(self.text[at], start, start + 1, True)

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        return self.character(start).start, self.character(end - 1).end


class Sentence(NamedTuple):
    text: str
    block: Block
    offset: int  # In the block's text.

    @property
    def span(self) -> tuple[int, int]:
        return self.block.source_span(self.offset, self.offset + len(self.text))

    @property
    def finished(self) -> bool:
        return bool(_ENDED.search(self.text[-8:]))


def split_sentences(block: Block) -> list[Sentence]:
    return [Sentence(text, block, offset) for offset, text in _split(block.text)]


@lru_cache(maxsize=1 << 13)
def _split(text: str) -> list[tuple[int, str]]:
    cuts = [0]
    while cuts[-1] < len(text):
        start, stop = cuts[-1], min(cuts[-1] + _SPLIT_WINDOW, len(text))
        if stop < len(text):
            stop = text.rfind(" ", start, stop) + 1 or stop
        window = text[start:stop].encode(errors="replace").decode()
        found = [start + part["end_index"] for part in get_sentence_boundaries("en", window)]
        found += [start + match.end() for match in _AFTER_ASIDE.finditer(window)]
        found = [cut for cut in found if _is_boundary(text, cut)]
        found += [start + match.end() for match in _WIDE_STOP.finditer(window)]
        inner = sorted({cut for cut in found if cut < stop})
        cuts += inner if inner and stop < len(text) else [*inner, stop]
    parts = [(start, text[start:end]) for start, end in pairwise(cuts)]
    return [
        (start + len(part) - len(part.lstrip()), part.strip())
        for start, part in parts
        if any(map(str.isalpha, part))
    ]


def _is_boundary(text: str, cut: int) -> bool:
    """The splitter also cuts inside "System.Console", and inside Japanese quotations."""
    if text[max(cut - 3, 0) : cut].rstrip(" \u300d\u300f").endswith(("\u3002", "\uff01", "\uff1f")):
        return False
    return " " in text[cut - 1 : cut + 1] and not text[cut : cut + 2].lstrip()[:1].islower()
