from conventions.api import AudioRule, Flag, Flags, Form, Tier, Track
from conventions.model.forms import Kind, is_word
from conventions.normalizing.notation import is_unscored
from conventions_plugins.rules.acoustic._speech import swap_hint


class SilentUtterance(AudioRule):
    """Finds words over audio that has no sound, or only the other side's echo.

    The times have slipped, the words are the other speaker's, or the channels are swapped.

    Bad, in sw1001.wav:
        6.0 s, with speech from 0.5 to 2.5

    Bad, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 3.00 so we went home
        sw1001A-ms98-a-0002 3.00 6.00 and that was it

    Good, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 3.00 so we went home
        sw1001A-ms98-a-0002 3.00 6.00 [silence]
    """

    needs = "--audio"

    def applies_to(self, tier: Tier) -> bool:
        return True

    def check(self, tier: Tier, audio: Track) -> Flags:
        # An utterance with no times, as in a list of clips, is its whole recording.
        starts, ends = tier.starts or [audio.start] * len(tier), tier.ends or [audio.end] * len(tier)
        soundless = [
            index
            for index, (start, end, silent) in enumerate(zip(starts, ends, tier.silent, strict=True))
            # What lies past the audio's end is for `audio-length` to report.
            if not silent and start < min(end, audio.end) and not audio.sound.between(start, end)
        ]
        hint = swap_hint(tier, audio) if soundless and tier.timed else ""
        for index in soundless:
            if any(map(_is_said, tier[index].forms)):
                yield Flag(
                    f"this speaker's channel has no sound of its own under these words{hint}",
                    advice="listen, then correct the times or the speaker",
                    utterance=tier[index],
                    details=audio.details((starts[index] + min(ends[index], audio.end)) // 2),
                )


def _is_said(form: Form) -> bool:
    return form.kind is Kind.UNTRANSCRIBED or (is_word(form) and not is_unscored(form.text))
