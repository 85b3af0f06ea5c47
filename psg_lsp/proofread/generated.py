"""Findings from a model that writes whole sentences.

Its tags say where something is wrong, and the diff of what it writes says how to mend that.
Without a tag head, the diff says both.
"""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

import numpy as np

from psg_lsp.model.diff import Tag, diff_words
from psg_lsp.model.rewriter import Rewriter, Written
from psg_lsp.model.weights import Array
from psg_lsp.model.words import Words, sentence_words
from psg_lsp.proofread.change import Change, letters
from psg_lsp.proofread.finding import Finding
from psg_lsp.proofread.guards import NUMBER
from psg_lsp.proofread.kinds import PLAIN
from psg_lsp.proofread.language import JAPANESE
from psg_lsp.proofread.windows import Window, joined, windows
from psg_lsp.text import PLACEHOLDER, Edit

_REPEAT = re.compile(r"(.)\1{3}|(..+?)\2\2|(.{5,}?)\3")
_MOST_LOST, _MOST_LOST_AT_END = 10, 3  # Letters, in one edit.


def correct(model: Rewriter, sentences: Sequence[str], threshold: float) -> list[list[Finding]]:
    parts = _windows(model, sentences)
    if model.shape.tag_head == "none":
        for window, (edits, written) in zip(parts, _write(model, parts), strict=True):
            # How far the decoder prefers its own sentence to the writer's.
            score = 1 / (1 + math.exp(written.given - written.score))
            for edit in edits if score >= threshold else ():
                if _is_safe(model, Change(window.words, edit)):
                    window.findings.append(Finding.plain(edit, score))
        return joined(parts, len(sentences))

    tags = [word_tags(model, window.words, rows) for window, rows in _tagged(model, parts)]
    flagged = [at for at, rows in enumerate(tags) if 1 - rows[:, Tag.KEEP].min() >= threshold]
    for at, (edits, _) in zip(flagged, _write(model, [parts[at] for at in flagged]), strict=True):
        safe = [edit for edit in edits if _is_safe(model, Change(parts[at].words, edit))]
        parts[at].findings += _findings(parts[at].words, tags[at], safe, threshold)
    return joined(parts, len(sentences))


def normalize(model: Rewriter, sentences: Sequence[str]) -> list[list[Finding]]:
    """All that the decoder changes, whatever the tags say."""
    parts = _windows(model, sentences)
    for window, (edits, _) in zip(parts, _write(model, parts), strict=True):
        window.findings += [Finding.plain(edit, 1) for edit in edits]
    return joined(parts, len(sentences))


def word_tags(model: Rewriter, words: Words, tags: Array) -> Array:
    """The tags of a model's units as those of words: each takes its most suspect unit's."""
    units = model.tokenizer.units(words)
    shift = len("".join(words)) - len("".join(units))  # The space that opens a sentence.
    unit_edges = list(accumulate(map(len, units), initial=shift))
    edges = list(accumulate(map(len, words), initial=0))
    firsts = np.searchsorted(unit_edges, edges[:-1], "right").clip(1) - 1
    ends = np.searchsorted(unit_edges, edges[1:]).clip(1)
    rows = [a + tags[a:b, Tag.KEEP].argmin() for a, b in zip(firsts, ends, strict=True)]
    return tags[[*rows, -1]]


def is_whole(words: Words, output: str) -> bool:
    """Whether a generated sentence neither loops nor breaks off."""
    if len(_REPEAT.findall(output)) > len(_REPEAT.findall("".join(words))):
        return False
    for edit in diff_words(words, sentence_words(output)):
        lost = len(letters("".join(words[edit.start : edit.end]))) - len(letters(edit.text))
        if lost > (_MOST_LOST if letters("".join(words[edit.end :])) else _MOST_LOST_AT_END):
            return False
    return bool(output.strip())


def _windows(model: Rewriter, sentences: Sequence[str]) -> list[Window]:
    return [
        window
        for at, sentence in enumerate(sentences)
        if model.manifest.language != "ja" or JAPANESE.search(sentence)
        for window in windows(model, at, sentence_words(sentence))
    ]


def _tagged(model: Rewriter, parts: list[Window]) -> Iterator[tuple[Window, Array]]:
    return zip(parts, model.tag([model.tokenizer.units(w.words) for w in parts]), strict=True)


def _write(model: Rewriter, parts: list[Window]) -> Iterator[tuple[list[Edit], Written]]:
    units = [model.tokenizer.units(window.words) for window in parts]
    for window, written in zip(parts, model.write(units, units), strict=True):
        # A window from the middle of a sentence may lack the space that opens one.
        words = sentence_words("".join(window.words).removeprefix(" "))
        whole = is_whole(words, written.text)
        edits = diff_words(words, sentence_words(written.text.strip())) if whole else []
        yield [edit for edit in edits if _is_readable(model, Change(words, edit))], written


def _is_readable(model: Rewriter, change: Change) -> bool:
    """What the model cannot read, it may not change. Nor does it put spaces into Japanese."""
    both = change.old_text + change.edit.text
    respaces = change.edit.text.count(" ") != change.old_text.count(" ")
    return (
        model.tokenizer.knows(both)
        and PLACEHOLDER not in both
        and change.edit.text.isprintable()
        and not (respaces and model.manifest.language == "ja")
    )


def _is_safe(model: Rewriter, change: Change) -> bool:
    """No number changes, and nothing beside a character so rare that it is read as bytes."""
    start, end, text = change.edit
    around = "".join(change.words[max(start - 1, 0) : end + 1])
    rare = any(len(model.tokenizer.word(character)) > 1 for character in around + text)
    return not rare and NUMBER.findall(change.old_text) == NUMBER.findall(text)


def _findings(words: Words, tags: Array, edits: list[Edit], threshold: float) -> Iterator[Finding]:
    errors = 1 - tags[:, Tag.KEEP]
    for is_flagged, group in groupby(range(len(errors)), lambda at: errors[at] >= threshold):
        if not is_flagged:
            continue
        run = list(group)
        score = float(errors[run].max())
        fixes = [e for e in edits if e.start <= run[-1] and run[0] < max(e.end, e.start + 1)]
        edits = [edit for edit in edits if edit not in fixes]
        yield from (Finding.plain(edit, score) for edit in fixes)
        start, end = min(run[0], len(words) - 1), min(run[-1] + 1, len(words))
        if not fixes and PLACEHOLDER not in (text := "".join(words[start:end])):
            tag = Tag(1 + tags[run, 1:].sum(0).argmax())
            yield Finding(Edit(start, end, text), PLAIN[tag], score, has_fix=False)
