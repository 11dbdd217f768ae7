from collections.abc import Iterable

from conventions.api import Flag, Form, option, safe, unsafe, word_map
from conventions_plugins.templates._base import PhraseTemplate


class Substitution(PhraseTemplate):
    """Finds words, phrases and tags that are to be written another way."""

    name = "substitution"
    required = ("words",)
    words = word_map("Each wrong word, phrase or tag, and what to write instead.")
    safe = option(False, "Whether the fix is always right, so that `--fix` alone applies it.")

    def entries(self) -> Iterable[str]:
        return self.words

    def judge(self, entry: str, found: list[str], forms: list[Form]) -> Flag | None:
        typed, right = " ".join(found), self.words[entry]
        if typed == right:
            return None
        if typed[0] != entry[0] and typed[0].isupper() and typed[1:2] != typed[1:2].upper():
            right = right[:1].upper() + right[1:]
        if typed == right:
            return None
        fix = (safe if self.safe else unsafe)(_replaced(found, forms, right))
        return self.flag(typed, f"`{typed}` is written `{right}`" if right else f"`{typed}` is left out", fix)


def _replaced(found: list[str], forms: list[Form], right: str) -> str | None:
    """The tokens with `right` in place of what was found, if their markup can hold it."""
    if all(each in (form.bare, form.text, f"{form.bare}.") for each, form in zip(found, forms, strict=True)):
        return forms[0].text.partition(found[0])[0] + right + forms[-1].text.rpartition(found[-1])[2]
    return forms[0].respelled(right) if len(forms) == 1 and right else None
