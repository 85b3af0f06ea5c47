"""Recasts sentences as the headings, list items and cells that documents also hold."""

import re
from itertools import groupby, pairwise
from random import Random

from psg_lsp.proofread import english

_DESCRIPTION = re.compile(r"^[^,]* (?:is|are|returns|contains) ((?:the|an?) [^,;:()]{12,}\.)$")


def maybe_fragment(sentence: str, random: Random) -> str:
    chance = random.random()
    # What follows "is" describes a thing, as the entries of a reference page do.
    if chance > 0.75 and (found := _DESCRIPTION.search(sentence)):
        return found[1][0].upper() + found[1][1:]
    if chance > 0.11 or not sentence.endswith("."):
        return sentence
    item = sentence[:-1]
    if chance > 0.05:
        return item
    words = item.split()
    if chance > 0.025:
        common = words and (words[0].lower() in english.FUNCTION_WORDS or words[0].endswith("s"))
        return item[0].lower() + item[1:] if common else item
    # What follows an article, up to the next small word, is most often a noun phrase.
    runs = [list(run) for _, run in groupby(words, english.FUNCTION_WORDS.__contains__)]
    phrases = [
        " ".join(run).rstrip(",;:")
        for before, run in pairwise(runs)
        if before[-1] in english.ARTICLES and len(run) <= 4 and "".join(run).isalpha()
    ]
    if not phrases:
        return item
    phrase = random.choice(phrases)
    titled = " ".join(word[0].upper() + word[1:] for word in phrase.split())
    return random.choice([phrase, titled, titled[0] + phrase[1:]])
