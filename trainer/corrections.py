"""Tells the corrections in a revision log from its changes of style and content."""

from psg_lsp.model.diff import diff_words
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.words import sentence_words
from psg_lsp.proofread import english, guards
from psg_lsp.proofread.change import Change
from psg_lsp.proofread.kinds import Kind, classify
from psg_lsp.proofread.language import is_english
from psg_lsp.text import apply_edits
from trainer.files import Pair

_OFTEN_MISSING = english.ARTICLES | english.PREPOSITIONS | english.AUXILIARIES | {"it", "you"}
_MOST_OTHER_EDITS = 2  # Past this a sentence was rewritten, and its small edits follow from that.


def only_corrections(pair: Pair, lexicon: Lexicon) -> Pair | None:
    """The pair with its other edits already made in the source; None if no correction is left."""
    words = sentence_words(pair.source)
    edits = diff_words(words, sentence_words(pair.target))
    others = [edit for edit in edits if not _is_correction(Change(words, edit), lexicon)]
    if len(others) == len(edits) or len(others) > _MOST_OTHER_EDITS:
        return None
    if not is_english(words, lexicon):
        return None
    return pair._replace(source=apply_edits(words, others).strip())


def _is_correction(change: Change, lexicon: Lexicon) -> bool:
    kind = classify(change, lexicon)
    if guards.changes_meaning(change, kind, lexicon) or guards.is_variant(change, lexicon):
        return False
    changed = {*change.removed, *change.added}
    if changed == {"a", "an"} and guards.depends_on_sound(change):
        return False
    match kind:
        case Kind.CAPITALIZATION:
            opens = not change.before and change.after[-1:] == ["."]
            return change.old == ["i"] or (opens and change.old_text.islower())
        case Kind.PUNCTUATION:
            return bool(change.after) and changed <= {",", ";"}
        case Kind.SPELLING:
            return change.new[0] in lexicon
        case Kind.INSERT | Kind.DELETE:
            return len(change.old + change.new) <= 2 and changed <= _OFTEN_MISSING
        case Kind.REPLACE:
            if change.respells:
                return change.new[0] in lexicon and "'" not in change.old[0] + change.new[0]
            content = changed - english.FUNCTION_WORDS
            small = len(change.old) <= 2 and len(change.new) <= 2
            return small and all(map(str.isalpha, changed)) and changed - content <= _OFTEN_MISSING
    return True
