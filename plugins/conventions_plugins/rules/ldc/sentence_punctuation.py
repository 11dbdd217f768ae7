from collections.abc import Iterator
from functools import cached_property

from conventions.api import Flag, Kind, word_list
from conventions_plugins.rules.ldc._turns import SENTENCE_ENDS, Turn, TurnRule
from conventions_plugins.rules.words.capitalization import Capitalization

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

    name = "sentence-punctuation"
    severity = "warning"
    other_ends = word_list("Other marks that end a turn.", "--")

    def check_turn(self, before: Turn | None, turn: Turn, after: Turn | None) -> Iterator[Flag]:
        if not SENTENCE_ENDS.isdisjoint(turn.after) or any(mark in turn.after for mark in self.other_ends):
            return
        form = turn.utterance.tier.forms[turn.utterance.tokens[turn.last]]
        if form.kind in (Kind.MALFORMED, Kind.UNTRANSCRIBED) or (after and "--" in after.before):
            return
        goes_on = after is not None and not self._starts_sentence(after.opening.spoken)
        if "," in turn.after:
            if not goes_on:
                message = (
                    "this sentence stops at a comma, and the speaker's next turn, if any, starts a new one"
                )
                yield turn.flag(turn.last, message, advice=_ADVICE)
        elif not (goes_on and "#" in turn.after):
            ended = None if goes_on or form.partial or "#" in form.text else f"{form.text}."
            yield turn.flag(turn.last, "this turn ends with no punctuation", ended, _ADVICE)

    def _starts_sentence(self, word: str) -> bool:
        """A capital shows it only on a word that is never a name."""
        return word[:1].isupper() and word.lower() in self._common_words

    @cached_property
    def _common_words(self) -> frozenset[str]:
        return frozenset(Capitalization.of(self.convention).common_words)
