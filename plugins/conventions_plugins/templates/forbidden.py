from conventions.api import Flag, Form, word_list
from conventions_plugins.templates._base import PhraseTemplate


class Forbidden(PhraseTemplate):
    """Finds the words, phrases and tags on a list."""

    words = word_list("The words, phrases or tags that must not occur.")

    def judge(self, entry: str, found: list[str], forms: list[Form]) -> Flag:
        typed = " ".join(found)
        return self.flag(typed, f"`{typed}` is not allowed")
