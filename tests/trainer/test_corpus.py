import json
from dataclasses import replace

import pytest

from psg_lsp.errors import PsgError
from psg_lsp.model.lexicon import Lexicon
from trainer.corpus import Corpus
from trainer.corrections import only_corrections
from trainer.files import Pair
from trainer.house_style import learn_house_style
from trainer.recipe import Recipe, Source, load_recipe


@pytest.fixture
def corpus(tmp_path, lexicon):
    rows = [
        {
            "source": f"She have {n % 150} cats.",
            "target": f"She has {n % 150} cats.",
            "commit": f"c{n // 5}",
        }
        for n in range(200)
    ]
    (tmp_path / "pairs").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "prose").write_text(
        "The children have eaten their lunch at the table.\nIt is a test!"
    )
    (tmp_path / "test").write_text('{"source": "it is a TEST"}')
    recipe = Recipe(
        1, "bundled", pairs=[Source("pairs")], prose=[Source("prose")], held_out=["test"]
    )
    return lambda **changes: Corpus(replace(recipe, **changes), tmp_path, tmp_path, lexicon)


def test_no_validation_or_held_out_sentence_is_trained_on(corpus):
    made = corpus()
    commits = [pair.commit for pair in made.validation]
    assert commits
    assert all(commits.count(commit) == 5 for commit in commits)
    drawn = {pair.target for pair in made.draw(2000, 0)}
    assert drawn.isdisjoint({pair.target for pair in made.validation} | {"It is a test!"})


def test_the_stream_depends_only_on_the_seed_and_the_place_in_it(corpus):
    first, resumed = corpus(), corpus()
    opening = first.draw(300, 0)
    resumed.drawn = list(first.drawn)
    assert resumed.draw(300, 0) == first.draw(300, 0) != opening != corpus(seed=2).draw(300, 0)
    assert len({pair.source for pair in opening if "children" in pair.target}) > 50


@pytest.mark.parametrize(
    ("source", "target", "kept"),
    [
        ("She have a big cat.", "She has a large cat.", "She have a large cat."),
        ("We like the colour.", "We like the color.", None),
        ("You can stop it.", "You may stop it.", None),
    ],
)
def test_only_corrections_are_kept(source, target, kept, lexicon):
    assert only_corrections(Pair(source, target), lexicon) == (kept and Pair(kept, target))


def test_house_style_is_what_editors_do_again_and_again():
    lexicon = Lexicon({"a": 1, "an": 1}, [])
    pairs = [Pair("We utilize it on a egg, a frob.", "We use it on an egg, a frob.")] * 5
    pairs += [Pair("It has a x, a y and a z.", "It has a x, a y, and a z.")] * 10
    learn_house_style(lexicon, pairs)
    assert lexicon.comma_habits == ["add before and"]
    assert lexicon.house_style == {" utilize": [" use"], " Utilize": [" Use"]}
    assert "frob" in lexicon


def test_recipes(tmp_path):
    assert load_recipe("english").start == "FacebookAI/roberta-base"
    (tmp_path / "mine.toml").write_text('start = "bundled"\nminutes = 1\nminuets = 2')
    with pytest.raises(PsgError, match="minuets"):
        load_recipe(str(tmp_path / "mine.toml"))
