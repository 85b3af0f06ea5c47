"""Lewis's baselines (section 3.2): each character, or word, maps to the one at its place."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from trainer import metrics
from trainer.files import Pair

_UNITS: dict[str, tuple[Callable[[str], list[str]], str]] = {
    "character": (list, ""),
    "word": (str.split, " "),
}


class Unigrams:
    def __init__(self, unit: str, pairs: Iterable[Pair]) -> None:
        self._split, self._glue = _UNITS[unit]
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        for pair in pairs:
            for source, target in self._aligned(pair.source, pair.target):
                self._counts[source][target] += 1
        self._choices = len(set().union(*self._counts.values())) + 1

    def _aligned(self, source: str, target: str) -> Iterable[tuple[str, str]]:
        return zip(self._split(source), self._split(target), strict=False)

    def rewrite(self, text: str) -> str:
        seen = (self._counts.get(unit) or Counter([unit]) for unit in self._split(text))
        return self._glue.join(counts.most_common(1)[0][0] for counts in seen)

    def perplexity(self, inputs: Sequence[str], targets: Sequence[str]) -> float:
        """Of the targets, given the inputs.

        The paper names no smoothing. Here each unit has one more count, half of it for a copy.
        """
        logs = []
        for pair in zip(inputs, targets, strict=True):
            for source, target in self._aligned(*pair):
                counts = self._counts.get(source, Counter())
                extra = ((source == target) + 1 / self._choices) / 2
                logs.append(math.log((counts[target] + extra) / (counts.total() + 1)))
        return math.exp(-sum(logs) / max(len(logs), 1))


def compare_unigrams(
    training: Sequence[Pair], rows: Sequence[tuple[str, str, str]]
) -> dict[str, dict[str, Any]]:
    """Each baseline's own scores, and its perplexity on a model's output (section 3.4.1)."""
    sources, targets, outputs = zip(*rows, strict=True)
    found = {}
    for unit in _UNITS:
        baseline = Unigrams(unit, training)
        counts = [metrics.counts(s, t, baseline.rewrite(s), edits=False) for s, t, _ in rows]
        scores = metrics.measured(np.array(counts))
        found[unit] = {
            "WER": scores["WER"],
            "BLEU": scores["BLEU"],
            "perplexity on the sources": round(baseline.perplexity(sources, targets), 3),
            "perplexity on the model's output": round(baseline.perplexity(outputs, targets), 3),
        }
    return found
