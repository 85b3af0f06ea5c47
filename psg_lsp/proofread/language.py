"""Tells English from other languages, and from code, so that psg can stay silent on them."""

import re

from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.words import Words
from psg_lsp.proofread import english

JAPANESE = re.compile(r"[\u3041-\u30ff\u3400-\u9fff]")
# These English words are common in other languages too.
_SHARED = set(
    "a i in an to on do me as so was am her he we of is be by for at us off via or".split()
)
_TELLING = (english.FUNCTION_WORDS | english.NEGATIONS) - _SHARED - {"no"}


def is_english(words: Words, lexicon: Lexicon) -> bool:
    spelled = [word.strip() for word in words if word[-1].isalpha()]
    # Capitals past the first word mostly mark names, which say nothing of the language.
    plain = [word.lower() for at, word in enumerate(spelled) if at == 0 or not word[0].isupper()]
    if not plain:
        return False
    if 2 * sum(not word.isascii() for word in spelled) >= len(spelled):
        return False
    unknown = [word for word in plain if word not in lexicon]
    if len(unknown) == len(spelled):
        return len(unknown) == 1
    telling = sum(word in _TELLING for word in plain)
    # Short foreign words, such as "de" and "und", are in the lexicon but have no English forms.
    doubtful = sum(
        word not in english.FUNCTION_WORDS
        and not lexicon.families(word)
        and lexicon.count(word) < 5000
        for word in plain
        if word in lexicon and len(word) <= 4
    )
    inflecting = sum(len(word) > 3 and bool(lexicon.families(word)) for word in plain)
    familiar = len(plain) - len(unknown) - doubtful + inflecting
    return len(unknown) + doubtful < 2 or familiar + 2 * telling >= 1.5 * len(unknown) + doubtful
