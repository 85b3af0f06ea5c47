"""Puts real misspellings, from the validation histories, into other unseen sentences."""

import argparse
from pathlib import Path
from random import Random

from psg_lsp.model.folder import BUNDLED, LEXICON
from psg_lsp.model.lexicon import Lexicon
from tests.benchmarks.quality import fix
from trainer.files import read_pairs, read_prose
from trainer.synthetic.logged import LoggedMistakes

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to psg-lsp fix.")
    parser.add_argument("data", type=Path)
    given, others = parser.parse_known_args()
    lexicon, logged, random = Lexicon.load(BUNDLED / LEXICON), LoggedMistakes(), Random(0)
    logged.add_pairs(read_pairs(given.data / "revisions-en/dev.jsonl.xz"), lexicon)
    sentences = list(read_prose(given.data / "revisions-en/dev-unedited.txt.xz"))
    cases = []
    for right, wrongs in logged.misspellings.items():
        if right in lexicon and (hosts := [s for s in sentences if f" {right} " in s]):
            for wrong in sorted(set(wrongs)):
                cases.append((right, random.choice(hosts), wrong))
    outputs = fix([host.replace(f" {r} ", f" {w} ", 1) for r, host, w in cases], others)
    mended = sum(
        output.count(f" {right} ") == host.count(f" {right} ")
        for (right, host, _), output in zip(cases, outputs, strict=True)
    )
    print(f"{mended} of {len(cases)} are mended by the first suggestion.")
