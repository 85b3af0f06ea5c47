"""A document to its sentences, by the reader for its format."""

import re
from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

from psg_lsp.errors import PsgError
from psg_lsp.prose.builder import Builder
from psg_lsp.prose.sentence import Sentence, split_sentences
from psg_lsp.prose.switches import Silence

LARGEST_DOCUMENT = 4_000_000  # Characters.


class Prose(NamedTuple):
    source: str
    sentences: list[Sentence]
    silence: Silence
    identifiers: set[str]

    @property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]


class Format(NamedTuple):
    name: str
    reader: str  # A module of this package, imported on first use, and the arguments of its `read`.
    language_ids: str  # What editors call it, besides its name.
    suffixes: str

    @property
    def is_code(self) -> bool:
        return self.reader.startswith("code ")


FORMATS = [
    Format("plaintext", "plain", "text txt plain", ".txt .text"),
    Format("markdown", "markdown", "md pandoc gfm", ".md .markdown .mkd .mdown"),
    Format("quarto", "markdown", "qmd rmd rmarkdown", ".qmd .rmd"),
    Format("mdx", "mdx", "markdown.mdx", ".mdx"),
    Format("html", "html", "xhtml htmldjango", ".html .htm .xhtml"),
    Format("latex", "latex", "tex plaintex", ".tex .ltx"),
    Format("restructuredtext", "rst", "rst", ".rst .rest"),
    Format("typst", "typst", "typ", ".typ"),
    Format("asciidoc", "asciidoc", "asciidoctor adoc", ".adoc .asciidoc .asc"),
    Format("org", "org", "orgmode", ".org"),
    Format("gitcommit", "gitcommit", "git-commit scminput", "commit_editmsg merge_msg tag_editmsg"),
    Format("python", "code python", "py", ".py .pyi"),
    Format("javascript", "code javascript", "javascriptreact js jsx", ".js .jsx .mjs .cjs"),
    Format("typescript", "code typescript", "ts", ".ts .mts .cts"),
    Format("typescriptreact", "code tsx", "tsx", ".tsx"),
    Format("rust", "code rust", "rs", ".rs"),
    Format("go", "code go", "golang", ".go"),
    Format("c", "code c", "", ".c .h"),
    Format("cpp", "code cpp", "c++", ".cc .cpp .cxx .hh .hpp .hxx"),
    Format("java", "code java", "", ".java"),
]
_NO_PROSE = re.compile(
    r"(?i)(?:requirements|constraints).*\.txt|cmakelists\.txt|robots\.txt|.*\.min\.js"
)
PLAIN = FORMATS[0]
MESSAGES = PLAIN._replace(reader="messages")  # How `normalize` reads plain text.
_BY_ID = {name: form for form in FORMATS for name in (form.name, *form.language_ids.split())}
_BY_SUFFIX = {suffix: form for form in FORMATS for suffix in form.suffixes.split()}


def find_format(path: str = "", language_id: str = "") -> Format | None:
    """The format that an editor names or, failing that, the one that the file's name shows."""
    file = PurePath(path.lower())
    by_name = _BY_SUFFIX.get(file.name) or _BY_SUFFIX.get(file.suffix)
    by_id = _BY_ID.get(language_id.lower()) or _BY_ID.get(language_id.lower().partition(".")[0])
    # Editors call any file that they do not know plain text, and any dialect of Markdown that.
    vague = by_id in (None, PLAIN) or (by_id == _BY_ID["markdown"] and by_name == _BY_ID["mdx"])
    return (by_name or by_id) if vague else by_id


def holds_prose(name: str) -> bool:
    """Whether a file of this name, met in a folder or a history, is worth reading."""
    return bool(find_format(name)) and not _NO_PROSE.fullmatch(name)


def extract(source: str, form: Format) -> Prose:
    if len(source) > LARGEST_DOCUMENT:
        raise PsgError(f"too long to check: the limit is {LARGEST_DOCUMENT:,} characters")
    if "\0" in source:
        raise PsgError("not text: it holds NUL bytes")
    # A byte order mark becomes an empty first line, which keeps every offset.
    out = Builder("\n" + source[1:] if source.startswith("\ufeff") else source)
    module, *arguments = form.reader.split()
    import_module(f"{__package__}.{module}").read(out, *arguments)
    out.end_block()
    blocks = sorted(out.blocks, key=lambda block: block.pieces[0].start)
    sentences = [sentence for block in blocks for sentence in split_sentences(block)]
    silence = Silence(source, out.comments)
    heard = [s for s in sentences if not (silence and silence.covers(*s.span))]
    return Prose(source, heard, silence, out.identifiers)


def format_named(name: str, origin: str) -> Format:
    if (form := find_format(language_id=name)) is None:
        known = ", ".join(form.name for form in FORMATS)
        raise PsgError(f'{origin}: unknown language "{name}". Use one of: {known}.')
    return form
