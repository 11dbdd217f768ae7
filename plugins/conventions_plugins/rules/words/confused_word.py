from collections.abc import Iterable

from conventions.api import Flag, PhraseRule, Utterance, unsafe, word_list, word_map


class ConfusedWord(PhraseRule):
    """Finds a word typed for another that sounds the same.

    A spelling check passes these, since both are words. The rule knows only phrases in which one of the
    two is almost always wrong.

    Bad:
        it has it's own yard
        we should of gone
        this is better then that

    Good:
        it has its own yard
        we should of course go
        this is better than that
    """

    name = "confused-word"
    confusions = word_map("Each wrong phrase and the right one, which differs in one word.")
    exceptions = word_list("Longer phrases that hold a wrong one and are right.")

    def phrases(self) -> Iterable[str]:
        return self.confusions

    def check(self, utterance: Utterance, position: int, phrase: str) -> Flag | None:
        right = self.confusions[phrase]
        forms = utterance.tier.forms.of(utterance.tokens[position : position + len(phrase.split())])
        around = utterance.tier.forms.of(utterance.tokens[max(0, position - 2) : position + len(forms) + 2])
        context = f" {' '.join(form.intended.lower() for form in around)} "
        if any(phrase in exception and f" {exception} " in context for exception in self.exceptions):
            return None
        tokens = [
            form.text if form.intended.lower() == word else form.respelled(_cased(word, like=form.intended))
            for form, word in zip(forms, right.split(), strict=False)
        ]
        whole = len(forms) == len(right.split()) and all(tokens)
        return Flag(
            f"`{phrase}` is probably `{right}`", unsafe(" ".join(map(str, tokens)) if whole else None)
        )


def _cased(word: str, like: str) -> str:
    return word[0].upper() + word[1:] if like[:1].isupper() else word
