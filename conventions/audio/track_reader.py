"""Gives each tier of a document its track, one recording at a time so that memory stays flat."""

from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

from conventions.audio.channel import Channel, read_channels
from conventions.audio.pairing import AudioFile, AudioFinder
from conventions.audio.track import Periods, Track
from conventions.model.document import Document
from conventions.model.tier import Tier
from conventions.support.errors import ReadError
from conventions.support.progress import Progress
from conventions.support.terminal import counted


class TrackReader:
    def __init__(self, given: Path, progress: Progress) -> None:
        self._finder, self._progress = AudioFinder(given), progress
        # A call's sides come one after the other, and a fix checks its file again.
        self._channels = lru_cache(maxsize=1)(partial(read_channels, progress=progress))

    def tracks(self, document: Document, problems: list[ReadError]) -> Iterator[tuple[Tier, Track]]:
        """Each tier with its track. `problems` gets an error for each recording that cannot be had."""
        recordings: dict[tuple[Path, ...], list[tuple[Tier, AudioFile]]] = {}
        for tier, file in self._finder.pair(document):
            if isinstance(file, ReadError):
                problems.append(file)
            else:
                paths = tuple(sorted(filter(None, (file.path, file.other_side))))
                recordings.setdefault(paths, []).append((tier, file))
        for paths, paired in self._progress(recordings.items(), len(recordings), "Reading audio"):
            try:
                yield from _tracks(paired, self._channels(*paths))
            except ReadError as error:
                problems.append(error)


def _tracks(paired: list[tuple[Tier, AudioFile]], channels: list[Channel]) -> list[tuple[Tier, Track]]:
    tracks = [(tier, _track(tier, file, channels)) for tier, file in paired]
    for tier, track in tracks:
        # Tiers that name no channel may be heard on all of them, as in a room.
        in_room = tier.audio_side.audio_channel is None
        track.other_speakers = _talk(
            [
                other
                for other, its in tracks
                if other is not tier and (in_room or its.channel is track.channel)
            ]
        )
    return tracks


def _track(tier: Tier, file: AudioFile, channels: list[Channel]) -> Track:
    offset, index = tier.media.offset if tier.media else 0, tier.audio_side.audio_channel
    choices = [Track(channel, offset, channels) for channel in channels if channel.path == file.path]
    if len(choices) == 1 and (file.may_be_one_side or index is None):
        return choices[0]
    if index is None and tier.timed:
        return max(choices, key=lambda track: track.agreement(tier))
    if index is None:
        return max(choices, key=lambda track: track.loud_time(track.start, track.end))
    if index >= len(choices):
        raise ReadError(
            file.path,
            f"has {counted(len(choices), 'channel')}, but {tier.speaker or tier.source.path} is on channel "
            f"{index + 1}; a file that holds one side needs the side in its name",
        )
    return choices[index]


def _talk(tiers: list[Tier]) -> Periods:
    starts: list[int] = []
    ends: list[int] = []
    rows = (zip(tier.starts, tier.ends, tier.silent, strict=False) for tier in tiers)
    for start, end in sorted((start, end) for row in rows for start, end, silent in row if not silent):
        if ends and start <= ends[-1]:
            ends[-1] = max(end, ends[-1])
        elif start < end:
            starts.append(start)
            ends.append(end)
    return Periods(starts, ends)
