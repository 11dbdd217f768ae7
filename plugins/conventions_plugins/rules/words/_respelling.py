"""The base of rules that are a table of wrong spellings and right ones."""

from functools import cached_property
from typing import ClassVar

from conventions.api import Flag, Form, FormRule, Replace, safe, unsafe, word_map

# `ER` and `MM` are letter sequences, but `ALRIGHT` is the word in capitals.
_LONGEST_LETTER_SEQUENCE = 3


class Respelling(FormRule):
    words = word_map("Each wrong spelling and the right one. The fix is safe.")
    guesses = word_map("The same, where only a listener can be sure. The fix is unsafe.")
    message: ClassVar[str]

    def check(self, form: Form) -> Flag | None:
        if form.intended not in self._corrections:
            return None
        right, sure = self._corrections[form.intended]
        fix: Replace | None = (safe if sure else unsafe)(form.respelled(right))
        return Flag(self.message.format(wrong=form.intended, right=right), fix)

    @cached_property
    def _corrections(self) -> dict[str, tuple[str, bool]]:
        corrections = {}
        for table, sure in ((self.guesses, False), (self.words, True)):
            for wrong, right in table.items():
                if len(wrong) > _LONGEST_LETTER_SEQUENCE:
                    corrections[wrong.upper()] = right.upper(), sure
                corrections[wrong[:1].upper() + wrong[1:]] = right[:1].upper() + right[1:], sure
                corrections[wrong] = right, sure
        return {wrong: entry for wrong, entry in corrections.items() if wrong and wrong != entry[0]}
