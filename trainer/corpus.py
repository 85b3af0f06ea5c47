"""A recipe's data, prepared once in the run's folder and mixed into an endless stream of pairs."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from psg_lsp.errors import PsgError
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.words import sentence_words
from psg_lsp.proofread.candidates import breaks_house_style
from psg_lsp.proofread.change import letters
from trainer.corrections import only_corrections
from trainer.files import SYNTHETIC, Pair, read_pairs, read_prose
from trainer.house_style import learn_house_style
from trainer.recipe import Recipe, Source
from trainer.split import choose_validation, with_origins
from trainer.spool import Spool
from trainer.synthetic.constructions import Constructions
from trainer.synthetic.fragments import maybe_fragment
from trainer.synthetic.informal import as_message, meanings
from trainer.synthetic.logged import LoggedMistakes
from trainer.synthetic.mistakes import Mistakes
from trainer.synthetic.neighbours import Neighbours
from trainer.synthetic.punctuation import comma_splice
from trainer.synthetic.slips import Slips
from trainer.wordlist import build_lexicon, technical_words

_MOST_STUDIED = 100_000  # Pairs or sentences of a file held in memory; all others stream.


class _Stream(NamedTuple):
    source: Source
    lines: Spool  # A sentence, or a source and a target with a tab between.


class Corpus:
    def __init__(self, recipe: Recipe, data: Path, work: Path, lexicon: Lexicon | None) -> None:
        """With no `lexicon`, one is built from the recipe's prose."""
        self._recipe, self._data, self._work = recipe, data, work
        self._banned = {
            letters(sentence)
            for name in recipe.held_out
            for pair in read_pairs(data / name, need_target=False)
            for sentence in pair[:2]
        } - {""}
        prose = [
            self._spool(source, f"prose-{index}", self._sentences(source.path))
            for index, source in enumerate(recipe.prose)
        ]
        self.lexicon = self._new_lexicon(prose) if lexicon is None else lexicon
        self.validation = self._validation()
        self._banned |= {letters(sentence) for pair in self.validation for sentence in pair[:2]}
        self._pairs = [
            self._spool(source, f"pairs-{index}", self._pair_lines(source))
            for index, source in enumerate(recipe.pairs)
        ]
        if recipe.house_style:
            correct = islice(self._targets(), _MOST_STUDIED)
            changed = [pair for stream in self._pairs for pair in _sample(stream)]
            seen = {pair.target for pair in changed}
            learn_house_style(
                self.lexicon, changed + [Pair(s, s) for s in correct if s not in seen]
            )
        if recipe.own_prose:
            own = (
                line
                for line in self._targets()
                if not breaks_house_style(sentence_words(line), self.lexicon)
            )
            prose.append(self._spool(Source(recipe.pairs[0].path, recipe.own_prose), "own", own))
        self._streams = self._pairs + prose
        if any(source.technical for source in recipe.prose):
            self.lexicon.technical = technical_words(
                _lines(stream for stream in prose if stream.source.technical),
                _lines(stream for stream in prose if not stream.source.technical),
            )
        if any(source.informal for source in recipe.prose):
            self.lexicon.abbreviations = meanings()
        plain = [stream for stream in prose if not stream.source.informal]
        neighbours, random = Neighbours(_lines(plain if self.lexicon.counts else [])), Random()
        self.mistakes: Mistakes | Slips = (
            Mistakes(self.lexicon, self._logged(), neighbours, random)
            if self.lexicon.counts
            else Slips(random)
        )
        self._constructions = Constructions(self.lexicon, neighbours, random)
        self._searched = {
            stream: "".join(line + "\n" for line in _lines([stream]))
            for stream in (plain if recipe.constructions else [])
        }
        self.drawn = [0] * len(self._streams)  # Saved with a checkpoint.

    def draw(self, count: int, progress: float) -> list[Pair]:
        """The next `count` pairs. They depend only on the seed, `progress` and `drawn`."""
        random = self.mistakes.random
        random.seed(f"{self._recipe.seed} {sum(self.drawn)}")
        weights = [stream.source.weight_at(progress) for stream in self._streams]
        pairs = []
        for index in random.choices(range(len(weights)), weights, k=count):
            if (source := self._streams[index].source).informal:
                lines = [self._next(index) for _ in range(random.choice([1, 2, 2, 3]))]
                pairs.append(as_message(lines, random, unchanged=random.random() < 0.12))
            else:
                line = self._next(index)
                hard = self._hard_pair(self._streams[index], random)
                pairs.append(hard or self._vary(line, source.unchanged, random))
        return pairs

    def _hard_pair(self, stream: _Stream, random: Random) -> Pair | None:
        if stream not in self._searched or random.random() >= self._recipe.constructions:
            return None
        if not (found := self._constructions.find(self._searched[stream])):
            return None
        # The construction is seen as often right as wrong, and half the time among other mistakes.
        source = random.choice(found)
        source = self.mistakes.corrupt(source) if random.random() < 0.5 else source
        return Pair(source, found[1], "", SYNTHETIC)

    def _next(self, index: int) -> str:
        self.drawn[index] += 1
        return self._streams[index].lines.draw(self.drawn[index] - 1)

    def sentences(self, *, sources: bool) -> Iterator[str]:
        """A sample of the correct sentences and, with `sources`, of the others."""
        for line in _lines(self._streams):
            yield from line.split("\t")[0 if sources else -1 :]

    def draws_for(self, epochs: float | None) -> float:
        """How many draws it takes to see the pairs that many times."""
        if not (epochs and self._pairs):
            return math.inf
        weights = [stream.source.weight_at(0.5) for stream in self._streams]
        share = sum(weights[: len(self._pairs)]) / sum(weights)
        return epochs * sum(len(stream.lines) for stream in self._pairs) / share

    def _vary(self, line: str, share: float | None, random: Random) -> Pair:
        share = self._recipe.unchanged if share is None else share
        source, is_pair, target = line.partition("\t")
        chance = random.random()
        if self._recipe.network:  # The papers take their pairs as they come.
            slips = not is_pair and chance >= share
            return Pair(self.mistakes.corrupt(source) if slips else source, target or source)
        if is_pair:
            # A corrected sentence, seen unchanged, shows exactly what made the other one wrong.
            if chance < 0.1:
                return Pair(target, target)
            return Pair(self.mistakes.corrupt(source) if chance < 0.3 else source, target)
        source = target = maybe_fragment(line, random)
        unchanged = chance < max(share, 0 if len(target) > 25 else 0.5)
        if splice := comma_splice(target, random):
            source, target = splice[unchanged], splice[1]
            unchanged = chance < max(share, 0.6)
        return Pair(source if unchanged else self.mistakes.corrupt(source), target, "", SYNTHETIC)

    def _validation(self) -> list[Pair]:
        recipe = self._recipe
        pairs: Iterable[Pair] = chain.from_iterable(map(self._read, recipe.validation_pairs))
        if not recipe.validation_pairs:
            set_aside = choose_validation(chain.from_iterable(map(self._read, recipe.pairs)))
            pairs = filter(set_aside, chain.from_iterable(map(self._read, recipe.pairs)))
        prose = (Pair(s, s) for name in recipe.validation_prose for s in self._sentences(name))
        return [*pairs, *islice(prose, _MOST_STUDIED)]

    def _logged(self) -> LoggedMistakes:
        logged = LoggedMistakes()
        for stream in self._pairs:
            # House style is no mistake in other sentences, so only sifted logs are imitated.
            if stream.source.corrections_only:
                logged.add_pairs(_sample(stream), self.lexicon)
        for name in self._recipe.misspellings:
            logged.add_table(self._data / name)
        return logged

    def _new_lexicon(self, prose: list[_Stream]) -> Lexicon:
        path = self._work / "lexicon.json"
        if not path.exists():
            partial = path.with_suffix(".partial")
            build_lexicon(line for stream in prose for line in stream.lines).save(partial)
            partial.replace(path)
        return Lexicon.load(path)

    def _spool(self, source: Source, name: str, lines: Iterable[str]) -> _Stream:
        spool = Spool.of(lines, self._work / name, self._recipe.seed)
        if not len(spool):
            raise PsgError(f"{self._data / source.path}: nothing is left to train on")
        return _Stream(source, spool)

    def _pair_lines(self, source: Source) -> Iterator[str]:
        for wrong, right, *_ in self._read(source):
            if wrong != right or not self._recipe.own_prose:  # Else it comes in as prose.
                yield f"{wrong}\t{right}"

    def _targets(self) -> Iterator[str]:
        return (pair.target for source in self._recipe.pairs for pair in self._read(source))

    def _sentences(self, name: str) -> Iterator[str]:
        lines = (" ".join(line.split()) for line in read_prose(self._data / name))
        yield from (line for line in lines if letters(line) not in self._banned)

    def _read(self, source: Source) -> Iterator[Pair]:
        for pair in with_origins(read_pairs(self._data / source.path), source.path):
            if not (
                pair.source and pair.target and self._banned.isdisjoint(map(letters, pair[:2]))
            ):
                continue
            if kept := only_corrections(pair, self.lexicon) if source.corrections_only else pair:
                yield kept


def _lines(streams: Iterable[_Stream]) -> Iterator[str]:
    """A random sample of each."""
    for stream in streams:
        yield from map(stream.lines.draw, range(min(len(stream.lines), _MOST_STUDIED)))


def _sample(stream: _Stream) -> Iterator[Pair]:
    return (Pair(old, new) for old, new in (line.split("\t") for line in _lines([stream])))
