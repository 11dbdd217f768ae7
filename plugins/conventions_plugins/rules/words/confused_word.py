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

    confusions = word_map("Each wrong phrase and the right one, which differs in one word.")
    before = word_map("For `wrong/right`, the words before which the wrong one stands for the right one.")
    after = word_map("The same, for the words after which it does.")
    exceptions = word_list("Longer phrases that hold a wrong one and are right.")

    def prepare(self) -> None:
        self._confusions: dict[str, str] = {}
        for table, shape in ((self.before, "{0} {1}"), (self.after, "{1} {0}")):
            for pair, neighbours in table.items():
                wrong, _, right = pair.partition("/")
                if not wrong or not right:
                    raise self.error(f"`{pair}` is not a pair such as `its/it's`")
                for neighbour in neighbours.split():
                    self._confusions[shape.format(wrong, neighbour)] = shape.format(right, neighbour)
        self._confusions.update(self.confusions)

    def phrases(self) -> list[str]:
        return list(self._confusions)

    def check(self, utterance: Utterance, position: int, phrase: str) -> Flag | None:
        right = self._confusions[phrase]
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
        fix = unsafe(" ".join(map(str, tokens))) if whole else None
        return Flag(f"`{phrase}` is probably `{right}`", fix)


def _cased(word: str, like: str) -> str:
    return word[0].upper() + word[1:] if like[:1].isupper() else word
