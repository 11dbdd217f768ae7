"""Markup that a Lark grammar defines."""

import marshal
import re
import sys
from collections.abc import Callable
from functools import cache, cached_property
from io import StringIO
from types import ModuleType
from typing import TYPE_CHECKING, ClassVar

from conventions.model.forms import Form, Kind
from conventions.model.markup import Markup
from conventions.support.cache import cached, installation

if TYPE_CHECKING:
    from lark import Lark

_WORD = Kind.WORD
# Letters that an ASCII token cannot hold.
_STAND_INS = "αβγδεζ"
_STAND_IN_CODES = tuple(map(ord, _STAND_INS))


class GrammarMarkup(Markup):
    """Parses one token at a time with an LALR grammar."""

    grammar: ClassVar[str]
    """The grammar's text."""
    builder: ClassVar[type]
    """A class with a method for each rule, as Lark's transformers have. `start` returns a Form."""
    plain_word: ClassVar[str]
    """The terminal that, as a whole token, is an ordinary word. Such tokens skip the parser."""
    spelling: ClassVar[str] = ""
    """A pattern for runs of letters that do not affect how a word parses. Tokens that differ only in
    those are parsed once."""
    entries: ClassVar[tuple[str, ...]] = ("start",)

    def parse(self, token: str) -> Form:
        if self._is_plain_word(token):
            return Form(token, _WORD, token, token)
        return self._by_shape(token) or self.try_parse(token) or self.diagnose(token)

    def _by_shape(self, token: str) -> Form | None:
        """`w[ent]-` and `th[at]-` differ only in their spelling, so one parse serves both."""
        if not self.spelling or not token.isascii():
            return None
        pieces = self._split_at_spelling(token)
        runs = pieces[1::2]
        if len(runs) > len(_STAND_INS):
            return None
        pieces[1::2] = _STAND_INS[: len(runs)]
        shape = self._parse_shape("".join(pieces))
        if not shape or shape.kind is not _WORD or shape.problem or shape.punctuation:
            return None
        letters = dict(zip(_STAND_IN_CODES, runs, strict=False))
        return Form(
            token, _WORD, shape.spoken.translate(letters), shape.intended.translate(letters), *shape[4:]
        )

    def try_parse(self, token: str) -> Form | None:
        try:
            form: object = self.parser.parse(token, "start")
        except self._standalone.UnexpectedInput:
            return None
        if not isinstance(form, Form):
            raise TypeError("its builder's `start` must return a Form")
        return form

    def diagnose(self, token: str) -> Form:
        """The MALFORMED form of a token that the grammar refuses."""
        return Form(token, Kind.MALFORMED, problem=f"`{token}` is not {self.name} markup")

    def terminal(self, name: str) -> re.Pattern[str]:
        """The pattern of one of the grammar's terminals."""
        return re.compile(self.parser.get_terminal(name).pattern.to_regexp())

    @cached_property
    def parser(self) -> "Lark":
        parser: Lark = self._standalone.Lark_StandAlone(transformer=self.builder())
        return parser

    @cached_property
    def _standalone(self) -> ModuleType:
        """Lark's stand-alone parser for the grammar. From the cache, it loads faster than Lark imports."""

        def build() -> bytes:
            from lark import Lark
            from lark.tools.standalone import gen_standalone

            source = StringIO()
            gen_standalone(Lark(self.grammar, parser="lalr", start=[*self.entries]), out=source)  # type: ignore[no-untyped-call]
            # It would import `regex`, which is slow to load, for an option that is off.
            code = source.getvalue().replace("    import regex\n", "    raise ImportError\n")
            return marshal.dumps(compile(code, f"<{self.name} parser>", "exec"))

        key = repr((self.grammar, self.entries, installation("lark"), sys.version))
        module = ModuleType(f"{__name__}.{self.name}")
        # Dataclasses look their module up by name.
        sys.modules[module.__name__] = module
        exec(marshal.loads(cached("standalone", key.encode(), build)), vars(module))
        return module

    @cached_property
    def _split_at_spelling(self) -> Callable[[str], list[str]]:
        return re.compile(f"({self.spelling})").split

    @cached_property
    def _parse_shape(self) -> Callable[[str], Form | None]:
        return cache(self.try_parse)

    @cached_property
    def _is_plain_word(self) -> Callable[[str], object]:
        return self.terminal(self.plain_word).fullmatch


class SpacedGrammarMarkup(GrammarMarkup):
    """For tokens that can hold spaces. The grammar says where they end, in `text: TOKEN*`."""

    entries = ("start", "text")
    joiners: ClassVar[str]
    """A text with none of these characters splits at its white space, which is ten times faster."""

    def split(self, text: str) -> list[str]:
        return self._tokens(text) if self._has_joiner(text) else text.split()

    @cached_property
    def _tokens(self) -> Callable[[str], list[str]]:
        return self.terminal("TOKEN").findall

    @cached_property
    def _has_joiner(self) -> Callable[[str], object]:
        return re.compile(f"[{re.escape(self.joiners)}]").search
