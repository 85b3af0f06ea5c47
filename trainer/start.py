"""What a run starts from: a model folder, a pretrained encoder, or nothing."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from psg_lsp.errors import PsgError
from psg_lsp.model import folder as files
from psg_lsp.model.folder import Manifest, find_model, load_tokenizer, read_manifest, reading
from psg_lsp.model.lexicon import Lexicon
from psg_lsp.model.recurrent import RecurrentNetwork
from psg_lsp.model.shape import RecurrentShape, Shape
from psg_lsp.model.tokenizer import PieceTokenizer, Tokenizer
from psg_lsp.model.torch_backend import AnyNetwork, load_network
from trainer import pretrained
from trainer.corpus import Corpus
from trainer.pieces import train_pieces
from trainer.recipe import Recipe


class Start(NamedTuple):
    folder: Path | None  # None from scratch.
    manifest: Manifest | None  # None for a pretrained encoder too.
    lexicon: Lexicon | None  # None where one is to be built.


def find_start(recipe: Recipe) -> Start:
    no_words = Lexicon({}, []) if recipe.network else None
    if not recipe.start:
        return Start(None, None, no_words)
    folder = find_model(recipe.start, [*pretrained.FILES, *files.PATTERNS])
    manifest = read_manifest(folder) if (folder / files.MANIFEST).exists() else None
    if bool(recipe.network) != bool(manifest and isinstance(manifest.shape, RecurrentShape)):
        raise PsgError(f"{recipe.start}: not the recipe's kind of network. Name another --recipe.")
    if no_words is not None or not manifest:
        return Start(folder, manifest, no_words)
    with reading(folder / files.LEXICON):
        return Start(folder, manifest, Lexicon.load(folder / files.LEXICON))


def open_start(
    start: Start, recipe: Recipe, corpus: Corpus, work: Path
) -> tuple[AnyNetwork, Tokenizer]:
    folder, manifest, _ = start
    if not recipe.network:
        assert folder
        tokenizer = load_tokenizer(folder, Shape())
        if manifest:
            return load_network(folder, manifest), tokenizer
        with reading(folder / "model.safetensors"):
            return pretrained.from_roberta(folder), tokenizer

    if not folder and not (work / files.PIECES).exists():
        # An alphabet must cover both sides. Pieces are those of proofread text.
        sentences = corpus.sentences(sources=recipe.network.unit == "characters")
        train_pieces(sentences, recipe.network, work / files.PIECES)
    tokenizer = load_tokenizer(folder or work, recipe.network)
    assert isinstance(tokenizer, PieceTokenizer)
    network = RecurrentNetwork(replace(recipe.network, vocabulary=len(tokenizer)))
    if folder and manifest:
        # The tag head may differ, and is then new. All else must match.
        ours, theirs = network.state_dict(), load_network(folder, manifest).state_dict()
        shared = {n: t for n, t in theirs.items() if n in ours and ours[n].shape == t.shape}
        if any(not name.startswith("tag") for name in (ours | theirs).keys() - shared.keys()):
            raise PsgError(f"{recipe.start}: its network has other sizes than the recipe's")
        network.load_state_dict(shared, strict=False)
    return network, tokenizer
