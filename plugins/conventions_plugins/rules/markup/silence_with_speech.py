from conventions.api import Document, DocumentRule, Flag, Flags, unsafe
from conventions.model.forms import is_silence


class SilenceWithSpeech(DocumentRule):
    """Finds `[silence]` beside other tokens.

    The tag stands for a whole utterance. The pauses inside and around speech are not marked.

    Bad:
        [silence] well i think so

    Good:
        well i think so
        [silence]
    """

    def check_document(self, document: Document) -> Flags:
        silences = document.tokens_where(is_silence)
        for utterance in document.utterances_with(silences):
            tokens = utterance.tokens
            for position, token in enumerate(tokens) if len(tokens) > 1 else ():
                if token in silences and (position or not silences.issuperset(tokens)):
                    message = f"`{token}` must be the whole utterance"
                    yield Flag(message, unsafe(""), utterance=utterance, tokens=(position, position))
