"""Rewrites informal text as standard English, word by word, with the tagger and its decoder.

The writer has asked for this, so the guards of a suggestion do not hold.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress

from rapidfuzz.distance import LCSseq

from psg_lsp.errors import PsgError
from psg_lsp.model.diff import Tag
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.model import Model, Reading, Span
from psg_lsp.model.words import Words, sentence_words, split_words
from psg_lsp.proofread import english
from psg_lsp.proofread.candidates import is_non_word, respellings
from psg_lsp.proofread.change import bare, letters
from psg_lsp.proofread.finding import Finding
from psg_lsp.proofread.language import is_english
from psg_lsp.proofread.windows import joined, windows
from psg_lsp.text import PLACEHOLDER, Edit, apply_edits

_SURE = math.log(0.6)  # A word that the writer left out is put in only above this.
_UNSURE = math.log(0.1)  # A word stays unless its rewriting scores above this.
_LISTED = 4  # What a known abbreviation's meaning gains in log probability.
# No first capital, no last mark, a run of marks, or a mark with its space on the wrong side.
_SLOPPY = re.compile(
    r"^ [a-z]|[^.!?:\"')]$|[.!?]{2}|[,!?][a-zA-Z]|\.[A-Z][a-z ]| [,.!?]|[:;=]\S?[)(]"
)
_RARE = 50  # Seen less often than this, a word of the lexicon may still be a shortening.
_KEPT = re.compile(rf"[_{PLACEHOLDER}]|[a-z]{{2}}[A-Z]|[^ -~]")  # Identifiers, and other scripts.


def normalize(model: Model, sentences: Sequence[str]) -> list[list[Finding]]:
    lexicon = model.lexicon
    if not lexicon.abbreviations:
        raise PsgError(f"{model.folder}: this model was not trained to normalize")
    parts = [
        window
        for at, words in enumerate(map(sentence_words, sentences))
        if _may_be_english(words, lexicon)
        for window in windows(model, at, words)
    ]
    # What stands for each of a window's words, and for its end.
    texts = [[*window.words, ""] for window in parts]
    active = texts
    for may_add in (True, False):  # A second look mends capitals and punctuation.
        current = [split_words("".join(text)) for text in active]
        readings = model.read(current, [0] * len(active), informal=True)
        changed = []
        for text, words, edits in zip(
            active, current, _edits(model, readings, may_add), strict=True
        ):
            _apply(text, words, edits)
            if edits and model.fits((*split_words("".join(text)), ".")):
                changed.append(text)
        active = changed
    for window, text in zip(parts, texts, strict=True):
        for at, (old, new) in enumerate(zip((*window.words, ""), text, strict=True)):
            if old != new and letters("".join(text)):
                inserts = new.endswith(old) and (old.startswith(" ") or not old)
                edit = Edit(at, at, new.removesuffix(old)) if inserts else Edit(at, at + 1, new)
                window.findings.append(Finding.plain(edit, 1))
    return joined(parts, len(sentences))


def _apply(text: list[str], words: Words, edits: list[Edit]) -> None:
    """Make each edit in the part of `text` where it starts."""
    edges, starts = (list(accumulate(map(len, side), initial=0)) for side in (words, text[:-1]))
    for start, end, new in sorted(edits, reverse=True):
        at = bisect_right(starts, edges[start]) - 1
        inside = Edit(edges[start], edges[end], new).moved(-starts[at])
        if inside.end <= len(text[at]):
            text[at] = apply_edits(text[at], [inside])


def _may_be_english(words: Words, lexicon: Lexicon) -> bool:
    spelled_out = tuple(w for w in words if w.strip().lower() not in lexicon.abbreviations)
    shortened = len(words) - len(spelled_out)
    return 4 * shortened > sum(map(bool, map(letters, words))) or is_english(spelled_out, lexicon)


def _edits(model: Model, readings: list[Reading], may_add: bool) -> list[list[Edit]]:
    edits: list[list[Edit]] = [[] for _ in readings]
    spans = []
    for row, reading in enumerate(readings):
        if may_add and not _is_informal(reading, model.lexicon):
            continue
        for tag, span in _flagged(reading, model.lexicon):
            if tag == Tag.DELETE:
                edits[row].append(Edit(span.start, span.end, ""))
            else:
                spans.append((row, span))
    for (row, span), texts in zip(spans, model.write([span for _, span in spans]), strict=True):
        old = "".join(bare(span.reading.words[span.start : span.end]))
        sure = _SURE if may_add else math.inf
        scores = {
            text: _rescored(old, text, score, sure, model.lexicon) for text, score in texts.items()
        }
        best = max(scores, key=scores.__getitem__, default=None)
        if best is not None and scores[best] > _UNSURE and (span.start or best.startswith(" ")):
            edits[row].append(Edit(span.start, span.end, best))
    return edits


def _is_informal(reading: Reading, lexicon: Lexicon) -> bool:
    """A finished sentence of ordinary words is standard, whatever else may be said of it."""
    flagged = bare(tuple(compress(reading.words, reading.errors > 0.5)))
    odd = (w == "i" or w in lexicon.abbreviations or is_non_word(w, lexicon) for w in flagged)
    return any(odd) or bool(_SLOPPY.search("".join(reading.words)))


def _flagged(reading: Reading, lexicon: Lexicon) -> Iterator[tuple[Tag, Span]]:
    for at in (reading.errors > 0.5).nonzero()[0].tolist():
        tag = Tag(1 + int(reading.tags[at, 1:].argmax()))
        word = "".join(reading.words[at : at + 1])
        core = word.strip().lower()
        if tag == Tag.INSERT or not word:
            yield Tag.INSERT, Span(reading, at, at)
        elif _KEPT.search(word) or "-" in reading.words[max(at - 1, 0) : at + 2]:
            continue
        elif tag == Tag.REPLACE:
            given = [f" {meaning}" for meaning in lexicon.abbreviations.get(core, ())]
            given = given or (
                [" " + core] if core in lexicon else [*respellings(" " + core, lexicon)]
            )
            given += [" " + text[1].upper() + text[2:] for text in given]
            yield tag, Span(reading, at, at + 1, given)
        elif not letters(core) or lexicon.abbreviations.get(core) == []:
            yield tag, Span(reading, at, at + 1)


def _rescored(old: str, text: str, score: float, sure: float, lexicon: Lexicon) -> float:
    """The decoder sees no letters, so what it writes must be checked against them."""
    new = [word for word in bare(split_words(text)) if letters(word)]
    meanings = [meaning.lower().split() for meaning in lexicon.abbreviations.get(old, ())]
    stands_for = next((len(m) for m in meanings if new[-len(m) :] == m), 0)
    core = letters(old)
    if core and not stands_for:
        last = letters("".join(new[-1:]))
        odd = core.isalpha() and lexicon.count(old) < _RARE
        alike = odd and last[:1] == core[0] and new[-1] in lexicon
        alike = alike and 3 * LCSseq.similarity(core, last) >= 2 * len(core)
        if last != core and not alike:
            return -math.inf
    added = new[: len(new) - (stands_for or bool(core))]
    small = all(word.partition("'")[0] in english.FUNCTION_WORDS for word in added)
    if added and (score < sure or not small):
        return -math.inf
    # A listed meaning is taken at the worst, and the decoder only ranks those.
    return max(score + _LISTED, _UNSURE + 1 / (1 - score)) if stands_for else score
