import math
from itertools import product

import numpy as np
import pytest

from psg_lsp.model.decode import Search, decode
from psg_lsp.model.shape import BEAM
from psg_lsp.model.tokenizer import BEGIN, END

UNLIKELY = math.log(0.02)
# The next token's probability, given the last one. Tokens 3 and 4 are words.
NEXT = {BEGIN: {3: 0.5, 4: 0.4, END: 0.1}, 3: {4: 0.3, END: 0.7}, 4: {3: 0.1, END: 0.9}}


class Chain:
    def run(self, stage, *inputs):
        scores = np.log([[NEXT[last].get(t, 1e-9) for t in range(6)] for last in inputs[0]])
        tokens = np.hstack([np.argsort(-scores)[:, :BEAM], inputs[-1]])
        return [inputs[1], tokens, np.take_along_axis(scores, tokens, 1)]

    join = staticmethod(np.concatenate)

    def fetch(self, result):
        return result


def log_probability(tokens):
    steps = zip((BEGIN, *tokens), (*tokens, END), strict=True)
    return sum(math.log(NEXT[last].get(token, 1e-9)) for last, token in steps)


def test_the_search_agrees_with_an_exhaustive_one_and_scores_what_it_is_given():
    every = [tokens for length in range(6) for tokens in product((3, 4), repeat=length)]
    likely = {
        tokens: log_probability(tokens) for tokens in every if log_probability(tokens) >= UNLIKELY
    }
    search = Search(BEAM, 10, floor=UNLIKELY, rows=3)
    free, guided = decode(Chain(), np.zeros(2), [], [[], [(4, 4, 3)]], search)
    assert free == pytest.approx(likely)
    assert guided == pytest.approx(likely | {(4, 4, 3): log_probability((4, 4, 3))})
