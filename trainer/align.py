"""Pairs the sentences of a revision one to one, and says which pairs are no proofreading."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from psg_lsp.errors import PsgError
from psg_lsp.model.diff import diff_words
from psg_lsp.model.words import Words, sentence_words
from psg_lsp.proofread import english
from psg_lsp.proofread.change import Change, letters
from psg_lsp.prose.formats import Format, extract
from psg_lsp.text import PLACEHOLDER
from trainer.logs.revision import Revision

EDITED, UNCHANGED = "edited", "unchanged"
_ALIKE = 60  # Percent. Sentences that share less are not versions of each other.
_BAND = 300  # A sentence's other version is sought among this many, about its own place.
_NEAR = 2  # Unchanged sentences this close to an edit were surely read.
_LONGEST = 600  # Characters.
_FIGURES = re.compile(rf"\d+|{PLACEHOLDER}")
_JAPANESE_CONTENT = re.compile(r"[\u30a1-\u30fa\u3400-\u9fff]")


class Aligned(NamedTuple):
    source: str
    target: str
    verdict: str  # EDITED, UNCHANGED, or why the pair is set aside.


def align(revision: Revision) -> list[Aligned]:
    try:
        after, before = (
            _sentences(text, revision.format) for text in (revision.after, revision.before)
        )
    except PsgError:
        return [Aligned("", "", "in a document that is too long, or not text")]
    # Working on sets makes moved and re-wrapped paragraphs no edits at all.
    in_before, in_after = set(before), set(after)
    gone = [text for text in before if text not in in_after]
    come = [text for text in after if text not in in_before]
    matched = dict(_match(gone, come))
    taken = set(matched.values())
    found = []
    for old, source in enumerate(gone):
        if (new := matched.get(old)) is None:
            found.append(Aligned(source, "", "removed or rewritten"))
        elif _grows(source, come, new, taken) or _grows(come[new], gone, old, set(matched)):
            found.append(Aligned(source, come[new], "split or merged"))
        else:
            found.append(Aligned(source, come[new], _verdict(source, come[new])))
    edited = {pair.target for pair in found if pair.verdict == EDITED}
    near = {
        at + step
        for at, text in enumerate(after)
        if text in edited
        for step in range(-_NEAR, _NEAR + 1)
    }
    return found + [
        Aligned(text, text, UNCHANGED)
        for at, text in enumerate(after)
        if text in in_before and len(text) <= _LONGEST and (revision.all_read or at in near)
    ]


# In a history, one revision's result is often the next one's start.
@lru_cache(maxsize=16)
def _sentences(text: str, form: Format) -> list[str]:
    return extract(text, form).texts


def _match(gone: list[str], come: list[str]) -> Iterator[tuple[int, int]]:
    """The most alike pairs first, each sentence once."""
    scored = []
    for first in range(0, len(gone) if come else 0, _BAND):
        offset = max(first * len(come) // len(gone) - _BAND, 0)
        rows, columns = gone[first : first + _BAND], come[offset : offset + 3 * _BAND]
        scores = process.cdist(rows, columns, scorer=fuzz.ratio, score_cutoff=_ALIKE)
        for row, best in enumerate(np.argsort(-scores, 1, kind="stable")[:, :3].tolist()):
            scored += [
                (-scores[row, at], first + row, offset + at) for at in best if scores[row, at]
            ]
    olds, news = set(), set()
    for _, old, new in sorted(scored):
        if old not in olds and new not in news:
            olds.add(old)
            news.add(new)
            yield old, new


def _grows(whole: str, parts: list[str], at: int, taken: set[int]) -> bool:
    """Whether `whole` is better explained by `parts[at]` together with a spare neighbour."""
    return any(
        fuzz.ratio(whole, " ".join(parts[min(at, other) : max(at, other) + 1]))
        > fuzz.ratio(whole, parts[at])
        for other in (at - 1, at + 1)
        if 0 <= other < len(parts) and other not in taken
    )


def _verdict(source: str, target: str) -> str:
    if max(len(source), len(target)) > _LONGEST or "\ufffd" in source + target:
        return "too long, or not UTF-8"
    if _FIGURES.findall(source) != _FIGURES.findall(target):
        return "changes a number, code or a link"
    words = sentence_words(source)
    changes = [Change(words, edit) for edit in diff_words(words, sentence_words(target))]
    if sum(max(len(change.old), len(change.new)) for change in changes) > max(4, len(words) / 2):
        return "removed or rewritten"
    for change in changes:
        if letters(change.old_text) == letters(change.edit.text):
            continue
        gone, come = _content(change.removed), _content(change.added)
        if come - gone > bool(change.removed):
            return "adds information"
        if gone - come > 2:
            return "removes information"
    return EDITED


def _content(words: Words | list[str]) -> float:
    """About how many words carry meaning. In Japanese that is kanji and katakana, two to a word."""
    return sum(
        0.5 if _JAPANESE_CONTENT.match(word) else word.isascii() or len(word) > 1
        for word in words
        if letters(word) and word not in english.FUNCTION_WORDS
    )
