"""Holds a text to American or to British spelling, for writers who ask for one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.words import match_case, sentence_words
from psg_lsp.proofread import english
from psg_lsp.proofread.finding import Finding
from psg_lsp.proofread.kinds import Kind
from psg_lsp.proofread.language import is_english
from psg_lsp.text import Edit

# The variants that belong to one side only. Others, such as "towards", pass on both.
_BRITISH = re.compile(
    r"\w\wour|is(?:e|ing|ation|able)|ys(?:ed?$|er|ing)|[bt]r(?:es?|ed)$|(?:def|off|lic|pret)ence|"
    r"^grey|^sceptic|^artefact|^aluminium|^mould|^programmes?$|^practis|(?P<doubled>ll(?:ed|ing)$)"
)
_ALSO_AMERICAN = re.compile(r"^(?:timbre|prise|glamour)")
# Oxford spelling has -ize, and Britain has gas meters, computer programs and licensed practices.
_ALSO_BRITISH = re.compile(r"iz|meter|program|licens|practic")


def with_dialect(
    sentence: str, findings: Sequence[Finding], dialect: str, lexicon: Lexicon
) -> list[Finding]:
    """`findings` spelled for the dialect, and a finding for each word of the other one."""
    words = sentence_words(sentence)
    if dialect == "any" or not is_english(words, lexicon):
        return list(findings)
    table = _spellings(lexicon, dialect)

    def respell(word: str) -> str:
        other = table.get(word.strip().lower())
        return match_case(other, word) if other else word

    result = [replace(f, edit=f.edit._replace(text=respell(f.edit.text))) for f in findings]
    taken = {at for finding in findings for at in range(finding.edit.start, finding.edit.end)}
    for at, word in enumerate(words):
        # "Labour Party" and "Pearl Harbor" are names.
        named = not word.islower() and (at > 0 or not "".join(words[1:2]).islower())
        if at not in taken and not named and word.startswith(" ") and respell(word) != word:
            result.append(Finding(Edit(at, at + 1, respell(word)), Kind.DIALECT, 1))
    return sorted(result, key=lambda finding: finding.edit)


@lru_cache(maxsize=4)
def _spellings(lexicon: Lexicon, dialect: str) -> dict[str, str]:
    pairs = {}
    for british in lexicon.counts:
        if not (match := _BRITISH.search(british)) or _ALSO_AMERICAN.match(british):
            continue
        american = english.american(british)
        # "refilled" and "refiled" are two words; "travelled" and "traveled" are one.
        one_word = not match["doubled"] or american in lexicon.forms(british)
        if (
            one_word
            and lexicon.count(american) > lexicon.count(british) / 2
            and american != british
        ):
            pairs[british] = american
    if dialect == "american":
        return pairs
    return {us: gb for gb, us in pairs.items() if not _ALSO_BRITISH.search(us)}
