from collections.abc import Iterator

from conventions.api import Document, DocumentRule, Flag, Form, Kind
from conventions_plugins.rules.ldc._turns import conversations


class UnopenedSound(DocumentRule):
    """Finds the end of a sound that never began.

    A sound that lasts starts with its tag and ends with the same tag and a `/`, in either speaker's turn.
    A tag with no end is a short sound, and is right.

    Bad:
        It is loud in here [/music] today.
        It is [barking] loud in here [/music] today.

    Good:
        It is [music] loud in here [/music] today. [cough]
    """

    name = "unopened-sound"
    example_convention = "ldc"

    def check_document(self, document: Document) -> Iterator[Flag]:
        if not any(tier.utterances_with(_ends_sound) for tier in document.tiers):
            return
        for turns in conversations(document):
            begun: set[str] = set()
            for utterance in turns:
                for position, form in enumerate(utterance.forms):
                    for tag in form.parts or [form]:
                        name = tag.name.replace("-", "_")
                        if tag.kind is Kind.CLOSE and name not in begun:
                            message = f"`{tag.bare or tag.text}` ends a sound that has not begun"
                            yield Flag(message, utterance=utterance, tokens=(position, position))
                        elif tag.kind is Kind.CLOSE:
                            begun.remove(name)
                        elif name:
                            begun.add(name)


def _ends_sound(form: Form) -> bool:
    return any(tag.kind is Kind.CLOSE for tag in form.parts or [form])
