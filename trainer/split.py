"""Sets validation pairs aside by commit or by document, never by sentence."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from zlib import crc32

from psg_lsp.errors import PsgError
from trainer.files import Pair

FEWEST_EDITS = 30
_SHARE, _MOST_EDITS = 0.15, 1500
_RUN = 20  # Where a file names no commit or document, this many lines in a row stand for one.


def with_origins(pairs: Iterable[Pair], name: str) -> Iterator[Pair]:
    for number, pair in enumerate(pairs):
        known = pair.commit or pair.document
        yield pair if known else pair._replace(document=f"{name}:{number // _RUN}")


def choose_validation(pairs: Iterable[Pair]) -> Callable[[Pair], bool]:
    """A test of whether a pair is set aside."""
    edits: dict[str, Counter[str]] = {"commit": Counter(), "document": Counter()}
    for pair in pairs:
        if pair.source != pair.target:
            edits["commit"][pair.commit or pair.document] += 1
            edits["document"][pair.document or pair.commit] += 1
    total = edits["commit"].total()
    if total < FEWEST_EDITS:
        raise PsgError(
            f"too little to learn from: {total} edited sentences, and it takes {FEWEST_EDITS}"
        )
    # One sweeping commit may hold every case of a habit, so few commits make a poor split.
    by_commit = len(edits["commit"]) >= min(20, len(edits["document"]))
    counts = edits["commit" if by_commit else "document"]
    if len(counts) < 2:
        raise PsgError(
            "too little to learn from: all edits are in one document and one commit, "
            "so none can be set aside to test the result"
        )
    wanted = min(_SHARE * total, _MOST_EDITS)
    chosen: set[str] = set()
    size = 0
    for origin in sorted(counts, key=lambda origin: crc32(origin.encode())):
        if size < wanted and size + counts[origin] <= 1.5 * wanted:
            chosen.add(origin)
            size += counts[origin]
    chosen = chosen or {min(counts, key=counts.__getitem__)}
    if by_commit:
        return lambda pair: (pair.commit or pair.document) in chosen
    return lambda pair: (pair.document or pair.commit) in chosen
