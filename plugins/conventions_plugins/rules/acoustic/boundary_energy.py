from conventions.api import AudioRule, Flag, Flags, Limits, Retime, Tier, Track, option
from conventions.model.time import microseconds, show_time
from conventions_plugins.rules.acoustic._moves import Mover, boundaries

# The recording's own start and end cannot be moved.
_EDGE = 20_000
_NO_QUIET = "no quiet time nearby keeps both utterances legal; merge them, or cut elsewhere"


class BoundaryEnergy(AudioRule):
    """Finds a boundary that lies in a sound: speech, a breath, a click or the other side's echo.

    An utterance that starts or ends in a sound corrupts the features that a recogniser is trained on.
    The fix moves the boundary to the nearest quiet time that keeps both utterances legal.

    Bad, in sw1001.wav:
        6.0 s, with speech from 0.5 to 2.5 and from 3.5 to 5.5

    Bad, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 2.30 so we went home
        sw1001A-ms98-a-0002 2.30 6.00 and that was it

    Good, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 3.00 so we went home
        sw1001A-ms98-a-0002 3.00 6.00 and that was it
    """

    max_decibels = option(Limits().boundary_level, "The highest level over the noise floor that passes.")
    max_move_seconds = option(2.0, "How far the fix may move a boundary.")

    def constrain(self, limits: Limits) -> Limits:
        return limits._replace(boundary_level=self.max_decibels)

    def check(self, tier: Tier, audio: Track) -> Flags:
        mover = Mover(tier, audio, self.limits, microseconds(self.max_move_seconds))
        for boundary in boundaries(tier):
            level = audio.level_at(boundary.time)
            is_movable = max(0, audio.start) + _EDGE < boundary.time < audio.end - _EDGE
            if level <= self.max_decibels or not is_movable:
                continue
            quiet = mover.quiet_place(boundary)
            sound = "the other side's echo" if audio.is_echo_at(boundary.time) else "a sound"
            message = f"the boundary at {show_time(boundary.time)} is in {sound}"
            message += f", {level:.1f} dB over the noise floor"
            yield Flag(
                message if quiet is None else f"{message}; the nearest quiet is at {show_time(quiet)}",
                None if quiet is None else Retime(quiet),
                advice=_NO_QUIET if quiet is None else "",
                utterance=tier[boundary.before if boundary.ends_one else boundary.before + 1],
                field="end" if boundary.ends_one else "start",
                details=audio.details(boundary.time, quiet) | {"decibels": round(level, 1)},
                facts=(f"{level:.1f}",),
            )
