"""Scores `psg-lsp fix` on the benchmark sets. docs/model.md gives the command."""

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from psg_lsp.model.diff import diff_words
from psg_lsp.model.folder import BUNDLED, LEXICON, WEIGHTS, read_manifest
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.model import Model
from psg_lsp.model.words import sentence_words
from psg_lsp.proofread.change import Change
from psg_lsp.proofread.engine import Engine, Mode
from psg_lsp.proofread.kinds import classify
from psg_lsp.proofread.suggestions import best_edits, suggest
from psg_lsp.prose.formats import PLAIN, extract
from psg_lsp.text import apply_edits
from tests.helpers import PSG_LSP

SETS = ["docs-dev", "gmeg-wiki-dev", "cweb-s-dev", "conll13", "jfleg-dev"]


def fix(sentences, options):
    text = "".join(sentence + "\n\n" for sentence in sentences)
    fixed = subprocess.check_output([*PSG_LSP, "fix", *options, "-"], input=text.encode())
    return fixed.decode().split("\n\n")[:-1]


def fix_unrounded(sentences, weights):
    """As the bundled model would in float32, with no early exit, and verifying every fix."""
    import torch

    from psg_lsp.model.torch_backend import TorchBackend

    manifest = read_manifest(BUNDLED)
    manifest = replace(manifest, calibration=replace(manifest.calibration, exit_below=0, screen={}))
    with tempfile.TemporaryDirectory() as name:
        Path(name, WEIGHTS).symlink_to(weights.resolve())
        model = Model(BUNDLED, TorchBackend(Path(name), manifest, "cpu", torch.float32))
    model.manifest, model.backend.batch_tokens = manifest, 1024
    prose = extract("".join(sentence + "\n\n" for sentence in sentences), PLAIN)
    found = suggest(prose, Engine(model).check(prose.texts, Mode(), print))
    return apply_edits(prose.source, best_edits(found)).split("\n\n")[:-1]


def errant(benchmark, outputs, shared, scorer):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "output")).write_bytes("".join(s + "\n" for s in outputs).encode())
        command = [scorer / "bin/python", shared / "tools/score.py", "score", benchmark, file]
        return json.loads(subprocess.check_output(command))


def print_kinds(rows, outputs):
    """By psg's own diff and kinds, against the reference that agrees best."""
    lexicon, counts = Lexicon.load(BUNDLED / LEXICON), Counter()
    for row, output in zip(rows, outputs, strict=True):
        words = sentence_words(row["source"])
        made, *references = (
            set(diff_words(words, sentence_words(text))) for text in (output, *row["references"])
        )
        wanted = max(references, key=lambda edits: (len(edits & made), -len(edits)))
        for name, edits in (("made", made), ("wanted", wanted), ("right", made & wanted)):
            counts.update((classify(Change(words, edit), lexicon), name) for edit in edits)
    for kind in sorted({kind for kind, _ in counts}, key=lambda kind: -counts[kind, "made"]):
        made, wanted, right = (counts[kind, name] for name in ("made", "wanted", "right"))
        print(f"| {kind} | {made} | {right / (made or 1):.0%} | {right / (wanted or 1):.0%} |")


def print_second_run(rows, outputs, options):
    changed = [(r["source"], o) for r, o in zip(rows, outputs, strict=True) if r["source"] != o]
    again = flips = 0
    for (source, once), twice in zip(changed, fix([o for _, o in changed], options), strict=True):
        first, words, second = map(sentence_words, (source, once, twice))
        again += once != twice
        flips += bool(set(diff_words(words, second)) & set(diff_words(words, first)))
    print(f"Of {len(rows):,} sentences, a second run changes {again} and undoes a fix in {flips}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to psg-lsp fix.")
    parser.add_argument("shared", type=Path, help="the folder with benchmarks/ and tools/")
    parser.add_argument("scorer", type=Path, help="the folder that tools/setup-scorer made")
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--details", action="store_true", help="also by kind, and a second run")
    parser.add_argument("--unrounded", type=Path, help="unrounded.safetensors, from fit's --work")
    given, others = parser.parse_known_args()
    every_row, every_output = [], []
    for name in given.sets:
        benchmark = given.shared / "benchmarks" / f"{name}.jsonl"
        rows = list(map(json.loads, benchmark.read_bytes().splitlines()))
        sources = [row["source"] for row in rows]
        outputs = (
            fix_unrounded(sources, given.unrounded) if given.unrounded else fix(sources, others)
        )
        print(name, errant(benchmark, outputs, given.shared, given.scorer), flush=True)
        every_row += rows
        every_output += outputs
    if given.details:
        print_kinds(every_row, every_output)
        print_second_run(every_row, every_output, others)
