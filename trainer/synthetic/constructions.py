"""Seeks out sentences with a construction that writers often get wrong, and gets it wrong.

Most such constructions are rare, so mistakes put at random places would hardly ever teach them.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from psg_lsp.model.lexicon import (
    ADJECTIVE,
    BASE,
    COMPARATIVE,
    ING_FORM,
    NOUN,
    PARTICIPLE,
    PAST,
    S_FORM,
    SUPERLATIVE,
    VERB,
    Lexicon,
)
from psg_lsp.proofread import english
from trainer.synthetic.grammar import MISTAKEN_FOR
from trainer.synthetic.neighbours import Neighbours
from trainer.synthetic.spelling import CONFUSED

_TABLE = Path(__file__).with_suffix(".txt")
_SEARCHED = 600_000  # Characters, from a random place.
_FIELD = re.compile(r"\{([a-z]*)(?::([a-z]+))?\}")
_CLOSED = {
    "subject": "I|you|he|she|it|we|they",
    "object": "me|you|him|her|us|them",
    "auxiliary": "am|is|are|was|were|can|will|should|have|has",
    "frequency": "always|never|often|usually",
    "preposition": "|".join(MISTAKEN_FOR),
    "function": "|".join(sorted(english.FUNCTION_WORDS)),
    "confusable": "|".join(CONFUSED),
}
_SLOTS = {
    "base": (VERB, BASE),
    "sform": (VERB, S_FORM),
    "ing": (VERB, ING_FORM),
    "past": (VERB, PAST),
    "participle": (VERB, PARTICIPLE),
    "noun": (NOUN, BASE),
    "plural": (NOUN, S_FORM),
    "adjective": (ADJECTIVE, BASE),
    "comparative": (ADJECTIVE, COMPARATIVE),
    "superlative": (ADJECTIVE, SUPERLATIVE),
}
_WITHIN = {"irregular": "past", "mass": "noun"}  # Narrower classes.


class _Construction(NamedTuple):
    weight: float
    pattern: re.Pattern[str]
    wrongs: list[str]


class Constructions:
    def __init__(self, lexicon: Lexicon, neighbours: Neighbours, random: Random) -> None:
        self._lexicon, self._neighbours, self._random = lexicon, neighbours, random
        self._table = list(_read_table())

    def find(self, text: str) -> tuple[str, str] | None:
        """A line of `text` with a mistake in it, and as it was."""
        random = self._random
        _, pattern, wrongs = random.choices(self._table, [row.weight for row in self._table])[0]
        start = random.randrange(len(text))
        for match in pattern.finditer(text, start, start + _SEARCHED):
            words = {name: word for name, word in match.groupdict().items() if word}
            if all(self._belongs(name, words) for name in words):
                wrong = self._fill(random.choice(wrongs), words)
                if wrong and wrong != words["part"]:
                    head = text[text.rfind("\n", 0, match.start()) + 1 : match.start("part")]
                    tail = text[match.end("part") : text.index("\n", match.end("part"))]
                    return head + wrong + tail, head + words["part"] + tail
        return None

    def _belongs(self, name: str, words: dict[str, str]) -> bool:
        """Whether the word that was matched for a class is truly of it."""
        word, count, share = words[name], self._lexicon.count, self._neighbours.share
        match name:
            case "head":  # A word that takes this preposition.
                bound = share(word, words["preposition"]) > 0.3
                return bound and word not in english.FUNCTION_WORDS
            case "transitive":
                return share(word, "the") > 0.2 and any(
                    self._form(word, slot, "base") for slot in ("base", "sform", "past", "ing")
                )
            case "adverb":
                return bool(self._form(word, name, "adjective"))
            case "confusable":  # Each about as often, however common it is.
                return self._random.random() * count(word) < 1500
            case "mass":
                seldom = count(word) > 100 + 4 * count(self._form(word, name, "plural"))
                return seldom and self._belongs("noun", {"noun": word})
            case "irregular":
                return not word.endswith("ed") and word not in english.FUNCTION_WORDS
            case "noun" if self._form(word, "adjective", "comparative"):
                return False
        if name in _SLOTS:
            small = word in english.FUNCTION_WORDS - english.AUXILIARIES
            return not small and bool(self._form(word, name, name))
        return True

    def _fill(self, wrong: str, words: dict[str, str]) -> str:
        """Empty, if a word lacks the form that is asked for."""
        forms = []

        def field(match: re.Match[str]) -> str:
            word = words[match[1] or "part"]
            word = word if word == "I" else word.lower()
            forms.append(self._form(word, match[1], match[2]) if match[2] else word)
            return forms[-1]

        filled = _FIELD.sub(field, wrong)
        opens = words["part"][0].isupper() and not words["part"].startswith("I ")
        return (filled[:1].upper() + filled[1:] if opens else filled) if all(forms) else ""

    def _form(self, word: str, name: str, form: str) -> str:
        """That form of a word of the class `name`, or nothing."""
        lexicon, pick = self._lexicon, self._random.choice

        def known(options: list[str]) -> str:
            return next((option for option in options if lexicon.count(option) > 20), "")

        match name, form:
            case _, "other":
                return pick(MISTAKEN_FOR[word])
            case _, "confused":
                return pick(CONFUSED[word])
            case _, "joined":
                return known([word.replace(" ", "")])
            case _, "agreeing":
                sets = [forms - {word, "am"} for forms in english.AGREEING if word in forms]
                either = self._form(word, "sform", "base") or self._form(word, "base", "sform")
                return min(sets[0]) if sets else either
            case _, "regular":
                base = self._form(word, name, "base")
                stem = self._form(base, "base", "ing").removesuffix("ing")
                return "" if not stem or stem + "ed" in lexicon else stem + "ed"
            case "adverb", _:
                stems = [word[:-2], word[:-3] + "y", word[:-1] + "e", word[:-4]]
                return known(stems) if word.endswith("ly") and len(word) > 5 else ""
            case _, "adverb":
                return known([word + "ly", word[:-1] + "ily", word[:-1] + "y"])
        part, slot = _SLOTS[_WITHIN.get(name, name)]
        families = (f for f in lexicon.families(word) if f.part == part and word in f.slots[slot])
        return next((family.slots[_SLOTS[form][1]][0] for family in families), "")


def _read_table() -> Iterator[_Construction]:
    for line in _TABLE.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            weight, rest = line.split(" ", 1)
            pattern, wrongs = rest.split(" => ")
            pattern = pattern.replace(">", r")(?![\w'-])").replace("<", "(?P<part>")
            pattern = _FIELD.sub(lambda m: rf"(?P<{m[1]}>{_CLOSED.get(m[1], '[a-z]+')})\b", pattern)
            whole = rf"(?<![\w'-]){pattern}" if pattern[0] != "," else pattern
            yield _Construction(float(weight), re.compile(whole), wrongs.split("|"))
