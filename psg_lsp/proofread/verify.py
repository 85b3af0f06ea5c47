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
        candidate.score = score(candidate.features, model.manifest.calibration.scorer or PRIOR)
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


def score(features: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """The probability that a fix is the one that an editor would make."""
    total = sum(weights.get(name, 0) * value for name, value in features.items())
    return 1 / (1 + math.exp(-max(total, -30)))
