"""Sentences map back to their source, and a fix changes prose and nothing else."""

import re
from random import Random

import pytest

from psg_lsp.prose.edits import to_source
from psg_lsp.prose.formats import FORMATS, format_named
from psg_lsp.text import Edit, apply_edits
from tests.benchmarks import fuzz
from tests.helpers import prose

WORDS = ["cat", "dog", "the", "the", "café", "naïve", "sat", "on"]
MARKDOWN = ["*%*", "**% %**", "`teh`", "[%](teh)", "$x$", "&amp;", "<b>%</b>", "\\*"]
SLASHES = ("// ", ["`teh`", "teh(x)"])
# What opens a line, and inline markup, in which % is a word.
MARKUP = {
    "plaintext": ("", ["https://a.b/teh"]),
    "markdown": ("> ", MARKDOWN),
    "quarto": ("", [*MARKDOWN, "[@teh]"]),
    "mdx": ("", [*MARKDOWN, "{teh}", "<Teh/>"]),
    "html": ("", ["<i>% %</i>", "<code>teh</code>", "&lt;", '<a href="teh">%</a>']),
    "latex": ("", ["\\emph{% %}", "$x$", "\\ref{teh}", "\\&", "{\\bf %}"]),
    "restructuredtext": ("", ["*% %*", "``teh``", ":ref:`teh`", "`% <teh>`_"]),
    "typst": ("", ["*% %*", "_%_", "$x$", "@teh", "#emph[%]"]),
    "asciidoc": ("", ["*% %*", "_%_", "`teh`", "<<teh>>", "link:teh[%]"]),
    "org": ("", ["*% %*", "/%/", "=teh=", "[[teh][%]]"]),
    "gitcommit": ("", ["`teh`"]),
    "python": ("# ", ["`teh`", "*%*"]),
}


def document(name, random):
    leader, inline = MARKUP.get(name, SLASHES)
    line_end = random.choice(["\n", "\r\n"])

    def line():
        parts = ["% % %", *random.choices(["%", "%,", *inline], k=3), "% % % % %"]
        return leader + re.sub("%", lambda _: random.choice(WORDS), " ".join(parts))

    return "".join(line() + random.choice(["", ".", "." + line_end]) + line_end for _ in range(3))


def skeleton(source, name):
    """The source without the characters that a fix may change."""
    blocks = {id(s.block): s.block for s in prose(source, name).sentences}.values()
    verbatim = [Edit(p.start, p.end, "") for block in blocks for p in block.pieces if p.verbatim]
    return apply_edits(source, verbatim).replace(" ", "")


@pytest.mark.parametrize("name", [form.name for form in FORMATS])
def test_a_fix_changes_the_prose_as_meant_and_leaves_the_markup(name):
    random = Random(name)
    made = 0
    for _ in range(120):
        source = document(name, random)
        sentences = prose(source, name).sentences
        block = random.choice(sentences).block
        for piece in block.pieces:
            assert not piece.verbatim or source[piece.start : piece.end] == piece.text
        start, end = random.choice(list(re.finditer(r" \w+", block.text))).span()
        edit = random.choice(
            [
                Edit(start, end, " bird"),
                Edit(start, end, ""),
                Edit(start, start, " a"),
                Edit(end, end, "s"),
            ]
        )
        if edits := to_source(block, edit):
            made += 1
            result = apply_edits(source, edits)
            blocks = [sentence.block.text for sentence in prose(result, name).sentences]
            assert apply_edits(block.text, [edit]) in blocks, (source, edit)
            assert skeleton(result, name) == skeleton(source, name), (source, edit)
    assert made > 60


@pytest.mark.parametrize("name", [form.name for form in FORMATS])
def test_any_jumble_of_markup_gives_ordered_pieces_inside_the_source(name):
    random = Random(name)
    marks = [
        *"\n\n\r *_`$\\{}[]()<>#|=-:.%@&!/\"'~+é😀\ud800",
        "ab",
        "Cd ",
        "```",
        "//",
        ".. ",
        "<!--",
    ]
    for _ in range(300):
        source = "".join(random.choices(marks, k=40))
        for sentence in prose(source, name).sentences:
            edges = [at for piece in sentence.block.pieces for at in (piece.start, piece.end)]
            assert edges == sorted(edges), source
            assert 0 <= sentence.span[0] < sentence.span[1] <= len(source), source
            for piece in sentence.block.pieces:
                assert not piece.verbatim or source[piece.start : piece.end] == piece.text, source


@pytest.mark.parametrize(
    ("source", "old", "new", "expected"),
    [
        ("a re**cieve** b", "recieve", "receive", "a re**ceive** b"),
        ("on the **the** mat", " the mat", " mat", "on **the** mat"),
        ("on **the** the mat", " the mat", " mat", "on **the** mat"),
        ("**However** we go", "However", "However,", "**However**, we go"),
        ("two [cat](u) sat", "cat", "cats", "two [cats](u) sat"),
        ("see `x` now", "see", "see the", "see the `x` now"),
        ("why is\nit so", "is it", "it is", "why it\nis so"),
        ("go [to](u) home", " to", "", None),
        ("we over\ncome it", "over come", "overcome", None),
        ("a &amp; b", "&", "and", None),
    ],
)
def test_edits_at_markup(source, old, new, expected):
    block = prose(source, "markdown").sentences[0].block
    start = block.text.index(old)
    edits = to_source(block, Edit(start, start + len(old), new))
    assert (apply_edits(source, edits) if edits else None) == expected


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("typst", "#f([a) b] c"),
        ("typst", "#emph[a #f(b] c) d [e]"),
        ("latex", "\\emph{a \\begin{align} b} c d\n\ne"),
    ],
)
def test_crossed_brackets_give_no_text_twice(name, source):
    fuzz.check(source, format_named(name, "test"), Random(0))


@pytest.mark.parametrize("form", FORMATS, ids=lambda form: form.name)
def test_a_little_fuzzing(form):
    random, (cases, names) = Random(0), fuzz.fragments(form)
    for _ in range(300):
        fuzz.check(fuzz.document(cases, names, random)[:2000], form, random)


def test_a_title_does_not_outgrow_its_underline():
    for underline, made in (("======", False), ("=======", True)):
        block = prose(f"Recive\n{underline}\n", "rst").sentences[0].block
        assert bool(to_source(block, Edit(0, 6, "Receive"))) == made


def test_a_line_without_a_full_stop_is_cut_between_words():
    texts = prose("abcdef " * 15_000, "plaintext").texts
    assert len(texts) > 1
    assert set(" ".join(texts).split()) == {"abcdef"}
