"""One search, over either back end, that finds a span's likeliest texts and scores given ones."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from psg_lsp.model.backend import Backend
from psg_lsp.model.shape import BEAM
from psg_lsp.model.tokenizer import BEGIN, END
from psg_lsp.model.weights import Array

LONGEST_TARGET = 10  # Tokens, with the end token.
UNLIKELY = math.log(0.02)  # The search leaves a path of its own that falls below this.

Tokens = tuple[int, ...]


class _Path(NamedTuple):
    span: int
    tokens: Tokens
    score: float
    row: int  # Where the last step left its state.


def decode(
    backend: Backend, ids: Array, states: Array, spans: Array, given: Sequence[Sequence[Tokens]]
) -> list[dict[Tokens, float]]:
    """For each span, finished token sequences and their log probabilities.

    They are those of a beam search, and the span's `given` ones. No sequence holds the end token.
    """
    forced: dict[tuple[int, Tokens], set[int]] = defaultdict(set)
    for span, sequences in enumerate(given):
        for tokens in sequences:
            for length, token in enumerate((*tokens, END)):
                forced[span, tokens[:length]].add(token)

    found: list[dict[Tokens, float]] = [{} for _ in spans]
    state, anchor, memory = backend.run("start", states, spans)
    paths = [_Path(span, (), 0, span) for span in range(len(spans))]
    for _ in range(LONGEST_TARGET):
        wanted = [sorted(forced.get(path[:2], ())) for path in paths]
        width = max(map(len, wanted)) + 1
        which = np.array([path.span for path in paths])
        state, tokens_at, scores_at = backend.run(
            "step",
            np.array([(BEGIN, *path.tokens)[-1] for path in paths]),
            state[np.array([path.row for path in paths])],
            anchor[which],
            memory[which],
            ids[spans[which, 0]],
            np.array([row + [END] * (width - len(row)) for row in wanted]),
        )
        offers = zip(
            backend.fetch(tokens_at).tolist(), backend.fetch(scores_at).tolist(), strict=True
        )
        grown = [
            (_Path(path.span, (*path.tokens, token), path.score + score, row), token in wanted[row])
            for row, (path, offer) in enumerate(zip(paths, offers, strict=True))
            for token, score in dict(zip(*offer, strict=True)).items()
        ]
        paths, room = [], [BEAM] * len(spans)
        for path, is_forced in sorted(grown, key=lambda item: -item[0].score):
            if not is_forced and (path.score < UNLIKELY or room[path.span] <= 0):
                continue
            room[path.span] -= 1
            if path.tokens[-1] == END:
                found[path.span][path.tokens[:-1]] = path.score
            else:
                paths.append(path)
        if not paths:
            break
    return found
