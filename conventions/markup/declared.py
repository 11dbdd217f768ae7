"""The markup that a convention file declares, and the terminal of a grammar that each tag becomes."""

import re
from collections.abc import Iterable
from enum import Enum
from string import Formatter
from typing import NamedTuple

from conventions.model.forms import Kind
from conventions.support import limits

FIELDS = {
    "seconds": r"(?:\d+:)?(?:\d+(?:[.,]\d*)?|\.\d+)",
    "number": r"\d+",
    "name": r"\w+(?:['-]\w+)*",
    "word": r"\w+(?:['-]\w+)*",
    "said": r"\w+(?:['-]\w+)*",
    "text": "",
    "others": "",
}
"""What each field of a pattern matches, unless it has a regular expression of its own."""

ANY_FIELD = "…"
SIGNS = "ºª"
"""Unicode counts these among the letters, but people type them for `°`."""
_NAMED_OPENING = r"[(\[<]\w+(?= )"
# Such as `(?<![^\s<])`, which looks at a space and does not take it.
_LOOKING_AT_SPACE = r"\(\?<?[=!]\[\^\\s[^\]\\]*\]"
_ALLOWS_SPACE = r"\s|\\[sWD]|\[\^|(?<![\\\[])\.[*+?{)]"


class Role(Enum):
    """What a tag does to the word that it touches."""

    APART = "stands apart from it"
    REDACTION = "stands for words that were taken out"
    INSIDE = "leaves it whole"
    CUT = "marks it as a fragment"
    UNSAID = "holds letters of it that were not said"
    LETTER = "is one of its letters"
    WORD = "holds it"
    FRAGMENT = "holds it, as a fragment"
    NEAR_MISS = "is a slip for another tag"


_SPAN_MARKS = (Kind.OPEN, Kind.CLOSE)
_PARTS_OF_WORDS = (Role.INSIDE, Role.CUT, Role.UNSAID)


class Tag(NamedTuple):
    kind: Kind
    """OPEN stands for a span."""
    name: str
    text: str
    closing: str = ""
    """What ends a span or a comment. For a near miss, the pattern of the tag that was meant."""
    role: Role = Role.APART
    is_pattern: bool = False
    where: str = ""
    """The file and the key that declare it."""


class Terminal(NamedTuple):
    """One mark of a tag, as the lexer finds it."""

    tag: Tag
    kind: Kind
    source: str
    """The mark as it was declared."""
    expression: str
    shown: str
    """With `…` for each field."""
    closes: str = ""
    """The span that an opening mark may also close."""

    @property
    def is_span_mark(self) -> bool:
        return self.kind in _SPAN_MARKS

    @property
    def is_part_of_word(self) -> bool:
        return self.tag.role in _PARTS_OF_WORDS

    @property
    def is_literal(self) -> bool:
        return self.source == self.shown and not self.tag.is_pattern

    @property
    def may_hold_space(self) -> bool:
        return bool(re.search(_ALLOWS_SPACE, re.sub(_LOOKING_AT_SPACE, "", self.expression)))


def tag_pattern(text: str) -> str:
    """A regular expression for a tag. One such as `xxx` is not found inside a word."""
    return r"(?<!\w)" * text[0].isalnum() + re.escape(text) + r"(?!\w)" * text[-1].isalnum()


def pieces_of(pattern: str) -> list[tuple[str, str | None, str]]:
    """Each stretch of literal text, with the name and the expression of the field after it, if any.

    A `ValueError` says what is wrong, after the pattern's name.
    """
    try:
        pieces = list(Formatter().parse(pattern))
    except ValueError:
        raise ValueError("has a brace with no partner; write `{{` or `}}` for a brace itself") from None
    for _, field, expression, conversion in pieces:
        if field is not None and (conversion or (field not in FIELDS and (field or not expression))):
            known = ", ".join(f"`{{{each}}}`" for each in FIELDS)
            raise ValueError(f"has the field `{{{field}}}`; the fields are {known} and `{{:REGEX}}`")
        if re.search(r"(?<!\\)(?:\\\\)*\\[1-9]|\(\?P", expression or ""):
            raise ValueError("names a group or refers to one, which a field cannot do")
    return [(literal, field, expression or "") for literal, field, expression, _ in pieces]


def shown_as(pattern: str) -> str:
    """A pattern for a message, with `…` for its fields."""
    return "".join(literal + ANY_FIELD * (field is not None) for literal, field, _ in pieces_of(pattern))


def expression_of(pattern: str) -> str:
    """The regular expression for a pattern, with a named group for each field. Raises `ValueError`."""
    pieces = pieces_of(pattern)
    # Text ends at the tag's own brackets, so that one which is lost does not swallow the next tag.
    ends = "".join(each for each in (pattern[0], pattern[-1]) if each not in "{}")
    ends += "{" * pattern.startswith("{{") + "}" * pattern.endswith("}}")
    ends = "".join(each for each in ends if not each.isalnum())
    text = rf"[^\n{re.escape(ends)}]{{1,{limits.TOKEN_CHARACTERS}}}" + "?" * (pieces[-1][1] is None)
    parts = []
    for literal, field, own in pieces:
        parts.append(r"\s+".join(map(re.escape, re.split(r"\s+", literal))))
        if field is not None:
            parts.append(f"(?P<{field}>{own or FIELDS[field] or text})" if field else f"(?:{own})")
    return "".join(parts)


