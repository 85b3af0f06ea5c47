"""Fuzzes the readers of formats. docs/performance.md gives the command.

Inputs are spliced from the tests' own documents and from the literal text in each reader's source.
"""

import argparse
import re
import signal
import time
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from random import Random

from psg_lsp.errors import PsgError
from psg_lsp.prose.edits import to_source
from psg_lsp.prose.formats import FORMATS, extract, format_named
from psg_lsp.text import Edit

TESTS = Path(__file__).parent.parent
MARKS = [
    *"\n\n\n\r\t   *_`$\\{}[]()<>#|=-:.,;%@&!/\"'~+^é😀。\ud800\ufffc\u2028\u05d0",
    "\n\n",
    "\r\n",
]
WORDS = ["the ", "cat", "It is. ", "a", "1", "psg: off", "psg: skip-line", "\n  ", "\n    "]
SLOW = 1  # Seconds of CPU for one input, of 40,000 characters at most. Programs may take 2 more.


def fragments(form):
    module = import_module(f"psg_lsp.prose.{form.reader.split()[0]}")
    files = [module.__file__, TESTS / "prose/test_formats.py", TESTS / "server/documents.jsonl"]
    own, *others = (Path(file).read_text(encoding="utf-8") for file in files)
    cases = [line for text in others for line in text.splitlines() if f'"{form.name}"' in line]
    cases = [case.replace("\\n", "\n").replace("\\\\", "\\") for case in cases]
    return cases or ["text"], sorted(set(re.findall(r"[A-Za-z]{2,}", own)))


def document(cases, names, random):
    def part():
        case = random.choice(cases)
        at = random.randrange(len(case))
        cut = case[at : at + random.choice([2, 4, 8, 30, 200])]
        return random.choice([cut, cut, *map(random.choice, (MARKS, MARKS, WORDS, names))])

    parts = [part() for _ in range(random.choice([3, 10, 40]))]
    if random.random() < 0.004:  # Repeats show a pattern that backtracks, and deep nesting.
        at = random.randrange(len(parts))
        unit = "".join(parts[at : at + random.randint(1, 3)])
        parts[at] = unit * (40_000 // len(unit))
    return "".join(parts)


def check(source, form, random):
    try:
        sentences = extract(source, form).sentences
    except PsgError:
        return  # A clear refusal.
    blocks = list({id(sentence.block): sentence.block for sentence in sentences}.values())
    for sentence in sentences:
        assert 0 <= sentence.span[0] < sentence.span[1] <= len(source), "a span is outside"
    for block in blocks:
        edges = [at for piece in block.pieces for at in (piece.start, piece.end)]
        assert edges == sorted(edges), "pieces are out of order"
    spans = sorted((p.start, p.end, p.text) for b in blocks for p in b.pieces if p.verbatim)
    assert all(source[start:end] == text for start, end, text in spans), "a piece is not verbatim"
    assert all(one[1] <= other[0] for one, other in pairwise(spans)), "text is read twice"
    for block in blocks[:3]:
        start = random.randrange(len(block.text))
        end = min(start + random.randrange(5), len(block.text))
        for edit in to_source(block, Edit(start, end, random.choice(["x", " a", ","]))):
            assert not re.search("[\r\n]", source[edit.start : edit.end]), "a line end is lost"


def too_slow(*_):
    raise TimeoutError


def fuzz(form, seconds, seed):
    """Print the shortest input of each kind of failure, and return how many kinds there were."""
    random, (cases, names) = Random(f"{form.name} {seed}"), fragments(form)
    failures, count, end = {}, 0, time.process_time() + seconds
    signal.signal(signal.SIGVTALRM, too_slow)
    while time.process_time() < end:
        source, count = document(cases, names, random), count + 1
        signal.setitimer(signal.ITIMER_VIRTUAL, SLOW + 2 * form.is_code)
        try:
            check(source, form, random)
        except Exception as error:
            failures.setdefault(repr(error), []).append(source)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(f"{form.name}: {count:,} inputs in {seconds:.0f} s of CPU", flush=True)
    for error, sources in failures.items():
        for source in sorted(sources, key=len)[:3]:
            shown = source if len(source) < 300 else f"{source[:60]} ... {source[9000:9060]}"
            print(f"  {len(sources)} times {error}: {shown!a}", flush=True)
    return len(failures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=[form.name for form in FORMATS])
    parser.add_argument("--minutes", type=float, default=10, help="of CPU, for each format")
    parser.add_argument("--seed", default="0")
    given = parser.parse_args()
    forms = [format_named(name, "formats") for name in given.formats]
    raise SystemExit(any([fuzz(form, 60 * given.minutes, given.seed) for form in forms]))  # noqa: C419
