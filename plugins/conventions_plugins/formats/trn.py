"""NIST's `words (id)` lines."""

import re
from collections.abc import Sequence

from conventions.api import ContentError, Document, Format, Place, ReadError, Reading, Source
from conventions_plugins.formats._bulk import regular_lines
from conventions_plugins.formats._fields import content_lines, line_span
from conventions_plugins.formats._rows import Rows, side_named, speakers_in
from conventions_plugins.formats._writing import ids_and_texts

# Sphinx puts a score after the id.
_ENDING = r"\(\s*([^\s()]+)(?:\s+-?[\d.]+)?\s*\)\s*$"
_USUAL_ENDING = re.compile(r"\(([!-'*-~]+)\)[ \r]*\n")

_Columns = tuple[Sequence[int], Sequence[str], Sequence[str]]
"""Line numbers, texts and ids."""


def _regular_columns(source: Source) -> _Columns | None:
    """In one pass, for a file whose lines all end in the usual way."""
    if not (lines := regular_lines(source)):
        return None
    numbers, parts = lines[0], _USUAL_ENDING.split(lines[1])
    return (numbers, parts[:-1:2], parts[1::2]) if len(parts) == 2 * len(numbers) + 1 else None


class Trn(Format):
    name = "trn"
    patterns = ("*.trn",)
    shared_patterns = ("*.txt", "*.ref", "*.hyp", "*.snr")
    line_shape = f".*{_ENDING}"
    example = "hello there (sw1001A-0001)"
    convention = "nist"
    suffix = ".trn"
    holds = ("ids",)

    def fits(self, source: Source) -> bool:
        # Prose may end a line with `(sadly)` or `(1984)`, but not with `(u1)`.
        plainly_id = r".*\((?![^\W\d]+\)|[\d.]+\))[\w.-]+\)\s*$"
        return super().fits(source) or self.share_of_lines(source, plainly_id) >= 0.5

    def read(self, source: Source, reading: Reading) -> Document:
        numbers, texts, ids = _regular_columns(source) or self._any_columns(source)

        def place(row: int) -> Place:
            start, end = line_span(source, numbers[row])
            name = source.text.index(ids[row], start + len(texts[row]) + 1)
            return Place((start, end), (start, start + len(texts[row])), (name, name + len(ids[row])))

        return Rows(source, texts, place, ids).document(speakers_in(ids), side_named, self.convention)

    def _any_columns(self, source: Source) -> _Columns:
        numbers, lines = content_lines(source)
        return numbers, [line.rpartition("(")[0] for line in lines], [self._id(source, n) for n in numbers]

    def _id(self, source: Source, number: int) -> str:
        if ending := re.search(_ENDING, source.lines[number]):
            return ending[1]
        cause = f"the line does not end with an id in brackets, as in `{self.example}`"
        raise ReadError(source.path, cause, number + 1)

    def write(self, document: Document) -> str:
        for tier in document.tiers:
            if bracket := re.search(r"[()]", "".join(tier.ids)):
                each = next(each for each in tier if bracket[0] in each.id)
                raise ContentError(
                    f"{each.where}: the trn format cannot hold the bracket in the id `{each.id}`"
                )
        return "".join(
            [f"{text} ({name})\n" if text else f"({name})\n" for name, text in ids_and_texts(document)]
        )
