"""Sets a model's scorer, thresholds and early exit from how it does on validation pairs."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from psg_lsp.model.diff import diff_words
from psg_lsp.model.folder import Calibration
from psg_lsp.model.model import Model
from psg_lsp.model.rewriter import Rewriter
from psg_lsp.model.words import sentence_words, split_words
from psg_lsp.proofread import generated
from psg_lsp.proofread.candidates import Candidate, propose
from psg_lsp.proofread.change import Change
from psg_lsp.proofread.features import parts_clauses
from psg_lsp.proofread.verify import PRIOR, choose, set_scores, verify
from psg_lsp.text import Edit
from trainer.files import SYNTHETIC, Pair
from trainer.recipe import Recipe
from trainer.synthetic.mistakes import Mistakes
from trainer.synthetic.slips import Slips

# Each sensitivity's threshold is the one with the best F score of a beta, among those with
# no more than a multiple of the recipe's false alarms.
_SENSITIVITIES = {"low": (0.25, 0.5), "normal": (0.5, 1), "high": (1.0, 3)}
THRESHOLDS = [step / 50 for step in range(5, 50)]
_UNCHANGED_RATIO = 2  # Unchanged sentences for each changed one.
_MOST_CHANGED = 1500
_FEWEST_EDITS = 200  # With fewer real edits than this, the starting model's thresholds stay.
_MOST_REWRITTEN = 400
# Technical prose is often clipped on purpose, so a fix there needs this much more evidence, in log
# odds. The validation data, being nearly all technical, asks for about half of it.
_TECHNICAL = -1.3
_HIGHEST_EXIT = 0.25
_EXIT_LOSS = 0.03  # The share of right fixes that the early exit may cost.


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
    false_alarms: float  # The share of unchanged sentences that get a suggestion.

    def f_score(self, beta: float) -> float:
        below = beta**2 * self.precision + self.recall
        return (1 + beta**2) * self.precision * self.recall / below if below else 0


def calibration_pairs(
    validation: Sequence[Pair], mistakes: Mistakes | Slips, random: Random
) -> list[Pair]:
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
        proposed = verify(model, propose(model, readings))
        for pair, reading, candidates in zip(chunk, readings, proposed, strict=True):
            for held in (reading, *(candidate.after for candidate in candidates)):
                held.states = None  # By far the largest part, and no longer needed.
            wanted = set(diff_words(reading.words, sentence_words(pair.target)))
            trials.append(Trial(candidates, wanted, reading.early, pair.document == SYNTHETIC))
    return trials


def calibrate(
    trials: list[Trial], start: Calibration, recipe: Recipe
) -> tuple[Calibration, list[Point]]:
    rows = [(c, _is_right(c, trial.wanted)) for trial in trials for c in trial.candidates]
    right = [outcome for _, outcome in rows]
    trust = [_trust(trial, c.change.edit) for trial in trials for c in trial.candidates]
    features = [candidate.features for candidate, _ in rows]
    scorer = _fit(features, right, trust, start.scorer or PRIOR, recipe.scorer_pull)
    if "technical" in scorer:
        scorer["technical"] = min(scorer["technical"], _TECHNICAL)
    for trial in trials:
        set_scores(trial.candidates, scorer)
    # The screen learns to foresee the scorer.
    first = [candidate.first for candidate, _ in rows]
    screen = _fit(first, [c.score for c, _ in rows], [1] * len(rows), start.screen, 1)
    made = [{c.change.edit: c.score for c in choose(t.candidates, THRESHOLDS[0])} for t in trials]
    points = _curve(made, [trial.wanted for trial in trials])
    enough = sum(len(trial.wanted) for trial in trials if not trial.synthetic) >= _FEWEST_EDITS
    thresholds = _thresholds(points, recipe) if enough or not start.thresholds else start.thresholds
    early = [
        trial.early
        for trial in trials
        for candidate in choose(trial.candidates, thresholds["normal"])
        if candidate.change.edit in trial.wanted and not trial.synthetic
    ]
    bar = min(float(np.quantile(early, _EXIT_LOSS)), _HIGHEST_EXIT) if early else 0
    bar = round(bar if enough else min(bar, start.exit_below), 3)
    return Calibration(bar, thresholds, scorer, screen), points


def _is_right(candidate: Candidate, wanted: set[Edit]) -> bool:
    """A respelling is right also within a larger edit, and so is either way to part two clauses."""
    change = candidate.change
    start, end, text = change.edit
    if parts_clauses(change):
        return any(e.start == start and parts_clauses(Change(change.words, e)) for e in wanted)
    around = (split_words(e.text) for e in wanted if e.start <= start and end <= e.end)
    return change.edit in wanted or (candidate.mends_non_word and any(text in a for a in around))


def _trust(trial: Trial, edit: Edit) -> float:
    """How much a candidate counts. An editor who mends one word often overlooks another."""
    if trial.synthetic:
        return 0.4
    elsewhere = all(edit.end < other.start or other.end < edit.start for other in trial.wanted)
    return 0.3 if trial.wanted and elsewhere else 1


def calibrate_rewriter(
    model: Rewriter, validation: Sequence[Pair], recipe: Recipe, random: Random
) -> tuple[Calibration, list[Point]]:
    pairs = random.sample(validation, min(len(validation), _MOST_REWRITTEN))
    found = generated.correct(model, [pair.source for pair in pairs], THRESHOLDS[0])
    wanted = [set(diff_words(*map(sentence_words, pair[:2]))) for pair in pairs]
    points = _curve([{f.edit: f.score for f in findings} for findings in found], wanted)
    return Calibration(thresholds=_thresholds(points, recipe)), points


def _curve(made: list[dict[Edit, float]], wanted: list[set[Edit]]) -> list[Point]:
    """From each sentence's fixes with their scores, and its editor's edits."""
    sentences = list(zip(made, wanted, strict=True))
    fixes = [(value, edit in right) for fixes, right in sentences for edit, value in fixes.items()]
    alarms = [max(fixes.values(), default=0) for fixes, right in sentences if not right]
    points = []
    for threshold in THRESHOLDS:
        outcomes = [right for value, right in fixes if value >= threshold]
        precision = sum(outcomes) / len(outcomes) if outcomes else 1
        recall = sum(outcomes) / max(sum(map(len, wanted)), 1)
        alarmed = sum(value >= threshold for value in alarms) / max(len(alarms), 1)
        points.append(Point(threshold, precision, recall, alarmed))
    return points


def _thresholds(points: list[Point], recipe: Recipe) -> dict[str, float]:
    low, normal, high = (
        _best_threshold(points, beta, multiple * recipe.false_alarms)
        for beta, multiple in _SENSITIVITIES.values()
    )
    return {"low": max(low, normal), "normal": normal, "high": min(high, normal)}


def _best_threshold(points: list[Point], beta: float, most_alarms: float) -> float:
    """The curve is flat and noisy near its top, so take the middle of that stretch."""
    top = max(point.f_score(beta) for point in points)
    near = [point.threshold for point in points if point.f_score(beta) >= top - 0.005]
    quiet = (point.threshold for point in points if point.false_alarms <= most_alarms)
    return max(near[len(near) // 2], next(quiet, THRESHOLDS[-1]))


def _fit(
    rows: list[dict[str, float]],
    outcomes: Sequence[float],
    trust: Sequence[float],
    prior: dict[str, float],
    pull: float,
) -> dict[str, float]:
    """Logistic regression by Newton's method, drawn towards `prior`."""
    if not rows:
        return dict(prior)
    names = sorted({name for features in rows for name in features} | set(prior))
    x = np.array([[features.get(name, 0) for name in names] for features in rows])
    y = np.array(outcomes)
    shares = np.array(trust)
    start = np.array([prior.get(name, 0.0) for name in names])
    weights = np.zeros_like(start)
    for _ in range(25):
        p = 1 / (1 + np.exp(-np.clip(x @ weights, -30, 30)))
        gradient = x.T @ (shares * (p - y)) + pull * (weights - start)
        weights -= 0.7 * np.linalg.solve(
            x.T * (shares * p * (1 - p)) @ x + pull * np.eye(len(names)), gradient
        )
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}
