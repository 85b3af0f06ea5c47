"""Times each interface at a usual size and at ten times that. Needs Linux."""

import argparse
import gc
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from random import Random

from psg_lsp.cli import COLLECT_EVERY
from psg_lsp.prose.formats import FORMATS, extract
from tests.helpers import PSG_LSP, commit
from tests.prose.test_edits import document
from trainer.files import read_pairs, read_prose

PSG_TRAIN = [sys.executable, "-m", "trainer"]


def run(*command):
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), command
    return f"{time.perf_counter() - began:.1f} s, {usage.ru_maxrss // 1000} MB"


def cases(given):
    prose = list(read_prose(given.data / "revisions-en/dev-unedited.txt.xz"))
    pairs = list(read_pairs(given.data / "revisions-en/dev.jsonl.xz"))

    def check(folder, size):
        for at in range(size):
            (folder / f"{at}.md").write_text(" ".join(prose[2 * at : 2 * at + 2]), encoding="utf-8")
        return run(*PSG_LSP, "check", folder)

    def fix(folder, size):
        (folder / "a.md").write_text("\n\n".join(prose[-size:]), encoding="utf-8")
        return run(*PSG_LSP, "fix", folder)

    def normalize(folder, size):
        messages = read_pairs(given.data / "research-only/nus-sms.jsonl.xz")
        text = "\n".join(pair.source for pair in islice(messages, size))
        (folder / "a.txt").write_text(text, encoding="utf-8")
        return run(*PSG_LSP, "normalize", folder)

    def mine(folder, size):
        for at in range(size + 1):
            for part in {max(at - 1, 0) // 20, at // 20}:
                rows = enumerate(pairs[20 * part : 20 * part + 20], 20 * part)
                text = "\n\n".join(pair[number < at] for number, pair in rows)
                commit(folder / "repo", {f"{part}.md": text + "\n\n" + "-" * at})
        return run(*PSG_TRAIN, "mine", folder / "repo", "-o", folder / "pairs.jsonl")

    def score(folder, size):
        rows = (json.dumps({"source": p.source, "target": p.target}) for p in pairs[:size])
        (folder / "pairs.jsonl").write_text("\n".join(rows))
        return run(*PSG_TRAIN, "eval", "bundled", folder / "pairs.jsonl")

    def japanese(folder, size):
        short = (s for s in read_prose(given.data / "prose-ja/docs.txt.xz") if len(s) <= 40)
        (folder / "a.txt").write_text("\n\n".join(islice(short, size)), encoding="utf-8")
        return run(*PSG_LSP, "check", "--model", given.japanese, folder)

    yield "check, files of two sentences", check, 200
    yield "fix, sentences", fix, 200
    yield "normalize, messages", normalize, 30
    yield "mine, commits", mine, 50
    yield "eval, pairs", score, 100
    if given.japanese:
        yield "check with an LSTM model, sentences", japanese, 200


def parse(form, size):
    random, text = Random(0), ""
    while len(text) < size:
        text += "\n".join(document(form.name, random) for _ in range(20))
    extract(text[:999], form)
    began = time.process_time()
    extract(text, form)
    return f"{1000 * (time.process_time() - began):.0f} ms"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--japanese", help="a model of one of Hitomi's recipes")
    for name, case, size in cases(parser.parse_args()):
        for count in (size, 10 * size):
            with tempfile.TemporaryDirectory() as folder:
                print(f"{name}: {count:,}: {case(Path(folder), count)}", flush=True)
    gc.set_threshold(COLLECT_EVERY)
    for form in FORMATS:
        print(f"{form.name}: 100 kB: {parse(form, 100_000)}; 1 MB: {parse(form, 1_000_000)}")
