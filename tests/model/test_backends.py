import math

import numpy as np
import pytest
import torch

from psg_lsp.model.backend import best_device
from psg_lsp.model.model import Model, Span
from psg_lsp.model.network import Network
from psg_lsp.model.shape import Shape
from psg_lsp.model.torch_backend import TorchBackend
from psg_lsp.model.words import sentence_words
from psg_lsp.proofread.corrector import correct
from psg_lsp.proofread.engine import Engine, Mode

SENTENCES = [
    "She have recieved two letter from him.",
    "He have a cat and two small dogs now.",
    "The list of open questions are long.",
    "Fine.",
    "We could not find the keys, so we waited outside untill the rain had stopped, and then we "
    "walked down the long road to the station, where the last train of the day was about to leave.",
]
WORDS = list(map(sentence_words, SENTENCES))
TOLERANCE = 0.15  # Of a probability. docs/model.md states it.


def test_a_sentence_gets_the_same_answer_in_any_batch(model):
    together = model.read(WORDS, [0] * len(WORDS))
    written = model.write([Span(reading, 1, 2, [" has been"]) for reading in together])
    for words, reading, texts in zip(WORDS, together, written, strict=True):
        (alone,) = model.read([words], [0])
        assert np.array_equal(alone.tags, reading.tags)
        assert model.write([Span(alone, 1, 2, [" has been"])]) == [texts]
    assert correct(model, SENTENCES, 0.5) == [correct(model, [s], 0.5)[0] for s in SENTENCES]


def test_torch_in_half_precision_agrees_with_onnx(model):
    """This runs on the GPU where there is one, and otherwise runs the same code on the CPU."""
    other = Model(
        model.folder, TorchBackend(model.folder, model.manifest, best_device(), torch.float16)
    )
    ours, theirs = (m.read(WORDS, [0] * len(WORDS)) for m in (model, other))
    for one, two in zip(ours, theirs, strict=True):
        assert np.abs(one.tags - two.tags).max() < TOLERANCE
    scores = [
        m.write([Span(r[0], 1, 2, [" has"])])[0][" has"]
        for m, r in ((model, ours), (other, theirs))
    ]
    assert math.exp(scores[0]) == pytest.approx(math.exp(scores[1]), abs=TOLERANCE)
    edits = [
        [[f.edit for f in found] for found in correct(m, SENTENCES[:4], 0.5)]
        for m in (model, other)
    ]
    assert edits[0] == edits[1]


@torch.no_grad()
def test_a_step_scores_tokens_as_training_does():
    torch.manual_seed(0)
    network = Network(Shape(60, 16, 2, 2, 16, exit_layer=1, decoder_width=8))
    torch.nn.init.normal_(network.decoder.gates.weight)
    ids, token, wanted = torch.randint(3, 60, (3, 3, 7)).unbind()
    context = network.start(torch.randn(3, 7, 16), torch.tensor([[0, 1, 1], [1, 2, 4], [2, 5, 6]]))
    _, output, bonus = network.decoder.advance(network.tokens(token[:, 0]), *context, ids)
    _, offered, scores = network.step(token[:, 0], *context, ids, wanted)
    torch.testing.assert_close(scores, network.read_out(output, bonus, ids).gather(1, offered))


def test_a_plainly_correct_sentence_leaves_at_the_early_exit(model):
    sentences = [sentence_words("She has a cat."), sentence_words("She have a cat.")]
    right, wrong = model.read(sentences, [0.1, 0.1])
    assert (right.states is None, wrong.states is None) == (True, False)


def test_a_failing_gpu_gives_way_to_the_cpu_with_one_message(model):
    class Lost:
        device, batch_tokens, threads = "cuda", 1000, 1

        def run(self, *_):
            raise torch.OutOfMemoryError

    engine, said = Engine(Model(model.folder, Lost())), []
    for sentence in SENTENCES[:2]:
        assert engine.check([sentence], Mode(), said.append)[sentence]
    assert said == ["The GPU (cuda) failed, so psg goes on with the CPU."]
