"""What to offer for the token being typed: a tag, or the unsaid ending of a partial word."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from conventions.extension.rule import Rule
from conventions.model.source import Edit, Source
from conventions.settings.transcript import Transcript

TRIGGERS = ("[", "<", "_")

_MOST_OFFERED = 50
# Far longer than a token, and short enough to search on each keystroke.
_REACH = 200
_WORD = r"[^\W\d_](?:[^\W\d_]|')*"
_PARTIAL = re.compile(rf"({_WORD})\[((?:[^\W\d_]|')*)$")
_TOKEN = re.compile(r"[\[<]?[\w/-]*$")
# Editors type the closing bracket along with the opening one.
_REST_OF_TOKEN = re.compile(r"(?:[\w'-]*[\]>]-?)?")


def completions(transcript: Transcript, rules: Iterable[Rule], source: Source, offset: int) -> list[Edit]:
    """The likeliest first."""
    before, after = source.text[max(0, offset - _REACH) : offset], source.text[offset : offset + _REACH]
    rest = _REST_OF_TOKEN.match(after)
    end = offset + (rest.end() if rest else 0)
    if partial := _PARTIAL.search(before):
        typed, tokens = partial[0], _endings(transcript, partial[1], partial[2], after)
    else:
        typed = token[0] if (token := _TOKEN.search(before)) else ""
        tokens = (each for rule in rules for each in rule.offers() if each.lower().startswith(typed.lower()))
    return [Edit(offset - len(typed), end, token) for token in islice(tokens, _MOST_OFFERED)]


def _endings(transcript: Transcript, said: str, unsaid: str, after: str) -> Iterator[str]:
    """A speaker who breaks off mostly says the word next, or somewhere else in the conversation."""
    forms, lexicon = transcript.convention.forms, transcript.convention.lexicon
    beginning = (said + unsaid).lower()
    following = re.findall(_WORD, after.partition("\n")[0])
    used = {forms[token].intended for tier in transcript.document.tiers for token in tier.vocabulary}
    nearby = [word for word in chain(following, sorted(used)) if word.lower().startswith(beginning)]
    listed = sorted(lexicon.starting_with(beginning), key=len)
    for word in dict.fromkeys([*filter(lexicon.covers, nearby), *listed]):
        token = f"{word[: len(said)]}[{word[len(said) :]}]-"
        # Only the grammar knows whether this convention writes partial words so.
        form = forms.markup.parse(token)
        if form.cut_end and form.intended == word and not form.problem:
            yield token
