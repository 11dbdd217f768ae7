"""The LDC's markup as Treebank renders it."""

from conventions_grammars import grammar
from conventions_plugins.markups.ldc import LdcMarkup


class TreebankMarkup(LdcMarkup):
    name = "treebank"
    grammar = grammar("ldc") + grammar("treebank")
    joiners = "<(-"
    brackets = (("<<", ">>"), ("((", "))"), ("<", ">"))
    shapes = "`th-,`, `((in doubt))`, `<sound>`, `</sound>` or `<<a comment>>`"
