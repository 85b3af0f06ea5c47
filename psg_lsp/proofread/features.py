"""What the scorer is told about a candidate. A model's calibration holds a weight for each name."""

import math

from psg_lsp.model.diff import Tag, tag_of
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.proofread import english
from psg_lsp.proofread.candidates import Candidate, is_non_word
from psg_lsp.proofread.change import Change
from psg_lsp.proofread.kinds import Kind


def first_features(candidate: Candidate, lexicon: Lexicon) -> dict[str, float]:
    """Those that are known before the candidate is verified."""
    change, errors = candidate.change, candidate.before.errors
    start, end, _ = change.edit
    tag, beyond = tag_of(change.edit), max(end, start + 1)
    features = {
        "bias": 1.0,
        f"kind:{candidate.kind}": 1.0,
        "flag": _logit(candidate.flag),
        "tag_share": candidate.before.tags[start, tag] / max(errors[start], 1e-6),
        "early": candidate.before.early,
        # A writer who errs elsewhere is likelier to err here. A flag close by may be the true one.
        "flags_afar": min(errors[: max(start - 3, 0)].sum() + errors[end + 3 :].sum(), 2),
        "flags_near": min(errors[max(start - 2, 0) : start].sum() + errors[beyond:][:3].sum(), 1.5),
        "names": min(sum(map(_is_name_or_figure, change.words[1:])), 4) / 4,
    }
    if parts_clauses(change):
        features["splice"] = 1
    elif candidate.kind in (Kind.ARTICLE, Kind.PREPOSITION, Kind.PUNCTUATION):
        features[f"kind:{candidate.kind}:{tag.name.lower()}"] = 1
    own = _spelling_features if candidate.mends_non_word else _grammar_features
    return {name: float(value) for name, value in (features | own(candidate, lexicon)).items()}


def parts_clauses(change: Change) -> bool:
    """Whether a comma becomes a full stop or a semicolon. An editor may choose either."""
    return change.old[:1] == [","] and change.edit.text[:1] in (".", ";")


def later_features(candidate: Candidate) -> dict[str, float]:
    """Those of the sentence with the fix made."""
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


def _spelling_features(candidate: Candidate, lexicon: Lexicon) -> dict[str, float]:
    change = candidate.change
    word = change.old[0]
    return {
        "mends_non_word": 1,
        "spelling_flag": _logit(candidate.flag),
        "spelling_written": max(candidate.written, -20) / 4,
        "lead": candidate.lead,
        "slips": candidate.slips - 1,
        "slip_cost": candidate.slip_cost - 1,
        "slips_a_letter": 8 * candidate.slips / len(word) - 1,
        "other_initial": word[0] != change.new[0][0],
        "length": min(len(word), 12) / 4 - 2,
        "short": len(word) <= 4,
        "commonness": math.log10(1 + min(map(lexicon.count, change.new))) - 3,
        "capital": not change.old_text.islower(),
        # Jargon is often made of known words, as "visuomotor", "compostable" and "logfile" are.
        "compound": _is_compound(word, lexicon),
        "derived": _is_derived(word, lexicon),
        "two_words": len(change.new) > 1 and english.FUNCTION_WORDS.isdisjoint(change.new),
    }


def _grammar_features(candidate: Candidate, lexicon: Lexicon) -> dict[str, float]:
    change, non_word = candidate.change, is_non_word(candidate.change.old_text, lexicon)
    if candidate.house_style:
        return {"house_style": 1, "non_word": non_word}
    features = {
        "non_word": non_word and not lexicon.irregular(change.old[0]),
        "written": max(candidate.written, -10),
        "written_surely": max(candidate.written, -0.7),
        "grammar_lead": candidate.lead,
        "far": candidate.kind is Kind.REPLACE and change.distance > 1,
    }
    if lexicon.technical:
        features["technical"] = min(lexicon.count_technical(change.words), 3) / 3
    return features


def _is_name_or_figure(word: str) -> bool:
    first = word.lstrip()[:1]
    return first.isdigit() or (first.isupper() and word != " I")


def _is_compound(word: str, lexicon: Lexicon) -> bool:
    return any(
        word[cut - 1] in "aeiou" and word[cut:] in lexicon for cut in range(3, len(word) - 4)
    )


def _is_derived(word: str, lexicon: Lexicon) -> bool:
    stems = [*map(word.removesuffix, english.SUFFIXES), *map(word.removeprefix, english.PREFIXES)]
    return any(len(stem) > 3 and lexicon.count(stem) > 3 for stem in stems)


def _logit(probability: float) -> float:
    probability = min(max(probability, 0.002), 0.998)
    return math.log(probability / (1 - probability))
