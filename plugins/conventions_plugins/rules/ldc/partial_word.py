from conventions.api import ContextRule, Flag, Form, Utterance, unsafe
from conventions_plugins.rules.ldc._turns import trailing


class PartialWord(ContextRule):
    """Finds a partial word that does not end in `-,`.

    The comma tells a broken word from a hyphen. A dash before letters is only for the ending of a letter
    sequence.

    Bad:
        We nev- never went.
        We went -ere twice.

    Good:
        We nev-, never went.
        She is an R V -er.
    """

    example_convention = "ldc"

    def wakes(self, form: Form) -> object:
        return _at_fault(form)

    def check(self, utterance: Utterance, position: int) -> Flag | None:
        form = utterance.tier.forms[utterance.tokens[position]]
        word = _at_fault(form)
        if word is None:
            return None
        typed = word.bare or word.text
        if word.cut_start:
            advice = "an ending follows a capital letter, as in `T I -er`; write other words whole"
            return Flag(f"`{typed}` is neither a partial word nor a letter's ending", advice=advice)
        fix = None if form.parts or trailing(form).strip(")#") else form.text.replace(typed, f"{typed},")
        return Flag(f"a partial word ends in a dash and a comma: `{typed},`", unsafe(fix))


def _at_fault(form: Form) -> Form | None:
    for word in form.parts or [form]:
        if word.cut_start or (word.cut_end and f"{(word.bare or word.text)[-2:]}," not in form.text):
            return word
    return None
