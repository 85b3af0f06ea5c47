"""Rewrites informal text as standard English, word by word, with the tagger and its decoder.

The writer has asked for this, so the guards of a suggestion do not hold.
"""

import math
import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import LCSseq

from psg_lsp.errors import PsgError
from psg_lsp.model.diff import Tag, diff_words, tag_of
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.model import Model, Reading, Span
from psg_lsp.model.words import Words, sentence_words, split_words
from psg_lsp.proofread import english
from psg_lsp.proofread.candidates import respellings
from psg_lsp.proofread.change import bare, letters
from psg_lsp.proofread.finding import Finding
from psg_lsp.proofread.kinds import PLAIN
from psg_lsp.proofread.language import is_english
from psg_lsp.proofread.windows import joined, windows
from psg_lsp.text import PLACEHOLDER, Edit, apply_edits

_PASSES = 2
_UNSURE = math.log(0.1)  # A word stays unless its rewriting scores above this.
_LISTED = 4  # What a known abbreviation's meaning gains in log probability.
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
    texts = [window.words for window in parts]
    active = list(range(len(parts)))
    for _ in range(_PASSES):
        readings = model.read([texts[at] for at in active], [0] * len(active), informal=True)
        changed = [(at, e) for at, e in zip(active, _edits(model, readings), strict=True) if e]
        for at, edits in changed:
            texts[at] = split_words(apply_edits(texts[at], edits))
        active = [at for at, _ in changed if model.fits((*texts[at], "."))]
    for window, words in zip(parts, texts, strict=True):
        edits = diff_words(window.words, words) if letters("".join(words)) else []
        window.findings += [Finding(edit, PLAIN[tag_of(edit)], 1) for edit in edits]
    return joined(parts, len(sentences))


def _may_be_english(words: Words, lexicon: Lexicon) -> bool:
    spelled_out = tuple(w for w in words if w.strip().lower() not in lexicon.abbreviations)
    shortened = len(words) - len(spelled_out)
    return 4 * shortened > sum(map(bool, map(letters, words))) or is_english(spelled_out, lexicon)


def _edits(model: Model, readings: list[Reading]) -> list[list[Edit]]:
    edits: list[list[Edit]] = [[] for _ in readings]
    spans = []
    for row, reading in enumerate(readings):
        for tag, span in _flagged(reading, model.lexicon):
            if tag == Tag.DELETE:
                edits[row].append(Edit(span.start, span.end, ""))
            else:
                spans.append((row, span))
    for (row, span), texts in zip(spans, model.write([span for _, span in spans]), strict=True):
        old = "".join(bare(span.reading.words[span.start : span.end]))
        scores = {text: score + _bonus(old, text, model.lexicon) for text, score in texts.items()}
        best = max(scores, key=scores.__getitem__, default=None)
        if best is not None and scores[best] > _UNSURE and (span.start or best.startswith(" ")):
            edits[row].append(Edit(span.start, span.end, best))
    return edits


def _flagged(reading: Reading, lexicon: Lexicon) -> Iterator[tuple[Tag, Span]]:
    for at in (reading.errors > 0.5).nonzero()[0].tolist():
        tag = Tag(1 + int(reading.tags[at, 1:].argmax()))
        word = "".join(reading.words[at : at + 1])
        core = word.strip().lower()
        if tag == Tag.INSERT or not word:
            yield Tag.INSERT, Span(reading, at, at)
        elif _KEPT.search(word):
            continue
        elif tag == Tag.REPLACE:
            given = [f" {meaning}" for meaning in lexicon.abbreviations.get(core, ())]
            given = given or ([] if core in lexicon else respellings(" " + core, lexicon))
            given += [" " + text[1].upper() + text[2:] for text in given]
            yield tag, Span(reading, at, at + 1, given)
        elif not letters(core) or lexicon.abbreviations.get(core) == []:
            yield tag, Span(reading, at, at + 1)


def _bonus(old: str, text: str, lexicon: Lexicon) -> float:
    """The decoder sees no letters, so what it writes must be checked against them."""
    new = [word for word in bare(split_words(text)) if letters(word)]
    meanings = [meaning.lower().split() for meaning in lexicon.abbreviations.get(old, ())]
    stands_for = next((len(m) for m in meanings if new[-len(m) :] == m), 0)
    core = letters(old)
    if core and not stands_for:
        last = letters("".join(new[-1:]))
        alike = core.isalpha() and last[:1] == core[0] and new[-1] in lexicon
        alike = alike and 3 * LCSseq.similarity(core, last) >= 2 * len(core)
        if last != core and not alike:
            return -math.inf
    added = new[: len(new) - (stands_for or bool(core))]
    if not all(word.partition("'")[0] in english.FUNCTION_WORDS for word in added):
        return -math.inf
    return _LISTED if stands_for else 0
