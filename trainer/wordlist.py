"""Builds an English lexicon from two published word lists and the counts of the training prose."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.resources import files
from string import ascii_lowercase

from psg_lsp.model.lexicon import ADJECTIVE, NOUN, VERB, Lexicon
from psg_lsp.text import PLACEHOLDER, STRAIGHT_QUOTES

_WORD = re.compile(r"(?<![\w'])[a-zA-Z]+(?:'[a-z]+)?(?!\w)")
_SLOTS = {
    "NOUN": (NOUN, ["NN", "NNS"]),
    "VERB": (VERB, ["VB", "VBZ", "VBG", "VBD", "VBN"]),
    "ADJ": (ADJECTIVE, ["JJ", "JJR", "JJS"]),
}
_TECHNICAL_RATIO = 6
_JARGON_COUNT = 6  # A word that no list has must be this common in the prose,
_TYPO_RATIO = 100  # and not this much rarer than a word one slip away,
_SURE_COUNT = 25  # unless it is commoner than any misspelling is.


def build_lexicon(sentences: Iterable[str]) -> Lexicon:
    seen: Counter[str] = Counter()
    for sentence in sentences:
        seen.update(_WORD.findall(sentence.translate(STRAIGHT_QUOTES).lower()))
    table = files("symspellpy") / "frequency_dictionary_en_82_765.txt"
    listed = {line.split()[0] for line in table.read_text("utf-8-sig").splitlines()}
    jargon = {
        word
        for word, count in seen.items()
        if count >= _JARGON_COUNT
        and word not in listed
        and not word.endswith("'s")
        and (
            count >= _SURE_COUNT
            or all(seen[other] < _TYPO_RATIO * count for other in one_slip_from(word))
        )
    }
    known = listed | jargon
    families = sorted({line for word in known for line in _families(word, known)})
    return Lexicon({word: seen[word] for word in sorted(known)}, families)


def technical_words(technical: Iterable[str], plain: Iterable[str]) -> list[str]:
    """The placeholder, and the words that are far commoner in the first prose."""
    ours, theirs = (
        Counter(word for sentence in prose for word in re.findall("[a-z]+", sentence.lower()))
        for prose in (technical, plain)
    )
    ratio = _TECHNICAL_RATIO * ours.total() / max(theirs.total(), 1)
    often = (word for word, count in ours.items() if count >= max(15, ratio * (theirs[word] + 1)))
    return [PLACEHOLDER, *sorted(often)]


def one_slip_from(word: str) -> Iterator[str]:
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase + "'":
            yield head + letter + tail
            yield head + letter + tail[1:]


def _families(lemma: str, known: set[str]) -> Iterator[str]:
    import lemminflect  # Slow to import, and only a first model needs it.

    for universal, (part, tags) in _SLOTS.items():
        forms = lemminflect.getAllInflections(lemma, universal)
        forms.setdefault("VBN", forms.get("VBD", ()))
        slots = [
            [
                form
                for form in forms.get(tag, ())
                if form in known and (form != lemma or part == VERB)
            ]
            for tag in tags[1:]
        ]
        if all(slots):
            yield " ".join([part, lemma, *("/".join(slot) for slot in slots)])
