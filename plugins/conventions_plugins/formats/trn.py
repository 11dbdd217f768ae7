"""NIST's `words (id)` lines."""

from conventions.api import Document, Format


class Trn(Format):
    name = "trn"

    def write(self, document: Document) -> str:
        if document.order is not None:
            return "".join([f"{each.text} ({each.id})\n".lstrip() for each in document])
        pairs = (pair for tier in document.tiers for pair in zip(tier.texts, tier.ids, strict=True))
        return "".join([f"{text} ({name})\n" if text else f"({name})\n" for text, name in pairs])
