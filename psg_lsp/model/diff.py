"""The one diff of psg: two lists of words to edits, and edits to K/D/R/I tags."""

from collections.abc import Iterable, Iterator
from enum import IntEnum

from diff_match_patch import diff_match_patch
from rapidfuzz.distance import OSA

from psg_lsp.model.words import Words
from psg_lsp.text import Edit

_DIFFER = diff_match_patch()
_DIFFER.Diff_Timeout = 0  # Any other value makes the result depend on the clock.


class Tag(IntEnum):
    KEEP = 0
    DELETE = 1
    REPLACE = 2
    INSERT = 3


def tag_of(edit: Edit) -> Tag:
    if edit.start == edit.end:
        return Tag.INSERT
    return Tag.REPLACE if edit.text else Tag.DELETE


def diff_words(source: Words, target: Words) -> list[Edit]:
    """The edits that turn `source` into `target`.

    An insertion beside a deletion is one replacement, and so is a short reordering. Neighbours
    that are each respelled get an edit each.
    """
    edits = []
    for old, new in _join_moves(source, target, _changes(source, target)):
        before, after = source[old], target[new]
        respelled = len(before) == len(after) > 1 and all(map(_alike, before, after))
        if respelled and sorted(before) != sorted(after):
            pairs = enumerate(zip(before, after, strict=True), old.start)
            edits += [Edit(at, at + 1, right) for at, (wrong, right) in pairs if wrong != right]
        else:
            edits.append(Edit(old.start, old.stop, "".join(after)))
    return edits


def tag_words(count: int, edits: Iterable[Edit]) -> list[Tag]:
    """A tag for each of `count` words, and one for the end, which takes a final insertion."""
    tags = [Tag.KEEP] * (count + 1)
    for edit in edits:
        for at in range(edit.start, max(edit.end, edit.start + 1)):
            tags[at] = tag_of(edit)
    return tags


def _alike(one: str, other: str) -> bool:
    return OSA.normalized_similarity(one.strip().lower(), other.strip().lower()) >= 0.5


def _changes(source: Words, target: Words) -> Iterator[tuple[slice, slice]]:
    # diff-match-patch has no word mode, so each distinct word becomes a code point.
    codes: dict[str, str] = {}
    old, new = (
        "".join(codes.setdefault(word, chr(len(codes))) for word in side)
        for side in (source, target)
    )
    i = j = old_start = new_start = 0
    for operation, run in [*_DIFFER.diff_main(old, new, False), (_DIFFER.DIFF_EQUAL, "")]:
        if operation == _DIFFER.DIFF_EQUAL:
            if (i, j) != (old_start, new_start):
                yield slice(old_start, i), slice(new_start, j)
            old_start, new_start = i + len(run), j + len(run)
        i += len(run) * (operation != _DIFFER.DIFF_INSERT)
        j += len(run) * (operation != _DIFFER.DIFF_DELETE)


def _join_moves(
    source: Words, target: Words, changes: Iterable[tuple[slice, slice]]
) -> list[tuple[slice, slice]]:
    joined: list[tuple[slice, slice]] = []
    for old, new in changes:
        if joined:
            both = slice(joined[-1][0].start, old.stop), slice(joined[-1][1].start, new.stop)
            if len(source[both[0]]) <= 3 and sorted(source[both[0]]) == sorted(target[both[1]]):
                joined[-1] = both
                continue
        joined.append((old, new))
    return joined
