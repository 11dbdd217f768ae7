"""Which audio file, and which channel of it, belongs to a tier."""

import os
import re
from collections.abc import Container, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from conventions.audio.folder import SUFFIXES, AudioFolder, name_key
from conventions.model.document import Document
from conventions.model.tier import Tier
from conventions.support.errors import ConfigError, ReadError
from conventions.support.inputs import add_inputs

_SIDE_IN_NAME = re.compile(r"(.+?)(?:[-_]|(?<=\d))([AB]|ch\d\d?)", re.IGNORECASE)
_OTHER_SIDE = {"a": "b", "b": "a", "1": "2", "2": "1"}
_CHANNELS = {"a": 0, "b": 1, "left": 0, "right": 1}


class Pairing(NamedTuple):
    path: Path
    channel: int | None
    """Counted from 0; None if the transcript does not say."""
    may_be_one_side: bool = True
    """If the file is mono, it is this tier's side, whichever that is."""
    other_side: Path | None = None
    """Where each side has a file of its own: the one that may echo in this."""


def channel_index(label: str, first_number: int = 1) -> int | None:
    """What `B`, `2`, `ch2` and `right` have in common."""
    if numbered := re.fullmatch(r"(?:ch)?([0-9]{1,2})", label.lower()):
        return max(0, int(numbered[1]) - first_number)
    return _CHANNELS.get(label.lower())


def split_side(name: str) -> tuple[str, str]:
    """`sw2001` and `A` from `sw2001A` or `sw2001-A`. The side is empty if the name gives none."""
    named = _SIDE_IN_NAME.fullmatch(name)
    return (named[1], named[2]) if named else (name, "")


class AudioFinder:
    """Pairs tiers with the file, or the files in the folder, that the user gave."""

    def __init__(self, given: Path) -> None:
        if not given.exists():
            raise ConfigError(f"{given}: there is no such audio file or folder")
        add_inputs([given])
        self._given, self._is_folder = given, given.is_dir()
        self._claims: dict[bool, str] = {}
        """Of the recordings that took the one file given: by whether the file is named for them."""

    @cached_property
    def _library(self) -> AudioFolder:
        return AudioFolder(self._given)

    def pair(self, document: Document) -> Iterator[tuple[Tier, Pairing | ReadError]]:
        tiers = [tier for tier in document.tiers if len(tier)]
        links = {os.path.abspath(tier.media.path) for tier in tiers if tier.media and tier.media.path}
        counted_from_zero = {tier.recording for tier in tiers if tier.channel == "0"}
        alone = len({_recording_and_side(tier)[0] for tier in tiers}) == 1
        for tier in tiers:
            first_number = 0 if tier.recording in counted_from_zero else 1
            channel = channel_index(tier.channel, first_number) if tier.channel else None
            try:
                pairing = self._pair(tier, channel, alone, links)
                if not self._is_folder:
                    self._claim(tier)
                yield tier, pairing
            except ReadError as error:
                yield tier, error

    def _pair(self, tier: Tier, channel: int | None, alone: bool, links: set[str]) -> Pairing:
        link, transcript = tier.media.path if tier.media else None, tier.source.path
        if not tier.timed and not tier.media:
            raise ReadError(transcript, "has no times, so it cannot be checked against audio")
        recording, side = _recording_and_side(tier)
        if tier.media and tier.media.channel is not None:
            channel = tier.media.channel
        elif channel is None:
            channel = channel_index(side)

        if link and self._is_folder and link.suffix.lower() in SUFFIXES and link.exists():
            return Pairing(link, channel)
        if link and (
            path := self._find(link.stem, link, links) or self._find(unquote(link.stem), link, links)
        ):
            return Pairing(path, channel)
        if side and (path := self._find(f"{recording} {side}", transcript)):
            other = self._find(f"{recording} {_OTHER_SIDE.get(side.lower(), side)}", transcript)
            return Pairing(path, channel, other_side=other if other != path else None)
        if path := self._find(recording, transcript, links):
            return Pairing(path, channel, may_be_one_side=False)
        if alone and self._is_folder and (path := self._find(transcript.stem, transcript)):
            return Pairing(path, channel)
        if alone and not self._is_folder and not _is_numbered_alike(self._given.stem, recording):
            return Pairing(self._given, channel)

        cause = f"no audio for `{recording}`"
        cause += f" in {self._given}" if self._is_folder else f": {self._given} is another recording's"
        if link and not link.exists():
            cause += f", and its link {link} leads nowhere"
        elif tier.media and tier.media.problem:
            cause += f"; {tier.media.problem}"
        raise ReadError(transcript, cause)

    def _claim(self, tier: Tier) -> None:
        """The one file given stands in for a recording of any name, unless the run has its real owner."""
        recording = _recording_and_side(tier)[0]
        link = unquote(tier.media.path.stem) if tier.media and tier.media.path else recording
        audio = set(name_key(split_side(self._given.stem)[0]).split())
        is_owner = any(audio.issubset(name_key(name).split()) for name in (recording, link))
        self._claims[is_owner] = recording
        if len(self._claims) > 1:
            owner, other = self._claims[True], self._claims.pop(False)
            raise ReadError(
                self._given, f"is the audio of `{owner}`, not of `{other}`; give --audio a folder"
            )

    def _find(self, name: str, near: Path, taken: Container[str] = ()) -> Path | None:
        if self._is_folder:
            return self._library.find(name, near, taken)
        return self._given if name_key(name) == name_key(self._given.stem) else None


def _recording_and_side(tier: Tier) -> tuple[str, str]:
    recording = tier.recording or tier.source.path.stem
    call, side = split_side(recording)
    if side and tier.channel.lower() in ("", side.lower()):
        return call, side
    # A tier called `1` may be no more than Praat's first.
    return recording, tier.channel or (
        tier.name if not tier.name.isdigit() and channel_index(tier.name) is not None else ""
    )


def _is_numbered_alike(one: str, other: str) -> bool:
    """Whether these are two calls of one corpus, as `sw02002` and `sw2001` are."""
    (one_prefix, one_number), (prefix, number) = (
        (name_key(name).split()[:1], re.findall(r"\d+", name_key(name))) for name in (one, other)
    )
    return one_prefix == prefix and bool(one_number and number) and one_number[0] != number[0]
