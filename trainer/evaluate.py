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
from psg_lsp.model.rewriter import Rewriter
from psg_lsp.model.weights import Array
from psg_lsp.model.words import sentence_words
from psg_lsp.proofread.corrector import first_reading
from psg_lsp.proofread.engine import Mode, open_engine
from psg_lsp.text import STRAIGHT_QUOTES, apply_edits
from trainer import metrics
from trainer.files import Pair, read_pairs
from trainer.unigrams import compare_unigrams

_CHUNK = 512
_EXAMPLES = 12  # Of each outcome.


@dataclass
class Evaluation:
    model: Model | Rewriter
    sensitivity: str
    counts: Array = field(init=False)  # A row of `metrics.counts` for each pair,
    idle_counts: Array = field(init=False)  # and the same for leaving its source as it is.
    changed: Array = field(init=False)  # Whether each pair's source and target differ.
    tags: Array = field(default_factory=lambda: np.zeros((len(Tag), len(Tag)), int))  # True, given.
    surprise: Array = field(default_factory=lambda: np.zeros(2))  # At the targets: nats, tokens.
    right_edits: Counter[tuple[str, str]] = field(default_factory=Counter)
    examples: dict[str, list[tuple[str, str, str]]] = field(default_factory=dict)

    def summary(self) -> dict[str, Any]:
        subsets = {
            "all": np.ones_like(self.changed),
            "changed": self.changed,
            "unchanged": ~self.changed,
        }

        def measures(counts: Array) -> dict[str, Any]:
            return {n: metrics.measured(counts[rows]) for n, rows in subsets.items() if rows.any()}

        seen, (nats, tokens) = self.tags.sum(1), self.surprise
        return {
            "model": str(self.model.folder),
            "sensitivity": self.sensitivity,
            "pairs": {name: int(rows.sum()) for name, rows in subsets.items()},
            "measures": measures(self.counts),
            "left as it is": measures(self.idle_counts),
            "perplexity": round(math.exp(nats / tokens), 3) if tokens else None,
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
    name: str,
    pairs: Iterable[Pair],
    device: str,
    mode: Mode = Mode(),  # noqa: B008
    outputs: list[tuple[str, str, str]] | None = None,
) -> Evaluation:
    """Each source, target and output is added to `outputs`, if that is given."""
    engine = open_engine(name, device)
    result = Evaluation(engine.model, mode.sensitivity)
    rows, changed = [], []
    stream = iter(tqdm(pairs, "scoring", unit=" pairs", disable=None, leave=False))
    while chunk := [
        [side.translate(STRAIGHT_QUOTES) for side in p[:2]] for p in islice(stream, _CHUNK)
    ]:
        findings = engine.check([source for source, _ in chunk], mode, tqdm.write)
        counts = []
        for source, target in chunk:
            words = sentence_words(source)
            wanted = diff_words(words, sentence_words(target))
            made = [finding.edit for finding in findings[source] if finding.has_fix]
            output = apply_edits(words, made).strip()
            counts.append([metrics.counts(source, target, text) for text in (output, source)])
            changed.append(source != target)
            if outputs is not None:
                outputs.append((source, target, output))
            result.right_edits.update(
                ("".join(words[e.start : e.end]), e.text) for e in made if e in wanted
            )
            if made or wanted:
                outcome = (
                    "Corrected" if output == target else "Changed otherwise" if made else "Missed"
                )
                kept = result.examples.setdefault(outcome if wanted else "False alarms", [])
                kept += [(source, target, output)][: _EXAMPLES - len(kept)]
        _score_heads(result, chunk, mode)
        rows.append(np.array(counts, np.int32))
    if not rows:
        raise PsgError("no pairs to score")
    result.counts, result.idle_counts = np.concatenate(rows).swapaxes(0, 1)
    result.changed = np.array(changed)
    return result


def _score_heads(result: Evaluation, chunk: list[list[str]], mode: Mode) -> None:
    """The tags and the decoder's probabilities, on the pairs that fit the model."""
    model = result.model
    split = ([model.tokenizer.units(sentence_words(side)) for side in pair] for pair in chunk)
    fitting = [pair for pair in split if model.fits(pair[0])]
    sources, targets = ([pair[side] for pair in fitting] for side in (0, 1))
    if isinstance(model, Rewriter):
        result.surprise += (
            -sum(written.given for written in model.write(sources, targets, search=False)),
            sum(len(model.tokenizer.target(target)) for target in targets),
        )
        given = model.tag(sources) if model.shape.tag_head != "none" else []
    else:
        given = [] if mode.normalize else [found.tags for found in first_reading(model, sources)]
    for tags, source, target in zip(given, sources, targets, strict=False):
        np.add.at(
            result.tags, (tag_words(len(source), diff_words(source, target)), tags.argmax(1)), 1
        )


def evaluate_file(
    name: str,
    path: Path,
    device: str,
    mode: Mode,
    report: Path | None,
    unigrams: Path | None,
    *,
    as_json: bool,
) -> None:
    training = list(read_pairs(unigrams)) if unigrams else []
    outputs: list[tuple[str, str, str]] | None = [] if unigrams else None
    result = evaluate(name, read_pairs(path), device, mode, outputs)
    summary = result.summary()
    if outputs:
        summary["unigrams"] = compare_unigrams(training, outputs)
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
    idle = summary["left as it is"]["all"]
    lines = [
        "The text left as it is: "
        + ", ".join(f"{name} {idle[name]['value']}" for name in ("GLEU", "WER", "BLEU")),
        *[f"Tag accuracy: {accuracy}"] * bool(accuracy),
        *[f"Perplexity of the targets, a token: {summary['perplexity']}"]
        * bool(summary["perplexity"]),
    ]
    for unit, figures in summary.get("unigrams", {}).items():
        shown = (f"{n} {v['value'] if isinstance(v, dict) else v}" for n, v in figures.items())
        lines.append(f"The {unit} unigram baseline: {', '.join(shown)}")
    return "".join(f"{line}.\n" for line in lines) + (
        f"Percentages, with 95% intervals from {metrics.RESAMPLES:,} bootstrap samples "
        "of sentences. Precision, recall and F0.5 are M2's.\n"
        f"Model {summary['model']}, sensitivity {summary['sensitivity']}."
    )


def as_text(summary: dict[str, Any]) -> str:
    lines = (
        f"{name:<14}" + "".join(f"{cell:<23}" for cell in cells) for name, *cells in table(summary)
    )
    return "\n".join(map(str.rstrip, lines)) + "\n\n" + method(summary)
