"""Writes a model's card."""

from psg_lsp.model.folder import Manifest
from psg_lsp.model.shape import Shape
from trainer.calibrate import Point
from trainer.loop import Progress
from trainer.recipe import Recipe


def model_card(recipe: Recipe, manifest: Manifest, progress: Progress, points: list[Point]) -> str:
    shape, calibration = manifest.shape, manifest.calibration
    rows = []
    for name, threshold in calibration.thresholds.items():
        point = min(points, key=lambda point: abs(point.threshold - threshold))
        figures = " | ".join(f"{share:.1%}" for share in point[1:])
        rows.append(f"| {name} | {threshold} | {figures} |\n")
    if isinstance(shape, Shape):
        network = (
            f"A {shape.layers}-layer encoder with an early exit after layer {shape.exit_layer}"
        )
        data = "edits, up to twice as many unchanged sentences, and as many with synthetic mistakes"
    else:
        network = (
            f"A {shape.layers}-layer LSTM encoder-decoder over {shape.vocabulary:,} {shape.unit}"
        )
        data = "pairs"
    return (
        f"{recipe.card.strip() or '# A psg proofreading model'}\n\n"
        "## Training\n\n"
        f"{network}, trained for {progress.seconds / 60:.0f} minutes on {progress.sentences:,} "
        f"sentences ({progress.tokens:,} tokens), with seed {recipe.seed}.\n\n"
        "## Calibration\n\n"
        f"One pass over the data that set the thresholds: validation {data}. "
        "A fix is right only if it is exactly the recorded one.\n\n"
        "| sensitivity | threshold | precision | recall | unchanged sentences flagged |\n"
        "|---|---|---|---|---|\n" + "".join(rows)
    )
