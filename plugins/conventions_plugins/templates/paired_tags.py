import re

from conventions.api import Document, DocumentRule, Flags, Form, Kind, option
from conventions.markup.declared import tag_pattern
from conventions_plugins.rules.markup._spans import Mark, unpaired
from conventions_plugins.templates._base import Template


class PairedTags(Template, DocumentRule):
    """Finds an opening or closing tag that lacks its partner."""

    required = ("open", "close")
    open = option("", "The opening tag, as typed.")
    close = option("", "The closing tag, which may be the same.")
    across_utterances = option(False, "Whether a pair may close in a later utterance of the speaker's.")

    def check_document(self, document: Document) -> Flags:
        kinds = {self.close: Kind.CLOSE, self.open: Kind.OPEN}
        pattern = re.compile("|".join(map(tag_pattern, sorted(kinds, key=len, reverse=True))))
        marks = (
            Mark(utterance, found.span(), Form(found[0], kinds[found[0]]))
            for tier in document.tiers
            for utterance in tier
            for found in pattern.finditer(utterance.text)
        )
        for flag in unpaired(marks, self.across_utterances, [self.open] * (self.open == self.close)):
            assert flag.utterance and flag.characters
            own = self.flag(flag.utterance.text[slice(*flag.characters)], flag.message)
            yield own._replace(utterance=flag.utterance, characters=flag.characters)
