from dataclasses import replace

import pytest

from psg_lsp.model.diff import diff_words
from psg_lsp.model.words import sentence_words
from psg_lsp.proofread.change import Change
from psg_lsp.proofread.guards import forbidden
from psg_lsp.proofread.kinds import classify


def change_of(text):
    """From "She [have|has] it."."""
    head, rest = text.split("[")
    middle, tail = rest.split("]")
    old, new = (sentence_words(head + side + tail) for side in middle.split("|"))
    (edit,) = diff_words(old, new)
    return Change(old, edit)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("We [recieve|receive] it.", "spelling"),
        ("It is in [Febuary|February].", "spelling"),
        ("How to [Recieve|Receive] Data", "spelling"),
        ("She [have|has] it.", "subject-verb-agreement"),
        ("It [were|was] late.", "subject-verb-agreement"),
        ("She [walk|walks] home.", "subject-verb-agreement"),
        ("She can [has|have] it.", "verb-form"),
        ("They have [ate|eaten] it.", "verb-form"),
        ("She [teached|taught] us.", "verb-form"),
        ("Two [childs|children] came.", "noun-number"),
        ("Two [child|children] came.", "noun-number"),
        ("The [report|reports] came.", "word-form"),
        ("It is [a|an] egg.", "article"),
        ("It depends [of|on] you.", "preposition"),
        ("It is on the [the |]mat.", "repeated-word"),
        ("I know where [is it|it is].", "word-order"),
        ("Then [i|I] left.", "capitalization"),
        ("We left the [CIty|City] early.", "capitalization"),
        ("We [dont|don't] know.", "apostrophe"),
        ("We like it [alot|a lot].", "spacing"),
        ("We like it[ |], and you?", "spacing"),
        ("A [well known|well-known] fact.", "hyphenation"),
        ("However[|,] we left.", "punctuation"),
        ("It ended.[.|]", "punctuation"),
        ("We left early[, it|. It] was late.", "punctuation"),
        ("We left early[,|.] I was tired.", "punctuation"),
        ("It is [more |]easier now.", "delete"),
        ("How [much|many] people came?", "replace"),
        ("If it rains[|,] we stay.", "punctuation"),
        ("The citizens[|'] rights matter.", "punctuation"),
        ("It made [Alexander|Alexander's] claim weak.", "replace"),
        ("It is better [then|than] that.", "replace"),
        ("We [except|accept] it.", "replace"),
        ("I want [|to ]go.", "insert"),
        ("We must [to |]go.", "delete"),
        ("A member of the team [are|is] here.", "subject-verb-agreement"),
        ("We know that the teams [is|are] here.", "subject-verb-agreement"),
        ("He [goes always|always goes] there.", "word-order"),
        ("One of the tools [work|works] here.", "word-form"),
        ("It is a [well|good] idea.", "replace"),
        ("We are [organzing|organizing] it.", "spelling"),
        ("They [firstly|first] met here.", "replace"),
    ],
)
def test_allowed_changes_and_their_kinds(text, kind, lexicon):
    change = change_of(text)
    assert classify(change, lexicon) == kind
    assert not forbidden(change, classify(change, lexicon), lexicon)


@pytest.mark.parametrize(
    "text",
    [
        "We have [12|21] cats.",
        "We have [two|too] cats.",
        "It is [not|now] ready.",
        "It [is|isn't] ready.",
        "The code [base |]is large.",
        "It is [possible|impossible] now.",
        "It is a [big|large] cat.",
        "We met [Jonson|Johnson] there.",
        "We use the [Kernel|kernel] here.",
        "It takes an [IList|Ilist] here.",
        "All the [IDs|Ids] are known.",
        "It is [more |]useful now.",
        "We left early[,|.] Tom was tired.",
        "The [HTTPS|HTTP] port is open.",
        "Call [recieve|receive]_data now.",
        "Open docs/[recieve|receive] now.",
        "It is [an|a] \ufffc-bit word.",
        "We have two \ufffc[|s] here.",
        "My [neighbour|neighbor] left.",
        "We [organise|organize] it.",
        "We [learnt|learned] it.",
        "The committee [are|is] divided.",
        "We heard that her family [don't|doesn't] agree.",
        "You [also can|can also] stay.",
        "It [is simply|simply is] wrong.",
        "[Firstly|First], we eat.",
        "It is one of the few tools that [work|works] here.",
        "He feels [well|good] again.",
        "Read the how-[tos|to] first.",
        "It is [customisable|customizable] now.",
        "We are [parametrizing|parameterizing] it.",
        "We saw cats, dogs[|,] and birds.",
        "In 2020[|,] we left.",
        "We saw cats[, dogs|. Dogs] and birds.",
        "We call them 'cats[|'] here.",
        "Open [|the ]file",
        "Create [note|notes] from a template",
        "Size: [|The ]length of it.",
        "We [havent|have] left.",
        "We met at the [café|cafe].",
        "[open|Open] the file",
        "It is the end[|.]",
        'He said [|"]hello.',
    ],
)
def test_forbidden_changes(text, lexicon):
    change = change_of(text)
    assert forbidden(change, classify(change, lexicon), lexicon)


def test_a_teams_comma_habit_passes_the_guards(lexicon):
    team = replace(lexicon, comma_habits=["add before and"])
    texts = ("We saw cats, dogs[|,] and birds.", "We saw cats, dogs[,|] and birds.")
    changes = map(change_of, texts)
    assert [forbidden(change, classify(change, team), team) for change in changes] == [False, True]
