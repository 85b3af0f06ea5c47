from copy import deepcopy
from random import Random

import pytest
import torch

from psg_lsp.model.network import Network
from psg_lsp.model.shape import Shape
from psg_lsp.model.shorthand import expand, shorten
from psg_lsp.model.words import sentence_words, split_words
from psg_lsp.text import Edit, apply_edits
from trainer.adapters import adapted
from trainer.precision import mixed_precision
from trainer.synthetic.constructions import Constructions
from trainer.synthetic.informal import as_message
from trainer.synthetic.neighbours import Neighbours
from trainer.synthetic.slips import Slips


def test_a_messages_edits_lead_back_to_its_standard_form():
    random = Random(0)
    sentences = ["Tom, are you going to be late tomorrow?", "I don't know.", "See you at four!"]
    pairs = [as_message(random.sample(sentences, 2), random, unchanged=False) for _ in range(500)]
    for pair in pairs:
        assert apply_edits(sentence_words(pair.source), pair.edits) == " " + pair.target
    assert sum(bool(pair.edits) for pair in pairs) > 450


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("This one is easier than that.", "This one is more easier than that."),
        ("I know where he is.", "I know where is he."),
        ("Each of the dogs has a bone.", "Each of the dogs have a bone."),
        ("She taught us.", "She teached us."),
        ("It depends on you.", "It depends in you."),
        ("He left quickly.", "He left quick."),
        ("Many old cats came.", "Much old cats came."),
    ],
)
def test_a_construction_is_found_and_got_wrong(right, wrong, lexicon):
    constructions = Constructions(lexicon, Neighbours([right] * 20), Random(0))
    found = {constructions.find(f"No.\n{right}\n" * 9) for _ in range(3000)} - {None}
    assert (wrong, right) in found
    assert all(source != target == right for source, target in found)


def test_only_words_that_prose_keeps_apart_jar():
    neighbours = Neighbours(["We saw the top of it.", "We saw tops of it."] * 50)
    words = sentence_words("We saw tops of it.")
    edits = [Edit(2, 3, " the top"), Edit(2, 3, " unheard"), Edit(3, 3, " the"), Edit(2, 3, "")]
    assert [neighbours.jar(words, edit) for edit in edits] == [False, False, True, True]


def test_japanese_slips_touch_only_kana():
    slips, sentence = Slips(Random(0)), "私はGitで3件のファイルを消した。"
    made = {slips.corrupt(sentence) for _ in range(300)}
    assert {"私Gitで3件のファイルを消した。", "私はGitで3件のファイルをを消した。"} <= made
    assert {"".join(c for c in s if not "ぁ" <= c <= "ー") for s in made} == {"私Git3件消。"}


@pytest.mark.parametrize(
    ("old", "new", "short"),
    [
        (" vikings", " Vikings", "^"),
        (", it", ". It", ".^"),
        (" Many", " The many", " The|"),
        (" wide-spread", " widespread", "~"),
        (" year old", "-year-old", "="),
        (" cat", " cats", " cats"),
        ("", " the", " the"),
    ],
)
def test_shorthand(old, new, short):
    assert shorten(split_words(old), new) == short
    assert expand(split_words(old), short) == new


def test_adapters_follow_the_true_gradient_and_merge_into_the_network():
    torch.manual_seed(0)
    network = Network(Shape(20, 32, 2, 2, 64, exit_layer=2, decoder_width=8))
    ids, untouched = torch.randint(4, 20, (4, 9)), deepcopy(network)
    with adapted(network, 4):
        outs = [p for name, p in network.named_parameters() if name.endswith("adapter_out")]
        exact = torch.autograd.grad(network.lower(ids)[1].square().sum(), outs)
        with mixed_precision(ids.device):
            rough = torch.autograd.grad(network.lower(ids)[1].square().sum(), outs)
        for out, one, other in zip(outs, exact, rough, strict=True):
            assert torch.cosine_similarity(one.flatten(), other.flatten(), 0) > 0.98
            out.data -= one
        learned = network.lower(ids)[1]
    assert network.state_dict().keys() == untouched.state_dict().keys()
    assert torch.allclose(network.lower(ids)[1], learned, atol=1e-4)
    assert not torch.allclose(untouched.lower(ids)[1], learned, atol=1e-2)
