"""Misspells one word, as fingers and ears do."""

import re
from random import Random
from string import ascii_lowercase

from psg_lsp.proofread.slips import NEAR_KEYS

_SOUND_ALIKE = [
    (one, other)
    for group in (
        "ie ei|ance ence|ant ent|able ible|tion sion|er or ar|ph f|c s|c k|ck k|s z|ea ee e|ou o u|"
        "ly ley|ally ly|ely ly|ies ys|ied yed|ful full|ous us|al le el|i y|sc s|wh w|ai a|qu q|"
        "ary ery|cial tial|in en|de di|ing eing|gh g|x cs|th t|l r|au ua|ci ti"
    ).split("|")
    for one in group.split()
    for other in group.split()
    if one != other
]


def misspell(word: str, random: Random) -> str:
    at = random.randrange(len(word)) if random.random() < 0.25 else random.randrange(1, len(word))
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    near = random.choice(NEAR_KEYS.get(letter, ascii_lowercase))
    slips = {
        head + tail: 24,
        head + tail[:1] + letter + tail[1:]: 14,
        head + near + tail: 7,
        head + random.choice([near + letter, letter + near]) + tail: 7,
        head + random.choice(word) + letter + tail: 5,
        head + letter * 2 + tail: 7,
    }
    if doubles := list(re.finditer(r"(\w)\1", word)):
        double = random.choice(doubles).start()
        slips[word[:double] + word[double + 1 :]] = 20
    if vowels := list(re.finditer(r"(?<=\w)[aeiou]", word)):
        vowel = random.choice(vowels).start()
        slips[word[:vowel] + random.choice("aeiou") + word[vowel + 1 :]] = 14
    if sounds := [pair for pair in _SOUND_ALIKE if pair[0] in word]:
        right, wrong = random.choices(sounds, [len(right) ** 2 for right, _ in sounds])[0]
        slips[wrong.join(word.rsplit(right, 1))] = 14
    return random.choices(list(slips), list(slips.values()))[0]
