from conventions.api import Document, DocumentRule, Flags, Kind, option
from conventions_plugins.rules.markup._spans import span_marks, unpaired


class UnbalancedTag(DocumentRule):
    """Finds a span from the convention's `[tags.spans]` that is unopened, unclosed, or inside another.

    With one mark missing, nobody can tell which words the span was meant to cover. These examples suppose
    `unsure = ["<UNSURE>", "</UNSURE>"]`.

    Bad:
        it is <UNSURE>my left knee
        it is my</UNSURE> left knee

    Good:
        it is <UNSURE>my left</UNSURE> knee
    """

    example_settings = 'tags.spans.unsure = ["<UNSURE>", "</UNSURE>"]'
    across_utterances = option(False, "Whether a span may close in a later utterance of the speaker's.")

    def offers(self) -> list[str]:
        return [text for tag in self.convention.definition.tags for text in (tag.text, tag.closing) if text]

    def check_document(self, document: Document) -> Flags:
        spans = [tag for tag in self.convention.definition.tags if tag.kind is Kind.OPEN]
        marks = span_marks(document, [tag.name for tag in spans]) if spans else ()
        return unpaired(marks, self.across_utterances, [tag.text for tag in spans if tag.text == tag.closing])
