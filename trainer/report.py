"""An evaluation as one self-contained HTML page. It has no script, and all text is escaped."""

import json
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

from psg_lsp.model.diff import diff_words
from psg_lsp.model.folder import RECORD, reading
from psg_lsp.model.words import sentence_words
from psg_lsp.text import PLACEHOLDER, Edit, apply_edits
from trainer.evaluate import Evaluation, method, table

_COLOURS = ("#1f6fb2", "#c26a00", "#2d8a4e")
_WIDTH, _HEIGHT, _MARGIN = 440, 280, 48
_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>psg report</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 58rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem 1.5rem .25rem 0; text-align: left; border-bottom: 1px solid #ddd; }
del { background: #fdd; } ins { background: #cfc; } small { color: #555; white-space: pre-line; }
figure { display: inline-block; margin: 0 1rem 1rem 0; } svg { max-width: 100%; font-size: 12px; }
li { margin-bottom: .5rem; overflow-wrap: anywhere; }
</style>
<h1>psg report</h1>
"""


def write_report(
    path: Path, result: Evaluation, summary: dict[str, Any], verdict: str = ""
) -> None:
    edits = [
        [old.strip() or "(nothing)", new.strip() or "(nothing)", str(count)]
        for (old, new), count in result.right_edits.most_common(20)
    ]
    parts = [
        f"<p><strong>{escape(verdict)}</strong></p>" * bool(verdict),
        "<h2>Scores</h2>",
        _table(table(summary)),
        f"<p><small>{escape(method(summary))}</small></p>",
        *_training(result),
        "<h2>The edits that the model most often gets right</h2>",
        _table([["from", "to", "times"], *edits]),
    ]
    for outcome, examples in sorted(result.examples.items()):
        parts += f"<h2>{outcome}</h2><ul>", *(_example(*example) for example in examples), "</ul>"
    page = _HEAD + "\n".join(parts).replace(PLACEHOLDER, "<code>[code]</code>") + "\n</html>\n"
    path.write_text(page, encoding="utf-8", errors="replace")


def _table(rows: list[list[str]]) -> str:
    def row(cells: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return (
        "<table>"
        + row(rows[0], "th")
        + "".join(row(cells, "td") for cells in rows[1:])
        + "</table>"
    )


def _example(source: str, target: str, output: str) -> str:
    if output in (source, target) or source == target:
        return f"<li>{_marked(source, target if output == source else output)}</li>"
    return f"<li>Model:{_marked(source, output)}<br>Editor:{_marked(source, target)}</li>"


def _marked(source: str, target: str) -> str:
    words = sentence_words(source)
    safe = [escape(word) for word in words]
    marks = [
        Edit(start, end, f"<del>{''.join(safe[start:end])}</del><ins>{escape(text)}</ins>")
        for start, end, text in diff_words(words, sentence_words(target))
    ]
    return apply_edits(safe, marks)


def _training(result: Evaluation) -> Iterable[str]:
    path = result.model.folder / RECORD
    if not path.exists():
        return []
    chosen = result.model.manifest.calibration.thresholds.get(result.sensitivity, 0.5)
    with reading(path):
        record = json.loads(path.read_bytes())
        losses = {
            name: [(float(row["sentences"]), float(row[name])) for row in record["losses"]]
            for name in ("tags", "early", "decoder", "weight")
            if all(name in row for row in record["losses"])
        }
        weights = {"weight": losses.pop("weight")} if "weight" in losses else {}
        curve = {
            float(p["threshold"]): (100.0 * p["recall"], 100.0 * p["precision"])
            for p in record["curve"]
        }
        mark = curve[min(curve, key=lambda threshold: abs(threshold - chosen))]
    lines = {"all thresholds": list(curve.values()), f"chosen: {chosen}": [mark]}
    return [
        "<h2>Training</h2>",
        _chart("Loss a token, against sentences seen", losses),
        *([_chart("The tags' weight, against sentences seen", weights)] if weights else []),
        _chart("Precision against recall, on the calibration data", lines, top=100),
    ]


def _chart(caption: str, lines: dict[str, list[tuple[float, float]]], top: float = 0) -> str:
    xs, ys = zip(*(point for points in lines.values() for point in points), strict=True)
    # The first losses of a run dwarf the rest, and may leave the chart.
    right, top = max(xs) or 1, top or min(max(ys), 3 * sorted(ys)[len(ys) // 2]) or 1

    def place(x: float, y: float) -> tuple[float, float]:
        across, up = _WIDTH - 2 * _MARGIN, _HEIGHT - 2 * _MARGIN
        return round(_MARGIN + across * x / right, 1), round(
            _HEIGHT - _MARGIN - up * min(y / top, 1), 1
        )

    shapes: list[str] = []
    for share in (0, 0.25, 0.5, 0.75, 1):
        x, y = place(right * share, top * share)
        shapes += (
            f'<path d="M{_MARGIN} {y}H{_WIDTH - _MARGIN}" stroke="#ddd"/>',
            f'<text x="{_MARGIN - 6}" y="{y + 4}" text-anchor="end">{top * share:.3g}</text>',
            f'<text x="{x}" y="{_HEIGHT - _MARGIN + 18}" text-anchor="middle">'
            f"{right * share:,.0f}</text>",
        )
    for at, ((name, points), colour) in enumerate(zip(lines.items(), _COLOURS, strict=False)):
        # A line of one point shows as a dot.
        path = "L".join("{} {}".format(*place(*point)) for point in [points[0], *points])
        width = 10 if len(points) == 1 else 2
        shapes += (
            f'<path d="M{path}" fill="none" stroke="{colour}" stroke-width="{width}" '
            'stroke-linecap="round"/>',
            f'<text x="{_MARGIN + 110 * at}" y="28" fill="{colour}">{escape(name)}</text>',
        )
    drawing = (
        f'<svg role="img" viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}">{"".join(shapes)}</svg>'
    )
    return f"<figure><figcaption>{caption}</figcaption>{drawing}</figure>"
