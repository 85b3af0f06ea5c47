"""Scores `psg-lsp fix` on the benchmark sets. docs/model.md gives the command."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from tests.helpers import PSG_LSP

SETS = ["docs-dev", "gmeg-wiki-dev", "cweb-s-dev", "conll13", "jfleg-dev"]


def score(shared: Path, scorer: Path, name: str, options: list[str]) -> dict[str, float]:
    benchmark = shared / "benchmarks" / f"{name}.jsonl"
    rows = benchmark.read_bytes().splitlines()
    text = "".join(json.loads(row)["source"] + "\n\n" for row in rows)
    fixed = subprocess.check_output([*PSG_LSP, "fix", *options, "-"], input=text.encode())
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "output")
        output.write_bytes(fixed.replace(b"\n\n", b"\n"))
        command = [scorer / "bin/python", shared / "tools/score.py", "score", benchmark, output]
        return json.loads(subprocess.check_output(command))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to psg-lsp fix.")
    parser.add_argument("shared", type=Path, help="the folder with benchmarks/ and tools/")
    parser.add_argument("scorer", type=Path, help="the folder that tools/setup-scorer made")
    parser.add_argument("--sets", nargs="+", default=SETS)
    given, others = parser.parse_known_args()
    for name in given.sets:
        print(name, score(given.shared, given.scorer, name, others), flush=True)
