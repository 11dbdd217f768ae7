"""Prose with no ids: each line that is not blank is an utterance."""

import re

from conventions.api import Document, Format, Reading, Source, document_of_lines
from conventions_plugins.formats._rows import stem_of
from conventions_plugins.formats._writing import ids_and_texts
from conventions_plugins.formats.text import may_be_prose

# A line of a word list, of a table of counts, or of a dictionary in ARPAbet.
_ENTRY = r"\S+(?:\s+\d+|(?:\s+(?i:[AEIOU][A-Z]\d?|[CDJSTZ]H|HH|NG|[B-DF-HJ-NP-TV-Z]))+)?"
_FEWEST_ENTRIES = 20
_SUBTITLE_TIMES = re.compile(r"(?m)^[\d:]+[.,]\d+ --> [\d:]+[.,]\d+")


class Plain(Format):
    name = "plain"
    shared_patterns = ("*.txt", "*.ref", "*.hyp", "*.snr")
    is_last_resort = True
    convention = "written"

    def fits(self, source: Source) -> bool:
        return may_be_prose(source)

    def is_transcript(self, head: Source, reading: Reading) -> bool:
        lines = head.text.strip().splitlines()[:200]
        entries = sum(1 for line in lines if re.fullmatch(_ENTRY, line.strip()))
        return len(lines) < _FEWEST_ENTRIES or 10 * entries < 9 * len(lines)

    def read(self, source: Source, reading: Reading) -> Document:
        if times := _SUBTITLE_TIMES.search(source.text):
            cause = "subtitles are not a known format, and these times would be read as words"
            raise source.error(f"{cause}; save the text alone, or as a table", times.start())
        document = document_of_lines(source)
        document.convention, document.tiers[0].recording = self.convention, stem_of(source.path)
        return document

    def write(self, document: Document) -> str:
        return "".join([f"{text}\n" for _, text in ids_and_texts(document) if text])
