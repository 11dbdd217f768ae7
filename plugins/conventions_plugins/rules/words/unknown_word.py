from unicodedata import combining, normalize

from conventions.api import Flag, Form, FormRule, Rule, unsafe, word_list
from conventions.markup.lexicon import english


class UnknownWord(FormRule):
    """Finds a word that the lexicon does not list.

    It is a slip, or a word for the lexicon: add it to `words` in the configuration. The rule looks inside
    markup, at the whole word that was meant. With no lexicon of your own it uses an English list, and
    leaves capitalized words alone.

    Bad:
        we recieved it
        it occured to me
        both citys
        the g[overment]- government

    Good:
        we received it
        ask Zbigniew about it {moneywise}
        a high-tech multitalented stepdad
    """

    allowed = word_list("Words that the English list lacks: those of speech, and of fixed phrases.")
    endings = word_list("With the English list: endings that make a new word of any listed one.")
    prefixes = word_list("The same, at its start. Neither excuses what is one keystroke from another word.")

    def check(self, form: Form) -> Flag | None:
        word = form.intended
        if not word or self.lexicon.covers(word) or form.coined or form.ending or word[0] == "%":
            return None
        if not self.lexicon.files and (word[0].isupper() or all(map(self._is_likely, word.split("-")))):
            return None
        # ISIP's dictionary lists whole tokens, slips and all, so such an entry excuses only a likely word.
        listed_whole = form.text in self.lexicon
        if listed_whole and (word[0].isupper() or _is_english(word)):
            return None
        near = self.lexicon.nearest(word)
        if listed_whole and not near:
            return None
        hint = f"; did you mean {' or '.join(f'`{each}`' for each in near)}?" if near else ""
        # `V8` is one keystroke from `V`, but its number was said.
        keeps_digits = len(near) == 1 and set(filter(str.isdigit, word)).issubset(near[0])
        fix = unsafe(_respelled(form, near[0])) if keeps_digits else None
        return Flag(f"`{word}` is not in the lexicon{hint}", fix, details={"unlisted": word})

    def yields_to(self, other: Rule) -> bool:
        return other.name != "punctuation"

    def _is_likely(self, word: str) -> bool:
        """Whether the English list merely lacks the word, as it lacks `naïve` and `carmakers`."""
        from rapidfuzz.distance import OSA

        unaccented = "".join(each for each in normalize("NFD", word) if not combining(each))
        if word in self.allowed or self.lexicon.covers(unaccented):
            return True
        if not (stems := self._stems(word)):
            return False
        others = set(self.lexicon.nearest(word)) - stems
        return all(OSA.distance(word, other) > 1 for other in others)

    def _stems(self, word: str) -> set[str]:
        stems = {word.removesuffix(ending) for ending in self.endings if not word.endswith(ending * 2)}
        stems |= {stem[:-1] for stem in stems - {word} if stem[-2:-1] == stem[-1:]}
        stems |= {word.removeprefix(prefix) for prefix in self.prefixes}
        return {stem for stem in stems if len(stem) > 2 and (stem in self.allowed or stem in self.lexicon)}


def _is_english(word: str) -> bool:
    return any(map(english().covers, (word, word.removesuffix("ly"), word.removesuffix("er"))))


def _respelled(form: Form, word: str) -> str | None:
    if form.cut_end and not form.cut_start and not form.mispronounced and word.startswith(form.spoken):
        old, new = (each.removeprefix(form.spoken) for each in (form.intended, word))
        return form.text.replace(f"[{old}]", f"[{new}]") if new and f"[{old}]" in form.text else None
    return form.respelled(word)
