"""Findings in sentences to suggestions in a document: ranges, messages and source edits."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import accumulate

from psg_lsp.model.words import Words, sentence_words
from psg_lsp.proofread.change import Change, letters
from psg_lsp.proofread.finding import Finding
from psg_lsp.proofread.kinds import Kind
from psg_lsp.prose.edits import to_source
from psg_lsp.prose.formats import Prose
from psg_lsp.prose.sentence import Role, Sentence
from psg_lsp.text import PLACEHOLDER, Edit

_CURLY = "\u2019"


@dataclass(frozen=True)
class Fix:
    title: str
    edits: tuple[Edit, ...]


@dataclass(frozen=True)
class Suggestion:
    start: int  # The squiggle, as offsets in the source. It is never empty.
    end: int
    kind: Kind
    message: str
    fixes: tuple[Fix, ...]  # The best first. A tagger may flag words and know no fix.
    deletes: bool
    old: str  # The words in question, as the writer wrote them.
    key: str  # Names the change and its neighbours, wherever they move.
    sentence: Sentence


def suggest(prose: Prose, findings: Mapping[str, Sequence[Finding]]) -> list[Suggestion]:
    """The suggestions of every sentence that `findings` has."""
    curly = prose.source.count(_CURLY) > prose.source.count("'")
    suggestions: list[Suggestion] = []
    for at, sentence in enumerate(prose.sentences):
        if found := findings.get(sentence.text):
            runs_on = _may_run_on(sentence, prose.sentences[at - 1] if at else None)
            suggestions += _in_sentence(sentence, found, curly, runs_on)
    heard = (s for s in suggestions if not prose.silence.covers(s.start, s.start + 1))
    return sorted(heard, key=lambda suggestion: suggestion.start)


def best_edits(suggestions: Iterable[Suggestion]) -> list[Edit]:
    """The first fix of each. Those of one document never overlap."""
    return [edit for s in suggestions for fix in s.fixes[:1] for edit in fix.edits]


def _may_run_on(sentence: Sentence, previous: Sentence | None) -> bool:
    """Whether lower case may be right at the start: in a list, or after a displayed formula."""
    if sentence.offset:
        return False
    if sentence.block.role is not Role.PARAGRAPH:
        return True
    return (
        previous is not None and not previous.finished and previous.block.role is not Role.HEADING
    )


def _in_sentence(
    sentence: Sentence, findings: Sequence[Finding], curly: bool, runs_on: bool
) -> Iterator[Suggestion]:
    words = sentence_words(sentence.text)
    if _CURLY in sentence.text or "'" in sentence.text:
        curly = _CURLY in sentence.text
    view = _View(sentence, words, curly)
    taken = -1
    for finding in findings:
        if _suits_its_place(finding, words, sentence, runs_on):
            continue
        start, end, old, what, fix = view.describe(finding.edit)
        fixes = [fix, *(view.describe(edit)[-1] for edit in finding.alternatives)]
        if not finding.has_fix:
            what, fixes = f'something may be wrong at "{old}"', []
        elif not fix.edits or fix.edits[0].start < taken:
            continue
        else:
            taken = fix.edits[-1].end
        if finding.kind in (Kind.INSERT, Kind.DELETE):
            what = what.removeprefix(f"{finding.kind} ")
        change = Change(words, finding.edit)
        around = [*change.before[-2:], change.old_text, finding.edit.text, *change.after[:2]]
        yield Suggestion(
            *sentence.block.source_span(start, end),
            finding.kind,
            f"{finding.kind.title_text}: {what}",
            tuple(fix for fix in fixes if fix.edits),
            not finding.edit.text,
            old,
            sha256("\n".join(around).encode(errors="replace")).hexdigest()[:16],
            sentence,
        )


def _suits_its_place(finding: Finding, words: Words, sentence: Sentence, runs_on: bool) -> bool:
    """Whether what the model found is right where the sentence stands, which it cannot see."""
    start, end, text = finding.edit
    if finding.kind is Kind.CAPITALIZATION:
        # Someone who opens a block in lower case goes on that way.
        habit = words[start - 1] in ".!?" and sentence.block.text[0].islower()
        return habit if start else runs_on
    if finding.kind is not Kind.ARTICLE:
        return False
    added = len(text.split()) - (end - start)
    # Programmers leave articles out, and a heading may have them or not.
    role = sentence.block.role
    return (added > 0 and role is Role.COMMENT) or (added != 0 and role is Role.HEADING)


class _View:
    """A sentence's words as offsets in its block."""

    def __init__(self, sentence: Sentence, words: Words, curly: bool) -> None:
        self._block, self._words, self._curly = sentence.block, words, curly
        self._first = sentence.offset
        # The first word's space is the model's, and not in the text.
        self._edges = list(accumulate(map(len, words), initial=sentence.offset - 1))

    def describe(self, edit: Edit) -> tuple[int, int, str, str, Fix]:
        """The range to underline, its text, the change in words, and the fix."""
        text = edit.text.replace("'", _CURLY) if self._curly else edit.text
        fix = to_source(self._block, self._in_block(edit._replace(text=text)))
        words, (first, last, _) = self._words, edit
        if not text:
            start, end, old = self._range(first, last)
            return start, end, old, f'delete "{old}"', Fix(f'Delete "{old}"', fix)
        if first == last:
            following = "".join(words[first : first + 1])
            after = bool(first) and not (text.startswith(" ") and letters(following))
            after = after and not (following and PLACEHOLDER in words[first - 1])
            at = first - after
            start, end, old = self._range(at, at + 1)
            place = f' {"after" if at < first else "before"} "{old}"' if letters(old) else ""
            title = f'Insert "{text.strip()}"'
            return start, end, old, f'insert "{text.strip()}"{place}', Fix(title, fix)
        # A change of the space before a word shows only beside the word before it.
        if first and words[first].startswith(" ") != text.startswith(" "):
            first -= 1
            text = self._range(first, first + 1)[2] + text
        start, end, old = self._range(first, last)
        new = text.strip()
        return start, end, old, f'"{old}" \u2192 "{new}"', Fix(f'Change to "{new}"', fix)

    def _range(self, first: int, last: int) -> tuple[int, int, str]:
        start, end = self._edges[first] + self._words[first].startswith(" "), self._edges[last]
        return start, end, self._block.text[start:end].replace(PLACEHOLDER, "\u2026")

    def _in_block(self, edit: Edit) -> Edit:
        start, end, text = self._edges[edit.start], self._edges[edit.end], edit.text
        if start >= self._first:
            return Edit(start, end, text)
        if start == end:
            return Edit(self._first, self._first, text[1:] + " ")
        return Edit(self._first, end + (not text), text[1:])
