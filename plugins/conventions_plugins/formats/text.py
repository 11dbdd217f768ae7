"""`id words` lines."""

from conventions.api import Document, Format, Place, Reading, Source
from conventions_plugins.formats._fields import content_lines, field_columns, field_spans, line_span
from conventions_plugins.formats._rows import Rows, side_named, speakers_in
from conventions_plugins.formats._writing import ids_and_texts


class Text(Format):
    name = "text"
    patterns = ("*.trans.txt",)
    shared_patterns = ("*.txt", "*.ref", "*.hyp", "*.snr", "text")
    # An id has a digit or an underscore, and is not `3rd`, `1990s`, `3.5` or a turn's label.
    line_shape = r"\s*(?!\d+(?:st|nd|rd|th|s|\.\d+)\s)(?=\S*[\d_])\w(?:[\w./@#+=:-]*\w)?(?:\s|$)"
    example = "sw1001A-0001 hello there"
    yields_to = ("isip", "stm", "ctm", "turns", "kaldi", "table")
    holds = ("ids",)

    def fits(self, source: Source) -> bool:
        if not super().fits(source):
            return False
        ids = [line.split(None, 1)[0] for line in content_lines(source)[1]]
        # A few ids that repeat are a slip to report; a lone `1983` starts a sentence.
        return 2 * len(set(ids)) >= len(ids) and not (len(ids) == 1 and ids[0].isdigit())

    def read(self, source: Source, reading: Reading) -> Document:
        rows = rows_of(source)
        return rows.document(speakers_in(rows.ids or ()), side_named)

    def write(self, document: Document) -> str:
        return "".join(
            [f"{name} {text}\n" if text else f"{name}\n" for name, text in ids_and_texts(document)]
        )


def rows_of(source: Source) -> Rows:
    numbers, lines = content_lines(source, comments=(";;", "# "))
    ids, texts = field_columns(source, numbers, [line.split(None, 1) for line in lines], 1, 2, "an id")

    def place(row: int) -> Place:
        name, text = field_spans(source, numbers[row], 1)
        return Place(line_span(source, numbers[row]), text, name)

    return Rows(source, texts, place, ids)
