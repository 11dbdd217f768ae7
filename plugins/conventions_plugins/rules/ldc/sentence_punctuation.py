from conventions.api import Flags, Kind, word_list
from conventions_plugins.rules.ldc._turns import SENTENCE_ENDS, Turn, TurnRule, first_word

_STOPS_AT_COMMA = "this sentence stops at a comma, and the speaker's next turn, if any, starts a new one"
_ADVICE = "end it with a period, with `...` if it is unfinished, or with `--` if it is picked up"


class SentencePunctuation(TurnRule):
    """Finds a turn that leaves its last sentence with no end.

    A sentence ends in a period, a question mark or an exclamation mark, or in `...` if it was never
    finished. A turn may end in a comma if the speaker's next turn carries the sentence on.

    Bad:
        We stayed home
        We stayed home, because,

    Good:
        We stayed home. [laughter]
        We stayed home, because ...
    """

    severity = "warning"
    other_ends = word_list("Other marks that end a turn.", "--")

    def prepare(self) -> None:
        self._common_words = set(self.convention.word_list("capitalization", "common-words"))

    def check_turn(self, before: Turn | None, turn: Turn, after: Turn | None) -> Flags:
        if not SENTENCE_ENDS.isdisjoint(turn.after) or any(mark in turn.after for mark in self.other_ends):
            return
        form = turn.form(turn.last)
        if form.kind in (Kind.MALFORMED, Kind.UNTRANSCRIBED) or (after and "--" in after.before):
            return
        goes_on = after is not None and not self._starts_sentence(first_word(after.form(after.first)))
        if "," in turn.after:
            if not goes_on:
                yield turn.flag(turn.last, _STOPS_AT_COMMA, advice=_ADVICE)
        elif not (goes_on and "#" in turn.after):
            ended = None if goes_on or form.partial or "#" in form.text else f"{form.text}."
            yield turn.flag(turn.last, "this turn ends with no punctuation", ended, _ADVICE)

    def _starts_sentence(self, word: str) -> bool:
        """A capital shows it only on a word that is never a name."""
        return word[:1].isupper() and word.lower() in self._common_words
