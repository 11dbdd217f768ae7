"""Prose with no ids: each line that is not blank is an utterance."""

import re

from conventions.api import Document, Format, Reading, Source
from conventions.model.document import document_of_lines
from conventions_plugins.formats._writing import ids_and_texts
from conventions_plugins.formats.text import Text, numbers_may_be_words
from conventions_plugins.formats.trn import PROSE_ENDING

# With only one line to judge by, `Q3` or `COVID-19` may be an id or a word.
_MAY_BE_ID = re.compile(r"[A-Z]+-?\d\d?(?= .*[a-z]).*")


class Plain(Format):
    name = "plain"
    shared_patterns = ("*.txt", "*.ref", "*.hyp", "*.snr")
    yields_to = Text.yields_to
    convention = "written"
    convention_is_certain = False

    def fits(self, source: Source) -> bool:
        """Only where another format's sign is in doubt, since this one reads whatever fits no other."""
        is_doubtful = numbers_may_be_words(source) if Text().fits(source) else PROSE_ENDING.fits(source)
        return is_doubtful or bool(_MAY_BE_ID.fullmatch(source.text.strip()))

    def read(self, source: Source, reading: Reading) -> Document:
        return document_of_lines(source, self.convention)

    def write(self, document: Document) -> str:
        return "".join([f"{text}\n" for _, text in ids_and_texts(document) if text])
