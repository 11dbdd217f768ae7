"""Grammars, declared tags, brackets and lexicons."""
