"""`psg-train mine`: revision logs to a pair file.

Pairs wait in a temporary database until the whole log is read, since only then is it known which
were undone. So memory does not grow with the history.
"""

import json
import multiprocessing
import os
import sqlite3
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from tqdm import tqdm

from trainer.align import EDITED, UNCHANGED, Aligned, align
from trainer.files import Pair, opener
from trainer.logs.revision import Filters, Revision
from trainer.logs.sources import revisions
from trainer.output import staged

_JOB_SIZE = 1_000_000  # Characters sent to a worker at once.
_VERDICTS = f"""
    SELECT *, CASE
        WHEN source = target THEN IIF(
            EXISTS (SELECT 1 FROM pairs o WHERE o.source = p.source AND o.target != p.source),
            'unchanged, but edited at another time', '{UNCHANGED}')
        WHEN EXISTS (SELECT 1 FROM pairs o WHERE o.source = p.target AND o.target = p.source)
            THEN 'reverted'
        ELSE '{EDITED}' END
    FROM pairs p ORDER BY rowid
"""


def mine(
    sources: Sequence[Path], filters: Filters, output: Path, *, force: bool, quiet: bool = False
) -> None:
    counts: Counter[str] = Counter()
    with (
        staged(output, force=force, folder=False) as draft,
        closing(sqlite3.connect("")) as waiting,
    ):
        waiting.execute(
            "CREATE TABLE pairs (source, target, origin, document, UNIQUE (source, target))"
        )
        progress = tqdm(
            revisions(sources, filters), "mining", unit=" revisions", disable=quiet or None
        )
        for revision, pairs in _aligned(progress):
            for source, target, verdict in pairs:
                if verdict not in (EDITED, UNCHANGED):
                    counts[verdict] += 1
                    continue
                row = source, target, revision.commit, revision.document
                added = waiting.execute("INSERT OR IGNORE INTO pairs VALUES (?, ?, ?, ?)", row)
                counts["duplicate"] += not added.rowcount
        with opener(output)(draft, "wt", encoding="utf-8") as file:
            for *fields, verdict in waiting.execute(_VERDICTS):
                counts[verdict] += 1
                if verdict in (EDITED, UNCHANGED):
                    record = {k: v for k, v in Pair(*fields)._asdict().items() if v}
                    file.write(json.dumps(record, ensure_ascii=False) + "\n")
    if not quiet:
        edited, unchanged = counts.pop(EDITED, 0), counts.pop(UNCHANGED, 0)
        print(f"Kept {edited + unchanged:,} pairs: {edited:,} edited and {unchanged:,} unchanged.")
        for verdict, count in (+counts).most_common():
            print(f"  set aside {count:>9,}  {verdict}")


def _aligned(log: Iterable[Revision]) -> Iterator[tuple[Revision, list[Aligned]]]:
    """In the log's order. A small log is done here; a long one is spread over the cores."""
    workers = min(os.cpu_count() or 1, 8)
    running: deque[tuple[list[Revision], Future[list[list[Aligned]]]]] = deque()
    job: list[Revision] = []
    size = 0
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        for revision in log:
            job.append(revision)
            size += len(revision.before) + len(revision.after)
            if size >= _JOB_SIZE:
                running.append((job, pool.submit(_align_all, job)))
                job, size = [], 0
            if len(running) > 2 * workers:
                sent, result = running.popleft()
                yield from zip(sent, result.result(), strict=True)
        for sent, result in running:
            yield from zip(sent, result.result(), strict=True)
    yield from zip(job, _align_all(job), strict=True)


def _align_all(job: list[Revision]) -> list[list[Aligned]]:
    return [align(revision) for revision in job]
