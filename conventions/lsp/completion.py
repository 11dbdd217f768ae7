"""What to offer for the token being typed: a tag, or the unsaid ending of a partial word."""

import re
from collections.abc import Iterable
from itertools import chain, islice
from string import punctuation

from lsprotocol import types

from conventions.checking.checker import Checker
from conventions.lsp.editor import Editor
from conventions.settings.transcript import Transcript

# The editor asks for these before any convention is known, and a tag may start with any of them.
TRIGGERS = list(punctuation)

_MOST_OFFERED = 50
# Far longer than a token, and short enough to search on each keystroke.
_REACH = 200
_LETTERS = r"(?:[^\W\d_]|')*"
_WORD = rf"[^\W\d_]{_LETTERS}"
# Editors type a closing bracket along with the opening one.
_REST_OF_TOKEN = re.compile(r"[\w'-]*([])}>])-?")


def complete(editor: Editor, params: types.CompletionParams) -> types.CompletionList | None:
    if not (found := editor.analysis_at(params.text_document.uri)) or not found[0].transcript:
        return None
    analysis, places = found
    text, offset = places.source.text, places.offset(params.position)
    before, after = text[max(0, offset - _REACH) : offset], text[offset : offset + _REACH]
    typed, tokens = _offers(found[0].transcript, analysis.checker, before, after)
    if not typed and params.context and params.context.trigger_character:
        return None
    rest, items = _REST_OF_TOKEN.match(after), []
    for rank, token in enumerate(islice(tokens, _MOST_OFFERED)):
        end = offset + (rest.end() if rest and rest[1] in token else 0)
        edit = types.TextEdit(places.range(offset - len(typed), end), token)
        items.append(types.CompletionItem(token, sort_text=f"{rank:03}", text_edit=edit))
    return types.CompletionList(is_incomplete=True, items=items)


def _offers(transcript: Transcript, checker: Checker, before: str, after: str) -> tuple[str, Iterable[str]]:
    """The start of a token that stands before the cursor, and the tokens it may become, likeliest first."""
    marks = checker.workspace.registry.markups.get(transcript.convention.definition.markup).unsaid_marks
    if marks and (partial := re.search(rf"({_WORD}){re.escape(marks[0])}({_LETTERS})\Z", before)):
        cut, words = len(partial[1]), _words_starting(partial[1] + partial[2], transcript, after)
        parse = transcript.convention.forms.markup.parse
        forms = ((word, parse(word[:cut] + marks[0] + word[cut:] + marks[1])) for word in words)
        return partial[0], (form.text for word, form in forms if form.intended == word and not form.problem)
    tags = [tag for rule in checker.rules(transcript.convention) for tag in rule.offers()]
    # A token starts anywhere but inside a word. The longest start that fits some tag wins.
    for start in re.finditer(r"(?<!\w)|(?=\W)", before):
        typed = before[start.start() :]
        if fitting := [tag for tag in tags if tag.lower().startswith(typed.lower())]:
            return typed, fitting
    return "", ()


def _words_starting(beginning: str, transcript: Transcript, after: str) -> Iterable[str]:
    """A speaker who breaks off mostly says the word next, or somewhere else in the conversation."""
    forms, lexicon, beginning = transcript.convention.forms, transcript.convention.lexicon, beginning.lower()
    following = re.findall(_WORD, after.partition("\n")[0])
    used = {forms[token].intended for tier in transcript.document.tiers for token in tier.vocabulary}
    nearby = [word for word in chain(following, sorted(used)) if word.lower().startswith(beginning)]
    listed = sorted(lexicon.starting_with(beginning), key=len)
    return dict.fromkeys([*filter(lexicon.covers, nearby), *listed])
