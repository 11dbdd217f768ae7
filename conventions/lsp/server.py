"""Which function answers each message of the protocol."""

from functools import lru_cache

from lsprotocol import types

from conventions.lsp import actions
from conventions.lsp.completion import TRIGGERS, completions
from conventions.lsp.editor import Editor
from conventions.lsp.hover import describe
from conventions.normalizing.run import Styler
from conventions.settings.options import Options
from conventions.settings.workspace import Workspace


def make_server(options: Options) -> Editor:
    editor = Editor(options)

    @editor.feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        editor.keep_polling()

    @editor.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        editor.poll()
        editor.opened(params.text_document.uri)

    @editor.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        editor.changed(params.text_document.uri)

    @editor.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        editor.closed(params.text_document.uri)

    @editor.feature(
        types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([actions.QUICK_FIX, actions.FIX_ALL])
    )
    def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        # A fix must not be worked out from a companion file that has since changed on disk.
        editor.poll()
        return list(actions.code_actions(editor, params))

    @editor.command(actions.ADD_WORD)
    def add_word(uri: str, word: str) -> None:
        actions.add_to_words(editor, uri, word)

    @editor.command(actions.AFTER_FIX)
    def after_fix(ls: Editor, companions: list[str], notes: list[str]) -> None:
        # pygls fails on a first parameter whose type is not a class.
        actions.after_fix(ls, companions, notes)

    @editor.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        return _hover(editor, params)

    @editor.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=TRIGGERS))
    def complete(params: types.CompletionParams) -> types.CompletionList:
        return types.CompletionList(is_incomplete=True, items=_complete(editor, params))

    return editor


@lru_cache(maxsize=1)
def _snor(workspace: Workspace) -> Styler:
    return Styler(workspace, workspace.defaults["style"])


def _hover(editor: Editor, params: types.HoverParams) -> types.Hover | None:
    if not (found := editor.analysis_at(params.text_document.uri)):
        return None
    analysis, places = found
    offset = places.offset(params.position)
    utterance = analysis.utterance_at(places.source.path, offset)
    if not utterance or not analysis.transcript:
        return None
    text, span = describe(
        utterance, offset, _snor(analysis.checker.workspace).normalizer(analysis.transcript)
    )
    # Not Markdown, in which a transcript's brackets would be links and tags.
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text), places.range(*span))


def _complete(editor: Editor, params: types.CompletionParams) -> list[types.CompletionItem]:
    if not (found := editor.analysis_at(params.text_document.uri)):
        return []
    analysis, places = found
    if not (transcript := analysis.transcript):
        return []
    rules = analysis.checker.rules(transcript.convention)
    offered = completions(transcript, rules, places.source, places.offset(params.position))
    return [
        types.CompletionItem(
            text, sort_text=f"{rank:03}", text_edit=types.TextEdit(places.range(*span), text)
        )
        for rank, (span, text) in enumerate((edit[:2], edit.text) for edit in offered)
    ]
