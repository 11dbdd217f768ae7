from conventions.api import ContextRule, Flag, Form, Rule, Utterance, option, unsafe, word_list
from conventions_plugins.rules.words._neighbours import is_capitalized

# A title's capitals may be this many words apart: Gone with the Wind.
_TITLE_REACH = 3
# The same, around a word too common to be a title's only capital: Who's the Boss.
_COMMON_REACH = 2


class Capitalization(ContextRule):
    """Finds a capital that only starts a sentence, a name without one, and wrong title case.

    Capitals mark names and titles and nothing else. Kinds of music are not names, and short prepositions
    and articles inside a title are in lower case.

    Bad:
        Well that is true
        that is true And we left
        we moved to texas
        i like Country Western
        we saw Gone With The Wind

    Good:
        well that is true
        Texas is hot
        i like country western
        The Lord of the Rings is long
        we watch The Price is Right
        a song by the Who
    """

    severity = "warning"
    sentence_case = option(False, "Whether sentences start with a capital.")
    common_words = word_list("Words that are never names, whatever the lexicon says.")
    names = word_list("Names that always have these capitals, beside those that the lexicon lists only so.")
    minor_words = word_list("Words that are in lower case inside a title.")
    genres = word_list("Phrases that are not names, though often typed as if they were.")

    def prepare(self) -> None:
        self._names = {name.lower(): name for name in self.names}
        self._common = frozenset(self.common_words)
        self._small = frozenset([*self.minor_words, *(genre.split()[0] for genre in self.genres if genre)])

    def wakes(self, form: Form) -> object:
        word = form.intended
        if word.islower():
            return not form.coined and self._name(word)
        if self.sentence_case and not self.genres:
            return False
        key = word.lower()
        # Not `istitle`, which wants a capital after the mark in `That's` and `Uh-huh`.
        return word[1:].islower() and (key in self._small or self._is_common(key))

    def check(self, utterance: Utterance, position: int) -> Flag | None:
        form = utterance.tier.forms[utterance.tokens[position]]
        word, lower = form.intended, form.intended.lower()
        if word == lower:
            return Flag(f"`{word}` is a name: `{self._name(word)}`", unsafe(form.respelled(self._name(word))))
        for genre in self.genres:
            length = genre.count(" ") + 1
            typed = " ".join(utterance.tokens[position : position + length])
            if typed.lower() == genre and not self._in_title(utterance, position, position + length - 1):
                return Flag(f"`{genre}` is no name", unsafe(genre), tokens=(position, position + length - 1))
        if lower in self.minor_words and all(_capitalized(utterance, position + step) for step in (-1, 1)):
            may_open_title = lower == "the" and _word(utterance, position - 1).lower() not in self.minor_words
            if not (self.sentence_case or may_open_title):
                return Flag(f"`{lower}` is in lower case inside a title", unsafe(form.respelled(lower)))
        elif not self.sentence_case and self._only_starts_sentence(utterance, position):
            return Flag("a sentence does not start with a capital", unsafe(form.respelled(lower)))
        return None

    def yields_to(self, other: Rule) -> bool:
        return other.name == "preferred-spelling"

    def _only_starts_sentence(self, utterance: Utterance, position: int) -> bool:
        word, before = _word(utterance, position).lower(), utterance.form(position - 1)
        if before and (position > 1 or before.spoken) and not before.text.endswith((".", "?", "!")):
            # With no punctuation to go by, only the commonest words show that a sentence starts here.
            near = [position + step for step in range(-_COMMON_REACH, _COMMON_REACH + 1) if step]
            is_name = before.intended == "the" or any(_capitalized(utterance, each) for each in near)
            return word in self._common and not is_name
        if word in self._common:
            return not _capitalized(utterance, position + 1)
        title = any(_capitalized(utterance, position + step) for step in range(1, _TITLE_REACH + 1))
        return not title and self._is_common(word)

    def _in_title(self, utterance: Utterance, first: int, last: int) -> bool:
        return _capitalized(utterance, first - 1) or _capitalized(utterance, last + 1)

    def _name(self, word: str) -> str:
        """How a word that is only ever a name is written; empty for other words."""
        # Dictionaries list the names of letters in capitals.
        return self._names.get(word) or (self.lexicon.name_spelling(word) if len(word) > 1 else "")

    def _is_common(self, word: str) -> bool:
        return word in self._common or (self.lexicon.records_case and self.lexicon.spellings(word) == [word])


def _word(utterance: Utterance, position: int) -> str:
    form = utterance.form(position)
    return form.intended if form else ""


def _capitalized(utterance: Utterance, position: int) -> bool:
    return is_capitalized(_word(utterance, position))
