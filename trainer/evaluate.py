"""`psg-train eval`: scores a model through the engine that the editor uses."""

import json
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from psg_lsp.errors import PsgError
from psg_lsp.model.diff import Tag, diff_words, tag_words
from psg_lsp.model.model import Model
from psg_lsp.model.weights import Array
from psg_lsp.model.words import sentence_words
from psg_lsp.proofread.corrector import first_reading
from psg_lsp.proofread.engine import Mode, open_engine
from psg_lsp.text import STRAIGHT_QUOTES, apply_edits
from trainer import metrics
from trainer.files import Pair, read_pairs

_CHUNK = 512
_EXAMPLES = 12  # Of each outcome.


@dataclass
class Evaluation:
    model: Model
    sensitivity: str
    counts: Array = field(init=False)  # A row of `metrics.counts` for each pair.
    changed: Array = field(init=False)  # Whether each pair's source and target differ.
    tags: Array = field(default_factory=lambda: np.zeros((len(Tag), len(Tag)), int))  # True, given.
    right_edits: Counter[tuple[str, str]] = field(default_factory=Counter)
    examples: dict[str, list[tuple[str, str, str]]] = field(default_factory=dict)

    def summary(self) -> dict[str, Any]:
        """Percentages with 95% intervals. A measure that is undefined for a subset is left out."""
        subsets = {
            "all": self.counts,
            "changed": self.counts[self.changed],
            "unchanged": self.counts[~self.changed],
        }
        seen = self.tags.sum(1)
        return {
            "model": str(self.model.folder),
            "sensitivity": self.sensitivity,
            "pairs": {name: len(rows) for name, rows in subsets.items()},
            "measures": {name: _measures(rows) for name, rows in subsets.items() if len(rows)},
            "tag accuracy": {
                tag.name.lower(): {
                    "value": round(100 * self.tags[tag, tag] / seen[tag], 1),
                    "words": int(seen[tag]),
                }
                for tag in Tag
                if seen[tag]
            },
        }


def evaluate(
    name: str, pairs: Iterable[Pair], device: str, sensitivity: str = "normal"
) -> Evaluation:
    engine = open_engine(name, device)
    result = Evaluation(engine.model, sensitivity)
    rows, changed = [], []
    stream = iter(tqdm(pairs, "scoring", unit=" pairs", disable=None, leave=False))
    while chunk := [
        [side.translate(STRAIGHT_QUOTES) for side in p[:2]] for p in islice(stream, _CHUNK)
    ]:
        findings = engine.check([source for source, _ in chunk], Mode(sensitivity), tqdm.write)
        counts, labelled = [], []
        for source, target in chunk:
            words = sentence_words(source)
            wanted = diff_words(words, sentence_words(target))
            made = [finding.edit for finding in findings[source]]
            output = apply_edits(words, made).strip()
            counts.append(metrics.counts(source, target, output))
            changed.append(source != target)
            result.right_edits.update(
                ("".join(words[e.start : e.end]), e.text) for e in made if e in wanted
            )
            if made or wanted:
                outcome = (
                    "Corrected" if output == target else "Changed otherwise" if made else "Missed"
                )
                kept = result.examples.setdefault(outcome if wanted else "False alarms", [])
                kept += [(source, target, output)][: _EXAMPLES - len(kept)]
            if engine.model.fits(words):
                labelled.append((words, tag_words(len(words), wanted)))
        readings = first_reading(engine.model, [words for words, _ in labelled])
        for reading, (_, tags) in zip(readings, labelled, strict=True):
            np.add.at(result.tags, (tags, reading.tags.argmax(1)), 1)
        rows.append(np.array(counts, np.int32))
    if not rows:
        raise PsgError("no pairs to score")
    result.counts, result.changed = np.concatenate(rows), np.array(changed)
    return result


def evaluate_file(
    name: str, path: Path, device: str, sensitivity: str, report: Path | None, *, as_json: bool
) -> None:
    result = evaluate(name, read_pairs(path), device, sensitivity)
    summary = result.summary()
    print(json.dumps(summary, indent=2) if as_json else as_text(summary))
    if report:
        from trainer.report import write_report

        write_report(report, result, summary)


def table(summary: dict[str, Any]) -> list[list[str]]:
    subsets = summary["measures"]
    rows = [["", *(f"{name} ({summary['pairs'][name]:,})" for name in subsets)]]
    for measure in metrics.MEASURES:
        cells = (measures.get(measure) for measures in subsets.values())
        rows.append(
            [measure, *("{value} [{low}, {high}]".format(**c) if c else "-" for c in cells)]
        )
    return rows


def method(summary: dict[str, Any]) -> str:
    accuracy = ", ".join(
        f"{tag} {c['value']} (of {c['words']:,})" for tag, c in summary["tag accuracy"].items()
    )
    return (
        f"Tag accuracy: {accuracy}.\n"
        f"Percentages, with 95% intervals from {metrics.RESAMPLES:,} bootstrap samples "
        "of sentences. Precision, recall and F0.5 are M2's.\n"
        f"Model {summary['model']}, sensitivity {summary['sensitivity']}."
    )


def as_text(summary: dict[str, Any]) -> str:
    lines = (
        f"{name:<14}" + "".join(f"{cell:<23}" for cell in cells) for name, *cells in table(summary)
    )
    return "\n".join(map(str.rstrip, lines)) + "\n\n" + method(summary)


def _measures(rows: Array) -> dict[str, dict[str, float]]:
    samples = metrics.resampled(rows)
    found = {}
    for name, measure in metrics.MEASURES.items():
        if not math.isnan(value := measure(rows.sum(0))):
            figures = value, *metrics.interval([measure(sample) for sample in samples])
            found[name] = {
                k: round(100 * float(v), 1)
                for k, v in zip(("value", "low", "high"), figures, strict=True)
            }
    return found
