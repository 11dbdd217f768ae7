from conventions.api import Flag, Form, FormRule, Rule, english, option, unsafe


class UnknownWord(FormRule):
    """Finds a word that the lexicon does not list.

    It is a slip, or a word for the lexicon: add it to `words` in the configuration. The rule looks inside
    markup, at the whole word that was meant. With no lexicon of your own it uses an English list, and
    leaves capitalized words alone.

    Bad:
        we recieved it
        the g[overment]- government

    Good:
        we received it
        ask Zbigniew about it {moneywise}
    """

    name = "unknown-word"
    suggestions = option(3, "How many near words to suggest.")

    def check(self, form: Form) -> Flag | None:
        word = form.intended
        if not word or self.lexicon.covers(word) or form.coined or word[0] == "%":
            return None
        # A word that was never said whole needs no pronunciation, so any English word or name will do.
        never_said = form.partial or form.mispronounced
        if (never_said or not self.lexicon.files) and (word[0].isupper() or english().covers(word)):
            return None
        near = self.lexicon.nearest(word, self.suggestions) if self.suggestions else []
        hint = f"; did you mean {' or '.join(f'`{each}`' for each in near)}?" if near else ""
        fix = unsafe(_respelled(form, near[0])) if len(near) == 1 else None
        return Flag(f"`{word}` is not in the lexicon{hint}", fix)

    def yields_to(self, other: Rule) -> bool:
        return other.name != "punctuation"


def _respelled(form: Form, word: str) -> str | None:
    if form.cut_end and not form.cut_start and not form.mispronounced and word.startswith(form.spoken):
        old, new = (each.removeprefix(form.spoken) for each in (form.intended, word))
        return form.text.replace(f"[{old}]", f"[{new}]") if new and f"[{old}]" in form.text else None
    return form.respelled(word)
