"""Mistakes of grammar: small words, inflections and word order."""

from psg_lsp.model.lexicon import BASE, ING_FORM, NOUN, PARTICIPLE, PAST, S_FORM, VERB
from psg_lsp.model.words import Words
from psg_lsp.proofread import english
from psg_lsp.text import PLACEHOLDER, Edit
from trainer.synthetic.maker import Maker

# Listed as often as writers reach for them by mistake.
_PREPOSITIONS = "in in in on on of of to to for for at with with from by about into as".split()
_STRAYS = "the the a to to is is are be of it that and in for will can have was you more".split()
_DROPPED = english.AUXILIARIES | {"to", "it", "that", "and", "you", "there", "who", "which", "we"}
_SUFFIXES = "ly ally al ic ical ion ation ment ness ity ty ce cy t ive ful ous y er ed ing e ance"
# What a preposition is most often mistaken for.
MISTAKEN_FOR = {
    right: wrong.split()
    for right, wrong in {
        "in": "on on at of for to into",
        "on": "in in in at to of for",
        "at": "in in on",
        "of": "for for in on to about from",
        "for": "to to of of in on",
        "to": "for for with in on of",
        "with": "to by of in",
        "from": "of by in to",
        "by": "with from in",
        "about": "of on for",
        "into": "in to",
    }.items()
}
_ABSTRACT = tuple("tion sion ment ity ety ncy acy ance ence ogy ure age".split())
_UNCOUNTED = frozenset(
    "advice equipment evidence feedback furniture homework information knowledge research "
    "software hardware progress traffic luggage infrastructure money work staff stuff health "
    "technology training damage support transportation pollution education care".split()
)


class Grammar(Maker):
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
        return self._insert(words, at, "the" if self.random.random() < 0.8 else indefinite)

    def wrong_article(self, words: Words, at: int, word: str) -> Edit | None:
        if PLACEHOLDER in "".join(words[at + 1 : at + 2]):
            return None
        wrong = {"a": ["an", "an", "the"], "an": ["a"], "the": ["a", *["the"] * 4]}
        return self._put(words, at, [self.random.choice(wrong.get(word, [word]))])

    def wrong_preposition(self, words: Words, at: int, word: str) -> Edit | None:
        if word not in _PREPOSITIONS:
            return None
        likely = self.random.random() < 0.75 and MISTAKEN_FOR.get(word)
        return self._put(words, at, likely or _PREPOSITIONS)

    def dropped_preposition(self, words: Words, at: int, word: str) -> Edit | None:
        return self._drop(words, at) if word in _PREPOSITIONS else None

    def needless_preposition(self, words: Words, at: int, word: str) -> Edit | None:
        before = words[at - 1].strip() if at else ""
        invites = self._is_verb(before) or before in english.MODALS | {"despite", "most", "many"}
        if not invites or word in english.PREPOSITIONS:
            return None
        wrong = "to" if before in english.MODALS else self.random.choice(_PREPOSITIONS)
        return self._insert(words, at, wrong)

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
        if word in english.FUNCTION_WORDS or (word[-1:] != "s" and self.random.random() < 0.72):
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

    def swapped_words(self, words: Words, at: int, word: str) -> Edit | None:
        pair = words[at : at + 2]
        if len(pair) < 2 or not all(w.startswith(" ") and w.islower() for w in pair):
            return None
        small = any(w.strip() in english.FUNCTION_WORDS or w.endswith("ly") for w in pair)
        return Edit(at, at + 2, pair[1] + pair[0]) if small else None

    def needless_auxiliary(self, words: Words, at: int, word: str) -> Edit | None:
        """As in "it is happens" and "they were agreed"."""
        before = words[at - 1].strip().lower() if at else "the"
        bound = english.FUNCTION_WORDS - english.PRONOUNS - english.MODALS
        if before in bound or word in english.FUNCTION_WORDS or not self._is_verb(word):
            return None
        if before in english.MODALS:
            return self._insert(words, at, "be")
        if word.endswith("ing") or not before.isalpha():
            return None
        options = ["is", "was", "are", "were", "been"] if word.endswith("ed") else ["is", "are"]
        return self._insert(words, at, self.random.choice(options))

    def counted_mass(self, words: Words, at: int, word: str) -> Edit | None:
        """A plural for a noun that seldom has one."""
        plural = word[:-1] + "ies" if word.endswith("y") else word + "s"
        seldom = self.lexicon.count(word) > 30 + 6 * self.lexicon.count(plural)
        abstract = word.endswith(_ABSTRACT) and seldom and self.random.random() < 0.6
        counted = (abstract or word in _UNCOUNTED) and self._ordinary(words, at)
        return self._put(words, at, [plural]) if counted else None
