"""Turns documents into a prose file for training: `python -m trainer.prose OUTPUT PATH...`."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from psg_lsp.errors import PsgError, run_command
from psg_lsp.files import read_text
from psg_lsp.prose.formats import PLAIN, extract, find_format
from trainer.files import opener
from trainer.logs.drafts import documents
from trainer.output import staged

_WORDS = range(4, 61)


def _sentences(paths: Sequence[Path]) -> Iterator[str]:
    """Whole sentences, and none from programs."""
    for path in paths:
        for file in documents(path).values() if path.is_dir() else [path]:
            if (form := find_format(file.name) or PLAIN).is_code:
                continue
            try:
                texts = extract(read_text(file), form).texts
            except PsgError as error:
                print(f"Skipped {file}: {error}", file=sys.stderr)
                continue
            yield from (t for t in texts if t.endswith(tuple(".?!")) and len(t.split()) in _WORDS)


def write_prose(output: Path, paths: Sequence[Path]) -> int:
    if not (sentences := dict.fromkeys(_sentences(paths))):
        raise PsgError("the documents hold no sentences")
    with (
        staged(output, force=False, folder=False) as draft,
        opener(output)(draft, "wt", encoding="utf-8") as file,
    ):
        file.writelines(sentence + "\n" for sentence in sentences)
    print(f"Wrote {len(sentences):,} sentences.")
    return 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("paths", type=Path, nargs="+", help="documents, or folders of them")
    given = parser.parse_args()
    sys.exit(run_command("trainer.prose", lambda: write_prose(given.output, given.paths)))
