"""The tags that a convention file declares, as a layer over the markup that it extends."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from conventions.markup.misspelt import Misspellings
from conventions.model.forms import Form, Kind, join_forms
from conventions.model.markup import Markup, split_around
from conventions.support import limits

_WORD_GOES_ON = r"[\w'’-]{2}"


class Tag(NamedTuple):
    kind: Kind
    """OPEN stands for a span."""
    name: str
    text: str
    closing: str = ""
    """What ends a span or a comment."""


class DeclaredMarkup(Markup):
    """Takes the declared tags out of the text, and leaves the rest to the base markup."""

    name = "declared"

    def __init__(
        self, base: Markup, tags: Collection[Tag], inherited: Collection[str], is_word: Callable[[str], bool]
    ) -> None:
        """`inherited` are the base's own tags. Neither they nor ordinary words are misspelt tags."""
        self._base = base
        self._comments = [tag for tag in tags if tag.kind is Kind.COMMENT]
        self._forms = {form.text: form for tag in tags for form in _forms_of(tag)}
        patterns = [(tag.text, _comment_pattern(tag)) for tag in self._comments]
        patterns += [(text, tag_pattern(text)) for text in self._forms]
        # Of two that start alike, the longer wins. A whole comment comes before its lone opening.
        patterns.sort(key=lambda pair: -len(pair[0]))
        self._tag = re.compile("|".join(pattern for _, pattern in patterns), re.DOTALL)
        self._misspellings = Misspellings(list(self._forms), inherited, is_word)
        if base.splits_at_spaces or base.joiners:
            rare = {next((each for each in text if not each.isalnum()), text[0]) for text in self._forms}
            self.joiners = "".join(sorted(rare.union(base.joiners)))  # type: ignore[misc]

    def split(self, text: str) -> list[str]:
        spans = [tag.span() for tag in self._tag.finditer(text)]
        if not spans:
            return self._base.split(text)
        return [piece for token in split_around(text, spans, self._base.split) for piece in self._cut(token)]

    def _cut(self, token: str) -> list[str]:
        """A tag glued to a word is a token of its own, so that every rule sees the bare word."""
        rest = self._tag.sub("", token)
        if rest == token or any(each.isspace() or each in self._base.joiners for each in rest):
            return [token]
        pieces, start = [], 0
        for tag in self._tag.finditer(token):
            if self._is_span_mark(tag[0]) and self._is_inside_word(tag):
                return [token]
            pieces += [token[start : tag.start()], tag[0]]
            start = tag.end()
        return list(filter(None, [*pieces, token[start:]]))

    def _is_inside_word(self, tag: re.Match[str]) -> bool:
        before, after = tag.string[: tag.start()], tag.string[tag.end() :]
        beside = self._tag.sub("", before)[-1:] + self._tag.sub("", after)[:1]
        return bool(re.fullmatch(_WORD_GOES_ON, beside))

    def _is_span_mark(self, text: str) -> bool:
        return text in self._forms and self._forms[text].kind in (Kind.OPEN, Kind.CLOSE)

    def parse(self, token: str) -> Form:
        if not self._tag.search(token):
            return self._undeclared(token)
        forms: list[Form] = []
        plain, start = "", 0
        for tag in self._tag.finditer(token):
            plain, start = plain + token[start : tag.start()], tag.end()
            # A span may start inside a word, and the word is still one: `O<UNSURE>K</UNSURE>`.
            if not self._is_span_mark(tag[0]):
                forms += map(self._undeclared, self._base.split(plain))
                plain = ""
            forms.append(self._forms.get(tag[0]) or Form(tag[0], Kind.COMMENT))
        forms += map(self._undeclared, self._base.split(plain + token[start:]))
        whole = join_forms(forms)
        if whole.text == token:
            return whole
        return whole._replace(text=token, bare=token.strip(whole.punctuation), repair="")

    def _undeclared(self, text: str) -> Form:
        form = self._base.parse(text)
        return self._misspellings.refusal(form) or form


def _forms_of(tag: Tag) -> Iterator[Form]:
    if tag.kind is Kind.COMMENT:
        yield Form(tag.closing, Kind.MALFORMED, problem=f"`{tag.closing}` ends a comment that never began")
        yield Form(tag.text, Kind.MALFORMED, problem=f"`{tag.text}` is never closed by `{tag.closing}`")
        return
    if tag.closing:
        yield Form(tag.closing, Kind.CLOSE, name=tag.name)
    yield Form(tag.text, tag.kind, name=tag.name)


def tag_pattern(text: str) -> str:
    """A regular expression for a tag. One such as `xxx` is not found inside a word."""
    return r"(?<!\w)" * text[0].isalnum() + re.escape(text) + r"(?!\w)" * text[-1].isalnum()


def _comment_pattern(tag: Tag) -> str:
    opening, closing = tag_pattern(tag.text), tag_pattern(tag.closing)
    return f"{opening}(?:(?!{opening}).){{0,{limits.TOKEN_CHARACTERS}}}?{closing}"
