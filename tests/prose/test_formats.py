import pytest

from psg_lsp.errors import PsgError
from psg_lsp.prose.formats import find_format
from tests.helpers import prose

# Sentences are joined by " | ", and "@" is the placeholder.
CASES = {
    "plaintext": [
        ("It is. (It was there.) It will be.", "It is. | (It was there.) | It will be."),
        ("A line that is wrapped at the edge of the page by\nPaul's editor. Next.", "A line that is wrapped at the edge of the page by Paul's editor. | Next."),
        ("Shopping list\nWe need milk.\n- one\n  more\n2. two", "Shopping list | We need milk. | one more | two"),
        ("Title\n=====\n> Quoted and\n> wrapped.\n\n$ ls teh\nx = f(1);", "Title | Quoted and wrapped."),
        ("See https://a.b/teh, or a@b.org. Use System.Console, e.g. here.", "See @, or @. | Use System.Console, e.g. here."),
        ("これはテスト\nです。「はい。」と言った。", "これはテストです。 | 「はい。」と言った。"),
    ],
    "markdown": [
        ("+++\nt = 'teh'\n+++\n# A *b* {#id}\n\n> c &amp; \\*d\n> e[^1]", "A b | c & *d e"),
        ("![teh](u) a <kbd>teh</kbd> <b>b</b> <http://x.y> [c][teh] $x$ ~~teh~~", "@ a @ b @ c @ @"),
        ("!!! note \"teh\"\n    First.\n\n    Second.\n\n        teh code", "First. | Second."),
        ("::: tip teh\nOne.\n:::\n\n> [!NOTE]\n> Two.\n\n```{note}\nThree.\n```", "One. | Two. | Three."),
        ("<details>\n<summary>One</summary>\nTwo <code>teh</code>.\n</details>", "One | Two @."),
        ("$$\na\n\n- teh\n$$\n\nIt costs $5 or $6, see {{ teh }}.", "It costs $5 or $6, see @."),
        ("- [x] One\n  - Two\n\n| a |\n|---|\n| b<br>c |", "One | Two | a | b | c"),
        ("Café “*é*” ok\r\nthen.\r\n\r\n    teh", "Café “é” ok then."),
    ],
    "quarto": [("See @fig-teh [@teh2020] and [this]{.teh}.\n\n```{r}\nteh\n```", "See @ @ and this.")],
    "mdx": [
        ("export const a = {\n  b: 'teh' }\n\n<A b={{c: 'teh'}}>\n  <B>\n    One <C/> two.\n  </B>\n</A>", "One @ two."),
        ("{/* teh */}\nOne.\n\n```js\nimport a\n```\n\nTwo {a.b}.", "One. | Two @."),
    ],
    "html": [
        ("<title>A</title><style>teh{}</style><p>B&nbsp;c <a href=teh>d</a>\n e<li>F<!-- teh -->", "A | B c d e | F"),
        ("<p>A <span translate=no>teh</span> <img alt=teh> b.</p><script>a<b</script>", "A @ @ b."),
    ],
    "latex": [
        ("\\usepackage{teh}\n\\begin{document}\nA \\textbf{b}\\footnote{C.} % teh\nd~\\citep{teh}.\n\\end{document}\nteh", "A b d. | C."),
        ("So\n\\begin{align*}\nteh,\n\\end{align*}\nwhere it is\n\\[ x. \\]\nNext 5\\% \\verb|teh|.", "So @, where it is @ | Next 5% @."),
        ("\\newcommand{\\a}[1]{teh #1}\n\\begin{tabular}{ll}\nA & B \\\\\nC\n\\end{tabular}", "A | B | C"),
    ],
    "rst": [
        ("A\n===\n\n.. note:: B *c*\n   dd.\n\n.. code:: py\n\n   teh\n\n.. teh comment\n\nE [1]_ `f <teh>`_.", "A | B c dd. | E f."),
        ("- A\n  b::\n\n    teh\n\n  C.\n\nterm\n   D.\n\n>>> teh\nteh\n\n:param teh: E.", "A b: | C. | term | D. | E."),
        (".. function:: teh(a)\n   :async:\n\n   A.\n\n=== ===\nteh teh\n=== ===\n\nB.", "A. | B."),
    ],
    "typst": [
        ("#set text(\n  font: \"teh\",\n)\nA *b* _c_ #emph[d] #f(teh) `teh`. // teh\n- E", "A b c d @ @. | E"),
        ("#figure(\n  image(\"teh\"),\n  caption: [A b.],\n)\n\n```\nteh\n\nteh\n```", "A b."),
    ],
    "asciidoc": [
        ("Say \"`a`\" or `teh`, it`'s \"`b`\".", "Say \"a\" or @, it's \"b\"."),
        ("= A\n:teh: teh\n\n[source]\n----\nteh\n\nteh\n----\n\nNOTE: B *c* `teh` {teh} <<teh>>(((teh))).", "A | B c @ @ @."),
        ("* A https://teh[b]footnote:[C.]\n// teh\n\n  teh\n\n|===\n|D |E\n|===", "A b | C. | D | E"),
    ],
    "org": [
        ("* TODO A :teh:\n:PROPERTIES:\n:ID: teh\n:END:\nB /c/ =teh= [[teh][d]].\n#+begin_src\nteh\n#+end_src", "A | B c @ d."),
        ("#+teh: teh\n- [ ] A\n: teh\n| B | C |\n|---+---|\n# teh", "A | B | C"),
    ],
    "gitcommit": [("# teh\nfeat(teh)!: add it\n\nA b\nc.\n\n    teh\nCo-authored-by: teh", "add it | A b c.")],
    "python": [
        ("def f(other):\n    '''Add *other* *here*.'''", "Add @ here."),
        ("'An apostrophe would end this.'", ""),
        ('def f():\n    """A b.\n\n    Args:\n        teh (int): C d.\n\n    >>> teh\n    teh\n    """\n    s = """teh"""', "A b. | C d."),
        ("é = '# teh'  # A b\n# c d.\n\n# import teh\n# if teh:\n# type: ignore", "A b c d."),
    ],
    "javascript": [("/**\n * A {@link teh} b.\n * @param {string} teh - C d.\n * @example\n * teh teh\n */\nx = `// teh`", "A @ b. | C d.")],
    "typescript": [("// eslint-disable teh\n// A b.\nlet a: B<'// teh'>; // const teh = 1;", "A b.")],
    "typescriptreact": [("const a = <p>// teh {/* A b. */}</p>", "A b.")],
    "rust": [('/// A [`teh`] b.\n///\n/// ```\n/// teh teh\n/// ```\nfn f() { r#"// teh"#; }', "A @ b.")],
    "go": [("//go:build teh\n\n// A b:\n//\n//\tteh teh\n//\n// C d.\npackage p", "A b: | C d."), ("// Names is a list.\nvar Names []int", "@ is a list.")],
    "c": [('#include "teh.h" /* A b. */\nchar *s = "/* teh */"; // teh(s);', "A b.")],
    "cpp": [("/** A b in\n * @a teh c. */", "A b in @ c."), ('/// \\brief A b.\nauto s = R"(// teh)"; // NOLINT teh', "A b.")],
    "java": [("/** A <b>b</b> {@code\n * #teh}.\n * <pre>\n * teh teh\n * </pre>\n */ class A {}", "A b @.")],
}  # fmt: skip


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("language", "source", "expected"), [(name, *case) for name in CASES for case in CASES[name]]
)
def test_sentences(language, source, expected, line_end):
    source = source.replace("\r\n", "\n").replace("\n", line_end)
    for text in (source, "\ufeff" + source):
        assert " | ".join(prose(text, language).texts).replace("\ufffc", "@") == expected


