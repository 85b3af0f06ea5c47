"""The little that every layer knows about text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

PLACEHOLDER = "\ufffc"  # Stands for inline code, maths, a reference or a URL.
STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


class Edit(NamedTuple):
    """Replaces the items from `start` up to `end` (words or characters) by `text`."""

    start: int
    end: int
    text: str

    def moved(self, by: int) -> "Edit":
        return Edit(self.start + by, self.end + by, self.text)


def apply_edits(items: Sequence[str], edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap to a list of words, or to a string.

    Insertions at one place keep their order.
    """
    parts: list[Sequence[str]] = []
    done = 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        parts += items[done:start], text
        done = end
    parts.append(items[done:])
    return "".join(part if isinstance(part, str) else "".join(part) for part in parts)


def narrowed(text: str, edit: Edit) -> Edit:
    """The same edit, less the characters at either end that it leaves as they are."""
    old, new = text[edit.start : edit.end], edit.text
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    return Edit(edit.start + head, edit.end - tail, new[head : len(new) - tail])
