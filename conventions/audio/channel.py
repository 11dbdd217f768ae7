"""One channel of a recording as the acoustic rules see it: its levels, noise floor, speech and quiet."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from conventions.audio.decode import open_audio
from conventions.audio.echo import echo_frames
from conventions.audio.energy import Levels, Profile, Progress, measure, noise_floor, spread
from conventions.audio.speech import Activity, find_activity

QUIET = 10.0  # dB over the floor: nothing but the channel's noise
_QUIET_MARGIN = 4  # frames on either side of a quiet time that are quiet too
_WINDOW = 10_000  # on either side of a boundary


class Channel:
    """One channel's energy profile. `levels` and `floor` are in dB of full scale."""

    def __init__(self, path: Path, index: int, profile: Profile, floors: list[float]) -> None:
        self.path, self.index = path, index
        self.duration, self.frame_length = profile.duration, profile.frame_length
        self.levels: Levels = profile.levels[index]
        self.floor = floors[index]
        self._others = [
            (profile.levels[other], floor) for other, floor in enumerate(floors) if other != index
        ]

    def level_at(self, time: int) -> float:
        """The loudest frame within 10 ms of `time`, in dB over the floor."""
        window = self.levels[self.frames(time - _WINDOW, time + _WINDOW)]
        return max(window.tolist(), default=self.floor) - self.floor

    def is_echo_at(self, time: int) -> bool:
        return bool(self._echo[self.frames(time, time + 1)].any())

    def quiet_times(self, start: int, end: int) -> list[int]:
        """The times from `start` to `end` that lie outside speech, with only noise around them."""
        span = self.frames(start, end + 1)
        times = self.times(np.flatnonzero(self._quiet[span]) + span.start)
        found: list[int] = times[(times >= start) & (times <= min(end, self.duration))].tolist()
        return found

    def speech_between(self, start: int, end: int) -> list[tuple[int, int]]:
        """The stretches of this channel's own speech that overlap `start` to `end`, uncut."""
        starts, ends = self._speech_times
        overlapping = slice(bisect_right(ends, start), bisect_left(starts, end))
        return list(zip(starts[overlapping], ends[overlapping], strict=True))

    def loud_time(self, start: int, end: int) -> int:
        """For how long from `start` to `end` the channel's own sound is as loud as speech."""
        return round(np.count_nonzero(self._activity.loud[self.frames(start, end)]) * self.frame_length)

    def has_sound(self, start: int, end: int) -> bool:
        """Whether the channel has a sound of its own from `start` to `end`, however soft."""
        starts, ends = self._sound_times
        return bisect_right(ends, start) < bisect_left(starts, end)

    def frames(self, start: int, end: int) -> slice:
        """The frames that `start` to `end` touches."""
        return slice(max(0, int(start // self.frame_length)), max(0, -int(-end // self.frame_length)))

    def times(self, frames: NDArray[np.intp]) -> NDArray[np.int64]:
        """When each of `frames` starts."""
        return np.asarray(np.rint(frames * self.frame_length), np.int64)

    @cached_property
    def _echo(self) -> NDArray[np.bool_]:
        echoed = np.zeros(len(self.levels), bool)
        for source, source_floor in self._others:
            echoed |= echo_frames(self.levels, self.floor, source, source_floor)
        return echoed

    @cached_property
    def _activity(self) -> Activity:
        return find_activity(self.levels, self.floor, self._echo)

    @cached_property
    def _speech_times(self) -> tuple[list[int], list[int]]:
        return self._as_times(*self._activity.speech)

    @cached_property
    def _sound_times(self) -> tuple[list[int], list[int]]:
        return self._as_times(*self._activity.sound)

    def _as_times(self, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> tuple[list[int], list[int]]:
        return self.times(starts).tolist(), np.minimum(self.times(ends), self.duration).tolist()

    @cached_property
    def _quiet(self) -> NDArray[np.bool_]:
        quiet = spread(self.levels, _QUIET_MARGIN, _QUIET_MARGIN - 1) <= self.floor + QUIET
        for start, end in zip(*self._activity.speech, strict=True):
            quiet[start:end] = False
        return quiet


def read_channels(path: Path, progress: Progress | None = None) -> list[Channel]:
    """Decode `path` once, and profile each of its channels."""
    with open_audio(path) as decoder:
        profile = measure(decoder, progress)
    floors = [noise_floor(levels) for levels in profile.levels]
    return [Channel(path, index, profile, floors) for index in range(decoder.channels)]
