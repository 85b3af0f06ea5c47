"""Sentences to findings: tag, propose, verify, choose, and look again at what was changed."""

import re
from collections.abc import Sequence

from psg_lsp.model.diff import diff_words
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.model import Model, Reading
from psg_lsp.model.words import Words, sentence_words, split_words
from psg_lsp.proofread import guards
from psg_lsp.proofread.candidates import (
    Candidate,
    breaks_house_style,
    is_non_word,
    may_be_misspelt,
    propose,
)
from psg_lsp.proofread.change import Change
from psg_lsp.proofread.finding import Finding
from psg_lsp.proofread.kinds import Kind, classify
from psg_lsp.proofread.language import is_english
from psg_lsp.proofread.verify import choose, verify
from psg_lsp.proofread.windows import Window, joined, windows
from psg_lsp.text import Edit, apply_edits

_PASSES = 3
_SHORT = 9  # Words and marks.
# An article that may not suit the sound after it.
_A_OR_AN = re.compile(r" (?:[Aa] (?:[aeio]|u[^s]|h(?:on|our|eir))|[Aa]n (?:[^\Waeio]|eu|one))")
_ALTERNATIVE = 0.25  # The share of the best fix's score that another needs to be offered too.


def correct(model: Model, sentences: Sequence[str], threshold: float) -> list[list[Finding]]:
    drafts = [
        draft
        for at, words in enumerate(map(sentence_words, sentences))
        if is_english(words, model.lexicon)
        for draft in windows(model, at, words)
    ]
    active = list(
        zip(drafts, first_reading(model, [d.words for d in drafts], threshold), strict=True)
    )
    for passes_left in reversed(range(_PASSES)):
        proposed = propose(model, [reading for _, reading in active], threshold)
        proposed = verify(model, proposed, threshold)
        known: list[tuple[Window, Reading]] = []
        unread: list[tuple[Window, Words]] = []
        for (draft, _), candidates in zip(active, proposed, strict=True):
            chosen = choose(candidates, threshold)
            taken = _take(draft, chosen, candidates, model)
            if len(taken) == 1:
                known.append((draft, taken[0].after))
            elif taken and passes_left:
                words = split_words(apply_edits(draft.words, [f.edit for f in draft.findings]))
                unread += [(draft, words)] * model.fits(words)
        readings = model.read([words for _, words in unread], [0] * len(unread))
        active = known + [(d, r) for (d, _), r in zip(unread, readings, strict=True)]
    return joined(drafts, len(sentences))


def first_reading(model: Model, sentences: Sequence[Words], threshold: float = 1) -> list[Reading]:
    """Plainly correct sentences leave at the early exit."""
    calibration = model.manifest.calibration
    usual = calibration.exit_below * min(threshold / calibration.thresholds.get("normal", 1), 1)
    return model.read(sentences, [usual * _leeway(words, model.lexicon) for words in sentences])


def _leeway(words: Words, lexicon: Lexicon) -> float:
    """The share of the exit's usual bar. The early head sees no letters, and knows no sounds."""
    if breaks_house_style(words, lexicon) or _A_OR_AN.search("".join(words)):
        return 0
    # The exit saves least on a short sentence, and misses most there.
    share = min(max(len(words) - _SHORT, 0) / _SHORT, 1)
    unknown = [word for word in words if word.islower() and is_non_word(word, lexicon)]
    if near_misses := [word for word in unknown if may_be_misspelt(word, lexicon)]:
        # Written twice, a misspelling looks meant.
        return share / 4 if len(set(near_misses)) == len(near_misses) else 0
    return share / 2 if unknown else share


def _take(
    draft: Window, chosen: list[Candidate], candidates: list[Candidate], model: Model
) -> list[Candidate]:
    """Add this pass's fixes to the draft, in terms of the words that the writer wrote."""
    earlier = sorted(draft.findings, key=lambda finding: finding.edit)
    taken = []
    for candidate in chosen:
        edit = candidate.change.edit
        growth, touched = _trace(edit, earlier)
        if not touched:
            others = _alternatives(candidate, candidates)
            finding = Finding(edit, candidate.kind, candidate.score, others).moved(-growth)
        elif len(touched) == 1 and touched[0] in draft.findings:
            merged = _merge(draft.words, touched[0], edit.moved(-growth), candidate.score, model)
            if merged is None:
                continue
            draft.findings.remove(touched[0])
            finding = merged
        else:
            continue
        draft.findings.append(finding)
        taken.append(candidate)
    return taken


def _trace(edit: Edit, earlier: list[Finding]) -> tuple[int, list[Finding]]:
    """How many words the fixes before `edit` added, and the fixes that it runs into."""
    growth = total = 0
    touched = []
    for finding in earlier:
        start, end, text = finding.edit
        length = len(split_words(text))
        at = start + total
        total += length - (end - start)
        # Two replacements may be neighbours. Anything else that meets is one change.
        neighbours = length and start < end and edit.text and edit.start < edit.end
        gap = max(edit.start - (at + length), at - edit.end)
        if gap < 0 or (gap == 0 and not neighbours and not _is_comma(edit, finding)):
            touched.append(finding)
        elif edit.start >= at + length:
            growth = total
    return growth, touched


def _is_comma(edit: Edit, finding: Finding) -> bool:
    """A comma beside a replaced word has nothing to do with it."""
    edits = (edit, finding.edit)
    return any(e.text == "," for e in edits) and any(e.text and e.start < e.end for e in edits)


def _merge(
    words: Words, earlier: Finding, edit: Edit, score: float, model: Model
) -> Finding | None:
    """One fix that does the work of `earlier` and then of `edit`, if that is still a fair fix."""
    once = split_words(apply_edits(words, [earlier.edit]))
    edits = diff_words(words, split_words(apply_edits(once, [edit])))
    if len(edits) != 1:
        return None
    change = Change(words, edits[0])
    kind = classify(change, model.lexicon)
    steps = (Change(words, earlier.edit), Change(once, edit))
    respelled = earlier.kind is Kind.SPELLING and all(step.new for step in steps)
    if not respelled and guards.forbidden(change, kind, model.lexicon):
        return None
    return Finding(edits[0], kind, min(score, earlier.score))


def _alternatives(best: Candidate, candidates: list[Candidate]) -> tuple[Edit, ...]:
    return tuple(
        other.change.edit
        for other in sorted(candidates, key=lambda candidate: -candidate.score)
        if other is not best
        and other.change.edit[:2] == best.change.edit[:2]
        and other.score >= _ALTERNATIVE * best.score
        and other.features["left"] < 0.5
    )
