"""Turns the TETRA corpus into pair files: `python -m trainer.tetra ARCHIVE FOLDER`.

Each paper has up to three editors. The papers are split evenly between train and dev.
"""

import json
import re
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from zlib import crc32

from trainer.align import EDITED, UNCHANGED, align
from trainer.logs.revision import Revision


def _revisions(archive: Path) -> Iterator[Revision]:
    with tarfile.open(archive) as members:
        for member in members:
            if member.name.endswith(".xml") and (file := members.extractfile(member)):
                try:
                    paper = ElementTree.parse(file).getroot()
                except ElementTree.ParseError:  # One of the 192 files is not well-formed.
                    continue
                for section in paper:
                    before = (part.text or "" for part in section)
                    after = (part.get("crr", part.text or "") for part in section)
                    yield Revision(_joined(before), _joined(after), paper.attrib["id"])


def _joined(parts: Iterator[str]) -> str:
    """The corpus keeps no white space at the edges of an edit."""
    text = " ".join(" ".join(parts).replace("\\n", " ").split())
    return re.sub(r" (?=[,.;:?!)\]\u201d])|(?<=[(\[\u201c]) ", "", text)


def convert(archive: Path, folder: Path) -> None:
    lines: tuple[list[str], list[str]] = [], []
    for revision in _revisions(archive):
        for source, target, verdict in align(revision):
            if verdict in (EDITED, UNCHANGED):
                row = {"source": source, "target": target, "document": revision.document}
                lines[crc32(revision.document.encode()) % 2].append(json.dumps(row) + "\n")
    folder.mkdir(parents=True, exist_ok=True)
    for name, part in zip(("train", "dev"), lines, strict=True):
        (folder / f"{name}.jsonl").write_text("".join(part), encoding="utf-8")


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
