"""Prose with no ids: each line that is not blank is an utterance."""

from conventions.api import Document, Format, Reading, Source, document_of_lines
from conventions_plugins.formats._writing import ids_and_texts
from conventions_plugins.formats.text import Text, may_be_prose
from conventions_plugins.formats.trn import has_doubtful_ids


class Plain(Format):
    name = "plain"
    shared_patterns = ("*.txt", "*.ref", "*.hyp", "*.snr")
    is_last_resort = True
    convention = "written"
    convention_is_certain = False

    def fits(self, source: Source) -> bool:
        return may_be_prose(source) or (has_doubtful_ids(source) and not Text().fits(source))

    def read(self, source: Source, reading: Reading) -> Document:
        document = document_of_lines(source)
        document.convention = self.convention
        return document

    def write(self, document: Document) -> str:
        return "".join([f"{text}\n" for _, text in ids_and_texts(document) if text])
