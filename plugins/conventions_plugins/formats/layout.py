"""Any layout of lines that a pattern describes: the user's own, or one of those in layouts.toml."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Literal

from conventions.extension.format import Reading
from conventions.extension.layout import LayoutFormat
from conventions.model.document import Document
from conventions.model.source import Edit, Source, Span
from conventions.model.tier import Utterance
from conventions.model.time import SECOND, format_time
from conventions.support.errors import ReadError, nearest_name
from conventions_plugins.formats._layout_document import MovableTier, document_of
from conventions_plugins.formats._layout_pattern import LayoutPattern
from conventions_plugins.formats._layout_records import Layout, LayoutRecords
from conventions_plugins.formats._layout_table import (
    built_in,
    convention_of,
    mostly_fits,
    opening_of,
    recognised,
)

_TIMIT_COMPANION = re.compile(r"(s[aix]\d+)\.(?:wrd|phn)", re.IGNORECASE)
# Telling the format and reading it ask about the same file.
_recognised = lru_cache(maxsize=1)(recognised)


class ByPattern(LayoutFormat):
    name = "layout"
    shared_patterns = ("*.txt", "*.csv", "*.tsv", "*.lab", "*.sbv")
    yields_to = ("table", "kaldi")
    checks_own_lines = True
    convention_is_certain = False

    def require(self, layout: str) -> None:
        _layouts(layout)

    def fits(self, source: Source) -> bool:
        # Timed labels in such a file are as often phones as words.
        return source.path.suffix != ".lab" and _recognised(source) is not None

    def is_transcript(self, head: Source, reading: Reading) -> bool:
        if not reading.layout:
            return self.fits(head)
        try:
            return any(
                mostly_fits(LayoutRecords(opening_of(head), each)) for each in _layouts(reading.layout)
            )
        except ReadError:
            # Reading it will say what is wrong, and will not stop the other files.
            return True

    def read(self, source: Source, reading: Reading) -> Document:
        if reading.layout:
            layout, *others = _layouts(reading.layout)
            if others:
                layout = max(layout, *others, key=lambda each: len(LayoutRecords(opening_of(source), each)))
        elif found := _recognised(source):
            layout = found.layout
        else:
            raise ReadError(source.path, "is in no built-in layout; describe its lines with --layout PATTERN")
        document = document_of(LayoutRecords(source, layout), reading)
        document.convention = convention_of(source, layout)
        document.as_typed = {self.name: layout.name or reading.layout}
        return document

    def suggest(self, source: Source) -> str:
        from conventions_plugins.formats._layout_guess import suggested

        return suggested(source)

    def companions_in(self, names: Collection[str]) -> Collection[str]:
        """TIMIT has each sentence again as words and as phones."""
        found = filter(None, map(_TIMIT_COMPANION.fullmatch, names))
        return [each[0] for each in found if f"{each[1]}.txt" in names or f"{each[1]}.TXT" in names]

    def replace_time(self, utterance: Utterance, edge: Literal["start", "end"], time: int) -> list[Edit]:
        span: Span | None = getattr(utterance.place, edge)
        if span is None or not isinstance(utterance.tier, MovableTier):
            return []
        return [Edit(*span, _typed_like(utterance.tier.source.text[slice(*span)], time))]


def _typed_like(old: str, time: int) -> str:
    """A time in the style of the one that it replaces."""
    *larger, seconds = old.split(":")
    whole, _, fraction = format_time(time, min(len(re.split("[.,-]", f"{seconds}.")[1]), 6)).partition(".")
    if larger:
        minutes = time // SECOND // 60
        parts = divmod(minutes, 60) if larger[1:] else (minutes,)
        typed = [str(part).zfill(len(like)) for part, like in zip(parts, larger, strict=False)]
        whole = ":".join([*typed, f"{time // SECOND % 60:02}"])
    return whole + (fraction and ("," if "," in old else ".") + fraction)


@lru_cache(maxsize=16)
def _layouts(layout: str) -> list[Layout]:
    """The user's pattern, or the patterns of a built-in layout. A `ValueError` says what is wrong."""
    if "{" in layout:
        own = Layout(LayoutPattern(layout))
        try:
            # Within the whole, a bracket that one leaves open could take in the fields after it.
            for expression in own.pattern.own_expressions():
                own.compiled(expression)
            own.record  # noqa: B018
        except ValueError as error:
            raise ValueError(f"what it has between slashes {error}") from None
        return [own]
    if named := [each.layout for each in built_in() if each.layout.name == layout]:
        return named
    names = dict.fromkeys(each.layout.name for each in built_in())
    nearest = nearest_name(layout, names, 70)
    advice = f"did you mean `{nearest}`?" if nearest else f"the built-in layouts are {', '.join(names)}"
    raise ValueError(f"it is no pattern, such as `{{speaker}}: {{text}}`, and no layout's name; {advice}")
