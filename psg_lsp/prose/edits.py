"""Carries an edit of a block's prose over to the source, if that can be done without harm.

A source edit replaces only characters that stand verbatim and side by side, so markup and line
ends stay. It also keeps a word against the markup that it touches: `*a b*` may not become `*a *`.
"""

from collections.abc import Iterator

from psg_lsp.prose.sentence import Block
from psg_lsp.text import Edit, narrowed

_MOST_SLIDE = 60  # Characters.


def to_source(block: Block, edit: Edit) -> tuple[Edit, ...]:
    """The source edits that make `edit`, or none."""
    if len(edit.text) - (edit.end - edit.start) > block.room:
        return ()
    for plan in _plans(block.text, edit):
        placed = [_place(block, part) for part in plan]
        if all(placed):
            return tuple(filter(None, placed))
    return ()


def _plans(text: str, edit: Edit) -> Iterator[list[Edit]]:
    """Ways to make one edit, the most natural first."""
    old, new = text[edit.start : edit.end].split(" "), edit.text.split(" ")
    if len(old) == len(new) and edit.start < edit.end:
        parts, at = [], edit.start
        for before, after in zip(old, new, strict=True):
            if before != after:
                parts.append(Edit(at, at + len(before), after))
            at += len(before) + 1
        yield parts
    least = narrowed(text, edit)
    yield [least]
    if not least.text:
        # Of "the the", either copy can go, with the space on either side.
        for step in (1, -1):
            start, end = least.start, least.end
            for _ in range(_MOST_SLIDE):
                left = min(step, 0)
                if (
                    start + left < 0
                    or end + left >= len(text)
                    or text[start + left] != text[end + left]
                ):
                    break
                start, end = start + step, end + step
                if " " in (text[start], text[end - 1]):
                    yield [Edit(start, end, "")]


def _place(block: Block, edit: Edit) -> Edit | None:
    start, end, new = edit
    text = block.text
    if start == end:
        return _place_insertion(block, start, new)
    characters = [block.character(at) for at in range(start, end)]
    first, last = characters[0], characters[-1]
    if not all(piece.verbatim for piece in characters) or last.end - first.start != end - start:
        return None
    left_edge, right_edge = _is_edge(block, start), _is_edge(block, end)
    opening = new[:1] or ("" if right_edge else text[end : end + 1])
    closing = new[-1:] or ("" if left_edge else text[start - 1 : start])
    if left_edge and (not opening or opening.isalpha() != text[start].isalpha()):
        return None
    if right_edge and (not closing or closing.isalpha() != text[end - 1].isalpha()):
        return None
    return Edit(first.start, last.end, new)


def _place_insertion(block: Block, at: int, new: str) -> Edit | None:
    text = block.text
    extends_left = at > 0 and text[at - 1].isalnum() and new[0].isalnum()
    if extends_left or at == len(text):
        piece = block.character(at - 1)
        return Edit(piece.end, piece.end, new) if piece.verbatim else None
    piece = block.character(at)
    # A space just inside opening markup would undo it.
    if at and _is_edge(block, at) and new[0] == " " and text[at] != " ":
        return None
    if not piece.verbatim and at and block.character(at - 1) == piece:
        return None
    return Edit(piece.start, piece.start, new)


def _is_edge(block: Block, at: int) -> bool:
    """Whether markup, a line end or the end of the block lies just before the character at `at`."""
    if at in (0, len(block.text)):
        return block.marked_up
    left, right = block.character(at - 1), block.character(at)
    return left.end != right.start or not (left.verbatim and right.verbatim)
