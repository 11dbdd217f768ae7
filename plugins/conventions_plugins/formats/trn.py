"""NIST's `words (id)` lines."""

import re

from conventions.api import Document, Format, Place, ReadError, Reading, Source
from conventions_plugins.formats._fields import content_lines, line_span
from conventions_plugins.formats._rows import Rows, side_named, speakers_in
from conventions_plugins.formats._writing import ids_and_texts

# Sphinx puts a score after the id.
_ENDING = r"\(\s*([^\s()]+)(?:\s+-?[\d.]+)?\s*\)\s*$"


class Trn(Format):
    name = "trn"
    patterns = ("*.trn",)
    shared_patterns = ("*.txt", "*.ref", "*.hyp", "*.snr")
    line_shape = f".*{_ENDING}"
    example = "hello there (sw1001A-0001)"

    def read(self, source: Source, reading: Reading) -> Document:
        numbers, lines = content_lines(source)
        texts, brackets, endings = zip(*[line.rpartition("(") for line in lines], ("", "(", ")"), strict=True)
        # One pass over all the endings shows that each is an id and a bracket, as they nearly always are.
        ids = " ".join(endings[:-1]).replace(") ", " ").removesuffix(")").split()
        if not (all(brackets) and tuple([f"{name})" for name in ids]) == endings[:-1]):
            ids = [self._id(source, number) for number in numbers]

        def place(row: int) -> Place:
            start, end = line_span(source, numbers[row])
            name = source.text.index(ids[row], start + len(texts[row]) + 1)
            return Place((start, end), (start, start + len(texts[row])), (name, name + len(ids[row])))

        return Rows(source, texts[:-1], place, ids).document(speakers_in(ids), side_named, "nist")

    def _id(self, source: Source, number: int) -> str:
        if ending := re.search(_ENDING, source.lines[number]):
            return ending[1]
        cause = f"the line does not end with an id in brackets, as in `{self.example}`"
        raise ReadError(source.path, cause, number + 1)

    def write(self, document: Document) -> str:
        return "".join(
            [f"{text} ({name})\n" if text else f"({name})\n" for name, text in ids_and_texts(document)]
        )
