import unicodedata

from conventions.api import Flag, Form, FormRule, Kind, safe, unsafe


class AccentMark(FormRule):
    """Finds an accented letter.

    Transcripts are in ASCII, with a `3` before the letter that takes an accent.

    Bad:
        Her fiancé cooks.

    Good:
        Her fianc3e cooks.
    """

    name = "accent-mark"
    example_convention = "ldc"

    def check(self, form: Form) -> Flag | None:
        if form.kind is not Kind.WORD or form.text.isascii():
            return None
        typed = form.bare or form.text
        letters = [unicodedata.normalize("NFD", letter) for letter in unicodedata.normalize("NFC", typed)]
        marked = "".join(f"3{letter[0]}" if _is_accented(letter) else letter for letter in letters)
        if not any(map(_is_accented, letters)):
            return None
        # The 3 stands for one accent on each letter, so another, such as a grave, would be lost.
        same = self.convention.forms.markup.parse(marked).spoken == form.spoken
        fix = unicodedata.normalize("NFC", form.text).replace(typed, marked)
        return Flag(f"an accent is a `3` before its letter: `{marked}`", (safe if same else unsafe)(fix))


def _is_accented(letter: str) -> bool:
    return len(letter) > 1 and letter[0].isascii()
