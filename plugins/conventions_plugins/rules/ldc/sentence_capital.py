from conventions.api import Flags, Form
from conventions_plugins.rules.ldc._turns import Turn, TurnRule, first_word, is_shortened, is_speech, trailing


class SentenceCapital(TurnRule):
    """Finds a sentence that starts in lower case.

    Either the capital is missing, or the sentence before it was not over.

    Bad:
        We stayed home. it was raining.

    Good:
        We stayed home. It was raining.
        -- and stayed home, it was raining.
    """

    severity = "warning"

    def check_turn(self, before: Turn | None, turn: Turn, after: Turn | None) -> Flags:
        tier = turn.utterance.tier
        enders, spoken = tier.tokens_where(self._ends_sentence), tier.tokens_where(is_speech)
        # A speaker's first turn may join a sentence that began before the recording did.
        fresh = before is not None and _is_full_stop(before.after) and "--" not in turn.before
        tokens = turn.utterance.tokens[turn.first : turn.last + 1]
        openings = tokens[:1] if enders.isdisjoint(tokens[:-1]) else tokens
        for position, token in enumerate(openings, turn.first):
            if token in spoken:
                if fresh and (word := first_word(tier.forms[token])).islower() and word[0].isalpha():
                    capital = token.replace(word, word[0].upper() + word[1:], 1) if word in token else None
                    yield turn.flag(position, f"`{word}` starts a sentence, so it has a capital", capital)
                fresh = False
            fresh = fresh or token in enders

    def _ends_sentence(self, form: Form) -> bool:
        return _is_full_stop(trailing(form)) and not is_shortened(form, self.convention)


def _is_full_stop(marks: str) -> bool:
    return marks.rstrip(" #)").endswith((".", "?", "!")) and "..." not in marks
