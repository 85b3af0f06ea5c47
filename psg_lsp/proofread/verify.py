"""Verifies candidates: makes each fix, tags the sentence again, and scores what changed."""

import math
from collections.abc import Mapping, Sequence

from psg_lsp.model.diff import Tag
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.model import Model
from psg_lsp.proofread.candidates import Candidate, is_non_word
from psg_lsp.proofread.kinds import Kind

# A logistic scorer's weights before any calibration, which starts from them.
PRIOR = {"bias": 1.0, "flag": 0.8, "written": 1.0, "left": -4.0, "near": -1.0, "slips": -1.0}
# That a team has made this very change many times is evidence beside the flag.
PRIOR["house_style"] = 2.0


LATER_FEATURES = ("left", "left_logit", "near", "elsewhere", "other_errors", "mended")
# Verifying costs an encoder pass, and seldom lifts a fix from under this share of the threshold.
_HOPELESS = 0.5


def screened(model: Model, candidates: list[Candidate], threshold: float) -> list[Candidate]:
    """Those at a place where one has a chance. Its rivals may still be offered after it."""
    weights = model.manifest.calibration.screen
    places = {
        candidate.change.edit[:2]
        for candidate in candidates
        if not weights
        or score(first_features(candidate, model.lexicon), weights) >= _HOPELESS * threshold
    }
    return [candidate for candidate in candidates if candidate.change.edit[:2] in places]


def verify(model: Model, candidates: Sequence[Candidate]) -> None:
    """Set each candidate's `after`, `features` and `score`."""
    weights = model.manifest.calibration.scorer or PRIOR
    readings = model.read([candidate.result for candidate in candidates], [0] * len(candidates))
    for candidate, reading in zip(candidates, readings, strict=True):
        candidate.after = reading
        candidate.features = first_features(candidate, model.lexicon) | _later_features(candidate)
        candidate.score = score(candidate.features, weights)


def score(features: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """The probability that a fix is the one that an editor would make."""
    total = sum(weights.get(name, 0) * value for name, value in features.items())
    return 1 / (1 + math.exp(-max(total, -30)))


def _later_features(candidate: Candidate) -> dict[str, float]:
    change, before, after = candidate.change, candidate.before.errors, candidate.after.errors
    start, end, _ = change.edit
    new_end = start + len(change.new)
    left = after[start:new_end].max() if change.new else candidate.after.tags[start, Tag.INSERT]
    near = slice(max(start - 2, 0), start)
    outside = before.sum() - before[start : max(end, start + 1)].sum()
    features = {
        "left": left,
        "left_logit": _logit(left),
        # How much more suspect the fix leaves the words beside it, and the whole sentence.
        "near": after[near].sum()
        + after[new_end : new_end + 2].sum()
        - before[near].sum()
        - before[max(end, start + 1) : end + 2].sum(),
        "elsewhere": max(min(after.sum() - left - outside, 1), -1),
        "mended": max(min(before.sum() - after.sum(), 1), 0),
        "other_errors": math.log1p(max(after.sum() - left, 0)),
    }
    return {name: float(value) for name, value in features.items()}


def first_features(candidate: Candidate, lexicon: Lexicon) -> dict[str, float]:
    """Those that are known before the candidate is verified."""
    change, errors = candidate.change, candidate.before.errors
    start, end, _ = change.edit
    features = {
        "bias": 1.0,
        f"kind:{candidate.kind}": 1.0,
        "flag": _logit(candidate.flag),
        "early": candidate.before.early,
        # A writer who errs elsewhere is likelier to err here.
        "flags_afar": min(errors[: max(start - 3, 0)].sum() + errors[end + 3 :].sum(), 2),
    }
    if candidate.mends_non_word:
        features |= {
            "spelling_flag": _logit(candidate.flag),
            "mends_non_word": 1,
            "lead": candidate.lead,
            "slips_a_letter": 8 * candidate.slips / len(change.old[0]) - 1,
            "length": min(len(change.old[0]), 12) / 4 - 2,
            "spelling_written": max(candidate.written, -20) / 4,
            "slips": candidate.slips - 1,
            "commonness": math.log10(1 + min(map(lexicon.count, change.new))) - 3,
            "capital": not change.old_text.islower(),
            "short": len(change.old[0]) <= 4,
            "compound": _is_compound(change.old[0], lexicon),
            "other_initial": change.old[0][0] != change.new[0][0],
        }
    else:
        features["written"] = 0 if candidate.house_style else max(candidate.written, -10)
        features["house_style"] = candidate.house_style
        far = candidate.kind is Kind.REPLACE and change.distance > 1 and not candidate.house_style
        features["far"] = far
        if lexicon.technical and not candidate.house_style:
            features["technical"] = min(lexicon.count_technical(change.words), 3) / 3
        features["non_word"] = is_non_word(change.old_text, lexicon)
    return {name: float(value) for name, value in features.items()}


def _is_compound(word: str, lexicon: Lexicon) -> bool:
    """Jargon is often a known word with a prefix, as "visuomotor" is."""
    prefixed = (
        word[cut - 1] in "aeiou" and word[cut:] in lexicon for cut in range(3, len(word) - 4)
    )
    return any(prefixed)


def _logit(probability: float) -> float:
    probability = min(max(probability, 0.002), 0.998)
    return math.log(probability / (1 - probability))
