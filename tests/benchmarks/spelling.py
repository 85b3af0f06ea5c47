"""Puts real misspellings, from a revision log, into other unseen sentences."""

import argparse
from importlib.resources import files
from pathlib import Path
from random import Random

from symspellpy import SymSpell, Verbosity

from psg_lsp.model.folder import BUNDLED, LEXICON
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.words import sentence_words
from tests.benchmarks.quality import fix
from trainer.files import read_pairs, read_prose
from trainer.synthetic.logged import LoggedMistakes

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to psg-lsp fix.")
    parser.add_argument("pairs", type=Path, help="edits that the model has not seen")
    parser.add_argument("prose", type=Path, help="sentences that it has not seen")
    given, others = parser.parse_known_args()
    lexicon, logged, random = Lexicon.load(BUNDLED / LEXICON), LoggedMistakes(), Random(0)
    logged.add_pairs(read_pairs(given.pairs), lexicon)
    sentences = list(read_prose(given.prose))
    cases = []
    for right, wrongs in logged.misspellings.items():
        if right in lexicon and (hosts := [s for s in sentences if f" {right} " in s]):
            for wrong in sorted(set(wrongs)):
                cases.append((right, random.choice(hosts), wrong))
    outputs = fix([host.replace(f" {r} ", f" {w} ", 1) for r, host, w in cases], others)
    speller = SymSpell()
    speller.load_dictionary(files("symspellpy") / "frequency_dictionary_en_82_765.txt", 0, 1)
    results = [
        (
            right in speller.words,
            sentence_words(output).count(f" {right}") == sentence_words(host).count(f" {right}"),
            [found.term for found in speller.lookup(wrong, Verbosity.TOP)] == [right],
        )
        for (right, host, wrong), output in zip(cases, outputs, strict=True)
    ]
    for name, rows in (("all words", results), ("dictionary words", [r for r in results if r[0]])):
        _, ours, theirs = map(sum, zip(*rows, strict=True))
        print(f"{name}: of {len(rows)}, psg's first suggestion mends {ours}, SymSpell's {theirs}")
