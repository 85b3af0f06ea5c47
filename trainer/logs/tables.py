"""Files that hold pairs already: CSV, TSV, JSON lines and M2."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path

from psg_lsp.errors import PsgError
from psg_lsp.text import Edit, apply_edits
from trainer.files import Pair, open_text, read_lines, read_pairs
from trainer.logs.revision import Revision
from trainer.split import with_origins

_COLUMNS = {
    "source": "source src before original draft incorrect input".split(),
    "target": "target tgt after corrected correction final revised edited correct output".split(),
    "commit": ["commit"],
    "document": ["document"],
}
_HEADER_WITHIN = 20  # Rows. A title may stand above the header.


def read_json_lines(path: Path) -> Iterator[Revision]:
    return _revisions(read_pairs(path), path)


def read_csv(path: Path) -> Iterator[Revision]:
    return _revisions(_csv_pairs(path), path)


def read_m2(path: Path) -> Iterator[Revision]:
    return _revisions(_m2_pairs(path), path)


def _revisions(pairs: Iterable[Pair], path: Path) -> Iterator[Revision]:
    for source, target, commit, document, _ in with_origins(pairs, path.name):
        yield Revision(source, target, document, commit)


def _csv_pairs(path: Path) -> Iterator[Pair]:
    with open_text(path) as file:
        for delimiter in ",\t;|":
            file.seek(0)
            rows = csv.reader(
                file, delimiter=delimiter, skipinitialspace=True, strict=delimiter != "\t"
            )
            try:
                columns = next(filter(None, map(_header, islice(rows, _HEADER_WITHIN))), None)
            except csv.Error:
                continue
            if columns:
                break
        else:
            raise PsgError(
                f"{path}: no header names the two columns. Call them source and target "
                "(or before and after, original and corrected, draft and final)."
            )
        width = max(columns.values()) + 1
        try:
            for row in rows:
                if not any(cell.strip() for cell in row) or _header(row):
                    continue
                if any(cell.strip() for cell in row[columns["width"] :]):
                    raise csv.Error("more cells than the header has. Is a quote missing?")
                cells = [" ".join(cell.split()) for cell in row] + [""] * width
                source, target, commit, document = (
                    cells[columns[name]] if name in columns else "" for name in _COLUMNS
                )
                yield Pair(source, target, commit, document)
        except csv.Error as error:
            raise PsgError(f"{path}:{rows.line_num}: {error}") from None


def _header(row: list[str]) -> dict[str, int] | None:
    cells = [cell.strip().lower() for cell in row]
    columns = {
        name: cells.index(found)
        for name, aliases in _COLUMNS.items()
        if (found := next((alias for alias in aliases if alias in cells), None))
    }
    return columns | {"width": len(row)} if {"source", "target"} <= set(columns) else None


def _m2_pairs(path: Path) -> Iterator[Pair]:
    """Each sentence with the edits of its first annotator."""
    sentences = 0

    def sentence_of(line: tuple[int, str]) -> int:
        nonlocal sentences
        sentences += line[1].split()[0] == "S"
        return sentences

    for _, group in groupby(read_lines(path), sentence_of):
        (number, first), *annotations = group
        if first.split()[0] != "S":
            raise PsgError(f'{path}:{number}: an M2 sentence opens with "S"')
        tokens = [" " + token for token in first.split()[1:]]
        edits: dict[str, list[Edit]] = {}
        for number, line in annotations:
            match = re.fullmatch(
                r"A (-?\d+) (-?\d+)\|\|\|(.*?)\|\|\|(.*?)\|\|\|.*\|\|\|(\S+)", line
            )
            if not match or int(match[2]) > len(tokens):
                raise PsgError(f"{path}:{number}: not an M2 annotation of this sentence")
            words = match[4].split("||")[0].replace("-NONE-", "").split()
            made = edits.setdefault(match[5], [])
            if match[3] not in ("noop", "UNK", "Um") and int(match[1]) >= 0:
                made.append(Edit(int(match[1]), int(match[2]), "".join(" " + w for w in words)))
        corrected = apply_edits(tokens, next(iter(edits.values()), []))
        yield Pair(_detokenized("".join(tokens)), _detokenized(corrected))


def _detokenized(text: str) -> str:
    text = re.sub(r'" (.*?) "', r'"\1"', text.replace("``", '"').replace("''", '"'))
    return re.sub(r" (?=[.,;:!?%)\]]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[(\[$]) ", "", text).strip()
