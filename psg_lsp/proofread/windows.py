"""Cuts a sentence that is too long for a model into overlapping windows, and joins the findings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from psg_lsp.model.loaded import Loaded
from psg_lsp.model.words import Words
from psg_lsp.proofread.finding import Finding


@dataclass
class Window:
    sentence: int
    start: int  # Of its words, in the sentence's.
    core: range  # Its words outside this give context, and get no fix.
    words: Words
    findings: list[Finding] = field(default_factory=list)


def windows(model: Loaded, sentence: int, words: Words) -> Iterator[Window]:
    positions = model.manifest.shape.positions
    room, margin = positions - max(positions // 13, 4), positions // 7  # Fixes may lengthen it.
    if len(model.tokenizer.encode(model.tokenizer.units(words)).ids) <= room:
        yield Window(sentence, 0, range(len(words) + 1), words)
        return
    edges = list(accumulate((len(model.tokenizer.word(word)) for word in words), initial=0))
    start = core_start = 0
    while core_start < len(words):
        end = core_start + 1
        while end < len(words) and edges[end + 1] - edges[start] <= room:
            end += 1
        core_end = end
        while (
            end < len(words) and edges[end] - edges[core_end] < margin and core_end > core_start + 1
        ):
            core_end -= 1
        core = range(core_start - start, core_end - start + (core_end == len(words)))
        yield Window(sentence, start, core, words[start:end])
        start = core_start = core_end
        while start and edges[core_start] - edges[start] < margin:
            start -= 1


def joined(parts: Iterable[Window], sentences: int) -> list[list[Finding]]:
    findings: list[list[Finding]] = [[] for _ in range(sentences)]
    for window in parts:
        found = findings[window.sentence]
        for finding in sorted(window.findings, key=lambda finding: finding.edit):
            moved = finding.moved(window.start)
            overlaps = found and moved.edit.start < found[-1].edit.end
            if finding.edit.start in window.core and not overlaps:
                found.append(moved)
    return findings
