"""Verifies candidates: makes each fix, tags the sentence again, and scores what changed."""

import math
from collections.abc import Mapping, Sequence

from psg_lsp.model.model import Model
from psg_lsp.proofread.candidates import Candidate
from psg_lsp.proofread.features import first_features, later_features

# A logistic scorer's weights before any calibration, which starts from them.
PRIOR = {"bias": 1.0, "flag": 0.8, "written": 1.0, "left": -4.0, "near": -1.0, "slips": -1.0}
# That a team has made this very change many times is evidence beside the flag.
PRIOR["house_style"] = 2.0

# Verifying costs an encoder pass, and seldom lifts a fix from under this share of the threshold.
_HOPELESS = 0.5
_POOLED = 0.45  # The share of its best rival's probability that a fix gains.


def verify(
    model: Model, proposed: Sequence[list[Candidate]], threshold: float = 0
) -> list[list[Candidate]]:
    """Each sentence's candidates that have a chance, with their `after`, `features` and `score`."""
    kept = [_screened(model, candidates, threshold) for candidates in proposed]
    every = [candidate for candidates in kept for candidate in candidates]
    readings = model.read([candidate.result for candidate in every], [0] * len(every))
    for candidate, reading in zip(every, readings, strict=True):
        candidate.after = reading
        candidate.features = candidate.first | later_features(candidate)
    for candidates in kept:
        set_scores(candidates, model.manifest.calibration.scorer or PRIOR)
    return kept


def _screened(model: Model, candidates: list[Candidate], threshold: float) -> list[Candidate]:
    """Those at a place where one has a chance. Its rivals may still be offered after it."""
    weights = model.manifest.calibration.screen
    for candidate in candidates:
        candidate.first = first_features(candidate, model.lexicon)
    places = {
        candidate.change.edit[:2]
        for candidate in candidates
        if not weights or score(candidate.first, weights) >= _HOPELESS * threshold
    }
    return [candidate for candidate in candidates if candidate.change.edit[:2] in places]


def set_scores(candidates: list[Candidate], weights: Mapping[str, float]) -> None:
    """For one sentence. Two ways to mend a mistake share its probability, so the better gains."""
    own = [(score(candidate.features, weights), candidate) for candidate in candidates]
    for value, candidate in own:
        rivals = (v for v, c in own if c is not candidate and not _independent(c, candidate))
        rival = max(rivals, default=0)
        candidate.score = min(value + _POOLED * rival, 1) if value >= rival else value


def score(features: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """The probability that a fix is the one that an editor would make."""
    total = sum(weights.get(name, 0) * value for name, value in features.items())
    return 1 / (1 + math.exp(-max(total, -30)))


def choose(candidates: list[Candidate], threshold: float) -> list[Candidate]:
    """The best fix, and each next one whose flag stays up after every better fix.

    In "the dogs runs" either word can change, but not both.
    """
    chosen: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        if candidate.score >= threshold and all(_independent(candidate, c) for c in chosen):
            chosen.append(candidate)
    return chosen


def _independent(candidate: Candidate, chosen: Candidate) -> bool:
    edit, other = candidate.change.edit, chosen.change.edit
    if edit.start <= other.end and other.start <= edit.end:
        return False
    growth = len(chosen.result) - len(chosen.before.words)
    at = edit.start + growth * (edit.start > other.start)
    return bool(chosen.after.errors[at] >= 0.8 * candidate.before.errors[edit.start])