HALF_TYPED = {
    "plaintext": ["```"],
    "markdown": ["```py", "<!-- a", "<pre>", "`a", "$$", "a <code>b", "[a](", "{% a"],
    "mdx": ["<A b={", "{a", "```"],
    "html": ["<!-- a", "<script>", "<pre>", "<code>a", "<a href='a"],
    "latex": ["$a", "$$", "\\[", "\\emph{a", "\\begin{verbatim}", "\\begin{align}", "\\cite{"],
    "rst": ["``a", "`a", "*a", "=== ==="],
    "typst": ["$a", "#f(", "#let a = (", "/* a", "```", "#emph[a"],
    "asciidoc": ["----", "////", "`a", "footnote:[a"],
    "org": ["#+begin_src", ":PROPERTIES:", "=a", "[[a"],
}


@pytest.mark.parametrize(("language", "start"), [(n, s) for n in HALF_TYPED for s in HALF_TYPED[n]])
def test_half_typed_markup_hides_nothing_after_it(language, start):
    rest = "<p>The rest is here.</p>" if language == "html" else "The rest is here."
    assert prose(f"First.\n\n{start}\n\n{rest}\n", language).texts[-1] == "The rest is here."


COMMENTS = {
    "plaintext": "{}",
    "markdown": "<!-- {} -->",
    "mdx": "{{/* {} */}}",
    "html": "<p><!-- {} -->",
    "latex": "% {}",
    "rst": ".. {}",
    "typst": "// {}",
    "asciidoc": "// {}",
    "org": "# {}",
    "gitcommit": "# {}",
}


