import pytest

from psg_lsp.model.words import sentence_words
from psg_lsp.proofread import corrector
from psg_lsp.proofread.engine import Engine, Mode
from psg_lsp.proofread.language import is_english
from tests.helpers import fixed, suggestions

FOREIGN = [
    "Das ist ein kleiner Test, und wir wissen nicht, was passiert.",
    "Nous avons reçu votre message et nous vous répondrons demain.",
    "La información no está disponible en este momento.",
    "Dit is een test van het systeem.",
    "Questo documento descrive la configurazione del server.",
    "O comando retorna uma lista de objetos.",
    "Det er en stor dag for alle.",
    "Это простой тест.",
    "これはテストです。",
]


@pytest.mark.parametrize("sentence", FOREIGN)
def test_other_languages_are_left_alone(sentence, lexicon):
    assert not is_english(sentence_words(sentence), lexicon)


@pytest.mark.parametrize(
    "sentence", ["Teh door is opne.", "Recieve data", "Use git and npm via ssh."]
)
def test_bad_or_technical_english_is_english(sentence, lexicon):
    assert is_english(sentence_words(sentence), lexicon)


def test_only_new_sentences_reach_the_model(model, monkeypatch):
    engine, asked, correct = Engine(model), [], corrector.correct
    monkeypatch.setattr(corrector, "correct", lambda m, s, t: asked.append(s) or correct(m, s, t))
    engine.check(["It is one.", "It is two.", "It is one."], Mode(), print)
    engine.check(["It is one.", "It is three."], Mode(), print)
    assert asked == [["It is one.", "It is two."], ["It is three."]]


def test_a_sentence_longer_than_the_window_is_checked_throughout():
    clauses = ["we will recieve the parcel on the first day of the month"] * 40
    text = "First " + ", and then ".join(clauses) + "."
    assert fixed(text) == text.replace("recieve", "receive")


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("He buyed a new car last week.", "He bought a new car last week."),
        ("She is more taller than her sister.", "She is taller than her sister."),
        ("I asked her why was she crying.", "I asked her why she was crying."),
        ("Each of the students have a laptop.", "Each of the students has a laptop."),
        ("He is a honest man.", "He is an honest man."),
    ],
)
def test_hard_constructions_are_mended(wrong, right):
    assert fixed(wrong) == right


def test_one_mistake_gets_one_fix():
    assert fixed("The dogs runs in the park.") in (
        "The dogs run in the park.",
        "The dog runs in the park.",
    )


def test_an_insertion_or_deletion_can_open_a_sentence():
    assert fixed("The the door is open.") == "The door is open."


def test_a_headings_articles_are_left_alone():
    text = "She is good teacher."
    assert fixed(text, "markdown") == "She is a good teacher."
    assert fixed(f"# {text}", "markdown") == f"# {text}"


def test_a_capital_is_asked_for_only_where_a_sentence_surely_starts():
    assert fixed("It rained.\n\nthe door was open.") == "It rained.\n\nThe door was open."
    for text in (
        "- it rained. the door was open.",
        "- the door was open.",
        "We saw that\n\n$$\nx\n$$\n\nthe door was open.",
    ):
        assert fixed(text, "markdown") == text


@pytest.mark.parametrize(
    ("dialect", "expected"),
    [
        ("any", "My neighbour traveled to the centre to organize the Labour Party."),
        ("american", "My neighbor traveled to the center to organize the Labour Party."),
        ("british", "My neighbour travelled to the centre to organize the Labour Party."),
    ],
)
def test_dialects(dialect, expected):
    text = "My neighbour traveled to the centre to organize the Labour Party."
    assert fixed(text, dialect=dialect) == expected


def test_a_dictionary_word_covers_its_plural_and_possessive():
    text = "The libary is open. The libaries are open. The Libary's door is open becuase of it."
    assert len(suggestions(text)) > 2
    assert [found.old for found in suggestions(text, words=("Libary",))] == ["becuase"]


def test_a_programs_own_names_pass_in_its_comments():
    comment = "# We call the recieve function here.\n"
    assert suggestions(comment + "x = 1\n", "python")
    assert not suggestions(comment + "recieve = 1\n", "python")
