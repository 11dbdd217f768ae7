from conventions.api import AudioRule, Document, Flag, Flags, Limits, Tier, Track, option
from conventions.model.time import SECOND, microseconds, show_time
from conventions_plugins.rules.acoustic._speech import spoken_period

_DEFAULT = Limits()
_NEAR_THE_LIMIT = 2 * SECOND
_LITTLE_TO_SPARE = SECOND // 2


class SilencePadding(AudioRule):
    """Finds an utterance whose buffer of silence, before or after its speech, is too short or too long.

    Speech is placed by the word times or, without them, by the audio. A buffer may shrink to 0.1 s where
    a regular one would make an utterance too long. It passes if no regular one is possible: at the edge
    of the recording, or where the boundary would be in noise. The rule is off by default, since the
    guidelines put whole phrases first, and a quarter of Switchboard's buffers are short.

    Bad, in sw1001.wav:
        6.0 s, with speech from 0.5 to 2.5

    Bad, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 2.60 so we went home
        sw1001A-ms98-a-0002 2.60 6.00 [silence]

    Good, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 3.00 so we went home
        sw1001A-ms98-a-0002 3.00 6.00 [silence]
    """

    severity = "warning"
    needs = "word times, or --audio and utterances with times"
    min_seconds = option(_DEFAULT.min_buffer / SECOND, "The shortest regular buffer.")
    max_seconds = option(_DEFAULT.max_buffer / SECOND, "The longest buffer.")
    nominal_seconds = option(_DEFAULT.buffer / SECOND, "The buffer that `segment` aims for.")
    least_seconds = option(_DEFAULT.least_buffer / SECOND, "The shortest buffer near the limit of length.")

    def constrain(self, limits: Limits) -> Limits:
        return limits._replace(
            buffer=microseconds(self.nominal_seconds),
            min_buffer=microseconds(self.min_seconds),
            max_buffer=microseconds(self.max_seconds),
            least_buffer=microseconds(self.least_seconds),
        )

    def can_judge(self, document: Document) -> bool:
        return any(self.applies_to(tier) and (self.has_audio or tier.words) for tier in document.tiers)

    def check_document(self, document: Document) -> Flags:
        for tier in document.tiers:
            if self.applies_to(tier) and tier.words:
                yield from self.check(tier, None)

    def check(self, tier: Tier, audio: Track | None) -> Flags:
        for index, silent in enumerate(tier.silent):
            if not silent and (speech := _speech(tier, index, audio)):
                for step, edge in zip((-1, 1), speech, strict=True):
                    if flag := self._check_buffer(tier, index, audio, step, edge):
                        yield flag

    def _check_buffer(self, tier: Tier, index: int, audio: Track | None, step: int, edge: int) -> Flag | None:
        """`step` is -1 for the buffer before the speech, and 1 for the one after it."""
        limits, time = self.limits, (tier.starts if step < 0 else tier.ends)[index]
        buffer = max(0, step * (time - edge))
        may_shrink = buffer < limits.min_buffer and self._is_crowded(tier, index, step)
        least = limits.least_buffer if may_shrink else limits.min_buffer
        if least <= buffer <= limits.max_buffer:
            return None

        longest = limits.max_buffer
        if _is_recording_edge(tier, index, step, audio):
            # The buffer cannot grow, and can shrink only by leaving a whole silence behind.
            longest = min(longest, buffer - limits.min_silence)
        if longest < limits.min_buffer:
            return None
        better = None
        if audio:
            earliest, latest = sorted((edge + step * limits.min_buffer, edge + step * longest))
            better = audio.nearest_quiet(edge + step * limits.buffer, earliest, latest, limits.least_buffer)
            is_noisy = better is None and not audio.speech.between(earliest, latest)
            if is_noisy and buffer >= limits.least_buffer:
                return None

        limit = least if buffer < least else limits.max_buffer
        return Flag(
            f"a buffer of {show_time(buffer, limit)} {'before' if step < 0 else 'after'} the speech is "
            f"{'under' if buffer < least else 'over'} {limit / SECOND:g} s",
            advice=f"leave about {self.nominal_seconds:g} s, or merge the utterance with its neighbour",
            utterance=tier[index],
            field="start" if step < 0 else "end",
            details=audio.details(time, better) if audio else None,
            facts=(show_time(buffer, limit),),
        )

    def _is_crowded(self, tier: Tier, index: int, step: int) -> bool:
        """Whether the utterance is near the limit, or is cut from a neighbour to stay under it."""
        limits, other = self.limits, index + step
        if tier.durations[index] > limits.max_utterance - _NEAR_THE_LIMIT:
            return True
        if other in range(len(tier)) and tier.silent[other]:
            other += step
        if other not in range(len(tier)):
            return False
        first, last = sorted((index, other))
        return (
            tier.starts[last] - tier.ends[first] < limits.min_silence + _LITTLE_TO_SPARE
            and tier.ends[last] - tier.starts[first] > limits.max_utterance
        )


def _speech(tier: Tier, index: int, audio: Track | None) -> tuple[int, int] | None:
    if words := tier.words and spoken_period(tier[index]):
        return words
    heard = audio.speech.between(tier.starts[index], tier.ends[index]) if audio else []
    return (heard[0][0], heard[-1][1]) if heard else None


def _is_recording_edge(tier: Tier, index: int, step: int, audio: Track | None) -> bool:
    if step < 0:
        return tier.starts[index] <= 0
    return (tier.covers_all_time and index == len(tier) - 1) or bool(audio and tier.ends[index] >= audio.end)
