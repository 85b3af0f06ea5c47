"""Checks a GPU against the CPU, and times serving and training on it."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from psg_lsp.model.backend import best_device
from psg_lsp.proofread.engine import Mode, open_engine
from trainer.files import read_prose


def check(device, sentences):
    engine = open_engine(None, device)
    engine.check([f"This warms it up, {n} time." for n in range(50)], Mode(), print)
    began = time.perf_counter()
    found = {}
    for chunk in engine.chunks(sentences, 32):
        found |= engine.check(chunk, Mode(), print)
    rate = len(found) / (time.perf_counter() - began)
    print(f"{engine.model.backend.device}: {rate:,.0f} sentences a second")
    return {text: [finding.edit for finding in findings] for text, findings in found.items()}


def train(device, pairs):
    with tempfile.TemporaryDirectory() as folder:
        options = ["--device", device, "--minutes", "0.5", "--set", "batch_tokens=8192"]
        command = [sys.executable, "-m", "trainer", "fit", pairs, "-o", folder, *options]
        subprocess.run(command, check=True)
        seen = json.loads(Path(folder, "training.json").read_bytes())["losses"][-1]["sentences"]
    print(f"{device}: trains on {seen / 30:,.0f} sentences a second")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--device", default=best_device())
    parser.add_argument("--sentences", type=int, default=15_000)
    given = parser.parse_args()
    prose = read_prose(given.data / "revisions-en/dev-unedited.txt.xz")
    sentences = list(islice(prose, given.sentences))
    theirs, ours = check(given.device, sentences), check("cpu", sentences[:2000])
    differing = sum(edits != theirs[text] for text, edits in ours.items())
    print(f"The suggestions differ in {differing} of {len(ours):,} sentences.")
    train(given.device, given.data / "revisions-en/dev.jsonl.xz")
    raise SystemExit(differing > len(ours) / 50)
