"""Whether `psg-train learn` picks up four substitutions that an editor made 30 times each.

docs/training.md gives the command.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from tests.helpers import commit, fixed
from trainer.files import read_prose

STYLE = {"use": "utilize", "before": "prior to", "because": "since", "project": "initiative"}
TIMES, TESTS, DOCUMENTS = 30, 40, 30


def main(prose: Path, model: Path) -> None:
    random = Random(1)
    sentences = sorted(
        {s for s in read_prose(prose) if re.fullmatch(r"[A-Z][A-Za-z ,']{40,140}\.", s)}
    )
    random.shuffle(sentences)

    def terms(sentence):
        return [t for t in (*STYLE, *STYLE.values()) for _ in re.findall(rf"(?i)\b{t}\b", sentence)]

    edits = {
        ours: [
            (s.replace(f" {ours} ", f" {old} "), s)
            for s in sentences
            if terms(s) == [ours] and f" {ours} " in s
        ]
        for ours, old in STYLE.items()
    }
    made = [pair for pairs in edits.values() for pair in pairs[:TIMES]]
    lines = made + [(s, s) for s in sentences if not terms(s)][: 5 * len(made)]
    random.shuffle(lines)
    with tempfile.TemporaryDirectory() as folder:
        for side in (0, 1):
            for n in range(DOCUMENTS):
                commit(
                    Path(folder),
                    {f"{n}.md": "\n\n".join(pair[side] for pair in lines[n::DOCUMENTS])},
                )
        began = time.perf_counter()
        subprocess.run([sys.executable, "-m", "trainer", "learn", folder, "-o", model], check=True)
        print(f"learn took {time.perf_counter() - began:.0f} s")
    for ours, pairs in edits.items():
        unseen = pairs[TIMES : TIMES + TESTS]
        right = sum(terms(fixed(source, model=str(model))) == [ours] for source, _ in unseen)
        print(f"{STYLE[ours]} -> {ours}: {right} of {len(unseen)} unseen sentences")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "prose", type=Path, help="sentences that the model has not seen, one a line"
    )
    parser.add_argument("model", type=Path, help="where to write the new model")
    main(**vars(parser.parse_args()))
