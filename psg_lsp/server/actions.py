"""Suggestions as diagnostics and code actions."""

from collections.abc import Iterable, Iterator, Sequence

from lsprotocol import types

from psg_lsp.project import Config
from psg_lsp.proofread.ignores import dictionary_word
from psg_lsp.proofread.suggestions import Suggestion, best_edits
from psg_lsp.server.document import Document
from psg_lsp.text import Edit

SOURCE = "psg"
IGNORE, ADD_WORD, DISABLE, FIX = "psg.ignore", "psg.addWord", "psg.disableKind", "psg.fix"
NORMALIZE = "psg.normalize"
_MOST_SUGGESTIONS = 20  # In one menu.


def diagnostic(document: Document, suggestion: Suggestion) -> types.Diagnostic:
    assert isinstance(document.config, Config)
    return types.Diagnostic(
        document.range(suggestion.start, suggestion.end),
        suggestion.message,
        types.DiagnosticSeverity[document.config.settings.severity.title()],
        suggestion.kind.value,
        source=SOURCE,
        tags=[types.DiagnosticTag.Unnecessary] if suggestion.deletes else None,
    )


def workspace_edit(
    document: Document, edits: Iterable[Edit], versioned: bool
) -> types.WorkspaceEdit:
    changes = [types.TextEdit(document.range(edit.start, edit.end), edit.text) for edit in edits]
    if not versioned:
        return types.WorkspaceEdit(changes={document.uri: changes})
    identifier = types.OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(identifier, changes)])


def within(document: Document, range_: types.Range) -> list[Suggestion]:
    """The suggestions that a selection overlaps, or that a cursor touches."""
    start, end = document.span(range_)
    touching = [s for s in document.suggestions if s.start <= end and start <= s.end]
    return [s for s in touching if s.start < end and start < s.end] or touching


def code_actions(
    document: Document, params: types.CodeActionParams, versioned: bool
) -> list[types.CodeAction]:
    # Neovim sends the whole line's diagnostics, which serve if the cursor is on none of them.
    named = {document.span(d.range) for d in params.context.diagnostics if d.source == SOURCE}
    chosen = within(document, params.range) or [
        suggestion
        for suggestion in document.suggestions
        if (suggestion.start, suggestion.end) in named
    ]
    chosen = chosen[:_MOST_SUGGESTIONS]

    def action(title: str, about: Sequence[Suggestion], edits: Iterable[Edit]) -> types.CodeAction:
        diagnostics = [diagnostic(document, suggestion) for suggestion in about]
        edit = workspace_edit(document, edits, versioned)
        return types.CodeAction(title, types.CodeActionKind.QuickFix, diagnostics, edit=edit)

    actions = []
    for suggestion in chosen:
        for rank, fix in enumerate(suggestion.fixes):
            actions.append(action(fix.title, [suggestion], fix.edits))
            actions[-1].is_preferred = rank == 0 or None
    for sentence in {id(s.sentence): s.sentence for s in chosen}.values():
        together = [s for s in document.suggestions if s.sentence is sentence and s.fixes]
        if len(together) > 1:
            actions.append(action("Rewrite sentence", together, best_edits(together)))
    actions += [
        types.CodeAction(
            c.title, types.CodeActionKind.QuickFix, [diagnostic(document, s)], command=c
        )
        for s in chosen[:1]
        for c in _choices(document, s)
    ]
    return actions


def rewrite_actions(document: Document, range_: types.Range) -> list[types.CodeAction]:
    """For a selection of several words. An editor also asks about each squiggle's own range."""
    span = document.span(range_)
    own = any((suggestion.start, suggestion.end) == span for suggestion in document.suggestions)
    if own or not document.format or len(document.lines.text[slice(*span)].split(maxsplit=1)) < 2:
        return []
    title = "Rewrite as standard English"
    command = types.Command(
        title=title, command=NORMALIZE, arguments=[document.uri, document.version, *span]
    )
    return [types.CodeAction(title, types.CodeActionKind.RefactorRewrite, command=command)]


def _choices(document: Document, suggestion: Suggestion) -> Iterator[types.Command]:
    def command(title: str, name: str, *arguments: str) -> types.Command:
        return types.Command(title=title, command=name, arguments=[document.uri, *arguments])

    yield command("Ignore this suggestion", IGNORE, suggestion.key, suggestion.message)
    in_project = isinstance(document.config, Config) and document.config.root
    if word := dictionary_word(suggestion):
        for scope in ("project", "user") if in_project else ("user",):
            yield command(f'Add "{word}" to the {scope} dictionary', ADD_WORD, word, scope)
    if in_project:
        yield command(
            f'Turn off "{suggestion.kind}" in this project', DISABLE, suggestion.kind.value
        )
