"""A loaded model of the papers' kind: sentences to tags, and to whole new sentences."""

from collections.abc import Sequence
from typing import NamedTuple

from psg_lsp.model.decode import Search, Tokens, decode
from psg_lsp.model.loaded import WRITE_STEP, Loaded, pad, softmax
from psg_lsp.model.shape import RecurrentShape
from psg_lsp.model.weights import Array
from psg_lsp.model.words import Words

_HOPELESS = 10  # The search leaves a path whose log probability is this far under the best.


class Written(NamedTuple):
    text: str  # The likeliest sentence that came to an end, be it only the given one.
    score: float  # Its log probability,
    given: float  # and that of the sentence given.


class Rewriter(Loaded):
    """Its sentences are split by `tokenizer.units`."""

    @property
    def shape(self) -> RecurrentShape:
        assert isinstance(self.manifest.shape, RecurrentShape)
        return self.manifest.shape

    def tag(self, sentences: Sequence[Words]) -> list[Array]:
        """Probabilities: a row for each unit and one for the end, a column for each Tag."""
        encoded = [self.tokenizer.encode(units) for units in sentences]

        def run(batch: list[int], length: int) -> list[Array]:
            logits = self.backend.run("encode", pad([encoded[at].ids for at in batch], length))[-1]
            rows = zip(batch, softmax(self.backend.fetch(logits)), strict=True)
            return [tags[encoded[at].starts] for at, tags in rows]

        return self._in_batches(run, [len(e.ids) for e in encoded], 8)

    def write(
        self, sentences: Sequence[Words], given: Sequence[Words], *, search: bool = True
    ) -> list[Written]:
        encoded = [self.tokenizer.encode(units).ids for units in sentences]
        forced = [tuple(self.tokenizer.target(units)[:-1]) for units in given]

        def run(batch: list[int], length: int) -> list[Written]:
            ids = pad([encoded[at] for at in batch], length)
            state, keys, values, *_ = self.backend.run("encode", ids)
            limits = Search(self.shape.beam * search, 2 * length, margin=_HOPELESS)
            found = decode(
                self.backend, state, (keys, values, ids), [[forced[at]] for at in batch], limits
            )
            return [self._best(texts, forced[at]) for at, texts in zip(batch, found, strict=True)]

        return self._in_batches(run, list(map(len, encoded)), 4, WRITE_STEP)

    def _best(self, found: dict[Tokens, float], given: Tokens) -> Written:
        best = max(found, key=found.__getitem__)
        return Written(self.tokenizer.decode(best), found[best], found[given])
