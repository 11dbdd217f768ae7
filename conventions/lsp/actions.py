"""Code actions: quick fixes, fix-all, and adding a word to the project's."""

import os
from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types

from conventions.lsp.analysis import Analysis
from conventions.lsp.editor import NAME, Editor, diagnostic, path_of
from conventions.lsp.fixes import Offer, fix_all, quick_fix
from conventions.lsp.places import Places
from conventions.model.findings import Finding
from conventions.model.source import Source
from conventions.settings.config import FILE_NAME
from conventions.settings.words import add_word
from conventions.support.errors import ConventionsError
from conventions.support.stamps import Stamps
from conventions.support.terminal import printable

KINDS = QUICK_FIX, FIX_ALL = "quickfix", f"source.fixAll.{NAME}"
ADD_WORD, AFTER_FIX = f"{NAME}.addWord", f"{NAME}.afterFix"

_MOST_QUICK_FIXES = 20


def code_actions(editor: Editor, params: types.CodeActionParams) -> list[types.CodeAction]:
    # A fix must not be worked out from a companion file that has since changed on disk.
    editor.poll()
    if not (found := editor.analysis_at(uri := params.text_document.uri)):
        return []
    (analysis, places), actions = found, []
    if _is_wanted(QUICK_FIX, params):
        for finding in _findings_in(params.range, analysis, places)[:_MOST_QUICK_FIXES]:
            for action in _actions_for(finding, editor, analysis, uri):
                action.diagnostics = [diagnostic(finding, places)]
                actions.append(action)
    if _is_wanted(FIX_ALL, params) and places.source.path == analysis.path and (offer := fix_all(analysis)):
        actions.append(_action(offer, FIX_ALL, editor))
    return actions


def _is_wanted(kind: str, params: types.CodeActionParams) -> bool:
    only = [getattr(each, "value", each) for each in params.context.only or ()]
    return not only or any(f"{kind}.".startswith(f"{each}.") for each in only)


def _findings_in(selected: types.Range, analysis: Analysis, places: Places) -> list[Finding]:
    """Those at the cursor or, if there are none, on its line."""
    first, last, path = selected.start.line + 1, selected.end.line + 1, str(places.source.path)
    on_lines = [f for f in analysis.findings if f.path == path and f.line <= last and first <= f.end_line]
    ranges = zip(on_lines, map(places.of_finding, on_lines), strict=True)
    touched = [f for f, at in ranges if at.start <= selected.end and selected.start <= at.end]
    return touched if any(finding.fix or finding.details for finding in touched) else on_lines


def _actions_for(
    finding: Finding, editor: Editor, analysis: Analysis, uri: str
) -> Iterator[types.CodeAction]:
    if finding.fix and (offer := quick_fix(analysis, finding)):
        action = _action(offer, QUICK_FIX, editor)
        action.is_preferred = offer.is_safe
        yield action
    if word := (finding.details or {}).get("unlisted"):
        title = printable(f"Add `{word}` to the project's words")
        command = types.Command(title, ADD_WORD, arguments=[uri, word])
        yield types.CodeAction(title, QUICK_FIX, command=command)


def _action(offer: Offer, kind: str, editor: Editor) -> types.CodeAction:
    main, *others = offer.sources
    # Edits worked out from the file on disk would land in the wrong places in its changed buffer.
    unsaved = [path for path, on_disk in editor.edited_unseen.items() if not on_disk.changed()]
    companions = [source for source in others if source.path not in unsaved]
    notes = [f"{s.path} is now stale: save it before the next fix" for s in others if s.path in unsaved]
    title = offer.title + "".join(f", here and in {source.path.name}" for source in companions)
    title += " (leaves a companion file stale)" if offer.notes or notes else ""
    action = types.CodeAction(printable(title), kind, edit=_workspace_edit(editor, [main, *companions]))
    if others or offer.notes:
        arguments = [[str(source.path) for source in companions], [*offer.notes, *notes]]
        action.command = types.Command(action.title, AFTER_FIX, arguments=arguments)
    return action


def _workspace_edit(editor: Editor, sources: list[Source]) -> types.WorkspaceEdit:
    edits = {s.path: editor.places(Source(s.path, s.unedited)).edits_towards(s.text) for s in sources}
    workspace = editor.client_capabilities.workspace
    if not (workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes):
        return types.WorkspaceEdit(changes={editor.uri(path): each for path, each in edits.items()})
    # With versions, an editor refuses a fix for text that has changed since.
    identifier = types.OptionalVersionedTextDocumentIdentifier
    changes = [
        types.TextDocumentEdit(identifier(editor.uri(path), editor.version_of(path)), each)
        for path, each in edits.items()
    ]
    return types.WorkspaceEdit(document_changes=changes)


def after_fix(editor: Editor, companions: list[str], notes: list[str]) -> None:
    for path in map(Path, companions):
        editor.show(f"{path.name} was changed to match; save it too")
        if not editor.is_open(path):
            editor.edited_unseen[path] = Stamps([path])
    for note in notes:
        editor.show(note, types.MessageType.Warning)


def add_to_words(editor: Editor, uri: str, word: str) -> None:
    if path := path_of(uri):
        try:
            add_word(config := _config_for(editor, path), word)
            editor.show(f"Added `{word}` to the words in {config}")
        except ConventionsError as error:
            editor.show(error, types.MessageType.Error)
        editor.poll()


def _config_for(editor: Editor, transcript: Path) -> Path:
    """The configuration in force or, with none, a new one at the top of the editor's project."""
    workspace = editor.session.workspace
    config = workspace.config_in(os.path.dirname(transcript))
    if config.exists:
        return config.path
    root = editor.workspace.root_path
    return Path(root if root and transcript.is_relative_to(root) else transcript.parent, FILE_NAME)
