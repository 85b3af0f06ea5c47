"""What a model that writes whole sentences may offer, on a model that says what it is told to."""

from types import SimpleNamespace

import numpy as np
import pytest

from psg_lsp.model.rewriter import Written
from psg_lsp.model.words import sentence_words
from psg_lsp.proofread.generated import correct, is_whole
from psg_lsp.proofread.suggestions import best_edits, suggest
from psg_lsp.text import apply_edits
from tests.helpers import prose


def offered(source, output, flagged=None):
    def tag(sentences):
        rows = [[0, 0, 1, 0] if word.strip() in flagged else [1, 0, 0, 0] for word in sentences[0]]
        return [np.array([*rows, [1, 0, 0, 0]])]

    shape = SimpleNamespace(tag_head="none" if flagged is None else "plain", positions=99)
    model = SimpleNamespace(
        shape=shape,
        manifest=SimpleNamespace(shape=shape, language="ja"),
        tokenizer=SimpleNamespace(
            units=lambda words: words,
            encode=lambda w: SimpleNamespace(ids=w),
            knows=str.isprintable,
            word=lambda character: [0] * (1 + (character == "😀")),
        ),
        tag=tag,
        write=lambda sentences, _: [Written(output, 0, -5) for _ in sentences],
    )
    found = suggest(prose(source, "plaintext"), {source: correct(model, [source], 0.5)[0]})
    return [source[s.start : s.end] for s in found], apply_edits(source, best_edits(found))


def test_tags_give_the_diagnostics_and_the_diff_the_fixes():
    source, output = "猫を犬に見た。", "猫が犬を見た。"
    assert offered(source, output) == (["を", "に"], output)
    assert offered(source, output, "に") == (["に"], "猫を犬を見た。")
    assert offered(source, output, "見") == (["見"], source)


@pytest.mark.parametrize("output", ["Gitは 3回使う。", "Gitは4回使う。", "Gitは3回回回回使う。"])
def test_no_space_number_or_loop_is_offered(output):
    assert offered("Gitは3回使う。", output) == ([], "Gitは3回使う。")


@pytest.mark.parametrize(
    ("output", "whole"),
    [
        ("We went to the market with her mother.", True),
        ("We went to the market to the market with her mother.", False),
        ("We went to the market with", False),
        ("We went with her mother.", False),
        ("", False),
    ],
)
def test_a_looping_or_truncated_output_is_told_apart(output, whole):
    assert is_whole(sentence_words("We goed to the market with her mother."), output) == whole


def test_nothing_is_offered_beside_a_character_that_is_read_as_bytes():
    assert offered("設定😀", "設定😀)、") == ([], "設定😀")


def test_japanese_is_split_at_its_full_stop_and_not_inside_quotations():
    text = "彼は「行く。すぐ戻る。」と言った。『はい。』と答えた（たぶん。きっと）。次は\n何？"
    assert prose(text, "markdown").texts == [
        "彼は「行く。すぐ戻る。」と言った。",
        "『はい。』と答えた（たぶん。きっと）。",
        "次は何？",
    ]
