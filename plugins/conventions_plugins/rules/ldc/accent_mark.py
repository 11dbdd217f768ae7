from unicodedata import normalize

from conventions.api import Flag, Form, FormRule, Kind, unsafe


class AccentMark(FormRule):
    """Finds an accented letter.

    Transcripts are in ASCII, with a `3` before the letter that takes an accent. The `3` does not
    say which accent it was, so the fix is unsafe.

    Bad:
        Her fiancé cooks.

    Good:
        Her fianc3e cooks.
    """

    example_convention = "ldc"

    def check(self, form: Form) -> Flag | None:
        if form.kind is not Kind.WORD or form.text.isascii():
            return None
        typed = form.bare or form.text
        letters = [normalize("NFD", letter) for letter in normalize("NFC", typed)]
        if not any(map(_is_accented, letters)):
            return None
        marked = normalize("NFC", "".join(f"3{each[0]}" if _is_accented(each) else each for each in letters))
        fix = normalize("NFC", form.text).replace(typed, marked)
        return Flag(f"an accent is a `3` before its letter: `{marked}`", unsafe(fix))


def _is_accented(letter: str) -> bool:
    return len(letter) > 1 and letter[0].isascii()
