"""Says whether a new model is better than the one that it started from."""

from pathlib import Path
from random import Random

from trainer import metrics
from trainer.evaluate import as_text, evaluate
from trainer.files import Pair
from trainer.report import write_report

_MOST_PAIRS = 1500


def compare(
    start: str, output: Path, validation: list[Pair], device: str, report: Path | None
) -> None:
    pairs = Random(0).sample(validation, min(len(validation), _MOST_PAIRS))
    old, new = (evaluate(name, pairs, device) for name in (start, str(output)))
    f_score = metrics.MEASURES["F0.5"]
    samples = zip(metrics.resampled(old.counts), metrics.resampled(new.counts), strict=True)
    gain = metrics.interval([f_score(after) - f_score(before) for before, after in samples])
    sentence = verdict(f_score(old.counts.sum(0)), f_score(new.counts.sum(0)), *gain)
    summary = new.summary()
    print(
        f"\nThe new model, on edits that it did not train on:\n\n{as_text(summary)}\n\n{sentence}"
    )
    if not gain[1] < 0:
        setting = f'model = "{output.as_posix()}"'
        print(f"To use it, pass --model {output}, or put this in psg.toml: {setting}")
    if report:
        write_report(report, new, summary, sentence)


def verdict(before: float, after: float, least_gain: float, most_gain: float) -> str:
    if least_gain > 0:
        opening = "The new model is better"
    elif most_gain < 0:
        opening = "The new model is worse, so keep the old one"
    else:
        opening = "The new model is no better, as far as these edits can show"
    return (
        f"{opening}: F0.5 went from {100 * before:.1f} to {100 * after:.1f} "
        f"(95% interval of the change: {100 * least_gain:+.1f} to {100 * most_gain:+.1f})."
    )