def terminals_of(tags: Iterable[Tag]) -> list[Terminal]:
    """The marks of these tags, in the order in which to try them. A later tag replaces its namesake."""
    found: dict[tuple[str, bool], Terminal] = {}
    for tag in tags:
        for terminal in _own_terminals(tag):
            key = terminal.source, tag.is_pattern
            found[key] = _with_earlier(terminal, found.get(key))
    in_words = "".join(
        each.source
        for each in found.values()
        if len(each.source) == 1 and (each.is_span_mark or each.is_part_of_word)
    )
    terminals = [each._replace(expression=_bounded(each, in_words)) for each in found.values()]
    # Of two that start alike, the longer wins; and then the more particular.
    return sorted(
        terminals,
        key=lambda each: (-len(each.shown), each.tag.role is not Role.NEAR_MISS, _is_open_ended(each)),
    )


def _is_open_ended(terminal: Terminal) -> bool:
    return "{text}" in terminal.source or (terminal.is_literal and len(terminal.source) == 1)


def _own_terminals(tag: Tag) -> Iterable[Terminal]:
    def mark(kind: Kind, text: str) -> Terminal:
        if not tag.is_pattern:
            return Terminal(tag, kind, text, re.escape(text), text)
        return Terminal(tag, kind, text, expression_of(text), shown_as(text))

    if tag.role is Role.LETTER:
        return ()
    if tag.role in (Role.WORD, Role.FRAGMENT) and (opening := re.match(_NAMED_OPENING, tag.text)):
        # Where the rest does not fit, the `A` of `(A …)` must not pass for a word.
        return [mark(tag.kind, tag.text), mark(Kind.MALFORMED, opening[0])]
    if not tag.closing or tag.role is Role.NEAR_MISS:
        return [mark(tag.kind, tag.text)]
    if tag.kind is Kind.OPEN:
        return [mark(Kind.CLOSE, tag.closing), mark(Kind.OPEN, tag.text)]
    start, end = tag_pattern(tag.text), tag_pattern(tag.closing)
    whole = rf"{start}(?P<text>(?:(?!{start})[\s\S]){{0,{limits.TOKEN_CHARACTERS}}}?){end}"
    comment = Terminal(tag, Kind.COMMENT, f"{tag.text}{{text}}{tag.closing}", whole, tag.text + ANY_FIELD)
    return [comment, mark(Kind.MALFORMED, tag.closing), mark(Kind.MALFORMED, tag.text)]


def _with_earlier(terminal: Terminal, earlier: Terminal | None) -> Terminal:
    """A mark that opens one span and closes the same or its mirror image is one terminal."""
    if earlier is None or {terminal.kind, earlier.kind} != {Kind.OPEN, Kind.CLOSE}:
        return terminal
    opening, closing = (terminal, earlier) if terminal.kind is Kind.OPEN else (earlier, terminal)
    return opening._replace(closes=closing.tag.name) if are_mirrored(opening.tag, closing.tag) else terminal


def are_mirrored(first: Tag, second: Tag) -> bool:
    """Whether each span opens with the mark that closes the other, as `>fast<` and `<slow>` do."""
    return first.kind is second.kind is Kind.OPEN and (first.text, first.closing) == (
        second.closing,
        second.text,
    )


def _bounded(terminal: Terminal, in_words: str) -> str:
    """A tag such as `xxx` is not found inside a word, though marks in the word stand beside it."""
    expression, shown = terminal.expression, terminal.shown
    if shown in (":", "/"):
        # They are no marks in `10:30` and `1/2`.
        return rf"{expression}(?:(?<!\d.)|(?!\d))"
    if terminal.is_part_of_word:
        return expression
    if terminal.is_span_mark and re.fullmatch(r"\W+\d+|\d+\W+", shown) and terminal.is_literal:
        # A numbered mark is glued to its words, as in `[2so we2]`.
        return rf"{expression}(?!\d)" if shown[-1].isdigit() else rf"(?<!\d){expression}"
    before, after = r"(?<!\w)", r"(?!\w)"
    if in_words and not terminal.is_span_mark:
        marks = f"[{re.escape(in_words)}]"
        before += "".join(rf"(?<!\w{marks * count})" for count in (1, 2, 3))
        after = rf"(?!{marks}{{0,3}}\w)"
    if terminal.kind is Kind.COMMENT and terminal.tag.closing:
        return expression
    if terminal.tag.is_pattern and shown[0] == ANY_FIELD:
        expression = rf"(?:(?!\w)|{before}){expression}"
    elif shown[0].isalnum() and shown not in SIGNS:
        expression = before + expression
    if terminal.tag.is_pattern and shown[-1] == ANY_FIELD:
        return (
            rf"{expression}(?:(?<!\w)|(?!\w))" if shown != ANY_FIELD else rf"{expression}(?:(?<!\w)|{after})"
        )
    return expression + after * (shown[-1].isalnum() and shown not in SIGNS)
