"""Puts English mistakes into correct sentences.

Each method makes one kind of mistake at one word, or returns None if that word does not lend
itself. Some results are still correct English. The model cannot tell those from unchanged text,
so it learns a low probability for them, which is right.
"""

from collections import defaultdict
from collections.abc import Callable
from random import Random

from psg_lsp.model.lexicon import BASE, ING_FORM, NOUN, PARTICIPLE, PAST, S_FORM, VERB, Lexicon
from psg_lsp.model.words import Words, match_case, sentence_words
from psg_lsp.proofread import english
from psg_lsp.text import PLACEHOLDER, Edit, apply_edits
from trainer.synthetic.logged import LoggedMistakes
from trainer.synthetic.typos import misspell
from trainer.wordlist import one_slip_from

_CONFUSED = (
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
# Listed as often as writers reach for them by mistake.
_PREPOSITIONS = "in in in on on of of to to for for at with with from by about into as".split()
_STRAYS = "the the a to to is is are be of it that and in for will can have was you more".split()
_DROPPED = english.AUXILIARIES | {"to", "it", "that", "and", "you", "there", "who", "which", "we"}
_SUFFIXES = "ly ally al ic ical ion ation ment ness ity ty ce cy t ive ful ous y er ed ing e ance"
_TRIES = 9  # Words tried for a kind. More would make rare words suspect for their rarity alone.

Mistake = Callable[[Words, int, str], Edit | None]


class Mistakes:
    def __init__(self, lexicon: Lexicon, logged: LoggedMistakes, random: Random) -> None:
        self.lexicon, self.logged, self.random = lexicon, logged, random
        self._confused: dict[str, list[str]] = defaultdict(list)
        for group in map(str.split, _CONFUSED.split("|")):
            for word in group:
                self._confused[word] += [other for other in group if other != word]
        # The weight of each kind for a hasty native writer, and for a learner.
        self._weights: dict[Mistake, tuple[float, float]] = {
            self.typo: (18, 9),
            self.logged_misspelling: (6, 6),
            self.real_word_slip: (5, 2),
            self.confused_word: (6, 6),
            self.logged_phrase: (9, 7),
            self.dropped_article: (6, 14),
            self.needless_article: (1.5, 9),
            self.wrong_article: (3, 3),
            self.wrong_preposition: (2.5, 7),
            self.dropped_preposition: (3, 4),
            self.needless_preposition: (1, 3),
            self.wrong_number: (6, 13),
            self.wrong_agreement: (7, 11),
            self.wrong_verb_form: (7, 11),
            self.wrong_participle: (30, 30),  # Few sentences lend themselves.
            self.wrong_derivation: (2, 4),
            self.regular_inflection: (0.5, 1.5),
            self.dropped_word: (4, 5),
            self.stray_word: (3, 2.5),
            self.doubled_word: (2.5, 0.3),
            self.joined_words: (3, 1.5),
            self.split_word: (2.5, 2),
            self.swapped_words: (1.2, 1.5),
            self.dropped_comma: (5, 6),
            self.needless_comma: (2, 2),
            self.bad_punctuation: (3, 2.5),
            self.wrong_case: (3.5, 3.5),
            self.wrong_apostrophe: (6, 4),
        }

    def corrupt(self, sentence: str) -> str:
        """`sentence` with one mistake or more. A learner makes more than a native writer."""
        words, random = sentence_words(sentence), self.random
        learner = random.random() < 0.45
        wanted = 1 + int(random.expovariate(1) * len(words) * (0.085 if learner else 0.04))
        weights = [weight[learner] for weight in self._weights.values()]
        edits: list[Edit] = []
        taken: set[int] = set()
        for kind in random.choices(list(self._weights), weights, k=5 * min(wanted, 7)):
            for at in random.sample(range(len(words)), min(_TRIES, len(words))):
                edit = kind(words, at, words[at].strip().lower())
                if edit and taken.isdisjoint(span := range(edit.start, max(edit.end, at + 1))):
                    edits.append(edit)
                    taken.update(span)
                    break
            if len(edits) >= min(wanted, 7):
                break
        return apply_edits(words, edits).strip()

    def _put(self, words: Words, at: int, choices: list[str]) -> Edit | None:
        choices = [choice for choice in choices if choice != words[at].strip().lower()]
        if not choices:
            return None
        return Edit(at, at + 1, match_case(self.random.choice(choices), words[at]))

    def _ordinary(self, words: Words, at: int, shortest: int = 2) -> bool:
        """A word of the language, and no name, unless it is a well-known one."""
        word = words[at].strip()
        plain = word.islower() or (word.istitle() and (at == 0 or self.lexicon.count(word) > 150))
        return plain and len(word) >= shortest and word.isalpha() and word in self.lexicon

    def _insert(self, words: Words, at: int, word: str) -> Edit | None:
        if not words[at].startswith(" "):
            return None
        if at == 0:
            common = words[0].istitle() and self.lexicon.families(words[0].strip())
            return Edit(0, 1, f" {word.title()}{words[0].lower() if common else words[0]}")
        return Edit(at, at, " " + word)

    def _drop(self, words: Words, at: int) -> Edit | None:
        if not all(word.startswith(" ") for word in words[at : at + 2]) or at + 1 == len(words):
            return None
        if at == 0 and words[0].istitle() and words[1].islower():
            return Edit(0, 2, words[1].title())
        return Edit(at, at + 1, "")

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
            if other[0] == word[0]
            and english.american(other) != english.american(word)
            and (len(other) != len(word) or self.random.random() < 0.4)
        ]
        return self._put(words, at, likely)

    def confused_word(self, words: Words, at: int, word: str) -> Edit | None:
        common = self.lexicon.count(word) > 50_000
        if common and self.random.random() < 0.8:
            return None
        return self._put(words, at, self._confused.get(word, []))

    def logged_phrase(self, words: Words, at: int, word: str) -> Edit | None:
        for length in (3, 2):
            wrong = self.logged.phrases.get(words[at : at + length])
            if wrong and at + length <= len(words):
                return Edit(at, at + length, self.random.choice(wrong))
        return None

    def dropped_article(self, words: Words, at: int, word: str) -> Edit | None:
        return self._drop(words, at) if word in english.ARTICLES else None

    def needless_article(self, words: Words, at: int, word: str) -> Edit | None:
        before = words[at - 1].strip().lower() if at else ","
        opens = before in english.PREPOSITIONS | english.AUXILIARIES | english.CONJUNCTIONS
        opens |= before in (",", "that") or self._is_verb(before)
        if not opens or not word.isalpha() or word in english.FUNCTION_WORDS:
            return None
        if before == "to" and self._is_verb(word):
            return None
        indefinite = "an" if word[0] in "aeiou" else "a"
        return self._insert(words, at, "the" if self.random.random() < 0.72 else indefinite)

    def wrong_article(self, words: Words, at: int, word: str) -> Edit | None:
        if PLACEHOLDER in "".join(words[at + 1 : at + 2]):
            return None
        wrong = {"a": ["an", "an", "the"], "an": ["a"], "the": ["a", *["the"] * 4]}
        return self._put(words, at, [self.random.choice(wrong.get(word, [word]))])

    def wrong_preposition(self, words: Words, at: int, word: str) -> Edit | None:
        return self._put(words, at, _PREPOSITIONS) if word in _PREPOSITIONS else None

    def dropped_preposition(self, words: Words, at: int, word: str) -> Edit | None:
        return self._drop(words, at) if word in _PREPOSITIONS else None

    def needless_preposition(self, words: Words, at: int, word: str) -> Edit | None:
        before = words[at - 1].strip() if at else ""
        invites = self._is_verb(before) or before in english.MODALS | {"despite", "most", "many"}
        if not invites or word in english.PREPOSITIONS:
            return None
        wrong = "to" if before in english.MODALS else self.random.choice(_PREPOSITIONS)
        return self._insert(words, at, wrong)

    def _is_verb(self, word: str) -> bool:
        """Whether the word's family is used as a verb often enough."""
        count = self.lexicon.count
        return any(
            count(slots[ING_FORM][0]) + count(slots[PAST][0]) > count(slots[BASE][0]) / 4
            for part, slots in self.lexicon.families(word)
            if part == VERB
        )

    def _inflect(self, words: Words, at: int, part: str, slots: list[int]) -> Edit | None:
        word = words[at].strip().lower()
        if not self._ordinary(words, at):
            return None
        forms = [
            family.slots[slot][0]
            for family in self.lexicon.families(word)
            for slot in slots
            if family.part == part and word not in family.slots[slot]
        ]
        return self._put(words, at, forms)

    def wrong_number(self, words: Words, at: int, word: str) -> Edit | None:
        # Writers drop a plural ending far more often than they add one.
        if word in english.FUNCTION_WORDS or (word[-1:] != "s" and self.random.random() < 0.75):
            return None
        return self._inflect(words, at, NOUN, [BASE, S_FORM])

    def wrong_agreement(self, words: Words, at: int, word: str) -> Edit | None:
        for forms in english.AGREEING:
            if word in forms:
                return self._put(words, at, sorted(forms - {"am"}))
        families = [family for family in self.lexicon.families(word) if family.part == VERB]
        if not self._is_verb(word) or min(families[0].slots_of(word)) > S_FORM or word == "be":
            return None
        before = words[at - 1].strip().lower() if at else ""
        if before in english.ARTICLES | english.PREPOSITIONS and self.random.random() < 0.8:
            return None
        return self._inflect(words, at, VERB, [BASE, S_FORM])

    def wrong_verb_form(self, words: Words, at: int, word: str) -> Edit | None:
        if not self._is_verb(word) or (word in english.AUXILIARIES and self.random.random() < 0.7):
            return None
        if word.endswith("ing") and self.random.random() < 0.1:
            edit = self._inflect(words, at, VERB, [BASE])
            return edit._replace(text=" to" + edit.text) if edit and at else None
        if at and words[at - 1] == " to" and self.random.random() < 0.3:
            edit = self._inflect(words, at, VERB, [ING_FORM])
            return edit and Edit(at - 1, at + 1, self.random.choice(["", " for"]) + edit.text)
        return self._inflect(words, at, VERB, [BASE] * 6 + [1, 2, 2, 3, 3, 3, 4, 4])

    def wrong_participle(self, words: Words, at: int, word: str) -> Edit | None:
        """An irregular verb's past for its participle, as in "have went"."""
        before = [other.strip().lower() for other in words[max(at - 3, 0) : at]]
        governed = any(b in english.AUXILIARIES or b.endswith(("'ve", "n't")) for b in before)
        verbs = (slots for part, slots in self.lexicon.families(word) if part == VERB)
        pasts = [
            slots[PAST][0]
            for slots in verbs
            if word in slots[PARTICIPLE] and word not in slots[PAST]
        ]
        common = self.lexicon.count(word) > 5000 and self.random.random() < 0.7
        return self._put(words, at, pasts) if governed and not common else None

    def wrong_derivation(self, words: Words, at: int, word: str) -> Edit | None:
        if not self._ordinary(words, at, 5):
            return None
        endings = ["", *_SUFFIXES.split()]
        stems = {word.removesuffix(ending) for ending in endings if len(word) - len(ending) > 3}
        others = {stem + ending for stem in stems for ending in endings}
        others -= set(self.lexicon.forms(word))
        common = [other for other in sorted(others) if self.lexicon.count(other) > 40]
        close = [other for other in common if other[:5] == word[:5]]
        return self._put(words, at, close)

    def regular_inflection(self, words: Words, at: int, word: str) -> Edit | None:
        regular = [
            slots[BASE][0] + "s" if part == NOUN else slots[BASE][0].removesuffix("e") + "ed"
            for part, slots in self.lexicon.families(word)
            if word in slots[-1] and part in (NOUN, VERB) and word not in english.AUXILIARIES
        ]
        return self._put(words, at, [form for form in regular if form not in self.lexicon])

    def dropped_word(self, words: Words, at: int, word: str) -> Edit | None:
        return self._drop(words, at) if word in _DROPPED else None

    def stray_word(self, words: Words, at: int, word: str) -> Edit | None:
        """A leftover from rewording: most often beside another small word."""
        nearby = [other.strip() for other in words[max(at - 2, 0) : at + 2]]
        small = [other for other in nearby if other in english.FUNCTION_WORDS]
        if not at or not (small or self._is_verb(word)):
            return None
        return self._insert(words, at, self.random.choice(_STRAYS + small * 4))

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
        known = (words[at - 1].strip() + word) in self.lexicon
        if not known and self.random.random() < 0.8:
            return None
        return Edit(at, at + 1, word)

    def split_word(self, words: Words, at: int, word: str) -> Edit | None:
        if words[at] == "-" and 0 < at < len(words) - 1 and words[at + 1].isalpha():
            return Edit(at, at + 1, " ") if self.random.random() < 0.6 else None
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
        return self._put(words, at, [f"{word[:cut]} {word[cut:]}"])

    def swapped_words(self, words: Words, at: int, word: str) -> Edit | None:
        pair = words[at : at + 2]
        if len(pair) < 2 or not all(w.startswith(" ") and w.islower() for w in pair):
            return None
        small = any(w.strip() in english.FUNCTION_WORDS or w.endswith("ly") for w in pair)
        return Edit(at, at + 2, pair[1] + pair[0]) if small else None

    def dropped_comma(self, words: Words, at: int, word: str) -> Edit | None:
        return Edit(at, at + 1, "") if word == "," else None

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
        if word == ";":
            return Edit(at, at + 1, ",")
        if word not in (",", ".", "?", ":") or self.random.random() < 0.6:
            return None
        if following[:1] == " " and following[1:].isalpha() and self.random.random() < 0.5:
            return Edit(at, at + 2, word + following[1:])
        return Edit(at, at + 1, self.random.choice([" " + word, word * 2]))

    def wrong_case(self, words: Words, at: int, word: str) -> Edit | None:
        if at == 0 and words[-1] != ".":
            return None
        if words[at].istitle() and (word == "i" or self.random.random() < 0.6):
            named = word in self.lexicon and not self.lexicon.families(word)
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
