from itertools import pairwise

from conventions.api import ContextRule, Flag, Form, Utterance, safe, unsafe, word_list
from conventions_plugins.rules.ldc._turns import leading, trailing

_ORDINAL_ENDINGS = ("second", "third", "th")


class NumberHyphens(ContextRule):
    """Finds a number with a hyphen missing, or one too many.

    A hyphen joins the tens to the ones, and nothing else.

    Bad:
        She is twenty eight.
        It was nineteen-eighty-three.

    Good:
        She is twenty-eight.
        It was nineteen eighty-three, and fifty-fifty.
    """

    example_convention = "ldc"
    not_units = word_list("Units that have another sense after the tens, as in `a thirty second ad`.")

    def prepare(self) -> None:
        lists = (self.convention.word_list("hyphenated-number", key) for key in ("tens", "units", "others"))
        self._tens, self._units, self._others = lists

    def wakes(self, form: Form) -> bool:
        word = form.intended.lower()
        return word in self._tens or self._rejoined(word) != word

    def check(self, utterance: Utterance, position: int) -> Flag | None:
        form, following = utterance.tier.forms[utterance.tokens[position]], utterance.form(position + 1)
        if "-" in form.intended:
            right = self._rejoined(form.intended)
            return Flag(f"a hyphen only joins the tens to the ones: `{right}`", safe(form.respelled(right)))
        if not following or trailing(form) or leading(following) or following.intended in self.not_units:
            return None
        if following.intended not in self._units:
            return None
        message = f"a hyphen joins the tens to the ones: `{form.intended}-{following.intended}`"
        return Flag(message, unsafe(f"{form.text}-{following.text}"), tokens=(position, position + 1))

    def _rejoined(self, word: str) -> str:
        """A word made only of numbers, with just the hyphens that belong."""
        if "-" not in word:
            return word
        tens, units, pieces = self._tens, self._units, word.split("-")
        if not all(piece.lower() in (*tens, *units, *self._others) for piece in pieces):
            return word
        # `fifty-fifty` is a word, and `one-third` a fraction.
        if len(pieces) == 2 and (pieces[0].lower() == pieces[1] or pieces[1].endswith(_ORDINAL_ENDINGS)):
            return word
        return pieces[0] + "".join(
            ("-" if one.lower() in tens and other.lower() in units else " ") + other
            for one, other in pairwise(pieces)
        )
