from itertools import pairwise

from conventions.api import Flag, Form, FormRule, safe, unsafe, word_list


class HyphenatedNumber(FormRule):
    """Finds a number written with hyphens.

    Each hyphenated number would be one more word for the dictionary.

    Bad:
        she is twenty-eight
        in nineteen-eighty
        a twenty-eight-year-old

    Good:
        she is twenty eight
        a one-way street
        a one-second pause
    """

    tens = word_list("The words that can come before the hyphen.")
    units = word_list("The words that can come after it.")
    others = word_list("The other words of numbers, which no hyphen joins to these or to each other.")

    def check(self, form: Form) -> Flag | None:
        if "-" not in form.intended:
            return None
        parts = form.intended.lower().removesuffix("'s").split("-")
        numbers = {*self.tens, *self.units, *self.others}
        # `one-second` is a length of time, and `fifty-fifty` and `oh-oh` are words.
        pairs = [(a, b) for a, b in pairwise(parts) if a != b and (a in self.tens or b != "second")]
        if not any(map(numbers.issuperset, pairs)):
            return None
        spaced = form.intended.replace("-", " ")
        fix = (safe if numbers.issuperset(parts) else unsafe)(form.respelled(spaced))
        return Flag(f"numbers have no hyphens: `{spaced}`", fix)
