"""Prose with no ids: each line that is not blank is an utterance."""

from conventions.api import Document, Format, Reading, Source, document_of_lines
from conventions_plugins.formats._rows import stem_of
from conventions_plugins.formats._writing import ids_and_texts


class Plain(Format):
    name = "plain"
    shared_patterns = ("*.txt", "*.ref", "*.hyp", "*.snr")
    is_last_resort = True

    def read(self, source: Source, reading: Reading) -> Document:
        document = document_of_lines(source)
        document.convention, document.tiers[0].recording = "written", stem_of(source.path)
        return document

    def write(self, document: Document) -> str:
        return "".join([f"{text}\n" for _, text in ids_and_texts(document) if text])
