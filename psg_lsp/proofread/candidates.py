"""Candidate fixes for flagged words: from the decoder, the speller and the inflection table."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from rapidfuzz.distance import OSA

from psg_lsp.model.diff import Tag, diff_words
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.model import Model, Reading, Span
from psg_lsp.model.words import Words, match_case, split_words
from psg_lsp.proofread import guards
from psg_lsp.proofread.change import Change
from psg_lsp.proofread.kinds import Kind, classify
from psg_lsp.proofread.slips import slip_cost
from psg_lsp.text import Edit, apply_edits

FLAGGED = 0.25  # A word is worth a second look from this probability of an error,
_LEAST_FLAG = 0.004  # or from this one if it is a near miss of a word, or not house style.
_SHORT_OF = 0.75  # On its flag alone, no fix passes from under this share of the threshold.
LONGEST_RUN = 4  # Words in one span.
_VERIFIED = 3  # Each verification is an encoder pass, so a span gets at most this many,
_WITHIN = 0.9  # and only for candidates whose rough score is this close to its best.
_HOPELESS = math.log(0.18)
_MOVED = 0.15  # Words may be in the wrong order if each is flagged this much.
_UNSUSPECTED = 0.1  # A non-word flagged less than this gets one candidate, one slip away.


@dataclass
class Candidate:
    change: Change
    kind: Kind
    before: Reading
    result: Words  # The sentence with the change made.
    flag: float  # The tagger's probability that the span is wrong.
    written: float  # The decoder's log probability of the new text.
    house_style: bool
    mends_non_word: bool  # Then the distance says more than the decoder, which sees no letters.
    lead: float = field(init=False)  # Its rough score, less that of the best rival for its span.
    first: dict[str, float] = field(init=False)  # The features known before it is verified.
    after: Reading = field(init=False)
    features: dict[str, float] = field(init=False)
    score: float = field(init=False)

    @property
    def slips(self) -> int:
        """A lost apostrophe is the likeliest slip of all, and counts as none."""
        return self.change.distance - (self.kind is Kind.APOSTROPHE)

    @cached_property
    def slip_cost(self) -> float:
        return slip_cost(self.change.old[0], self.change.edit.text.strip().lower())

    @property
    def rough_score(self) -> float:
        if self.mends_non_word:
            return max(self.written, -16) / 6 + 1.6 * (1 - self.slip_cost)
        return 0 if self.house_style else math.log(max(self.flag, 1e-6)) + self.written / 2


def is_non_word(word: str, lexicon: Lexicon) -> bool:
    word = word.strip()
    return word[1:].islower() and word.replace("'", "").isalpha() and word not in lexicon


@lru_cache(maxsize=1 << 15)
def may_be_misspelt(word: str, lexicon: Lexicon) -> bool:
    """Whether it is a non-word in lower case, one slip from a word."""
    plain = word.islower() and word.startswith(" ") and len(word) > 4
    return plain and is_non_word(word, lexicon) and bool(lexicon.near(word.strip(), 1, 1))


def breaks_house_style(words: Words, lexicon: Lexicon) -> bool:
    return bool(lexicon.house_style) and any(p in lexicon.house_style for p in phrases(words))


def phrases(words: Words) -> Iterator[str]:
    for start in range(len(words)):
        for end in range(start + 1, min(start + LONGEST_RUN, len(words)) + 1):
            yield "".join(words[start:end])


def propose(
    model: Model, readings: Sequence[Reading], threshold: float = 0
) -> list[list[Candidate]]:
    """For each sentence, the candidates that pass the guards and deserve to be verified."""
    spans = [
        (at, span, flag)
        for at, reading in enumerate(readings)
        if reading.states is not None
        for span, flag in _flagged_spans(reading, model.lexicon)
        if not FLAGGED <= flag < _SHORT_OF * threshold or _lexicon_doubts(span, model.lexicon)
    ]
    found: list[dict[Words, Candidate]] = [{} for _ in readings]
    written = model.write([span for _, span, _ in spans])
    for (at, span, flag), texts in zip(spans, written, strict=True):
        made = (_candidate(span, flag, *item, model.lexicon) for item in texts.items())
        ranked = sorted(filter(None, made), key=lambda candidate: -candidate.rough_score)
        for candidate in ranked[:_VERIFIED]:
            rivals = [other.rough_score for other in ranked[:2] if other is not candidate]
            candidate.lead = min(candidate.rough_score - max(rivals, default=-math.inf), 2)
            bar = ranked[0].rough_score - _WITHIN
            if not candidate.mends_non_word:
                bar = max(bar, _HOPELESS)
            elif flag < _UNSUSPECTED and (candidate.slips > 1 or candidate is not ranked[0]):
                continue
            rival = found[at].get(candidate.result)
            better = rival is None or rival.rough_score < candidate.rough_score
            if better and candidate.rough_score >= bar and model.fits(candidate.result):
                found[at][candidate.result] = candidate
    return [list(candidates.values()) for candidates in found]


def _lexicon_doubts(span: Span, lexicon: Lexicon) -> bool:
    words = span.reading.words[span.start : span.end]
    return "".join(words) in lexicon.house_style or any(is_non_word(w, lexicon) for w in words)


def _flagged_spans(reading: Reading, lexicon: Lexicon) -> Iterator[tuple[Span, float]]:
    words = reading.words
    wrong = (reading.tags[:, Tag.REPLACE] + reading.tags[:, Tag.DELETE]).tolist()
    for at, word in enumerate(words):
        rare = _LEAST_FLAG if may_be_misspelt(word, lexicon) else _UNSUSPECTED
        if (missing := float(reading.tags[at, Tag.INSERT])) >= FLAGGED:
            yield Span(reading, at, at), missing
        if wrong[at] >= (_LEAST_FLAG if word in lexicon.house_style else FLAGGED) or (
            wrong[at] >= rare and is_non_word(word, lexicon)
        ):
            given = list(respellings(word, lexicon))
            if wrong[at] < _UNSUSPECTED:  # Scoring the far ones would be wasted.
                given = [text for text in given if OSA.distance(text, word) <= 1]
            given = [*given, *lexicon.house_style.get(word, ())]
            given += ["."] * (word == ",")
            given += [word.title()] * (word.islower() or guards.has_slow_shift(word.strip()))
            yield Span(reading, at, at + 1, given), wrong[at]
        for end in range(at + 2, min(at + LONGEST_RUN, len(words)) + 1):
            run, flags = words[at:end], wrong[at:end]
            given = list(lexicon.house_style.get("".join(run), ()))
            if max(flags) < (_LEAST_FLAG if given else FLAGGED):
                continue
            if len(run) == 2 and run[1].startswith(" ") and run[0].strip() + run[1][1:] in lexicon:
                given.append(run[0] + run[1][1:])
            if len(run) == 2 and run[0] == "," and run[1][1:].islower():
                given.append(". " + run[1][1:].capitalize())
            if min(flags) >= _MOVED and all(word.startswith(" ") for word in run):
                given += ["".join(run[1:] + run[:1]), "".join(run[-1:] + run[:-1])]
            if given or min(flags) >= FLAGGED:
                yield Span(reading, at, end, given), sum(flags) / len(flags)


@lru_cache(maxsize=1 << 12)
def respellings(word: str, lexicon: Lexicon) -> tuple[str, ...]:
    core = word.strip().lower()
    if not core.replace("'", "").isalpha() or len(core) > 30:
        return ()
    if core in lexicon:
        near = [other for other in lexicon.near(core, 1, 4) if len(core) > 3]
        common = [
            other for other in near if lexicon.count(other) > max(lexicon.count(core) / 3, 30)
        ]
        found = lexicon.forms(core) + common
    else:
        found = lexicon.near(core, 1 if len(core) < 4 else 2, 8)
        if not found and len(core) > 7:
            found = lexicon.near(core, 3, 4)
        found += lexicon.irregular(core)
        halves = [(core[:cut], core[cut:]) for cut in range(1, len(core))]
        found += [" ".join(pair) for pair in halves if min(map(lexicon.count, pair)) > 100]
    return tuple(match_case(other, word) for other in found)


def _candidate(
    span: Span, flag: float, text: str, written: float, lexicon: Lexicon
) -> Candidate | None:
    words = span.reading.words
    result = split_words(apply_edits(words, [Edit(span.start, span.end, text)]))
    edits = diff_words(words, result)
    if len(edits) != 1 or not result or not result[0].startswith(" "):
        return None
    change = Change(words, edits[0])
    kind = classify(change, lexicon)
    house_style = change.edit.text in lexicon.house_style.get(change.old_text, ())
    if not house_style and (
        any(word[0].isalpha() and word not in lexicon for word in change.added if word)
        or guards.forbidden(change, kind, lexicon)
    ):
        return None
    replaces = kind is Kind.REPLACE and len(change.new) == 1
    respells = replaces or kind in (Kind.SPELLING, Kind.APOSTROPHE, Kind.SPACING)
    mends = respells and not house_style and is_non_word(change.old_text, lexicon)
    return Candidate(change, kind, span.reading, result, flag, written, house_style, mends)
