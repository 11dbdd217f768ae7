"""A transcript's links to its audio."""

import os
from pathlib import Path
from typing import NamedTuple

from conventions.api import microseconds
from conventions.model.tier import Media

REMOTE = Media(None, problem="its link is not to a local file, and is never fetched")


def linked(link: str, folder: str | Path = "", working_folder_first: bool = False) -> Media:
    """A relative link starts from `folder`."""
    if "://" in link or "\0" in link:
        return REMOTE
    if link.startswith(("\\\\", "~")):
        link = os.path.expanduser(link.replace("\\", "/"))
    # Asking whether another host's file exists would connect to that host.
    is_here = working_folder_first and not link.startswith("/") and os.access(link, os.F_OK)
    return Media(link if is_here else os.path.join(folder, link))


def commanded(command: str) -> Media:
    problem = "its audio is named by a command, which is never run; give the audio files' folder with --audio"
    return Media(None, problem=problem, command=command)


class AudioHeader(NamedTuple):
    length: int
    channels: int
    is_16_bit_wav: bool


def audio_header(path: str) -> AudioHeader | None:
    """None if the file is not there, or is no audio."""
    if not os.path.isfile(path):
        return None
    import soundfile

    try:
        info = soundfile.info(path)
    except (soundfile.SoundFileError, TypeError):
        return None
    is_16_bit_wav = info.format.startswith("WAV") and info.subtype == "PCM_16"
    return AudioHeader(microseconds(info.duration), info.channels, is_16_bit_wav)
