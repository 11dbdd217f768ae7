from conventions.api import Document, Flag, Flags, Kind, Tier, TimingRule, option, show_time
from conventions.model.time import SECOND
from conventions.support.terminal import counted

_WORDS = frozenset({Kind.WORD, Kind.ALTERNATION})
_SOUNDS = _WORDS | {Kind.EVENT, Kind.UNINTELLIGIBLE, Kind.MALFORMED}


class SpeechRate(TimingRule):
    """Finds an utterance with too many words for its length, or too few.

    Text pasted into the wrong utterance, or missing from one, shows as an unlikely rate. Events count
    as words against the lower limit, since they take time too.

    Bad, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 1.00 well i do not really think so

    Good, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 3.00 well i do not really think so
    """

    severity = "warning"
    max_words_per_second = option(5.0, "The highest rate that passes.")
    min_words_per_second = option(0.5, "The lowest rate that passes.")

    def prepare(self) -> None:
        self._words_in: dict[str, int] = {}

    def check_document(self, document: Document) -> Flags:
        for token in document.vocabulary.difference(self._words_in):
            self._words_in[token] = sum(map(_WORDS.__contains__, self._kinds([token])))
        return super().check_document(document)

    def check(self, tier: Tier) -> Flags:
        least, most = self.min_words_per_second, self.max_words_per_second
        words_in = self._words_in.__getitem__
        for index, duration in enumerate(tier.durations):
            words = 0 if tier.silent[index] else sum(map(words_in, tier.tokens[index]))
            if not words or least * duration <= words * SECOND <= most * duration:
                continue
            kinds, is_fast = self._kinds(tier.tokens[index]), words * SECOND > most * duration
            is_slow = sum(map(_SOUNDS.__contains__, kinds)) * SECOND < least * duration
            if (is_fast or is_slow) and duration > 0 and Kind.UNTRANSCRIBED not in kinds:
                length, rate = show_time(duration), f"over {most:g}" if is_fast else f"under {least:g}"
                cause = "words that belong elsewhere" if is_fast else "missing words or a long pause"
                message = f"{counted(words, 'word')} in {length} is {rate} words a second"
                yield Flag(message, advice=f"listen for {cause}", utterance=tier[index], facts=(length,))

    def _kinds(self, tokens: list[str]) -> list[Kind]:
        return [each.kind for form in self.convention.forms.of(tokens) for each in form.parts or [form]]
