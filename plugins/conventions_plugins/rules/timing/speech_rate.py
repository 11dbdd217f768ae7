from collections.abc import Iterator
from itertools import compress, count
from operator import not_

from conventions.api import SECOND, Flag, Form, Kind, Tier, TimingRule, counted, is_silence, option, show_time

_WORDS = frozenset({Kind.WORD, Kind.ALTERNATION})
_SOUNDS = _WORDS | {Kind.EVENT, Kind.UNINTELLIGIBLE, Kind.MALFORMED}
_REGULAR = _SOUNDS | {Kind.SILENCE}
_UNTRANSCRIBED = Kind.UNTRANSCRIBED


class SpeechRate(TimingRule):
    """Finds an utterance with too many words for its length, or too few.

    Text pasted into the wrong utterance, or missing from one, shows as an unlikely rate. Events count
    as words against the lower limit, since they take time too.

    Bad, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 1.00 well i do not really think so

    Good, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 3.00 well i do not really think so
    """

    name = "speech-rate"
    can_pool = True
    severity = "warning"
    max_words_per_second = option(5.0, "The highest rate that passes.")
    min_words_per_second = option(0.5, "The lowest rate that passes.")

    def check(self, tier: Tier) -> Iterator[Flag]:
        # Counting tokens is a first, generous sieve. Only what it catches is counted properly.
        least, most = 1.001 * self.min_words_per_second / SECOND, 0.999 * self.max_words_per_second / SECOND
        sounded = compress(zip(count(), tier.sizes, tier.durations), map(not_, tier.silent))
        suspects = {
            index for index, size, duration in sounded if not least * duration < size < most * duration
        }
        suspects.update(utterance.index for utterance in tier.utterances_with(_is_irregular))
        suspects.update(_with_silence_inside(tier))
        return filter(None, [self._judge(tier, index) for index in suspects])

    def _judge(self, tier: Tier, index: int) -> Flag | None:
        duration = tier.durations[index]
        kinds = [each.kind for form in tier.forms.of(tier.tokens[index]) for each in form.parts or [form]]
        words = sum(map(_WORDS.__contains__, kinds))
        if not words or duration <= 0 or _UNTRANSCRIBED in kinds:
            return None
        if words * SECOND > self.max_words_per_second * duration:
            verdict, advice = f"over {self.max_words_per_second:g}", "listen for words that belong elsewhere"
        elif sum(map(_SOUNDS.__contains__, kinds)) * SECOND < self.min_words_per_second * duration:
            verdict, advice = (
                f"under {self.min_words_per_second:g}",
                "listen for missing words or a long pause",
            )
        else:
            return None
        message = f"{counted(words, 'word')} in {show_time(duration)} is {verdict} words a second"
        return Flag(message, advice=advice, utterance=tier[index], facts=(show_time(duration),))


def _is_irregular(form: Form) -> bool:
    """Whether counting the token as one sound could hide a finding. Silence is too common to look for so."""
    return form.kind not in _REGULAR


def _with_silence_inside(tier: Tier) -> list[int]:
    """The utterances that have silence beside other tokens. Counting shows that most tiers have none."""
    silences = tier.tokens_where(is_silence) & tier.vocabulary
    if sum(map(tier.all_text.count, silences)) == sum(compress(tier.sizes, tier.silent)):
        return []
    return [utterance.index for utterance in tier.utterances_with(is_silence)]
