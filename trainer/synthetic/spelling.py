"""Mistakes in how a word is written: slips, mix-ups, gaps and hyphens."""

from collections import defaultdict

from psg_lsp.model.words import Words
from psg_lsp.proofread import english
from psg_lsp.text import Edit
from trainer.synthetic.maker import Maker
from trainer.synthetic.typos import misspell
from trainer.wordlist import one_slip_from

_GROUPS = (
    "their there they're|your you're|its it's|then than|to too|lose loose|affect effect|"
    "accept except|whose who's|were where|weather whether|of off|form from|an and|"
    "this these|that those|much many|less fewer|other others another|who which|lead led|"
    "advice advise|principal principle|passed past|choose chose|quite quiet|know now|"
    "though through thought|been being|sight site cite|peace piece|right write|here hear|"
    "whole hole|break brake|bare bear|complement compliment|breath breathe|role roll|"
    "life live|lives lifes|believe belief|proof prove|loss lost|ensure insure|good well|"
    "they them their|he him his|she her|we us our|i me|you your|it its|if of|is it in|as has|"
    "on one|or of|by buy|be by|new knew|later latter|lets let's|every all|each all|what that|"
    "it they|its their|them it|themselves themself|rise raise|since sense|manner manor|wait weight"
)
CONFUSED: dict[str, list[str]] = defaultdict(list)
for _group in map(str.split, _GROUPS.split("|")):
    for _word in _group:
        CONFUSED[_word] += _group


class Spelling(Maker):
    def typo(self, words: Words, at: int, word: str) -> Edit | None:
        if not self._ordinary(words, at) or self.random.random() > len(word) / 8:
            return None
        wrong = misspell(word, self.random)
        if len(wrong) > 5 and self.random.random() < 0.12:
            wrong = misspell(wrong, self.random)
        return None if wrong in self.lexicon else self._put(words, at, [wrong])

    def logged_misspelling(self, words: Words, at: int, word: str) -> Edit | None:
        if not self._ordinary(words, at) or self.random.random() > len(word) / 8:
            return None
        return self._put(words, at, self.logged.misspellings.get(word, []))

    def real_word_slip(self, words: Words, at: int, word: str) -> Edit | None:
        if not self._ordinary(words, at):
            return None
        near = [other for other in one_slip_from(word) if self.lexicon.counts.get(other, 0) > 15]
        likely = [
            other
            for other in near
            if (other[0] == word[0] or other == word[1:])
            and english.american(other) != english.american(word)
            and (len(other) != len(word) or self.random.random() < 0.4)
        ]
        return self._put(words, at, likely)

    def confused_word(self, words: Words, at: int, word: str) -> Edit | None:
        common = self.lexicon.count(word) > 50_000
        if common and self.random.random() < 0.8:
            return None
        return self._put(words, at, CONFUSED.get(word, []))

    def logged_phrase(self, words: Words, at: int, word: str) -> Edit | None:
        for length in (3, 2):
            wrong = self.logged.phrases.get(words[at : at + length])
            if wrong and at + length <= len(words):
                return Edit(at, at + length, self.random.choice(wrong))
        return None

    def doubled_word(self, words: Words, at: int, word: str) -> Edit | None:
        if not word.isalpha() or (
            word not in english.FUNCTION_WORDS and self.random.random() < 0.7
        ):
            return None
        if at and self.random.random() < 0.15:
            return Edit(at, at, "".join(words[at : at + 2]))
        return Edit(at, at + 1, f"{words[at]} {word}")

    def joined_words(self, words: Words, at: int, word: str) -> Edit | None:
        if not at or not self._ordinary(words, at) or not words[at - 1].strip().isalpha():
            return None
        if self.random.random() < 0.05:  # The space comes one key early, or late.
            both, cut = words[at - 1] + word, len(words[at - 1]) + self.random.choice([-1, 1])
            return Edit(at - 1, at + 1, f"{both[:cut]} {both[cut:]}") if cut > 1 else None
        known = (words[at - 1].strip() + word) in self.lexicon
        if not known and self.random.random() < 0.8:
            return None
        return Edit(at, at + 1, word)

    def split_word(self, words: Words, at: int, word: str) -> Edit | None:
        if not self._ordinary(words, at, 5):
            return None
        cuts = [
            cut
            for cut in range(2, len(word) - 2)
            if min(self.lexicon.count(word[:cut]), self.lexicon.count(word[cut:])) > 200
        ]
        if not cuts and self.random.random() > 0.02:
            return None
        cut = self.random.choice(cuts or range(1, len(word)))
        return self._put(words, at, [word[:cut] + gap + word[cut:] for gap in "   -"])

    def dropped_hyphens(self, words: Words, at: int, word: str) -> Edit | None:
        """From a compound before its noun, which is where the hyphens are needed."""
        end = at
        while words[end : end + 1] == ("-",) and "".join(words[end + 1 : end + 2]).isalpha():
            end += 2
        following = "".join(words[end : end + 1])
        if end == at or not words[at - 1].startswith(" ") or not following[1:].isalpha():
            return None
        if following[1:] in english.FUNCTION_WORDS and self.random.random() < 0.7:
            return None
        return Edit(at, end, "".join(words[at:end]).replace("-", " "))