@pytest.mark.parametrize("language", COMMENTS)
def test_switches(language):
    off, on, skip = (
        COMMENTS[language].format(f"psg: {s}") for s in ("off", "on", "skip-next-line")
    )
    lines = ["One.", off, "Two.", on, "Three.", skip, "Four.", "Five."]
    assert prose("\n\n".join(lines), language).texts == ["One.", "Three.", "Five."]


def test_switches_in_programs_and_not_in_examples():
    assert prose("# One.\n\n# Two. # psg: skip-line\n\n# psg: off\n# Three.", "python").texts == [
        "One."
    ]
    assert prose("One. <!-- psg: skip-line -->\nTwo.", "markdown").texts == ["Two."]
    assert prose("`<!-- psg: off -->`\n\n    <!-- psg: off -->\n\nOne.", "markdown").texts == [
        "One."
    ]


@pytest.mark.parametrize(
    ("path", "language_id", "name"),
    [
        ("a.TEX", "", "latex"),
        ("a.md", "plaintex", "latex"),
        ("a.typ", "plaintext", "typst"),
        ("a.mdx", "markdown", "mdx"),
        ("a", "markdown.pandoc", "markdown"),
        (".git/COMMIT_EDITMSG", "", "gitcommit"),
        ("a", "git-commit", "gitcommit"),
    ],
)
def test_formats_are_found_by_any_name(path, language_id, name):
    assert find_format(path, language_id).name == name


def test_a_program_that_outlasts_the_parsers_time_is_refused(monkeypatch):
    monkeypatch.setattr("psg_lsp.prose.code._PATIENCE", -1)
    with pytest.raises(PsgError, match="takes too long to parse"):
        prose("# A comment.\n", "python")


def test_java_with_thousands_of_open_angle_brackets_is_refused():
    with pytest.raises(PsgError, match="takes too long to parse"):
        prose("a" + "<b" * 2000, "java")
    assert prose("a" + "<b;" * 2000 + "// It ends.", "java").texts == ["It ends."]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_python_may_have_any_number_of_comment_lines_in_a_row(end):
    text = 'x = """\n# No comment.\n# Nor this."""\n' + "# A line.\n\n" * 30_000 + "y = 1\n"
    assert prose(text.replace("\n", end), "python").texts == ["A line."] * 30_000


def test_orgs_inline_source_and_export_snippets_are_placeholders():
    text = "Run src_sh{ls teh} and @@html:<b>@@ now."
    assert prose(text, "org").texts == ["Run \ufffc and \ufffc now."]
