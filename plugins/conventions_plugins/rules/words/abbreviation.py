from conventions.api import Flag, Form, Utterance, safe, unsafe
from conventions.model.findings import Replace
from conventions.model.markup import has_other_script
from conventions.normalizing.speller import ends_in_number
from conventions_plugins.rules.words._neighbours import SpellingOut, around


class Abbreviation(SpellingOut):
    """Finds an abbreviation or a symbol in place of the word that was said.

    A transcript holds what was spoken, and `St.` does not say whether that was `Saint` or `Street`. With
    no period, an abbreviation that your own lexicon lists counts as a word. The lists are the
    convention's `[spoken]` tables.

    Bad:
        we live in Ft. Worth
        about ten % of them
        it cost $5

    Good:
        we live in Fort Worth
        about ten percent of them
    """

    def wakes(self, form: Form) -> bool:
        word = form.intended
        if word in self.speller.abbreviations:
            return self.speller.is_abbreviation(form, word)
        if self.speller.units.get(word):
            return True
        return not word.isalpha() and bool(self._symbol_in(word)) and not self.lexicon.vouches_for(word)

    def check(self, utterance: Utterance, position: int) -> Flag | None:
        before, form, after = around(utterance, position)
        word = form.intended
        if word in self.speller.abbreviations:
            typed = f"{word}." if f"{word}." in form.text else word
            message = f"`{typed}` is an abbreviation; write the word that was said"
            return self.spelled_out(message, utterance, position, typed)
        if word in self.speller.units:
            return self._unit(form, before) if self.language(utterance).is_english else None
        neighbours = utterance.tokens[max(0, position - 1) : position + 2 : 2]
        if word == "&" and position and _are_letters(neighbours):
            joined = "&".join(neighbours)
            return Flag(f"`{joined}` is one word", unsafe(joined), tokens=(position - 1, position + 1))
        message = f"`{self._symbol_in(word)}` is written as the word that was said"
        flag = self.spelled_out(message, utterance, position)
        is_bare = form.text.rstrip(".,?!;") == word
        if is_bare and _is_plainly_said(word, before, after) and isinstance(flag.fix, Replace):
            return flag._replace(fix=safe(flag.fix.text))
        return flag

    def _unit(self, form: Form, before: Form) -> Flag | None:
        word, readings = form.intended, self.speller.as_unit(form.intended, before, form)
        if not readings:
            return None
        message = f"after a number, `{word}` is an abbreviation; write the word that was said"
        if readings[0] == word:
            return Flag(message, advice=f"listen: it may be `{readings[1]}`, or a hesitation")
        return Flag(message, unsafe(form.respelled(readings[0])))

    def _symbol_in(self, word: str) -> str:
        symbols = [each for each in word if each in self.speller.symbols and (each != "&" or each == word)]
        return symbols[0] if symbols and self.speller.is_numeral(word) else ""


def _is_plainly_said(symbol: str, before: Form, after: Form) -> bool:
    """Elsewhere these are other people's markup, as for a hesitation or a turn that goes on."""
    if symbol == "%":
        return ends_in_number(before.intended)
    words = before.intended, after.intended
    return symbol == "&" and all(word[:1].isalpha() and not has_other_script(word) for word in words)


def _are_letters(tokens: list[str]) -> bool:
    return len(tokens) == 2 and all(token.isalpha() and token.isupper() for token in tokens)
