"""What the templates share."""

from collections.abc import Iterable

from conventions.api import ContextRule, Flag, Form, Rule, Utterance, option
from conventions.model.findings import Replace


class Template(Rule):
    required: tuple[str, ...] = ()
    """The settings that a rule made from this template must give."""
    message = option("", "What a finding says. `{found}` stands for the text that was found.")
    advice = option("", "What to do about it.")

    def prepare(self) -> None:
        for key in self.required:
            if not getattr(self, key):
                raise self.error(f"the template `{self.name}` needs `{key}`")

    def flag(self, found: str, usual_message: str, fix: Replace | None = None) -> Flag:
        return Flag(self.message.replace("{found}", found) or usual_message, fix, self.advice)


class PhraseTemplate(Template, ContextRule):
    """Finds entries of one token or more, as typed or inside markup."""

    required = ("words",)
    words: Iterable[str]
    ignore_case = option(True, "Whether letter case is ignored.")

    def prepare(self) -> None:
        super().prepare()
        self._by_first: dict[str, list[tuple[list[str], str]]] = {}
        for entry in self.words:
            if not (words := list(map(self._key, self.convention.forms.split(entry)))):
                raise self.error("`words` holds an empty entry")
            self._by_first.setdefault(words[0], []).append((words, entry))

    def judge(self, entry: str, found: list[str], forms: list[Form]) -> Flag | None:
        """`found` is the part of each form that matched."""
        raise NotImplementedError

    def wakes(self, form: Form) -> bool:
        return not self._by_first.keys().isdisjoint(self._spellings(form))

    def check(self, utterance: Utterance, position: int) -> Flag | None:
        table = utterance.tier.forms
        firsts = self._spellings(table[utterance.tokens[position]])
        candidates = [each for first in firsts for each in self._by_first.get(first, ())]
        for words, entry in sorted(candidates, key=lambda each: -len(each[0])):
            forms = table.of(utterance.tokens[position : position + len(words)])
            found = [self._spellings(form).get(word, "") for form, word in zip(forms, words, strict=False)]
            is_whole = len(found) == len(words) and all(found)
            if is_whole and _is_unbroken(found, forms) and (flag := self.judge(entry, found, forms)):
                return flag._replace(tokens=(position, position + len(words) - 1))
        return None

    def _spellings(self, form: Form) -> dict[str, str]:
        dotted = f"{form.bare}." if form.bare and f"{form.bare}." in form.text else ""
        typed = [form.text, dotted, form.bare, "" if form.partial else form.intended]
        # `ok—but` is one token, and two words.
        typed += [part.intended for part in form.parts if not part.partial]
        return {self._key(each): each for each in typed if each}

    def _key(self, text: str) -> str:
        plain = text.replace("’", "'")
        return plain.casefold() if self.ignore_case else plain


def _is_unbroken(found: list[str], forms: list[Form]) -> bool:
    """Whether no punctuation stands inside the phrase but the entry's own."""
    pairs = list(zip(found, forms, strict=True))
    ends = all(form.text.endswith((form.bare, each)) for each, form in pairs[:-1])
    return ends and all(form.text.startswith((form.bare, each)) for each, form in pairs[1:])
