"""Markup that a Lark grammar defines."""

import marshal
import re
import sys
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from io import StringIO
from types import ModuleType
from typing import Any, ClassVar

from conventions.model.forms import Form, Kind
from conventions.model.markup import Markup
from conventions.support.cache import cached, installation

# Letters that an ASCII token cannot hold.
_STAND_INS = "αβγδεζ"
_WORD = Kind.WORD
# The stand-alone parser imports these for options that are off, and they are slow to load.
_UNUSED_IMPORTS = {"    import regex\n": "    raise ImportError\n", "import pickle, zlib, base64\n": "\n"}
# It logs only while it compiles a grammar or matches examples, and here it does neither.
_LOGGING = r"(?m)^(?:import logging|logger[:.].*)$"


class Token(str):
    """What a builder's method is given for a terminal: its text, with the terminal's name as its `type`."""

    type: str


class GrammarMarkup(Markup):
    """Parses one token at a time with an LALR grammar."""

    grammar: ClassVar[str]
    """The grammar's text."""
    builder: ClassVar[type]
    """A class with a method for each rule, as Lark's transformers have. `start` returns a Form."""
    plain_word: ClassVar[str] = ""
    """The terminal, if any, that as a whole token is an ordinary word. Such tokens skip the parser."""
    spelling: ClassVar[str] = ""
    """A pattern for runs of letters that do not affect how a word parses. Tokens that differ only in
    those are parsed once."""
    entries: ClassVar[tuple[str, ...]] = ("start",)

    def parse(self, token: str) -> Form:
        if self.plain_word and self._plain_word.fullmatch(token):
            return Form(token, _WORD, token, token)
        return self._by_shape(token) or self.try_parse(token) or self.diagnose(token)

    def _by_shape(self, token: str) -> Form | None:
        """`w[ent]-` and `th[at]-` differ only in their spelling, so one parse serves both."""
        if not self.spelling or not token.isascii():
            return None
        pieces = self._spelling.split(token)
        runs = pieces[1::2]
        if len(runs) > len(_STAND_INS):
            return None
        pieces[1::2] = _STAND_INS[: len(runs)]
        shape = self._parse_shape("".join(pieces))
        if not shape or shape.kind is not _WORD or shape.problem or shape.punctuation:
            return None
        letters = dict(zip(map(ord, _STAND_INS), runs, strict=False))
        spoken, intended = shape.spoken.translate(letters), shape.intended.translate(letters)
        return Form(token, _WORD, spoken, intended, *shape[4:])

    @cached_property
    def _parse_shape(self) -> Callable[[str], Form | None]:
        # A cache on the class would keep every run's parser alive.
        return cache(self.try_parse)

    def try_parse(self, token: str) -> Form | None:
        """None if the grammar refuses the token."""
        try:
            form: object = self._parser.parse(token, "start")
        except self._standalone.UnexpectedInput:
            return None
        if not isinstance(form, Form):
            raise TypeError("its builder's `start` must return a Form")
        return form

    def diagnose(self, token: str) -> Form:
        """The MALFORMED form of a token that the grammar refuses."""
        return Form(token, Kind.MALFORMED, problem=f"`{token}` is not {self.name} markup")

    def terminal(self, *names: str) -> re.Pattern[str]:
        """The pattern of one of the grammar's terminals, or of any of several."""
        if names not in self._terminal_patterns:
            patterns = (self._parser.get_terminal(name).pattern.to_regexp() for name in names)
            self._terminal_patterns[names] = re.compile("|".join(patterns))
        return self._terminal_patterns[names]

    @cached_property
    def _terminal_patterns(self) -> dict[tuple[str, ...], re.Pattern[str]]:
        return {}

    @cached_property
    def _plain_word(self) -> re.Pattern[str]:
        return self.terminal(self.plain_word)

    @cached_property
    def _spelling(self) -> re.Pattern[str]:
        return re.compile(f"({self.spelling})")

    @cached_property
    def _parser(self) -> Any:
        return self._standalone.Lark_StandAlone(transformer=self.builder())

    @cached_property
    def _standalone(self) -> ModuleType:
        return _standalone(self.name, self.grammar, tuple(self.entries))


@lru_cache(maxsize=32)
def _standalone(name: str, grammar: str, entries: tuple[str, ...]) -> ModuleType:
    """Lark's stand-alone parser for the grammar. From the cache, it loads faster than Lark imports."""

    def build() -> bytes:
        from lark import Lark
        from lark.tools.standalone import gen_standalone

        source = StringIO()
        gen_standalone(Lark(grammar, parser="lalr", start=[*entries]), out=source)  # type: ignore[no-untyped-call]
        code = source.getvalue()
        for line, replacement in _UNUSED_IMPORTS.items():
            code = code.replace(line, replacement)
        quiet = re.sub(_LOGGING, "", code)
        code = code if "logging" in quiet else quiet
        return marshal.dumps(compile(code, f"<{name} parser>", "exec"))

    key = repr((grammar, entries, _UNUSED_IMPORTS, _LOGGING, installation("lark"), sys.version))
    module = ModuleType(f"{__name__}.{name}")
    # Dataclasses look their module up by name.
    sys.modules[module.__name__] = module
    exec(marshal.loads(cached("standalone", key.encode(), build)), vars(module))
    return module


class SpacedGrammarMarkup(GrammarMarkup):
    """For tokens that can hold spaces. The grammar says where they end, in `text: TOKEN*`."""

    entries = ("start", "text")

    def split(self, text: str) -> list[str]:
        is_plain = self.joiners and not any(map(text.__contains__, self.joiners))
        if is_plain:
            return text.split()
        token = self.terminal("TOKEN")
        # Where a pattern has a group, `findall` gives only what the group holds.
        return [each[0] for each in token.finditer(text)] if token.groups else token.findall(text)
