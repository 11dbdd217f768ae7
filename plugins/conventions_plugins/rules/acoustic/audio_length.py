from conventions.api import AudioRule, Flag, Flags, Retime, Tier, Track, microseconds, option, show_time
from conventions.model.time import SECOND


class AudioLength(AudioRule):
    """Finds a transcript that ends after its audio or, in a format that accounts for all time, before it.

    A large difference means that the audio is another recording's, or has been cut or resampled wrongly.

    Bad, in sw1001.wav:
        5.0 s, with speech from 0.5 to 4.5

    Bad, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 5.20 so we went home

    Good, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 5.00 so we went home
    """

    tolerance_seconds = option(0.02, "A difference this small passes.")

    def applies_to(self, tier: Tier) -> bool:
        return tier.timed

    def check(self, tier: Tier, audio: Track) -> Flags:
        end = max(tier.ends)
        last, excess = tier.ends.index(end), end - audio.end
        if abs(excess) <= microseconds(self.tolerance_seconds) or (excess < 0 and not tier.covers_all_time):
            return
        message = f"ends {show_time(abs(excess))} {'after' if excess > 0 else 'before'} the audio"
        message += f", which is {show_time(audio.channel.duration)} long"
        is_slip = abs(excess) <= SECOND and tier.starts[last] < audio.end
        yield Flag(
            message,
            Retime(audio.end) if is_slip else None,
            advice="" if is_slip else f"check that {audio.channel.path} is the right, whole recording",
            utterance=tier[last],
            field="end",
            details=audio.details(min(end, audio.end)),
            facts=(show_time(abs(excess)),),
        )
