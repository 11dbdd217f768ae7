"""Which recording a transcript is of, and which side of it. Readers decide this; all else only uses it."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from operator import eq
from pathlib import PurePath
from typing import NamedTuple

from conventions.model.source import Source, as_field

_SIDE_IN_NAME = re.compile(r"(.+?)(?:[-_]|(?<=\d))([AB]|ch\d\d?)", re.IGNORECASE)
_NUMBERED = re.compile(r"(\D*?)[\W_]*(\d{1,20})")
_CHANNEL_NUMBER = re.compile(r"(?:ch)?([0-9]{1,3})", re.IGNORECASE)
_CHANNEL_NAMES = {"left": 0, "right": 1, "l": 0, "r": 1} | {name: at for at, name in enumerate("abcdefgh")}


class Recording(NamedTuple):
    """Two are equal if they are surely the same recording of one corpus."""

    name: str
    """Empty for rows with ids, if nothing says which recordings they are from."""
    folder: str = ""
    """If only the file's name gives the name: its absolute folder, since `s2/01` is not `s1/01`."""

    @classmethod
    def of_file(cls, source: Source) -> "Recording":
        return cls(source.name, os.path.dirname(os.path.abspath(source.path)))

    @property
    def is_named_by_file(self) -> bool:
        return bool(self.folder)

    @property
    def folders(self) -> list[str]:
        """The names of the folders that it is in, the innermost first."""
        return [as_field(part) for part in PurePath(self.folder).parts[:0:-1]]

    def long_name(self, depth: int) -> str:
        """The name after those of some folders: `s1_01` at depth 1."""
        return "_".join([*self.folders[:depth][::-1], self.name])

    def closest(self, namesakes: Iterable["Recording"]) -> list["Recording"]:
        """Those of another corpus that are in folders most like this one's. Several leave a doubt.

        `hyp/s1/01` is closest to `ref/s1/01`, and `s1/hyp/01` to `s1/ref/01`.
        """
        ours, likeness = self.folders, {}
        for other in namesakes:
            innermost = sum(takewhile(bool, map(eq, ours, other.folders)))
            likeness[other] = innermost, len({*ours} & {*other.folders})
        best = max(likeness.values(), default=None)
        return [other for other in likeness if likeness[other] == best]


def distinct_names(recordings: Iterable[Recording]) -> dict[Recording, str]:
    """A name for each, with as many folders as tell it from its namesakes: `s1_01`, `s2_01`, `02`."""
    depths = dict.fromkeys(recordings, 0)
    while True:
        names = {each: each.long_name(depth) if depth else each.name for each, depth in depths.items()}
        uses = Counter(map(str.casefold, names.values()))
        shared = [each for each in depths if uses[names[each].casefold()] > 1]
        if not (deeper := {each: depths[each] + 1 for each in shared if depths[each] < len(each.folders)}):
            return names
        depths |= deeper


class Side(NamedTuple):
    """One channel of a recording, or all of it if the transcript names no channel."""

    recording: Recording
    channel: str = ""
    """As the transcript calls it. `0`, `1` and `A` are three channels."""
    audio_channel: int | None = None
    """Counted from 0. None if the transcript does not tell."""

    @classmethod
    def on(cls, recording: Recording, channel: str = "") -> "Side":
        """The side on a channel such as `B` or `2`. A file that may count from 0 needs `audio_channels`."""
        return cls(recording, channel, channel_index(channel) if channel else None)

    @property
    def name(self) -> str:
        """`sw2001A`, `call-2`, or the recording's name if there is no channel."""
        joined = self.recording.name + self.channel
        is_clear = not self.channel or split_side(joined) == (self.recording.name, self.channel)
        return joined if is_clear else f"{self.recording.name}-{self.channel}"

    @property
    def names(self) -> list[str]:
        """What it could be called elsewhere, in lower case. The recording's own name is last."""
        name = self.recording.name
        sides = [name + joint + self.channel for joint in ("", "-", "_", ".")] if self.channel else []
        return [each.casefold() for each in (*sides, name) if each]

    def split(self) -> "Side":
        """Side `A` of `call`, if this is the recording `call-A`. Else the same side."""
        call, channel = split_side(self.recording.name)
        if channel and self.channel.lower() in ("", channel.lower()):
            return Side.on(self.recording._replace(name=call), channel)
        return self

    def contradicts(self, other: "Side", least_digits: int = 1) -> bool:
        """Whether their names show two calls of one corpus (`sw2001`, `sw02002`), or two sides of one."""
        sides = self.split(), other.split()
        first, second = (_NUMBERED.match(side.recording.name.casefold()) for side in sides)
        if not first or not second or first[1] != second[1]:
            return False
        # Bare numbers of different lengths, such as `01` and a date, are of no one series.
        digits = {len(first[2]), len(second[2])}
        if min(digits) < least_digits or (len(digits) > 1 and not first[1]):
            return False
        return int(first[2]) != int(second[2]) or len({side.audio_channel for side in sides} - {None}) > 1


def name_key(name: str) -> str:
    """What is the same in `sw2001A`, `SW02001-a` and `sw_02001_A`."""
    return " ".join(part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", name.casefold()))


def split_side(name: str) -> tuple[str, str]:
    """The recording and channel in `sw2001A`, `call-A` or `x_ch2`. The channel is empty if there is none."""
    named = _SIDE_IN_NAME.fullmatch(name)
    return (named[1], named[2]) if named else (name, "")


def channel_index(channel: str, first_number: int = 1) -> int | None:
    """The audio channel, from 0, that `B`, `2`, `ch2` and `right` all name. None for any other label."""
    if numbered := _CHANNEL_NUMBER.fullmatch(channel):
        return max(0, int(numbered[1]) - first_number)
    return _CHANNEL_NAMES.get(channel.lower())


def audio_channels(channels: Iterable[str]) -> dict[str, int | None]:
    """The audio channel of each of one recording's labels. Numbers count from 1, unless one of them is 0.

    No two labels get one channel: beside `3`, `C` gets None.
    """
    labels = sorted(set(channels))
    first_number = int(not any(re.fullmatch("(?i:ch)?0+", label) for label in labels))
    indexes = {label: channel_index(label, first_number) for label in labels}
    owners = {index: label.lower() for label, index in reversed(indexes.items())}
    return {label: index if owners[index] == label.lower() else None for label, index in indexes.items()}
