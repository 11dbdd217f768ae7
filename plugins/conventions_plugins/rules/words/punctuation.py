import re
from functools import cache

from conventions.api import Flag, Form, FormRule, Rule, Utterance, option, safe, unsafe
from conventions.model.markup import fold, has_other_script
from conventions_plugins.rules.words._neighbours import speller_of

_WORD = r"[^\s,;.?!:\"()*|^~`\\/¡¿«»‹›\u2010-\u2027]"
# Any other mark may mean something: doubt `(no)`, a fragment `th--`, length `so:`, a click `!Kung`, a
# glottal stop `ma?a`, or part of a word, as in `w/`, `Ph.D.` and `.NET`. `???` is a word that was not heard.
_SENTENCE_PUNCTUATION = (
    rf"""["¡¿«‹]*+{_WORD}++(?:[,;]{_WORD}++)*+[,;.?!"»›…]*+|(?!\?\?)[,;.?!"¡¿«»‹›…–—-]++"""
)


class Punctuation(FormRule):
    """Finds punctuation.

    Nobody says it, and transcribers never agree on it. A word keeps its own apostrophes and hyphens.
    The fix is safe only for the marks of a sentence, and not beside a numeral or an abbreviation.

    Bad:
        fine,thanks
        really?

    Good:
        fine thanks
        the kids' part-time jobs at AT&T
    """

    allowed = option("", "Marks that this rule leaves alone.")

    def prepare(self) -> None:
        self._needs_its_marks = cache(lambda token: self._is_said_by_marks(self.convention.forms[token]))

    def check(self, form: Form) -> Flag | None:
        if not form.punctuation or not (marks := form.punctuation.strip(self.allowed)):
            return None
        is_plain = marks == form.punctuation and _only_punctuates(form)
        fix = (safe if is_plain else unsafe)(_without_marks(form))
        return Flag(f"transcripts have no punctuation, such as `{marks}`", fix)

    def in_context(self, flag: Flag, utterance: Utterance, position: int) -> Flag:
        near = utterance.tokens[max(0, position - 1) : position + 2]
        return flag.made_unsafe() if any(map(self._needs_its_marks, near)) else flag

    def yields_to(self, other: Rule) -> bool:
        return other.name in ("abbreviation", "letter-sequence")

    def _is_said_by_marks(self, form: Form) -> bool:
        """Whether a mark can settle how the word is said, as in `May, 5` and `No. 5`."""
        word, speller = form.intended or form.spoken, speller_of(self.convention)
        if speller.concerns(word) and (speller.is_numeral(word) or speller.is_abbreviation(form, word)):
            return True
        return word[:1].isdigit() or word in speller.units or any(map(self._is_said_by_marks, form.inner))


def _only_punctuates(form: Form) -> bool:
    typed = fold(form.text)
    if has_other_script(typed) or (form.bare and not {"-", "'"}.isdisjoint(form.punctuation)):
        return False
    return bool(re.fullmatch(_SENTENCE_PUNCTUATION, typed))


def _without_marks(form: Form) -> str:
    """The token as typed where that will do, since `bare` has lost what folding hides."""
    stripped = form.text.strip(form.punctuation)
    return stripped if fold(stripped) == form.bare else form.bare
