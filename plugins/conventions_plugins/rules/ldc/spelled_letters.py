import re

from conventions.api import ContextRule, Flag, Form, Rule, Utterance, unsafe, word_list
from conventions_plugins.rules.ldc._turns import is_initial

_SEQUENCE = re.compile(r"([A-Z]+(?:&[A-Z]+)?)(-?)('s|s'?|e[dr]|ers|er's|ing)?")
_DOTTED = "letters have spaces between them, and no periods: `{}`"
_VOWELS = frozenset("AEIOUY")


class SpelledLetters(ContextRule):
    """Finds a letter sequence that is not spelled out.

    Each letter that is said is a word, and an ending stands apart, after a dash. A sequence that is said
    as a word stays whole, and titles are in capitals too. So the rule knows a sequence only by its periods,
    digits or lack of vowels, or from a list.

    Bad:
        The FBI came.
        The F.B.I. came.
        The U. S. team came.
        We have two TVs.
        He is a T I-er.
        It has a V8.

    Good:
        The F B I came to NASA.
        We have two T V -s.
        We saw DANCES WITH WOLVES.
    """

    example_convention = "ldc"
    sequences = word_list("Sequences with a vowel that are said letter by letter.")
    words = word_list("Words with no vowel, as they stand in a title.")

    def wakes(self, form: Form) -> object:
        return is_initial(form) or any(map(self._fault, form.parts or [form]))

    def check(self, utterance: Utterance, position: int) -> Flag | None:
        form = utterance.tier.forms[utterance.tokens[position]]
        if not is_initial(form):
            flag = next(filter(None, map(self._fault, form.parts or [form])))
            return flag._replace(fix=None) if form.parts else flag
        # One `I.` or `B.` may end a sentence. Two in a row are a sequence.
        if is_initial(utterance.form(position - 1)) or not is_initial(utterance.form(position + 1)):
            return None
        last = position + 1
        while is_initial(utterance.form(last + 1)):
            last += 1
        run = utterance.tier.forms.of(utterance.tokens[position : last + 1])
        return Flag(_DOTTED.format(" ".join(form.intended for form in run)), tokens=(position, last))

    def is_sequence(self, letters: str) -> bool:
        """Whether these capitals are surely said one by one, as a name for something."""
        voiceless = len(letters) > 1 and _VOWELS.isdisjoint(letters) and letters not in self.words
        return voiceless or "&" in letters or letters in self.sequences

    def yields_to(self, other: Rule) -> bool:
        return other.name in ("numeral", "hesitation-spelling")

    def _fault(self, form: Form) -> Flag | None:
        word = form.intended
        if not word or form.ending or (word.isalpha() and word.islower()):
            return None
        if " " in word:
            return Flag(_DOTTED.format(word.upper() if word.islower() else word))
        if any(map(str.isdigit, word)) and any(map(str.isalpha, word)):
            return Flag(f"the letters and numbers of `{word}` are spelled out, as they were said")
        spelled = self._spelled(word)
        return Flag(f"`{word}` is written `{spelled}`", unsafe(form.respelled(spelled))) if spelled else None

    def _spelled(self, word: str) -> str:
        found = _SEQUENCE.fullmatch(word)
        if not found:
            return ""
        letters, dash, ending = found.groups("")
        # `As` and `Is` are words, but `A's` and `I-er` are letters with endings.
        if self.is_sequence(letters) or (dash and ending) or (len(letters) == 1 and ending == "'s"):
            return " ".join(letters).replace("&", "and") + (ending and f" -{ending}")
        return ""
