"""Measures of corrected text. Each is a function of counts summed over sentences."""

import math
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein

from psg_lsp.model.diff import diff_words
from psg_lsp.model.weights import Array
from psg_lsp.model.words import sentence_words
from trainer.maxmatch import max_match

_ORDERS = range(1, 5)
RESAMPLES = 1000
# The columns of `counts`.
_LENGTH, _WANTED_LENGTH, _WORD_ERRORS, _RIGHT, _MADE, _WANTED, _ALTERED, _CORRECT = range(8)
_NGRAMS, _BLEU_HITS, _GLEU_HITS = slice(8, 12), slice(12, 16), slice(16, 20)


def counts(source: str, target: str, output: str, *, edits: bool = True) -> list[int]:
    """Without `edits`, the costly search for the output's edits is left out."""
    src, ref, out = (tuple(map(str.strip, sentence_words(s))) for s in (source, target, output))
    wanted = diff_words(*(tuple(" " + token for token in side) for side in (src, ref)))
    gold = {(start, end, tuple(text.split())) for start, end, text in wanted}
    grams = [
        [Counter(zip(*(s[i:] for i in range(n)), strict=False)) for s in (src, ref, out)]
        for n in _ORDERS
    ]
    hits = [(o & r).total() for _, r, o in grams]
    # GLEU (Napoles et al. 2016) takes off the n-grams that should have been changed and were not.
    stale = [sum(count for gram, count in (o & s).items() if gram not in r) for s, r, o in grams]
    return [
        len(out),
        len(ref),
        Levenshtein.distance(out, ref),
        *(max_match(src, out, gold) if edits else (0, 0)),
        len(gold),
        source == target != output,
        source == target,
        *(o.total() for *_, o in grams),
        *hits,
        *(max(hit - less, 0) for hit, less in zip(hits, stale, strict=True)),
    ]


def _gleu(sums: Array) -> float:
    if not sums[_GLEU_HITS].all():
        return 0
    brevity = min(0, 1 - sums[_WANTED_LENGTH] / sums[_LENGTH])
    return math.exp(brevity + np.log(sums[_GLEU_HITS] / sums[_NGRAMS]).mean())


def _bleu(sums: Array) -> float:
    hits, totals = sums[_BLEU_HITS].tolist(), sums[_NGRAMS].tolist()
    return _sacrebleu()(hits, totals, sums[_LENGTH], sums[_WANTED_LENGTH]).score / 100


@cache
def _sacrebleu() -> Any:
    from sacrebleu.metrics.bleu import BLEU  # Slow to import.

    return BLEU.compute_bleu


def _share(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


MEASURES: dict[str, Callable[[Array], float]] = {
    "GLEU": _gleu,
    "precision": lambda sums: _share(sums[_RIGHT], sums[_MADE]),
    "recall": lambda sums: _share(sums[_RIGHT], sums[_WANTED]),
    "F0.5": lambda sums: (
        1.25 * sums[_RIGHT] / (sums[_MADE] + 0.25 * sums[_WANTED]) if sums[_WANTED] else math.nan
    ),
    "WER": lambda sums: _share(sums[_WORD_ERRORS], sums[_WANTED_LENGTH]),
    "BLEU": _bleu,
    "false alarms": lambda sums: _share(sums[_ALTERED], sums[_CORRECT]),
}


def measured(rows: Array) -> dict[str, dict[str, float]]:
    """Percentages with 95% intervals. A measure that is undefined is left out."""
    samples = resampled(rows)
    found = {}
    for name, measure in MEASURES.items():
        if not math.isnan(value := measure(rows.sum(0))):
            figures = value, *interval([measure(sample) for sample in samples])
            found[name] = {
                k: round(100 * float(v), 1)
                for k, v in zip(("value", "low", "high"), figures, strict=True)
            }
    return found


def resampled(rows: Array) -> Array:
    """The sums of bootstrap samples. Tables of one length get the same samples, so they pair."""
    random = np.random.default_rng(0)
    draws = (random.integers(len(rows), size=len(rows)) for _ in range(RESAMPLES))
    real = rows.astype(float)  # Only floats get a fast product.
    return np.array([np.bincount(draw, minlength=len(rows)) @ real for draw in draws], int)


def interval(values: list[float]) -> tuple[float, float]:
    """The middle 95% of the values that are defined."""
    defined = [value for value in values if not math.isnan(value)]
    low, high = np.quantile(defined, [0.025, 0.975]) if defined else (math.nan, math.nan)
    return float(low), float(high)
