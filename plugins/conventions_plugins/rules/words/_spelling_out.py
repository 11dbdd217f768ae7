"""The base of rules whose fix is what `normalize` would make of the word."""

from functools import cached_property

from conventions.api import NOTHING, ContextRule, Flag, Speller, Utterance, unsafe

_MOST_ADVISED = 4


class SpellingOut(ContextRule):
    @cached_property
    def speller(self) -> Speller:
        return Speller(self.convention)

    def spelled_out(self, message: str, utterance: Utterance, position: int, typed: str = "") -> Flag:
        """A flag that offers the usual reading as its fix, and the others as advice.

        `typed` is the word with its period, if the fix is to remove that too.
        """
        before, form, after = (utterance.form(position + step) or NOTHING for step in (-1, 0, 1))
        word = form.intended
        readings, after_next = self.speller.spell(form, word, before, after)
        readings = [reading for reading in readings if reading != word] or [word]
        fix = form._replace(text=form.text.replace(typed or word, word, 1)).respelled(readings[0])
        if after_next:
            rest = after.respelled(f"{after.intended} {after_next[0]}")
            return Flag(message, unsafe(fix and rest and f"{fix} {rest}"), tokens=(position, position + 1))
        choices = " or ".join(f"`{reading}`" for reading in readings[:_MOST_ADVISED])
        return Flag(message, unsafe(fix), f"listen: it may be {choices}" if len(readings) > 1 else "")
