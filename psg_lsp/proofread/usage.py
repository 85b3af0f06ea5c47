"""Ways of saying a thing that are right, though a model would prefer the commoner one."""

import re

from psg_lsp.model.lexicon import Lexicon
from psg_lsp.proofread import english
from psg_lsp.proofread.change import Change
from psg_lsp.proofread.kinds import Kind

_ONE_OF_MANY = re.compile(r"\bone of (?:[\w'-]+ ){1,5}(?:that|who|which)$")  # A plural follows.
_IZE = re.compile(r"(\w{4,}i)[sz](?:e[sdr]?|ing|able|ations?)")
_OF_HEALTH = re.compile(r"(?:look|feel|seem)(?:s|ed|ing)?|felt")


def is_accepted(change: Change, kind: Kind, lexicon: Lexicon) -> bool:
    """Whether what the change would replace is such a usage."""
    old, new = change.old, change.new
    if kind is Kind.WORD_ORDER:
        return _is_movable_adverb(old)
    if not len(old) == len(new) == 1:
        return False
    if kind in (Kind.AGREEMENT, Kind.WORD_FORM) and new[0].removesuffix("n't").endswith("s"):
        one_of_many = _ONE_OF_MANY.search(" ".join(change.before[-8:]))
        return bool(one_of_many) or (kind is Kind.AGREEMENT and _follows_collective(change))
    previous = "".join(change.before[-1:])
    if old[0] in english.ORDINAL_ADVERBS:
        return change.after[:1] == [","]
    if old + new == ["well", "good"]:
        return bool(_OF_HEALTH.fullmatch(previous))
    if previous == "-" and new[0] in english.PREPOSITIONS:  # As in "add-ons" and "how-tos".
        return old[0] == new[0] + "s"
    return kind is Kind.SPELLING and _is_unlisted_form(old[0], lexicon)


def _is_movable_adverb(words: list[str]) -> bool:
    """As in "also can" and "can also"."""
    adverbs = [word for word in words if word in english.MOVABLE or word.endswith("ly")]
    verbs = english.MODALS | english.AUXILIARIES
    return len(words) == 2 and len(adverbs) == 1 and not verbs.isdisjoint(words)


def _follows_collective(change: Change) -> bool:
    """As in "the committee are". In "a member of the team", the team is not the subject."""
    *opening, last = ["", *change.before[-4:]]
    return last in english.COLLECTIVES and english.PREPOSITIONS.isdisjoint(opening)


def _is_unlisted_form(word: str, lexicon: Lexicon) -> bool:
    """Whether the lexicon has another form of a verb in -ize: "parametrizing" is then a word."""
    verb = _IZE.fullmatch(word)
    return bool(verb and any(verb[1] + end in lexicon for end in ("zation", "zed", "zable")))
