"""One beam search, over either network and back end, that also scores given texts."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from psg_lsp.model.backend import Backend
from psg_lsp.model.tokenizer import BEGIN, END

Tokens = tuple[int, ...]


class Search(NamedTuple):
    """When the search leaves a path of its own. It follows a given one to the end."""

    width: int
    longest: int  # Tokens, with the end token.
    floor: float = -math.inf  # A log probability.
    margin: float = math.inf  # How far it may fall under its row's best path.
    rows: int = 1024  # Paths in one step. Each holds a score for every token, several times over.
    also: Tokens = ()  # Tried at every step, though a network may not offer them by itself.


class _Path(NamedTuple):
    score: float
    row: int
    tokens: Tokens
    state: int  # Where the last step left its state.


def decode(
    backend: Backend,
    state: Any,
    context: Sequence[Any],
    given: Sequence[Sequence[Tokens]],
    search: Search,
) -> list[dict[Tokens, float]]:
    """For each row, finished token sequences and their log probabilities.

    They are those of the search, and the row's `given` ones. No sequence holds the end token.
    `state` and `context` are the arguments of the network's `step`, a row for each of `given`.
    """
    forced: dict[tuple[int, Tokens], set[int]] = defaultdict(set)
    for row, sequences in enumerate(given):
        for tokens in sequences:
            for length, token in enumerate((*tokens, END)):
                forced[row, tokens[:length]].add(token)

    found: list[dict[Tokens, float]] = [{} for _ in given]
    paths = [_Path(0, row, (), row) for row in range(len(given))]
    while paths:
        wanted = [sorted(forced.get((path.row, path.tokens), ())) for path in paths]
        width = max(map(len, wanted)) + 1
        which = np.array([path.row for path in paths])
        last = np.array([path.tokens[-1] if path.tokens else BEGIN for path in paths])
        state = state[np.array([path.state for path in paths])]
        padded = np.array([[*row, *search.also] + [END] * (width - len(row)) for row in wanted])
        cuts = [slice(at, at + search.rows) for at in range(0, len(paths), search.rows)]
        results = [
            backend.run(
                "step", last[cut], state[cut], *(part[which[cut]] for part in context), padded[cut]
            )
            for cut in cuts
        ]
        state, tokens_at, scores_at = map(backend.join, zip(*results, strict=True))
        offers = zip(
            backend.fetch(tokens_at).tolist(), backend.fetch(scores_at).tolist(), strict=True
        )
        grown: dict[int, list[tuple[float, int, int]]] = defaultdict(list)
        for at, (path, offer) in enumerate(zip(paths, offers, strict=True)):
            for token, score in dict(zip(*offer, strict=True)).items():
                grown[path.row].append((path.score + score, at, token))
        earlier, paths = paths, []
        for row, options in grown.items():
            options.sort(reverse=True)
            best = max([options[0][0], *found[row].values()])
            least = max(search.floor, best - search.margin)
            for rank, (score, at, token) in enumerate(options):
                tokens, is_forced = earlier[at].tokens, token in wanted[at]
                lives = rank < search.width and score >= least and len(tokens) < search.longest
                if token == END and (lives or is_forced):
                    found[row][tokens] = score
                elif lives or is_forced:
                    paths.append(_Path(score, row, (*tokens, token), at))
    return found
