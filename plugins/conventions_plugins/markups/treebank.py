"""The LDC's markup as Treebank renders it."""

from typing import TYPE_CHECKING

from conventions.api import Form, Kind
from conventions_grammars import grammar
from conventions_plugins.markups.ldc import LdcBuilder, LdcMarkup

if TYPE_CHECKING:
    from lark import Token


class TreebankBuilder(LdcBuilder):
    def disfluency(self, tokens: list["Token"]) -> Form:
        return Form(str(tokens[0]), Kind.MARK)


class TreebankMarkup(LdcMarkup):
    name = "treebank"
    grammar = grammar("ldc") + grammar("treebank")
    builder = TreebankBuilder
    joiners = "<(-"
    brackets = (("<<", ">>"), ("((", "))"), ("<", ">"))
    shapes = "`th-,`, `((in doubt))`, `<sound>`, `</sound>` or `<<a comment>>`"
