from collections.abc import Iterator

from conventions.api import SECOND, Flag, Form, Kind, Tier, TimingRule, Utterance, counted, option, show_time

_WORD, _EVENT = Kind.WORD, Kind.EVENT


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
    severity = "warning"
    max_words_per_second = option(5.0, "The highest rate that passes.")
    min_words_per_second = option(0.5, "The lowest rate that passes.")

    def check(self, tier: Tier) -> Iterator[Flag]:
        least, most = self.min_words_per_second / SECOND, self.max_words_per_second / SECOND
        irregular = tier.tokens_where(_is_irregular) & tier.vocabulary
        # Counting tokens is a first, generous sieve. Only what it catches is counted properly.
        suspects = {
            index
            for index, (tokens, duration, silent) in enumerate(
                zip(tier.tokens, tier.durations, tier.silent, strict=True)
            )
            if not silent and not least * duration * 1.001 < len(tokens) < most * duration * 0.999
        }
        if irregular:
            suspects.update(
                index for index, tokens in enumerate(tier.tokens) if not irregular.isdisjoint(tokens)
            )
        return filter(None, (self._judge(tier[index]) for index in suspects))

    def _judge(self, utterance: Utterance) -> Flag | None:
        duration = utterance.tier.durations[utterance.index]
        kinds = [each.kind for form in utterance.forms for each in form.parts or [form]]
        words = kinds.count(Kind.WORD) + kinds.count(Kind.ALTERNATION)
        if not words or duration <= 0 or Kind.UNTRANSCRIBED in kinds:
            return None
        sounds = words + sum(map(kinds.count, (Kind.EVENT, Kind.UNINTELLIGIBLE, Kind.MALFORMED)))
        if words * SECOND > self.max_words_per_second * duration:
            verdict, advice = f"over {self.max_words_per_second:g}", "listen for words that belong elsewhere"
        elif sounds * SECOND < self.min_words_per_second * duration:
            verdict, advice = (
                f"under {self.min_words_per_second:g}",
                "listen for missing words, or split off the silence",
            )
        else:
            return None
        message = f"{counted(words, 'word')} in {show_time(duration)} is {verdict} words a second"
        return Flag(message, advice=advice, utterance=utterance)


def _is_irregular(form: Form) -> bool:
    """Whether the token counts as other than one word."""
    return form.kind is not _WORD and form.kind is not _EVENT and form.kind is not Kind.SILENCE
