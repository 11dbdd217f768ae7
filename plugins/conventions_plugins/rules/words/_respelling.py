"""The base of rules that are a table of wrong spellings and right ones."""

from typing import ClassVar

from conventions.api import Flag, Form, FormRule, Utterance, safe, unsafe, word_map
from conventions_plugins.rules.words._neighbours import around, is_capitalized, speller_of

# `ER` and `MM` are letter sequences, but `ALRIGHT` is the word in capitals.
_LONGEST_LETTER_SEQUENCE = 3


class Respelling(FormRule):
    words = word_map(
        "Each wrong spelling and the right one. The fix is safe, unless it may be a name or a unit."
    )
    guesses = word_map("The same, where only a listener can be sure. The fix is unsafe.")
    message: ClassVar[str]

    def check(self, form: Form) -> Flag | None:
        if form.intended not in self._corrections:
            return None
        right, sure = self._corrections[form.intended]
        fix = (safe if sure else unsafe)(form.respelled(right))
        return Flag(self.message.format(wrong=form.intended, right=right), fix, facts=(form.intended,))

    def in_context(self, flag: Flag, utterance: Utterance, position: int) -> Flag | None:
        before, token, _ = around(utterance, position)
        if speller_of(self.convention).as_unit(token.intended, before, token):
            return None
        words = {form.intended for form in (token, *token.inner)} & self._corrections.keys()
        # A word that is listed with its capitals is not in doubt for having them.
        is_in_doubt = any(_may_be_symbol(word, before) for word in words) or any(
            _may_be_name(word, utterance, position) for word in words if word not in self.words
        )
        return flag.made_unsafe() if is_in_doubt else flag

    def prepare(self) -> None:
        listed = {wrong: (right, False) for wrong, right in self.guesses.items()}
        listed |= {wrong: (right, True) for wrong, right in self.words.items()}
        in_capitals = {}
        for wrong, (right, sure) in sorted(listed.items(), key=lambda item: not item[0].islower()):
            if len(wrong) > _LONGEST_LETTER_SEQUENCE:
                in_capitals[wrong.upper()] = right.upper(), sure
            in_capitals[wrong[:1].upper() + wrong[1:]] = right[:1].upper() + right[1:], sure
        entries = (in_capitals | listed).items()
        self._corrections = {wrong: entry for wrong, entry in entries if wrong and wrong != entry[0]}


def _may_be_symbol(word: str, before: Form) -> bool:
    """Whether it may be a unit or an ending, as in `5 hm` and `T I er`."""
    if len(word) > 2 or not before.intended or not before.text.endswith(before.intended):
        return False
    return before.intended[-1].isdigit() or (before.intended.isupper() and before.intended != "I")


def _may_be_name(word: str, utterance: Utterance, position: int) -> bool:
    """Whether the word's capitals could mark a name, a title or a letter sequence."""
    if word.islower() or not word.isalpha():
        return False
    before, token, after = around(utterance, position)
    if word.isupper():
        # Capitals mean nothing in a text that has no small letters.
        return not utterance.text.isupper()
    is_first = position == 0 or (position == 1 and not before.spoken)
    follows_stop = before.text.rstrip('"”').endswith((".", "?", "!"))
    opens_sentence = token.intended == word and (is_first or follows_stop)
    return not opens_sentence or (token.text.endswith(word) and is_capitalized(after.intended))
