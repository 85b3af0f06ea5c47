import json
import math
from random import Random

import numpy as np
import pytest
import sacrebleu

from trainer import metrics
from trainer.cli import main
from trainer.compare import verdict
from trainer.maxmatch import max_match


def measure(name, *triples):
    return metrics.MEASURES[name](np.array([metrics.counts(*triple) for triple in triples]).sum(0))


def test_bleu_is_sacrebleus():
    random = Random(1)
    triples = [
        [" ".join(random.choices("abc", k=random.randrange(2, 12))) for _ in range(3)]
        for _ in range(30)
    ]
    _, targets, outputs = zip(*triples, strict=True)
    expected = sacrebleu.corpus_bleu(outputs, [targets], tokenize="none").score
    assert 100 * measure("BLEU", *triples) == pytest.approx(expected)


def test_gleu_takes_off_what_should_have_changed():
    source, target = "a b c d e f g h x", "a b c d e f g h i"
    assert measure("GLEU", (source, target, target)) == 1
    assert measure("GLEU", (source, target, source)) == pytest.approx(
        (7 / 9 * 6 / 8 * 5 / 7 * 4 / 6) ** 0.25
    )


def test_wer_counts_words_and_japanese_characters():
    assert measure("WER", ("a b c.", "a b d.", "a b c.")) == 1 / 4
    assert measure("WER", ("猫がが好き", "猫が好き", "猫がが好き")) == 1 / 4


def test_precision_is_undefined_without_edits():
    assert math.isnan(measure("precision", ("a b", "a c", "a b")))


@pytest.mark.parametrize(
    ("output", "counts"),
    [
        ("we saw a word here", (1, 1)),
        ("we saw a word there", (1, 2)),
        ("they saw words here", (0, 1)),
    ],
)
def test_max_match_describes_the_output_as_the_gold_edits_do(output, counts):
    assert max_match("we saw word here".split(), output.split(), {(2, 3, ("a", "word"))}) == counts


def test_a_gain_is_claimed_only_when_its_interval_shows_one():
    openings = [
        verdict(0.5, 0.5, *gain).split(":")[0] for gain in ((0.01, 0.1), (-0.01, 0.1), (-0.2, -0.1))
    ]
    assert openings == [
        "The new model is better",
        "The new model is no better, as far as these edits can show",
        "The new model is worse, so keep the old one",
    ]


def test_eval_scores_a_model_and_its_report_keeps_text_as_text(tmp_path, capsys):
    pairs = [
        ("She have a cat.", "She has a cat."),
        ("It is <script>big</script>.", "It is <b>."),
        ("It is fine.",) * 2,
    ]
    (tmp_path / "pairs").write_text(
        "\n".join(json.dumps({"source": s, "target": t}) for s, t in pairs)
    )
    assert (
        main(
            [
                "eval",
                "bundled",
                str(tmp_path / "pairs"),
                "--json",
                "--report",
                str(tmp_path / "r.html"),
            ]
        )
        == 0
    )
    summary = json.loads(capsys.readouterr().out)
    assert summary["pairs"] == {"all": 3, "changed": 2, "unchanged": 1}
    assert summary["measures"]["changed"]["precision"] == {"value": 100, "low": 100, "high": 100}
    assert summary["measures"]["unchanged"]["false alarms"]["value"] == 0
    page = (tmp_path / "r.html").read_text()
    assert "<del> have</del><ins> has</ins>" in page
    assert "<script" not in page
    assert page.count("<svg") == 2
