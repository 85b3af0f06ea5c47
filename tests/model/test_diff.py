from random import Random

import pytest

from psg_lsp.model.diff import diff_words, tag_words
from psg_lsp.model.words import sentence_words, split_words
from psg_lsp.text import apply_edits


@pytest.mark.parametrize(
    ("source", "target", "tags", "spans"),
    [
        ("She have it", "She has it", "KRKK", [" has"]),
        ("I want go", "I want to go", "KKIK", [" to"]),
        ("on the the mat", "on the mat", "KKDKK", [""]),
        ("It ends", "It ends.", "KKI", ["."]),
        ("cat sat", "the cat sat", "IKK", [" the"]),
        ("I goed home", "I have gone home", "KRKK", [" have gone"]),
        ("She have recieved", "She has received", "KRRK", [" has", " received"]),
        ("why is it so", "why it is so", "KRRKK", [" it is"]),
    ],
)
def test_labels(source, target, tags, spans):
    words = sentence_words(source)
    edits = diff_words(words, sentence_words(target))
    assert "".join(tag.name[0] for tag in tag_words(len(words), edits)) == tags
    assert [edit.text for edit in edits] == spans


def test_labels_and_generated_spans_rebuild_the_target(model):
    random, tokenizer = Random(1), model.tokenizer
    parts = [
        "a",
        " a",
        " the",
        " cat",
        " cats",
        ",",
        ".",
        " ",
        "é",
        " 😀",
        "日本",
        "'s",
        " 1.5",
        " <s>",
    ]
    for _ in range(2000):
        source, target = ("".join(random.choices(parts, k=random.randrange(9))) for _ in range(2))
        words = split_words(source)
        assert "".join(words) == source
        edits = diff_words(words, split_words(target))
        tags = tag_words(len(words), edits)
        # Each span is tagged where it starts, and its text survives the decoder's tokens.
        spans = {
            e.start: tokenizer.decode(tokenizer.target(split_words(e.text))[:-1]) for e in edits
        }
        assert len(spans) == len(edits)
        assert all(tags[at].name != "KEEP" for at in spans)
        kept = [
            word * (tag.name in ("KEEP", "INSERT"))
            for word, tag in zip((*words, ""), tags, strict=True)
        ]
        assert "".join(spans.get(at, "") + word for at, word in enumerate(kept)) == target
        assert apply_edits(words, edits) == target
