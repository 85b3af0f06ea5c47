"""Mistakes of punctuation and of capitals."""

import re
from random import Random

from psg_lsp.model.words import Words
from psg_lsp.proofread import english, guards
from psg_lsp.proofread.change import Change
from psg_lsp.text import Edit
from trainer.synthetic.maker import Maker

_JOINT = re.compile(
    r"(?<=[a-z]{2})(?:;|, (?:and|but|so)|,? because) "
    r"((?:it|they|he|she|we|there|you|I|this (?:is|was|can|will|means)|however,|therefore,) .{12,})"
)


def comma_splice(sentence: str, random: Random) -> tuple[str, str] | None:
    """Two clauses joined by a bare comma, and the same as two sentences."""
    joint = _JOINT.search(sentence, 25)
    if not joint or sentence[-1] != "." or random.random() < 0.5:
        return None
    first, second = sentence[: joint.start()], joint[1]
    return f"{first}, {second}", f"{first}. {second[0].upper()}{second[1:]}"


class Punctuation(Maker):
    def dropped_comma(self, words: Words, at: int, word: str) -> Edit | None:
        if word != ",":
            return None
        restored = Change(words[:at] + words[at + 1 :], Edit(at, at, ","))
        optional = guards.optional_comma(restored) and self.random.random() < 0.9
        return None if optional else Edit(at, at + 1, "")

    def needless_comma(self, words: Words, at: int, word: str) -> Edit | None:
        if not at or not words[at - 1].strip().isalpha() or not words[at].startswith(" "):
            return None
        tempting = word in english.AUXILIARIES | english.MODALS or "that" in (
            word,
            words[at - 1][1:],
        )
        return Edit(at, at, ",") if tempting or self.random.random() < 0.1 else None

    def bad_punctuation(self, words: Words, at: int, word: str) -> Edit | None:
        following = "".join(words[at + 1 : at + 2])
        if word not in (",", ".", "?", ":") or self.random.random() < 0.6:
            return None
        if following[:1] == " " and following[1:].isalpha() and self.random.random() < 0.5:
            return Edit(at, at + 2, word + following[1:])
        return Edit(at, at + 1, self.random.choice([" " + word, word * 2]))

    def wrong_case(self, words: Words, at: int, word: str) -> Edit | None:
        if at == 0 and words[-1] != ".":
            return None
        if words[at].istitle() and self._ordinary(words, at, 3) and self.random.random() < 0.03:
            return Edit(at, at + 1, words[at][:3].upper() + words[at][3:])  # A slow shift key.
        if words[at].istitle() and (word == "i" or self.random.random() < 0.6):
            named = not self.lexicon.families(word) or self.random.random() < 0.1
            return Edit(at, at + 1, words[at].lower()) if named or at == 0 else None
        if at and self._ordinary(words, at) and self.random.random() < 0.04:
            return Edit(at, at + 1, words[at].title())
        return None

    def wrong_apostrophe(self, words: Words, at: int, word: str) -> Edit | None:
        if words[at] == "'" and words[at - 1].endswith("s"):
            return Edit(at, at + 1, "")
        if "'" in word[1:]:
            lost = words[at].replace("'", "")
            wrong = [lost, lost, lost, lost[:-1]] if word.endswith("'s") else [lost]
            return Edit(at, at + 1, self.random.choice(wrong))
        if word.endswith("s") and word[:-1] in self.lexicon.forms(word):
            return self._put(words, at, [word[:-1] + "'s"]) if self.random.random() < 0.08 else None
        return None
