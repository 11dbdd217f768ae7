import re

from conventions.api import ContextRule, Flag, Form, Utterance, safe, unsafe, word_map
from conventions.model.markup import fold

_PLAINLY_DOTTED = r"(?:[A-Z]\.){2,}(?:[A-Z]\.?)?(?:'?s\.?)?|[A-Z]\.[A-Z]'s\.?"
_INFLECTED = r"([A-Z]{2,})-(s|'s|s'|ed|er|ers|er's|ing)"


class LetterSequence(ContextRule):
    """Finds a letter sequence with periods, a hyphen before its ending, or a symbol spelled out.

    A letter sequence is one word, written as it would be in print.

    Bad:
        the F.B.I. came
        he is a TI-er
        she works for AT and T

    Good:
        the FBI came
        he is a TIer
        she works for AT&T
        dog is spelled D O G
    """

    symbols = word_map("Each sequence as spoken, and as written.")

    def prepare(self) -> None:
        self._first_words = {spoken.partition(" ")[0] for spoken in self.symbols}

    def wakes(self, form: Form) -> object:
        return _dotted(form) or (
            not form.text.islower() and (form.text in self._first_words or _joined(form))
        )

    def check(self, utterance: Utterance, position: int) -> Flag | None:
        form = utterance.tier.forms[utterance.tokens[position]]
        if dotted := _dotted(form):
            letters = form.intended.upper() if form.intended.islower() else form.intended
            is_plain = self._is_plainly_dotted(form, dotted, utterance.form(position + 1))
            fix = (safe if is_plain else unsafe)(form.text.replace(dotted, letters))
            return Flag(f"letter sequences have no periods: `{letters}`", fix)
        if joined := _joined(form):
            return Flag(f"an ending joins its letter sequence: `{joined}`", safe(form.respelled(joined)))
        for spoken, written in self.symbols.items():
            last = position + spoken.count(" ")
            if " ".join(utterance.tokens[position : last + 1]) == spoken:
                return Flag(f"`{spoken}` is written `{written}`", unsafe(written), tokens=(position, last))
        return None

    def _is_plainly_dotted(self, form: Form, dotted: str, after: Form | None) -> bool:
        """Other scripts shorten words with periods, and `I.I` may be two sentences."""
        # With no period before it, `St.` would be read as the end of a name.
        after_name = self.convention.definition.spoken.after_name
        before_street = after and any(each.intended in after_name for each in (after, *after.inner))
        is_in_doubt = before_street or f"{dotted}'" in fold(form.text)
        return not is_in_doubt and bool(re.fullmatch(_PLAINLY_DOTTED, dotted))


def _dotted(form: Form) -> str:
    """The sequence as typed, if it has periods inside it."""
    word = form.intended
    if "." not in form.text or "." in word or form.partial or len(word) < 2 or not word[0].isalpha():
        return ""
    typed = re.search(r"\.?".join(map(re.escape, word)) + r"\.?", form.text)
    return typed[0] if typed and "." in typed[0][:-1] else ""


def _joined(form: Form) -> str:
    inflected = "-" in form.intended and re.fullmatch(_INFLECTED, form.intended)
    return inflected[1] + inflected[2] if inflected else ""
