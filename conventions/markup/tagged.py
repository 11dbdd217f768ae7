"""What a convention's declared tags mean, as a layer over the markup that it extends."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import cached_property, lru_cache, reduce
from itertools import accumulate, chain
from operator import iadd

from conventions.markup.compiled import Lexeme, TagGrammar
from conventions.markup.declared import (
    ANY_FIELD,
    SIGNS,
    Role,
    Tag,
    Terminal,
    pieces_of,
    shown_as,
    terminals_of,
)
from conventions.markup.misspelt import Misspellings
from conventions.model.entities import without_entities
from conventions.model.forms import Form, Kind, join_forms
from conventions.model.markup import Markup, fold, split_around
from conventions.model.time import parse_time

_IN_WORD = re.compile(r"[\w'-]").match
_LETTERS = re.compile(r"[^\W\d_]+")
_SPACE = re.compile(r"\s")
_NEAR = 8  # characters, of which all but one may be invisible
_TOKENS_REMEMBERED = 1 << 18
# A line that is only a pause comes again and again.
_TEXTS_REMEMBERED = 1 << 10


class TaggedMarkup(Markup):
    """Reads the declared tags with their own grammar, and leaves the rest to the base markup."""

    name = "declared"

    def __init__(
        self, base: Markup, tags: Collection[Tag], inherited: Collection[str], is_word: Callable[[str], bool]
    ) -> None:
        """`inherited` are the base's own tags. Neither they nor ordinary words are misspelt tags."""
        self._base, self._terminals = base, terminals_of(tags)
        self._grammar = TagGrammar(self._terminals)
        self._right_terminals = [each for each in self._terminals if each.tag.role is not Role.NEAR_MISS]
        self._cut = lru_cache(_TOKENS_REMEMBERED)(self._pieces)
        # The tokens seen so far that are neither cut nor joined to a neighbour.
        self._plain: set[str] = set()
        self._spaced_tokens = lru_cache(_TEXTS_REMEMBERED)(self._find_spaced_tokens)
        self._marks = lru_cache(_TOKENS_REMEMBERED)(self._grammar.marks)
        self._undeclared = lru_cache(_TOKENS_REMEMBERED)(self._read_undeclared)
        shown = [each.shown for each in self._terminals if _can_be_misspelt(each)]
        self._misspellings = Misspellings(shown, inherited, is_word) if shown else None
        self._base_joiners = set(base.joiners).difference(each.source for each in self._terminals)
        rare = set(map(_rare_character, self._terminals))
        self._base_is_known = base.splits_at_spaces or bool(base.joiners)
        if self._base_is_known and "" not in rare:
            self.joiners = "".join(sorted(rare.union(base.joiners)))  # type: ignore[misc]

    def split(self, text: str) -> list[str]:
        tokens = text.split()
        if self._plain.issuperset(tokens):
            return tokens
        return reduce(
            iadd, map(self._cut, self._spaced_tokens(text) if self._may_hold_spaces(text) else tokens), []
        )

    def _find_spaced_tokens(self, text: str) -> Sequence[str]:
        if self._base_is_known and self._base_joiners.isdisjoint(text):
            marks = self._marks_with_spaces(text)
            if not any(_SPACE.search(mark.text) for mark in marks):
                return text.split()
            if marks[0].text == text:
                return (text,)
        spans = [(mark.start, mark.start + len(mark.text)) for mark in self._marks_that_join(text)]
        return split_around(text, spans, self._base.split) if spans else self._base.split(text)

    @cached_property
    def _may_hold_spaces(self) -> Callable[[str], object]:
        """A quick test of a text, which is false only if no token of it does."""
        signs = self._base_joiners.union(
            _rare_character(each) for each in self._terminals if each.may_hold_space
        )
        if "" in signs or not self._base_is_known:
            return bool
        return re.compile("|".join(map(re.escape, sorted(signs))) or "(?!)").search

    @cached_property
    def _marks_with_spaces(self) -> Callable[[str], list[Lexeme]]:
        """Finds only the marks that may hold a space, which costs far less than finding all."""
        return self._grammar.finder([each for each in self._terminals if each.may_hold_space])

    @cached_property
    def _marks_that_join(self) -> Callable[[str], list[Lexeme]]:
        """Finds the marks that may hold a space, or that the base markup would join to their neighbours."""
        return self._grammar.finder(
            [each for each in self._terminals if each.may_hold_space or each.shown[0] != ANY_FIELD]
        )

    def _pieces(self, token: str) -> Sequence[str]:
        """A tag glued to a word is a token of its own, so that every rule sees the bare word."""
        marks = self._marks(token)
        if not marks or marks[0].text == token:
            if not self._may_hold_spaces(token):
                self._plain.add(token)
            return (token,)
        apart = [mark for mark in marks if mark.terminal and not mark.terminal.is_part_of_word]
        if not apart or ("&" in token and without_entities(token) != token):
            return (token,)
        between, start = [], 0
        for mark in apart:
            between.append(token[start : mark.start])
            start = mark.start + len(mark.text)
        between.append(token[start:])
        rest = "".join(between)
        if _SPACE.search(rest) or not self._base_joiners.isdisjoint(rest):
            return (token,)
        own = {
            each for mark in marks if mark.terminal and mark.terminal.is_part_of_word for each in mark.text
        }
        for at, mark in zip(accumulate(map(len, between)), apart, strict=False):
            assert mark.terminal
            if mark.terminal.is_span_mark:
                # As `parse` will see them, so that `wo[r‑` is cut as `wo[r-` is.
                beside = fold(rest[max(at - _NEAR, 0) : at])[-1:], fold(rest[at : at + _NEAR])[:1]
                if all(each and (_IN_WORD(each) or each in own) for each in beside):
                    return (token,)
                if self._respelt(mark, token):
                    return (token,)
        texts = chain.from_iterable(zip(between, [*(mark.text for mark in apart), ""], strict=True))
        pieces = tuple(filter(None, texts))
        # A pattern may ask for what stands beside its mark, and then no longer finds it in a piece.
        still_found = {mark[:2] for piece in pieces for mark in self._marks(piece)}
        return pieces if still_found.issuperset(mark[:2] for mark in marks) else (token,)

    def _respelt(self, mark: Lexeme, token: str) -> str:
        """The token as it was meant, if it is like `/unintelligble/` and slashes are also a span."""
        word = _LETTERS.match(token, mark.start + len(mark.text))
        name = word and self._misspellings and self._misspellings.name_meant_by(word[0], mark.text)
        return token[: word.start()] + name + token[word.end() :] if word and name else ""

    def parse(self, token: str) -> Form:
        marks = self._marks(token)
        if not marks:
            return self._undeclared(token)
        for mark in marks:
            if mark.terminal and mark.terminal.is_span_mark and (right := self._respelt(mark, token)):
                return _as_slip(self.parse(right), token)
        # Most tags are whole tokens, and need no parser.
        runs = [marks] if marks[0].text == token else self._grammar.runs(token, marks)
        forms = [form for run in runs for form in self._forms(run, token)]
        whole = join_forms(forms)
        if whole.text == token:
            return whole
        return whole._replace(text=token, bare=token.strip(whole.punctuation), repair="")

    def _forms(self, run: list[Lexeme], token: str) -> list[Form]:
        first = run[0].terminal
        if first and not (first.is_span_mark or first.is_part_of_word):
            return [self._tag(run[0], first, token)]
        # A span may start inside a word, and the word is still one: `O<UNSURE>K</UNSURE>`.
        forms, meant, said = list[Form](), "", ""
        for at, piece in enumerate(run):
            terminal, text = piece.terminal, piece.text
            if terminal and terminal.is_span_mark:
                name, closes = terminal.tag.name, terminal.closes
                forms.append(Form(text, terminal.kind, name=name, closes=closes, declared=True))
            elif terminal and terminal.tag.role is Role.UNSAID:
                meant += self._grammar.fields(piece, token)["word"]
            elif not terminal or terminal.tag.role is Role.CUT:
                if terminal:
                    # Between two letters, it ends one word and does not join it to the next.
                    text = "- " if text != "-" and meant[-1:].isalnum() and run[at + 1 :] else "-"
                meant, said = meant + text, said + text
        words = [self._word(text, token) for text in self._base.split(meant)]
        if said != meant and len(words) == 1 and words[0].kind is Kind.WORD:
            spoken = self._base.parse(said).spoken if said else ""
            words = [words[0]._replace(spoken=spoken, mispronounced=True)] if spoken else words
        return [*forms, *words] or [Form(token, Kind.MARK)]

    def _word(self, text: str, token: str) -> Form:
        """With its marks taken out, a word may be a tag after all, as `x[xx]` is."""
        marks = self._marks(text) if len(text) < len(token) else []
        first = marks[0].terminal if marks else None
        is_tag = first and (first.kind is Kind.UNINTELLIGIBLE or first.tag.role is Role.NEAR_MISS)
        return self.parse(text) if is_tag else self._undeclared(text)

    def _tag(self, piece: Lexeme, terminal: Terminal, token: str) -> Form:
        text, tag = piece.text, terminal.tag
        if terminal.kind is Kind.MALFORMED and tag.kind is Kind.COMMENT:
            cause = (
                f"is never closed by `{tag.closing}`"
                if text == tag.text
                else "ends a comment that never began"
            )
            return Form(text, Kind.MALFORMED, problem=f"`{text}` {cause}")
        if terminal.kind is Kind.MALFORMED and tag.role in (Role.WORD, Role.FRAGMENT):
            return Form(text, Kind.MALFORMED, problem=f"`{text}` opens no well-formed `{shown_as(tag.text)}`")
        fields = {} if terminal.is_literal else self._grammar.fields(piece, token)
        if tag.role is Role.NEAR_MISS:
            return self._near_miss(text, tag.closing, fields)
        if tag.role is Role.WORD and fields.get("others"):
            return self._hearings(text, [fields["word"], *fields["others"].split("/")])
        if tag.role in (Role.WORD, Role.FRAGMENT):
            return self._held_word(text, fields, "-" * (tag.role is Role.FRAGMENT))
        if tag.kind is Kind.MARK:
            return Form(text, Kind.MARK, punctuation=text)
        try:
            length = _length(fields.get("seconds", ""))
        except ValueError as error:
            return Form(text, Kind.MALFORMED, problem=f"in `{text}`, {error}")
        own_name = fields.get("name") or fields.get("text", "")
        name = "" if tag.kind is Kind.COMMENT else " ".join(own_name.lower().split()) or tag.name
        form = Form(
            text, tag.kind, name=name, length=length, redacted=tag.role is Role.REDACTION, declared=True
        )
        if own_name and self._misspellings and (meant := self._misspellings.meant_by(text, own_name)):
            return form._replace(problem=f"`{text}` looks like a misspelt `{meant}`")
        return form

    def _near_miss(self, text: str, pattern: str, fields: dict[str, str]) -> Form:
        right = "".join(literal + fields.get(field or "", "") for literal, field, _ in pieces_of(pattern))
        found = self._right_marks(right)
        if found and found[0].text == right:
            form = self._forms(found[:1], right)[0]
            return form if right == text else _as_slip(form, text)
        # Part of the tag is lost, but it is still that kind of tag.
        shown = shown_as(pattern)
        meant = next((each for each in self._right_terminals if each.shown == shown), None)
        kind = meant.kind if meant and meant.tag.role in (Role.APART, Role.REDACTION) else Kind.MALFORMED
        is_redacted = bool(meant and meant.tag.role is Role.REDACTION)
        return Form(text, kind, problem=f"`{text}` is not a well-formed `{shown}`", redacted=is_redacted)

    @cached_property
    def _right_marks(self) -> Callable[[str], list[Lexeme]]:
        return self._grammar.finder(self._right_terminals)

    def _hearings(self, text: str, hearings: list[str]) -> Form:
        """One stretch of speech, with each thing that it may have been."""
        choices = [tuple(map(self.parse, self.split(each))) for each in hearings]
        if faulty := next((form for choice in choices for form in choice if form.problem), None):
            return Form(text, Kind.MALFORMED, problem=faulty.problem)
        return Form(text, Kind.ALTERNATION, choices=tuple(choices), declared=True)

    def _held_word(self, text: str, fields: dict[str, str], cut: str) -> Form:
        word = fields.get("word") or fields.get("text", "")
        for mark in reversed(self._marks(word)):
            if mark.terminal and mark.terminal.tag.role is Role.INSIDE:
                word = word[: mark.start] + word[mark.start + len(mark.text) :]
        words = self._base.split(word + cut)
        form = join_forms(list(map(self._undeclared, words)))._replace(text=text, repair="")
        if fields.get("said") and form.kind is Kind.WORD:
            return form._replace(spoken=fields["said"], mispronounced=True)
        return form

    def _read_undeclared(self, text: str) -> Form:
        form = self._base.parse(text)
        return (self._misspellings and self._misspellings.refusal(form)) or form


def _as_slip(form: Form, typed: str) -> Form:
    """A form, for the text that was typed in its place."""
    if form.problem:
        return form._replace(text=typed, repair="")
    return form._replace(text=typed, problem=f"`{typed}` is written `{form.text}`", repair=form.text)


def _can_be_misspelt(terminal: Terminal) -> bool:
    """Marks in and between words have no spelling, nor has a pattern that is all fields."""
    is_tag = terminal.tag.role in (Role.APART, Role.REDACTION) and terminal.kind is not Kind.MARK
    is_whole_comment = terminal.kind is Kind.COMMENT and terminal.tag.closing
    return is_tag and not is_whole_comment and bool(terminal.shown.strip(ANY_FIELD + SIGNS))


def _rare_character(terminal: Terminal) -> str:
    """One that every occurrence of the mark holds. Empty if there is none."""
    literal = terminal.shown if terminal.is_literal else terminal.shown.replace(ANY_FIELD, "")
    return next((each for each in literal if not each.isalnum() and not each.isspace()), literal[:1])


def _length(seconds: str) -> int:
    if ":" in seconds:
        minutes, _, rest = seconds.partition(":")
        return 60 * _length(minutes) + _length(rest)
    return parse_time(seconds.replace(",", ".")) if seconds else 0
