"""Trains the papers' models and prints their tables. docs/papers.md gives the commands.

A model that is already in the work folder is not trained again.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path
from random import Random
from zlib import crc32

from trainer.files import read_pairs, read_prose

LONGEST = 40  # Characters of a Japanese sentence.
HITOMI = ["gen", "gen-pred", "gen-pred-attn", "gen-pred-attn-w"]
SMALL = ["network.vocabulary=4000", "network.positions=40", "epochs=1000", "decay=0"]
SMALL += ["held_out=['test.jsonl']", "validation_pairs=[{path='dev.jsonl'}]"]


def psg_train(*arguments, work):
    command = [sys.executable, "-m", "trainer", *map(str, arguments)]
    return subprocess.run(command, cwd=work, check=True, stdout=subprocess.PIPE).stdout


def fit(work, name, recipe, settings, *options):
    if not (work / name).exists():
        overrides = [f"--set={setting}" for setting in settings]
        arguments = ["--recipe", recipe, "-o", name, "--work", f"{name}.work", *overrides]
        psg_train("fit", *arguments, *options, work=work)


def score(work, name, *options):
    if not (path := work / f"{name}.json").exists():
        arguments = [name, "test.jsonl", "--json", "--report", f"{name}.html", *options]
        path.write_bytes(psg_train("eval", *arguments, work=work))
    return json.loads(path.read_bytes())


def write_pairs(path, pairs):
    rows = (json.dumps({"source": p[0], "target": p[1]}, ensure_ascii=False) for p in pairs)
    path.write_text("".join(row + "\n" for row in rows), encoding="utf-8")


def print_row(name, measures, names):
    cells = (measures.get(measure) for measure in names)
    shown = ("{value} [{low}, {high}]".format(**cell) if cell else "" for cell in cells)
    print("|", " | ".join([name, *shown]), "|")


def split_japanese(data, work):
    """By commit. The test set has the paper's 458 changed and 642 unchanged pairs."""
    random = Random(0)
    edits = [p for p in read_pairs(data / "revisions-ja/all.jsonl.xz") if len(p.source) <= LONGEST]
    edits.sort(key=lambda pair: crc32(pair.commit.encode()))
    docs, wikipedia = (
        [s for s in read_prose(data / f"prose-ja/{name}.txt.xz") if len(s) <= LONGEST]
        for name in ("docs", "wikipedia")
    )
    everything = [s for path in sorted(data.glob("prose-ja/*")) for s in read_prose(path)]
    edited = {side for pair in edits for side in pair[:2]}
    unchanged = [(s, s) for s in random.sample(docs, len(docs)) if s not in edited]
    test, dev = edits[:458], edits[458:658]
    seen = {pair.commit for pair in test + dev}
    train = [pair for pair in edits if pair.commit not in seen]
    write_pairs(work / "test.jsonl", test + unchanged[:642])
    write_pairs(work / "dev.jsonl", dev + unchanged[642:842])
    write_pairs(work / "train.jsonl", train + unchanged[842 : 842 + len(train) * 13 // 7])
    (work / "prose.txt").write_text("\n".join(docs + wikipedia), encoding="utf-8")
    tested = {side for pair in test for side in pair[:2]} | {s for s, _ in unchanged[:642]}
    everything = [sentence for sentence in everything if sentence not in tested]
    clauses = {part: None for s in everything for part in re.findall("[^、。]+[、。]", s)}
    short = (clause.strip() for clause in clauses if 4 <= len(clause) <= LONGEST // 2)
    (work / "clauses.txt").write_text("\n".join(short), encoding="utf-8")
    print(f"{len(train):,} edits to train on, and {len(docs + wikipedia):,} sentences of prose")


def hitomi(data, work, steps):
    split_japanese(data, work)
    # Attention finds its way far sooner on short text, so the mix moves from clauses to sentences.
    mix = "{path='clauses.txt', final_weight=0.1}, {path='prose.txt', weight=0.05, final_weight=1}"
    fit(work, "base", "gen", [*SMALL, f"prose=[{mix}]", f"steps={steps}", "learning_rate=0.003"])
    settings = [*SMALL, "prose=[{path='prose.txt'}]", f"steps={steps // 12}"]
    runs = [(name, name, []) for name in HITOMI]
    runs.append(("gen-pred-attn-u", "gen-pred-attn", ["weighting='uncertainty'"]))
    summaries = {}
    for name, recipe, more in runs:
        fit(work, name, recipe, settings + more, "train.jsonl", "--start", "base")
        summaries[name] = score(work, name, "--rewrite")
    names = ["GLEU", "precision", "recall", "F0.5", "WER", "BLEU"]
    for subset in ("all", "changed", "unchanged"):
        print(f"\n{subset}: {names}")
        print_row("text left as it is", summaries["gen"]["left as it is"][subset], names)
        for name, summary in summaries.items():
            print_row(name, summary["measures"][subset], names)


def lewis(data, work, steps):
    """The last 200 messages are the test, and the 30 before them set the thresholds."""
    pairs = list(read_pairs(data / "research-only/nus-sms.jsonl.xz"))
    for name, part in (("train", pairs[:-230]), ("dev", pairs[-230:-200]), ("test", pairs[-200:])):
        write_pairs(work / f"{name}.jsonl", part)
    settings = [
        f"steps={steps}",
        "held_out=['test.jsonl']",
        "validation_pairs=[{path='dev.jsonl'}]",
    ]
    for name in ("char-lstm-1", "char-lstm-2"):
        fit(work, name, name, settings, "train.jsonl")
        summary = score(work, name, "--rewrite", "--unigrams", "train.jsonl")
        print_row("text left as it is", summary["left as it is"]["all"], ["WER", "BLEU"])
        print_row(name, summary["measures"]["all"], ["WER", "BLEU"])
        print("perplexity", summary["perplexity"], json.dumps(summary["unigrams"], indent=1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paper", choices=["hitomi", "lewis"])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--steps", type=int, default=8000)
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    {"hitomi": hitomi, "lewis": lewis}[given.paper](given.data, given.work, given.steps)
