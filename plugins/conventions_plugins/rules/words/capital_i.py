from conventions.api import ContextRule, Flag, Form, Rule, Utterance, unsafe, word_list
from conventions_plugins.rules.words._neighbours import around, is_capitalized


class CapitalI(ContextRule):
    """Finds the pronoun `I` in upper case.

    In lower case, the pronoun stays distinct from the letter. Titles keep their capitals.

    Bad:
        well I think so
        I'm from Texas

    Good:
        well i think so
        the F B I came
        we watched I Love Lucy
        we took I thirty five
    """

    not_before = word_list("Words before which `I` is a letter, as in the name of a road.")

    def wakes(self, form: Form) -> bool:
        return form.spoken[:1] == "I" and (form.intended or form.spoken).partition("'")[0] == "I"

    def check(self, utterance: Utterance, position: int) -> Flag | None:
        token = utterance.tokens[position]
        before, word, after = (form.intended or form.spoken for form in around(utterance, position))
        spelled = word == "I" and (_is_letter(before) or _is_letter(after) or after in self.not_before)
        if is_capitalized(after) or spelled:
            return None
        return Flag(f"the pronoun is written `i{word[1:]}`", unsafe(token.replace("I", "i", 1)))

    def yields_to(self, other: Rule) -> bool:
        return other.name == "numeral"


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isupper() and word != "I"
