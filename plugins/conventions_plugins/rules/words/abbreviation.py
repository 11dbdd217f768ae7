from functools import cached_property

from conventions.api import Flag, Form, FormRule, safe, unsafe, word_map


class Abbreviation(FormRule):
    """Finds an abbreviation or a symbol in place of the word that was said.

    A transcript holds what was spoken, and `St.` does not say whether that was `Saint` or `Street`. With
    no period, an abbreviation that your own lexicon lists counts as a word.

    Bad:
        we live in Ft. Worth
        about ten % of them
        it cost $5

    Good:
        we live in Fort Worth
        about ten percent of them
    """

    name = "abbreviation"
    words = word_map("Each abbreviation, without its period, and the word to suggest.")
    symbols = word_map("Each symbol and its word.")

    def check(self, form: Form) -> Flag | None:
        word = form.intended
        if word in self.words:
            return self._abbreviation(form, word)
        if word.isalpha() or self._symbols.isdisjoint(word) or self.lexicon.vouches_for(word):
            return None
        symbol = next(character for character in word if character in self._symbols)
        rest, name = word.replace(symbol, "", 1), self.symbols[symbol]
        if symbol == "&" and rest:
            return None
        spelled = (
            f"{rest} {name}".strip() if not rest or rest.replace(".", "").replace(",", "").isdigit() else None
        )
        mend = safe if symbol in "%&" else unsafe
        return Flag(
            f"`{symbol}` is written as the word that was said", mend(spelled and form.respelled(spelled))
        )

    def _abbreviation(self, form: Form, word: str) -> Flag | None:
        dotted = "." in form.text
        if not dotted and self.lexicon.vouches_for(word):
            return None
        typed = f"{word}." if f"{word}." in form.text else form.bare or form.text if dotted else word
        fix = (
            None if form.partial or typed not in form.text else form.text.replace(typed, self.words[word], 1)
        )
        return Flag(f"`{typed}` is an abbreviation; write the word that was said", unsafe(fix))

    @cached_property
    def _symbols(self) -> frozenset[str]:
        return frozenset(self.symbols)
