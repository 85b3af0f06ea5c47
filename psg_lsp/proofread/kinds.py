"""Names the kind of a change. Where the kind is not certain, it is Replace, Insert or Delete."""

from enum import StrEnum

from psg_lsp.model.diff import Tag, tag_of
from psg_lsp.model.lexicon import BASE, NOUN, S_FORM, VERB, Lexicon
from psg_lsp.proofread import english
from psg_lsp.proofread.change import Change, letters


class Kind(StrEnum):
    """The values are the stable codes of diagnostics."""

    SPELLING = "spelling"
    AGREEMENT = "subject-verb-agreement"
    VERB_FORM = "verb-form"
    NOUN_NUMBER = "noun-number"
    WORD_FORM = "word-form"
    ARTICLE = "article"
    PREPOSITION = "preposition"
    REPEATED_WORD = "repeated-word"
    WORD_ORDER = "word-order"
    CAPITALIZATION = "capitalization"
    APOSTROPHE = "apostrophe"
    HYPHENATION = "hyphenation"
    SPACING = "spacing"
    PUNCTUATION = "punctuation"
    DIALECT = "dialect"
    REPLACE = "replace"
    INSERT = "insert"
    DELETE = "delete"

    @property
    def title_text(self) -> str:
        if self is Kind.AGREEMENT:
            return "Subject-verb agreement"
        return self.replace("-", " ").capitalize()


PLAIN = {Tag.REPLACE: Kind.REPLACE, Tag.INSERT: Kind.INSERT, Tag.DELETE: Kind.DELETE}
# After these a verb has no subject to agree with.
_TAKE_BARE_VERB = english.MODALS | {"to", "do", "does", "did", "not", "cannot", "let", "please"}
_SUBJECTS = {"i", "we", "he", "she", "they", "who"}


def classify(change: Change, lexicon: Lexicon) -> Kind:
    old, new = change.old, change.new
    if letters(change.old_text) == letters(change.edit.text):
        return _same_letters(change)
    if not new and old in (change.before[-len(old) :], change.after[: len(old)]):
        return Kind.REPEATED_WORD
    if sorted(old) == sorted(new):
        return Kind.WORD_ORDER
    changed = {*change.removed, *change.added}
    if changed and changed <= english.ARTICLES:
        return Kind.ARTICLE
    # Alone, "to" may as well mark an infinitive.
    if changed - {"to"} and changed <= english.PREPOSITIONS:
        return Kind.PREPOSITION
    if len(old) == len(new) == 1 and new[0] in lexicon.irregular(old[0]):
        return Kind.NOUN_NUMBER if old[0].endswith("s") else Kind.VERB_FORM
    if change.respells and old[0] not in lexicon:
        return Kind.SPELLING
    if len(old) == len(new) == 1 and (inflection := _inflection(change, lexicon)):
        return inflection
    return PLAIN[tag_of(change.edit)]


def _same_letters(change: Change) -> Kind:
    old, new = change.old_text, change.edit.text
    if old.lower() == new.lower():
        return Kind.CAPITALIZATION
    if "".join(change.old) == "".join(change.new):
        return Kind.SPACING
    for mark, kind in (("'", Kind.APOSTROPHE), ("-", Kind.HYPHENATION)):
        same = "".join(change.old).replace(mark, "") == "".join(change.new).replace(mark, "")
        if same and letters(old):
            return kind
    return Kind.PUNCTUATION


def _inflection(change: Change, lexicon: Lexicon) -> Kind | None:
    (old,), (new,) = change.old, change.new
    governed = any(word in _TAKE_BARE_VERB or word.endswith("n't") for word in change.before[-3:])
    agreement = Kind.VERB_FORM if governed else Kind.AGREEMENT
    if english.agree(old, new):
        return agreement
    kinds = set()
    for family in lexicon.families(old):
        if not family.slots_of(new):
            continue
        if family.part == VERB:
            slots = min(family.slots_of(old)), min(family.slots_of(new))
            kinds.add(agreement if set(slots) == {BASE, S_FORM} else Kind.VERB_FORM)
        else:
            kinds.add(Kind.NOUN_NUMBER if family.part == NOUN else Kind.WORD_FORM)
    if Kind.AGREEMENT in kinds and _SUBJECTS.intersection(change.before[-1:]):
        return Kind.AGREEMENT
    return Kind.WORD_FORM if len(kinds) > 1 else next(iter(kinds), None)
