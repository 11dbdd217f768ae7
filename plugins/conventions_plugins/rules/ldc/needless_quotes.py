from conventions.api import Document, DocumentRule, Flag, Flags, Form, Utterance, unsafe, word_list

# Only a title's small words are in lower case.
_LONGEST_SMALL_WORD = 4


class NeedlessQuotes(DocumentRule):
    """Finds a title or a lone word in quotation marks.

    A title is in capitals, and a word that no dictionary has is typed like any other. Quotation marks are
    left for reported speech.

    Bad:
        We saw "Gone with the Wind" twice.
        She is a smart "kiddo" now.

    Good:
        We saw GONE WITH THE WIND twice.
        She is a smart kiddo now.
        He said, "no," and "We can go."
    """

    severity = "warning"
    example_convention = "ldc"
    reporting = word_list("Words after which a quotation is reported speech.")

    def check_document(self, document: Document) -> Flags:
        for utterance in document.utterances_with(document.tokens_where(_has_quote)):
            forms = utterance.forms
            quotes = [at for at, form in enumerate(forms) for _ in range(form.punctuation.count('"'))]
            for first, last in zip(quotes[::2], quotes[1::2], strict=False):
                if not (first and forms[first - 1].intended.lower() in self.reporting):
                    yield from _judge(utterance, forms[first : last + 1], (first, last))


def _has_quote(form: Form) -> bool:
    return '"' in form.punctuation


def _judge(utterance: Utterance, quoted: list[Form], tokens: tuple[int, int]) -> Flags:
    words = [form.intended for form in quoted]
    typed = " ".join(form.text for form in quoted).translate(dict.fromkeys(map(ord, '"“”')))
    if not all(words):
        return
    if len(words) == 1 and words[0].islower():
        yield Flag(f"`{words[0]}` needs no quotation marks", unsafe(typed), "", utterance, tokens)
    elif all(word[0].isupper() for word in (words[0], words[-1])) and all(
        word[0].isupper() or len(word) <= _LONGEST_SMALL_WORD for word in words
    ):
        capitals = None if any(form.ending for form in quoted) else typed.upper()
        yield Flag("a title is in capitals, with no quotation marks", unsafe(capitals), "", utterance, tokens)
