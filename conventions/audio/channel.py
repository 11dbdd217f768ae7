"""One channel of a recording, frame by frame. What is worked out here is shared by all rules and tiers."""

from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from conventions.audio.decode import open_audio
from conventions.audio.echo import echo_frames
from conventions.audio.energy import Levels, Profile, measure, spread
from conventions.audio.floor import noise_floors
from conventions.audio.speech import Activity, find_activity
from conventions.support.progress import Progress, no_progress

_QUIET = 10.0  # dB over the floor: nothing but the channel's noise
_QUIET_MARGIN = 4  # frames on either side of a quiet time that are quiet too


class Channel:
    """`levels` and `floors` hold a figure for each frame, in dB of full scale."""

    def __init__(self, path: Path, index: int, profile: Profile) -> None:
        self.path, self.index = path, index
        self.duration, self.frame_length = profile.duration, profile.frame_length
        self.levels: Levels = profile.levels[index]
        self.floors = noise_floors(self.levels)
        self._echo_sources: list[tuple[Levels, Levels]] = []

    def may_echo(self, other: "Channel") -> None:
        """Take `other` as a possible source of echo. Call it before asking about speech."""
        if other is not self and other.frame_length == self.frame_length:
            self._echo_sources.append((other.levels, other.floors))

    @cached_property
    def echo(self) -> NDArray[np.bool_]:
        echoed = np.zeros(len(self.levels), bool)
        for source, source_floors in self._echo_sources:
            both = slice(min(len(source), len(echoed)))
            echoed[both] |= echo_frames(
                self.levels[both], self.floors[both], source[both], source_floors[both]
            )
        return echoed

    @cached_property
    def activity(self) -> Activity:
        return find_activity(self.levels, self.floors, self.echo)

    @cached_property
    def quiet(self) -> NDArray[np.bool_]:
        """The frames that start with only the channel's noise around them."""
        return spread(self.levels, _QUIET_MARGIN, _QUIET_MARGIN - 1) <= self.floors + _QUIET


def read_channels(*paths: Path, progress: Progress = no_progress) -> list[Channel]:
    """Decode the files of one recording, and profile each of their channels."""
    channels = []
    for path in paths:
        with open_audio(path) as decoder:
            profile = measure(decoder, progress)
        channels += [Channel(path, index, profile) for index in range(decoder.channels)]
    for channel in channels:
        for other in channels:
            channel.may_echo(other)
    return channels
