from collections.abc import Mapping

from conventions.api import Flag, Form, option, safe, unsafe, word_map
from conventions_plugins.templates._base import PhraseTemplate


class Substitution(PhraseTemplate):
    """Finds words, phrases and tags that are to be written another way."""

    words: Mapping[str, str] = word_map("Each wrong word, phrase or tag, and what to write instead.")
    safe = option(False, "Whether the fix is always right, so that `--fix` alone applies it.")

    def judge(self, entry: str, found: list[str], forms: list[Form]) -> Flag | None:
        typed, right = " ".join(found), self.words[entry]
        if typed[0] != entry[0] and typed[0].isupper() and not typed.isupper():
            right = right[:1].upper() + right[1:]
        if typed == right:
            return None
        fix = (safe if self.safe else unsafe)(_replaced(found, forms, right))
        return self.flag(typed, f"`{typed}` is written `{right}`" if right else f"`{typed}` is left out", fix)


def _replaced(found: list[str], forms: list[Form], right: str) -> str | None:
    """The tokens with `right` in place of what was found, if their markup can hold it."""
    if not all(map(_stands_alone, found, forms)):
        return forms[0].respelled(right) if len(forms) == 1 and right else None
    before, after = forms[0].text.partition(found[0])[0], forms[-1].text.rpartition(found[-1])[2]
    if right:
        return before + right + after
    # A word that is left out takes its comma along. Any other mark would be left with no word.
    return None if before or after not in ("", ",") else ""


def _stands_alone(word: str, form: Form) -> bool:
    """Whether the word is in the token just once, with no markup of its own."""
    is_part = any(part.text == word for part in form.parts) and form.text.count(word) == 1
    return is_part or word in (form.bare, form.text, f"{form.bare}.")
