"""Sets a model's scorer, thresholds and early exit from how it does on validation pairs."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from psg_lsp.model.diff import diff_words
from psg_lsp.model.folder import Calibration
from psg_lsp.model.model import Model
from psg_lsp.model.words import sentence_words
from psg_lsp.proofread.candidates import Candidate, propose
from psg_lsp.proofread.corrector import choose
from psg_lsp.proofread.verify import PRIOR, score, verify
from psg_lsp.text import Edit
from trainer.files import SYNTHETIC, Pair
from trainer.synthetic.mistakes import Mistakes

# Each sensitivity's threshold is the one with the best F score of this beta.
BETAS = {"low": 0.25, "normal": 0.5, "high": 1.0}
THRESHOLDS = [step / 50 for step in range(5, 50)]
_UNCHANGED_RATIO = 2  # Unchanged sentences for each changed one.
_MOST_CHANGED = 1500
_FEWEST_EDITS = 200  # With fewer real edits than this, the starting model's thresholds stay.
_EXIT_LOSS = 0.005  # The share of right fixes that the early exit may cost.


class Trial(NamedTuple):
    """What the model proposed for a sentence, and what an editor did."""

    candidates: list[Candidate]
    wanted: set[Edit]
    early: float
    synthetic: bool


class Point(NamedTuple):
    threshold: float
    precision: float
    recall: float

    def f_score(self, beta: float) -> float:
        below = beta**2 * self.precision + self.recall
        return (1 + beta**2) * self.precision * self.recall / below if below else 0


def calibration_pairs(validation: Sequence[Pair], mistakes: Mistakes, random: Random) -> list[Pair]:
    """Real edits, unchanged sentences, and as many synthetic mistakes, for kinds the logs lack."""
    shuffled = random.sample(validation, len(validation))
    changed = [pair for pair in shuffled if pair.source != pair.target][:_MOST_CHANGED]
    unchanged = [pair for pair in shuffled if pair.source == pair.target]
    mistakes.random.seed(random.random())
    correct = [pair.target for pair in (changed + unchanged)[-len(changed) :]] if changed else []
    synthetic = [Pair(mistakes.corrupt(line), line, "", SYNTHETIC) for line in correct]
    return changed + unchanged[: _UNCHANGED_RATIO * len(changed)] + synthetic


def run_trials(model: Model, pairs: Sequence[Pair]) -> list[Trial]:
    fitting = sorted(
        (p for p in pairs if model.fits(sentence_words(p.source))), key=lambda p: len(p.source)
    )
    trials = []
    for at in tqdm(range(0, len(fitting), 128), "calibrating", leave=False, disable=None):
        chunk = fitting[at : at + 128]
        readings = model.read([sentence_words(pair.source) for pair in chunk], [0] * len(chunk))
        proposed = propose(model, readings)
        verify(model, [candidate for candidates in proposed for candidate in candidates])
        for pair, reading, candidates in zip(chunk, readings, proposed, strict=True):
            for held in (reading, *(candidate.after for candidate in candidates)):
                held.states = None  # By far the largest part, and no longer needed.
            wanted = set(diff_words(reading.words, sentence_words(pair.target)))
            trials.append(Trial(candidates, wanted, reading.early, pair.document == SYNTHETIC))
    return trials


def calibrate(trials: list[Trial], start: Calibration, pull: float) -> Calibration:
    scorer = _fit_scorer(trials, start.scorer or PRIOR, pull)
    for trial in trials:
        for candidate in trial.candidates:
            candidate.score = score(candidate.features, scorer)
    result = replace(start, scorer=scorer)
    real_edits = sum(len(trial.wanted) for trial in trials if not trial.synthetic)
    if real_edits >= _FEWEST_EDITS or not start.thresholds:
        points = curve(trials)
        best = {name: _best_threshold(points, beta) for name, beta in BETAS.items()}
        best["low"], best["high"] = (
            max(best["low"], best["normal"]),
            min(best["high"], best["normal"]),
        )
        result = replace(result, thresholds=best)
    early = [
        trial.early
        for trial in trials
        for candidate in choose(trial.candidates, result.thresholds["normal"])
        if candidate.change.edit in trial.wanted and not trial.synthetic
    ]
    bar = min(float(np.quantile(early, _EXIT_LOSS)), 0.1) if early else 0
    if real_edits < _FEWEST_EDITS:
        bar = min(bar, start.exit_below)
    return replace(result, exit_below=round(bar, 3))


def curve(trials: list[Trial]) -> list[Point]:
    """Precision and recall of the first pass at each threshold."""
    made = [
        (candidate.score, candidate.change.edit in trial.wanted)
        for trial in trials
        for candidate in choose(trial.candidates, THRESHOLDS[0])
    ]
    wanted = max(sum(len(trial.wanted) for trial in trials), 1)
    points = []
    for threshold in THRESHOLDS:
        outcomes = [right for value, right in made if value >= threshold]
        precision = sum(outcomes) / len(outcomes) if outcomes else 1
        points.append(Point(threshold, precision, sum(outcomes) / wanted))
    return points


def _best_threshold(points: list[Point], beta: float) -> float:
    """The curve is flat and noisy near its top, so take the middle of that stretch."""
    top = max(point.f_score(beta) for point in points)
    near = [point.threshold for point in points if point.f_score(beta) >= top - 0.005]
    return near[len(near) // 2]


def _fit_scorer(trials: list[Trial], prior: dict[str, float], pull: float) -> dict[str, float]:
    """Logistic regression by Newton's method, drawn towards `prior`."""
    rows = [(c.features, c.change.edit in t.wanted) for t in trials for c in t.candidates]
    if not rows:
        return dict(prior)
    names = sorted({name for features, _ in rows for name in features} | set(prior))
    x = np.array([[features.get(name, 0) for name in names] for features, _ in rows])
    y = np.array([right for _, right in rows])
    start = np.array([prior.get(name, 0.0) for name in names])
    weights = np.zeros_like(start)
    for _ in range(25):
        p = 1 / (1 + np.exp(-np.clip(x @ weights, -30, 30)))
        gradient = x.T @ (p - y) + pull * (weights - start)
        weights -= 0.7 * np.linalg.solve(
            x.T * (p * (1 - p)) @ x + pull * np.eye(len(names)), gradient
        )
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}
