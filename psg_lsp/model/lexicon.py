"""A model's word list: what is a word, what lies near a non-word, and how words inflect."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

NOUN, VERB, ADJECTIVE = "NVJ"
# The slots of a verb. A noun has the first two.
BASE, S_FORM, ING_FORM, PAST, PARTICIPLE = range(5)
COMPARATIVE, SUPERLATIVE = 1, 2  # An adjective has these after its base.
_START = re.compile(r"[ /]([^ /]{1,3})")


class Family(NamedTuple):
    """The forms of one word. A slot may have several spellings."""

    part: str
    slots: list[list[str]]

    def slots_of(self, word: str) -> set[int]:
        return {slot for slot, forms in enumerate(self.slots) if word in forms}


@dataclass(eq=False)
class Lexicon:
    counts: dict[str, int]  # By word, in lower case.
    inflections: list[str]  # A family a line, such as "V eat eats eating ate eaten".
    # What a team does again and again: substitutions, as exact old and new text, and commas.
    house_style: dict[str, list[str]] = field(default_factory=dict)
    comma_habits: list[str] = field(default_factory=list)
    # What the words of messages stand for. Only a model that has learned to normalize has these.
    abbreviations: dict[str, list[str]] = field(default_factory=dict)
    technical: list[str] = field(default_factory=list)  # Far commoner in technical prose.

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        return cls(**json.loads(path.read_bytes()))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), separators=(",", ":")), encoding="utf-8")

    def __contains__(self, word: str) -> bool:
        return word.lower().removesuffix("'s") in self.counts

    def count(self, word: str) -> int:
        return self.counts.get(word.lower(), 0)

    def families(self, word: str) -> list[Family]:
        word = word.lower()
        lines = (line.split() for line in self._lines_by_start.get(word[:3], ()) if word in line)
        found = (Family(part, [slot.split("/") for slot in slots]) for part, *slots in lines)
        return [family for family in found if family.slots_of(word)]

    def forms(self, word: str) -> list[str]:
        """The other inflections of `word`."""
        found = {form for family in self.families(word) for slot in family.slots for form in slot}
        return sorted(found - {word.lower()})

    def irregular(self, word: str) -> list[str]:
        """What a non-word with a regular ending stands for, as "taught" does for "teached"."""
        word = word.lower()
        if word in self or not word.endswith(("ed", "s")):
            return []
        part, first = (NOUN, S_FORM) if word.endswith("s") else (VERB, PAST)
        stems = [word[:-1], word[:-2]] + [word[:-3]] * (word[-4:-3] == word[-3:-2])
        forms = {
            slot[0]
            for stem in stems
            for family in self.families(stem)
            if family.part == part and BASE in family.slots_of(stem)
            for slot in family.slots[first:]
        }
        return sorted(form for form in forms if OSA.distance(form, word) > 1)

    def near(self, word: str, distance: int, limit: int) -> list[str]:
        """Other words within `distance` slips, the nearest and then the commonest first."""
        word = word.lower()
        found = [
            (apart, -self.counts[other], other)
            for length in range(len(word) - distance, len(word) + distance + 1)
            for other, apart, _ in process.extract(
                word,
                self._words_by_length.get(length, []),
                scorer=OSA.distance,
                score_cutoff=distance,
                limit=None,
            )
            if apart
        ]
        return [other for _, _, other in sorted(found)[:limit]]

    def count_technical(self, words: Iterable[str]) -> int:
        return sum(word.strip().lower() in self._technical for word in words)

    @cached_property
    def _technical(self) -> frozenset[str]:
        return frozenset(self.technical)

    @cached_property
    def _words_by_length(self) -> dict[int, list[str]]:
        words = defaultdict(list)
        for word in self.counts:
            words[len(word)].append(word)
        return words

    @cached_property
    def _lines_by_start(self) -> dict[str, list[str]]:
        """By the first three letters of each form. An index of whole forms would take 15 MB."""
        lines = defaultdict(list)
        for line in self.inflections:
            for start in set(_START.findall(line)):
                lines[start].append(line)
        return lines
